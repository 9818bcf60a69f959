"""A bake's outline, in numpy and as an object for EEVEE."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.mesh import Mesh, longest_side
from ....core.texture import Texture
from ....core.vertex_data import unpacked
from ....scene.materials import used_nodes
from ....scene.model import Model
from ....scene.skinned import skinned
from ....scene.wearing import wearing
from ....shading.backends.arrays import evaluate
from ....shading.eevee import eevee_material
from ....shading.images import texture_image
from ....shading.library.outline import outline_direction
from ....shading.material import Faces, Material
from ...stored import Stored

VIEWPORT_LENS = (0.72, 0.4, 0.01, 1000.0)
"""Nodes cannot know a viewport's lens. This is its default, in a window of the usual shape."""


def bitangents(normals: Array, frames: Array) -> Array:
    return np.cross(normals, frames[..., :3]) * frames[..., 3:]


def outline_directions(stored: Stored, mesh: Mesh) -> Array:
    """At the corners of the bake's mesh, in any axes and any pose, as the shader finds them."""
    assert mesh.tangents is not None
    normals, data = mesh.corner_normals(), unpacked(mesh, stored.baked.channels, stored.target)
    frame = {"normal": normals, "tangent": mesh.tangents[..., :3], "bitangent": bitangents(normals, mesh.tangents)}
    return evaluate(outline_direction, frame | data)["result"]


def dressed(stored: Stored, model: Model) -> Mesh:
    """The bake's mesh in the source's materials. It has colours for the mask even where the source has none."""
    mesh, source = stored.mesh_in_blender("mesh"), skinned(model).mesh
    return wearing(mesh, replace(source, colors=source.colors or mesh.colors))


def hull_of(
    stored: Stored, mesh: Mesh, material: Material, values: Mapping[str, Any], world_scale: float = 1.0
) -> Mesh:
    """The bake's mesh, which wears the source's materials, in the outline's own. Give the camera's `lens` in `values`.

    Blender makes its tangents anew from the UVs, so the outline's normals are decoded here, and become the hull's.
    EEVEE culls only back faces, so it is inside out. Clear front faces would leave specks where they cross the mesh.
    """
    material = replace(material, faces=Faces.FRONT)
    decoded = {"outline_normal": (0.0, 0.0, 1.0), "tangent": (0.0, 0.0, 0.0), "bitangent": (0.0, 0.0, 0.0)}
    given = {"lens": VIEWPORT_LENS, **decoded, **values}
    cut_outs = [_cut_out(each) for each in mesh.materials]
    white = texture_image("White", Texture(np.full((1, 1, 3), 255, np.uint8)))
    reach = 0.1 * longest_side(mesh.positions) / world_scale

    def made(image: bpy.types.Image | None) -> bpy.types.Material:
        bindings = stored.bindings(material, given, {"color": image or white})
        bindings = replace(bindings, uv_names=list(mesh.uvs), world_scale=world_scale)
        return eevee_material(f"{stored.name} outline", material, bindings, reach, 0.0)

    worn = {image: made(image) for image in dict.fromkeys(cut_outs)}
    skin = mesh.skin and replace(
        mesh.skin, morphs=tuple(replace(each, normals=0 * each.normals) for each in mesh.skin.morphs)
    )
    hull = replace(mesh, normals=outline_directions(stored, mesh), materials=tuple(map(worn.get, cut_outs)), skin=skin)
    return _inside_out(hull)


def _inside_out(mesh: Mesh) -> Mesh:
    """Its normals stay as they are."""
    uvs, colors = ({name: each[:, ::-1] for name, each in layers.items()} for layers in (mesh.uvs, mesh.colors))
    normals = mesh.corner_normals()[:, ::-1]
    return replace(mesh, triangles=mesh.triangles[:, ::-1], uvs=uvs, colors=colors, normals=normals, tangents=None)


def _cut_out(material: bpy.types.Material | None) -> bpy.types.Image | None:
    """Its colour map, if the surface takes that one's alpha."""
    for node in used_nodes(material, "EEVEE"):
        if node.type == "TEX_IMAGE" and node.outputs["Alpha"].is_linked:
            return node.image
    return None
