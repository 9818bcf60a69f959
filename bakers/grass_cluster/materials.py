"""The Blender materials of built-in grass and of cards, and any material as an engine draws grass in it."""

from typing import Any

import bpy

from ...scene import versions
from ...scene.materials import SOURCE_NAME
from ...scene.nodes import Nodes, available, linked_from, socket_by_id, upstream
from ...scene.surface import editable_copy
from ...shading.backends.nodes import Groups
from ...shading.library.grass import ROUGHNESS, seen_normal

ENGINE = "EEVEE"
SPECULAR = 0.1
"""Softened normals all catch the sky at once, which at the usual strength lies on the grass like a haze."""


def grass_material() -> bpy.types.Material:
    material, nodes, surface = _principled("Bakehouse grass")
    nodes.feed(surface.inputs[0], nodes.value("VertexColor"))
    return material


def card_material(image: bpy.types.Image) -> bpy.types.Material:
    material, nodes, surface = _principled("Bakehouse grass cards")
    material.use_backface_culling = True
    color, alpha = nodes.add("TexImage", image=image).outputs
    nodes.feed(surface.inputs[0], color)
    nodes.feed(socket_by_id(surface.inputs, "Alpha"), nodes.math("ROUND", alpha))
    return material


def tinted(material: bpy.types.Material | None, is_softened: bool = False) -> bpy.types.Material:
    """A copy whose colour is multiplied by the vertex colour, unless it reads that already."""
    copy, output = editable_copy(material, ENGINE)
    assert copy.node_tree
    nodes, used = Nodes(copy.node_tree), list(upstream(output))
    reads_colors = any(
        node.type == "VERTEX_COLOR" or getattr(node, "attribute_type", "") == "GEOMETRY" for node in used
    )
    for node in (
        each for each in used if each.type.startswith(("BSDF_", "EMISSION")) and each.id_data == copy.node_tree
    ):
        if not reads_colors and node.type != "BSDF_TRANSPARENT":
            color: Any = node.inputs[0]
            own = linked_from(color) or tuple(color.default_value)[:3]
            nodes.feed(color, nodes.vector("MULTIPLY", own, nodes.value("VertexColor")))
        for normal in (each for each in available(node.inputs) if each.identifier == "Normal" and is_softened):
            geometry = nodes.add("NewGeometry").outputs
            given = [linked_from(normal) or geometry["Normal"], (0.0, 0.0, 1.0), geometry["Incoming"]]
            nodes.feed(normal, Groups().call_with(nodes, seen_normal, given)["result"][0])
    return copy


def _principled(name: str) -> tuple[bpy.types.Material, Nodes, Any]:
    material: Any = bpy.data.materials.new(name)
    material[SOURCE_NAME] = name  # The open file may have one of that name already.
    material.diffuse_color = (0.1, 0.21, 0.016, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    surface = nodes.add("BsdfPrincipled", None, 0.0, ROUGHNESS)
    nodes.feed(socket_by_id(surface.inputs, "Specular IOR Level"), SPECULAR)
    nodes.add("OutputMaterial", surface.outputs[0])
    return material, nodes, surface
