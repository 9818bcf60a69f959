"""A baker's results as a target's files, and those files read back."""

import math
import struct
import zlib
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..bakers.stored import Stored
from ..core.arrays import in_threads
from ..core.baked import Baked, plain
from ..core.errors import InputError
from ..core.glb import read_glb, write_glb
from ..core.mesh import Mesh
from ..core.targets import Target
from ..core.texture import Content, Texture, read_png, write_png
from ..scene.console import quiet
from ..scene.fbx import read_fbx, write_fbx
from ..shading.engines import shader_file
from ..shading.language import Sampler
from ..shading.material import LIVE_INPUTS, Material, constants
from .record import RECORD_NAME, Bake, File, file_hash


def write_files(folder: Path, name: str, baked: Baked, material: Material, target: Target) -> dict[str, File]:
    """`baked` is already in the target's axes and unit."""
    conventions = target.conventions
    paths = {role: folder / f"{name}_{role}.png" for role in baked.textures}
    in_threads(lambda role: write_png(paths[role], baked.textures[role].pixels), baked.textures)
    settings = {role: _texture_settings(texture) for role, texture in baked.textures.items()}
    for role, mesh in baked.meshes.items():
        paths[role] = path = folder / f"{name}_{role}{conventions.mesh_suffix}"
        node = name if role == "mesh" else f"{name}_{role}"
        if path.suffix == ".glb":
            write_glb(path, mesh, node)
        else:
            write_fbx(path, mesh, node, target)
        settings[role] = {"bounds_margin": plain(mesh.reach), "generate_lods": False, "generate_lightmap_uvs": False}
    srgb = {role: texture.content == Content.COLOR for role, texture in baked.textures.items()}
    paths["shader"] = folder / f"{name}_shader{conventions.shader_suffix}"
    paths["shader"].write_bytes(shader_file(material, target, baked.shader, srgb).encode())
    return {role: File(path, file_hash(path), settings.get(role, {})) for role, path in paths.items()}


def read_files(bake: Bake) -> Stored:
    target = bake.job.common.target
    with quiet():  # libpng prints its own errors.
        textures = {
            role: Texture(read_png(file.path), Content.COLOR if file.import_settings.get("srgb") else Content.DATA)
            for role, file in bake.files.items()
            if file.path.suffix == ".png"
        }
    meshes = {
        role: _read_mesh(file.path, target)
        for role, file in bake.files.items()
        if file.path.suffix == target.conventions.mesh_suffix
    }
    _require_inputs(bake, textures, meshes)
    baked = Baked(textures, meshes, bake.shader, bake.channels, bake.metrics)
    return Stored(
        bake.job.name, bake.job.settings, target, baked, {role: file.path for role, file in bake.files.items()}
    )


def _require_inputs(bake: Bake, textures: dict[str, Texture], meshes: dict[str, Mesh]) -> None:
    """A record that was edited must still give the runtime shader all that it takes."""
    material = baker_of(bake.job.kind).load().material(bake.job.settings)
    given = constants(bake.job.common.target, bake.shader)
    lacking = [] if "mesh" in meshes else ["mesh"]
    for parameter in (*material.vertex.parameters, *material.surface.parameters):
        name = parameter.detail
        if isinstance(parameter, Sampler):
            lacking += [] if name in textures else [name]
        elif name not in LIVE_INPUTS and not _is_numbers(given.get(name), parameter.width):
            lacking.append(name)
    if lacking:
        raise InputError(f"{bake.folder / RECORD_NAME} has no usable {lacking[0]!r}. Restore it, or bake again.")


def _is_numbers(value: Any, width: int) -> bool:
    items = value if width > 1 and isinstance(value, list | tuple) else [value]
    return len(items) == width and all(isinstance(item, int | float) and math.isfinite(item) for item in items)


def _texture_settings(texture: Texture) -> dict[str, Any]:
    """Padding under transparent texels is meant, and a mesh-space normal is no engine's "normal map"."""
    return {
        "srgb": texture.content == Content.COLOR,
        "mipmaps": True,
        "wrap": "clamp",
        "normal_map": False,
        "fix_alpha_border": False,
        "premultiply_alpha": False,
    }


def _read_mesh(path: Path, target: Target) -> Mesh:
    try:
        return read_glb(path) if path.suffix == ".glb" else read_fbx(path, target)
    except (OSError, ValueError, LookupError, StopIteration, struct.error, zlib.error) as error:
        raise InputError(f"{path} cannot be read as a mesh ({type(error).__name__}: {error}).") from error
