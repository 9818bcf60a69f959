"""An exported mesh in the materials of the model that it was made from."""

from dataclasses import replace

from ..core.mesh import Mesh
from . import meshes
from .materials import exported_name
from .model import Model


def wears_materials_of(exported: Mesh, model: Model) -> bool:
    return bool({*exported.materials} & {exported_name(each) for each in model.materials() if each})


def wearing(exported: Mesh, source: Mesh) -> Mesh:
    """With the source's materials in place of their names, and with the names of layers that those read."""
    uv_names = [*source.uvs, *(f"Bakehouse {index}" for index in range(len(source.uvs), len(exported.uvs)))]
    by_name = {each and exported_name(each): each for each in source.materials}
    return replace(
        exported,
        uvs=dict(zip(uv_names, exported.uvs.values(), strict=False)),
        colors=dict(zip(source.colors, exported.colors.values(), strict=False)),
        materials=tuple(map(by_name.get, exported.materials)),
    )


def as_model(mesh: Mesh, like: Model) -> Model:
    """Of a mesh that is in that model's bake space, and has Blender's materials."""
    return replace(like, parts=[replace(like.parts[0], mesh=meshes.worn(mesh, "Mesh"), matrix=like.place())])
