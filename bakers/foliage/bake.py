"""Copies the plant's bake as it is, and adds the maps and values that its shader reads of the others."""

import dataclasses
import json
from dataclasses import replace

from ...core.baked import Baked, Earlier, blender_matrix
from ...core.errors import InputError
from ...core.flipbook import SAMPLING
from ...core.maps import Maps
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.texture import Texture
from ...scene.materials import exported_name
from ...scene.model import Model
from ...shading.language import Sampler
from ...shading.library.baked_air import CONTROLS, READERS
from ...shading.material import role_of
from ..declaration import Run, Sources
from . import INPUTS
from .settings import Settings

OWN_PARAMETERS = ("point", "height", "time", "limb", "axes", "units_per_metre")


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    return joined(sources, run.target)


def joined(sources: Sources, target: Target) -> Baked:
    """Textures, values and UVs are the target's already, and none is marked to follow it again."""
    plant = _plant(sources.main, target)
    if not sources.named:
        raise InputError("nothing moves it. Give --field, --volume or --trail.")
    textures, shader = dict(plant.baked.textures), dict(plant.baked.shader)
    for name, maps in sources.named.items():
        added = _read_by_shader(name, maps, target)
        textures, shader = textures | added.textures, shader | added.shader
    meshes = {role: _mesh(role, sources.main, plant) for role in plant.baked.meshes}
    about = {"kind": plant.kind, "settings": dataclasses.asdict(plant.settings), "moved_by": sorted(sources.named)}
    return Baked(textures, meshes, shader, plant.baked.channels, documents={"plant": json.loads(json.dumps(about))})


def _plant(model: Model, target: Target) -> Earlier:
    plant = model.earlier
    if not plant or "sway" not in plant.baked.channels:
        raise InputError(
            "this is no bake of a plant that sways. "
            "Give one of pivot-painter or grass-cluster, or a lod-mask or shadow-proxy of those."
        )
    if plant.kind == "foliage":
        raise InputError("this plant is in baked wind already. Give the bake that it was made from.")
    if model.scale != 1 or model.origin.any():
        raise InputError("--scale and --origin belong to the plant's own bake. Leave them out here.")
    _require_target("it", plant, target)
    return plant


def _require_target(what: str, earlier: Earlier, target: Target) -> None:
    if earlier.target != target:
        raise InputError(
            f"{what} was baked for {earlier.target}. Add --target {earlier.target}, or bake it for {target}."
        )


def _read_by_shader(name: str, maps: Maps, target: Target) -> Baked:
    kind, earlier = next(each.bake_of for each in INPUTS if each.name == name), maps.earlier
    if not earlier or earlier.kind != kind:
        raise InputError(
            f"--{name} takes a bake of {kind}, and this is {f'one of {earlier.kind}' if earlier else 'none'}."
        )
    _require_target(f"--{name}", earlier, target)
    parameters = [each for each in READERS[name].parameters if not each.detail.startswith(OWN_PARAMETERS)]
    roles = [role_of(each) for each in parameters if isinstance(each, Sampler)]
    keys = [each.detail for each in parameters if not isinstance(each, Sampler) and each.detail not in CONTROLS[name]]
    if lacking := [*(set(roles) - maps.by_role.keys()), *(set(keys) - earlier.baked.shader.keys())]:
        mend = "Bake the trail for grass." if name == "trail" else "Make it again."
        raise InputError(f"The bake given as --{name} has no {min(lacking)!r}. {mend}")
    textures = {
        role: Texture(maps.by_role[role].pixels, sampling=replace(SAMPLING, wrap=role == "fine")) for role in roles
    }
    return Baked(textures, shader={key: earlier.baked.shader[key] for key in keys})


def _mesh(role: str, model: Model, plant: Earlier) -> Mesh:
    """With what its file held besides geometry: its materials or its own map, and its margin."""
    mesh, by_name = plant.baked.meshes[role], {exported_name(each): each for each in model.materials() if each}
    maps = tuple(each for each in ("color" if role == "mesh" else f"{role}_color",) if each in plant.baked.textures)
    materials = () if maps else tuple(map(by_name.get, mesh.materials))
    reach = plant.imports[role].get("bounds_margin", 0.0)
    # A .glb names no UV maps, and the imported materials ask for them by the importer's names.
    names = [layer.name for layer in model.parts[0].mesh.uv_layers]
    uvs = dict(zip(names, mesh.uvs.values(), strict=True)) if len(names) == len(mesh.uvs) else mesh.uvs
    mesh = replace(mesh, uvs=uvs, materials=materials, slots=mesh.slots if materials else None, maps=maps, reach=reach)
    return mesh.transformed(blender_matrix(plant.target))
