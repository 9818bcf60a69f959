"""A baker's results as a target's files, and those files read back."""

import math
import struct
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..bakers import baker_of
from ..bakers.stored import Stored
from ..core.arrays import in_threads
from ..core.baked import Baked
from ..core.errors import InputError
from ..core.file_hash import file_hash
from ..core.glb import Glb, read_glb_meshes, write_glb, write_glb_chain
from ..core.images import read_image, suffix_for, write_image
from ..core.map_names import is_image
from ..core.mesh import Chain, MapFiles, Mesh
from ..core.targets import Target
from ..core.vertex_data import places_in
from ..scene.console import quiet
from ..shading.engines import shader_files
from ..shading.language import Sampler
from ..shading.material import LIVE_INPUTS, Material, constants, role_of
from .documents import json_bytes, read_document
from .file_names import usable
from .godot_project import add_godot_files, importable_name
from .import_settings import (
    SOURCE_MAP,
    chain_settings,
    drawing_settings,
    mesh_settings,
    shader_settings,
    texture_from,
    texture_settings,
)
from .job import RECORD_NAME
from .record import Bake, File


def write_files(folder: Path, name: str, baked: Baked, material: Material, target: Target) -> dict[str, File]:
    """`baked` is already in the target's axes and unit."""
    conventions, textures = target.conventions, baked.textures

    def path_of(role: str, suffix: str) -> Path:
        file_name = usable(f"{name}_{role}{suffix}")  # A role can be the user's text.
        return folder / (importable_name(file_name) if target == Target.GODOT else file_name)

    paths = {role: path_of(role, suffix_for(each.pixels)) for role, each in baked.textures.items()}
    in_threads(lambda role: write_image(paths[role], textures[role].pixels, textures[role].is_noisy), textures)
    settings = {role: texture_settings(texture, target) for role, texture in baked.textures.items()}
    for role, mesh in baked.meshes.items():
        paths[role] = path = path_of(role, conventions.mesh_suffix)
        node = name if role == "mesh" else f"{name}_{role}"
        _write_mesh(path, mesh, node, target, _map_files(mesh, baked, paths))
        settings[role] = mesh_settings(mesh, baked.channels, target) | drawing_settings(role, baked, material)
    for role, chain in baked.chains.items():
        paths[role] = path = path_of(role, conventions.mesh_suffix)
        _write_chain(path, chain, name, target, _map_files(chain.levels[-1], baked, paths))
        settings[role] = chain_settings(chain, target)
    for role, document in baked.documents.items():
        paths[role] = document_path(folder, name, role)
        paths[role].write_bytes(json_bytes(document))
    for role, (suffix, text) in shader_files(material, target, baked, name).items():
        paths[role] = path_of(role, suffix)
        paths[role].write_bytes(text.encode())
    settings |= {role: shader_settings(each, baked, target) for role, each in material.by_file.items()}
    files = {role: File(path, file_hash(path), settings.get(role, {})) for role, path in paths.items()}
    if target == Target.GODOT:
        add_godot_files(name, baked, material, files)
    return files


def document_path(folder: Path, name: str, role: str) -> Path:
    return folder / f"{name}_{role}.json"


def read_files(bake: Bake) -> Stored:
    target = bake.job.common.target
    with quiet():  # libpng prints its own errors.
        textures = {
            role: texture_from(read_image(file.path), file.import_settings)
            for role, file in bake.files.items()
            if is_image(file.path.name) and SOURCE_MAP not in file.import_settings
        }
    read = {
        role: _read_meshes(file.path, target)
        for role, file in bake.files.items()
        if file.path.suffix == target.conventions.mesh_suffix
    }
    meshes = {role: each[0] for role, each in read.items() if len(each) == 1}
    chains = {role: Chain(tuple(each)) for role, each in read.items() if len(each) > 1}
    documents = {role: read_document(file.path) for role, file in bake.files.items() if file.path.suffix == ".json"}
    baked = Baked(textures, meshes, bake.shader, bake.channels, bake.metrics, documents=documents, chains=chains)
    _require_inputs(bake, baked)
    paths = {role: file.path for role, file in bake.files.items()}
    imports = {role: file.import_settings for role, file in bake.files.items()}
    return Stored(
        bake.job.name, bake.job.settings, target, baked, paths, bake.job.common.seed, imports, bake.baker_version
    )


def _require_inputs(bake: Bake, baked: Baked) -> None:
    """A record that was edited must still give the runtime shader all that it takes."""
    material = baker_of(bake.job.kind).load().material(bake.job.settings, baked)
    for role, each in {"mesh": material, **material.others}.items():
        if lacking := _lacking(bake, baked, each, role if role in baked.meshes else "mesh"):
            raise InputError(f"{bake.folder / RECORD_NAME} has no usable {lacking[0]!r}. Restore it, or bake again.")


def _lacking(bake: Bake, baked: Baked, material: Material, wearer: str) -> list[str]:
    given = constants(bake.job.common.target, bake.shader)
    lacking = [wearer] if material.vertex and wearer not in baked.meshes else []
    places = places_in(baked.meshes[wearer]) if wearer in baked.meshes else []
    for parameter in material.parameters:
        name = parameter.detail
        if isinstance(parameter, Sampler):
            is_given = role_of(parameter) in {*baked.textures, *material.own_maps}
        elif name in bake.channels:
            channel = bake.channels[name]
            is_given = (
                isinstance(channel, list) and len(channel) == parameter.width and all(map(places.__contains__, channel))
            )
        else:
            is_given = name in (*LIVE_INPUTS, *material.controls) or _is_numbers(given.get(name), parameter.width)
        lacking += [] if is_given else [name]
    return lacking


def _is_numbers(value: Any, width: int) -> bool:
    items = value if width > 1 and isinstance(value, list | tuple) else [value]
    return len(items) == width and all(isinstance(item, int | float) and math.isfinite(item) for item in items)


def _map_files(mesh: Mesh, baked: Baked, paths: dict[str, Path]) -> MapFiles | None:
    if not mesh.maps:
        return None
    color, *others = mesh.maps
    cuts_out, has_mips = baked.textures[color].pixels.shape[2] == 4, baked.textures[color].sampling.mipmaps
    return MapFiles(paths[color], cuts_out, has_mips, *(paths[role] for role in others))


def _write_mesh(path: Path, mesh: Mesh, name: str, target: Target, maps: MapFiles | None) -> None:
    from ..scene.fbx import write_fbx
    from ..scene.swatches import gltf_swatches

    if path.suffix == ".glb":
        swatches = gltf_swatches(mesh) if mesh.materials else None
        write_glb(path, _with_uvs(mesh, swatches), name, swatches, maps)
    else:
        write_fbx(path, mesh, name, target, maps)


def _write_chain(path: Path, chain: Chain, name: str, target: Target, maps: MapFiles | None) -> None:
    from ..scene.fbx import write_fbx_chain
    from ..scene.swatches import gltf_swatches

    if path.suffix == ".glb":  # Godot does not read MSFT_lod, and would lose every level but the first.
        swatches = gltf_swatches(chain.levels[0])
        levels = tuple(_with_uvs(each, swatches) for each in chain.levels)
        write_glb_chain(path, replace(chain, levels=levels), name, swatches, maps, shows_all=target == Target.GODOT)
    else:
        write_fbx_chain(path, chain, name, target, maps)


def _with_uvs(mesh: Mesh, swatches: Glb | None) -> Mesh:
    """glTF wants UVs under a texture. Without any, Blender reads it at (0, 0)."""
    if mesh.uvs or not swatches or "textures" not in swatches.document:
        return mesh
    return replace(mesh, uvs={"UVMap": np.zeros((len(mesh.triangles), 3, 2), np.float32)})


def _read_meshes(path: Path, target: Target) -> list[Mesh]:
    from ..scene.fbx import read_fbx_meshes

    try:
        first, *rest = read_glb_meshes(path) if path.suffix == ".glb" else read_fbx_meshes(path, target)
    except (OSError, ValueError, LookupError, StopIteration, struct.error, zlib.error) as error:
        raise InputError(f"{path} cannot be read as a mesh ({type(error).__name__}: {error}).") from error
    return [first, *rest]
