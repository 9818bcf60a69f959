"""A material as an engine draws the grass in it."""

from typing import Any

import bpy

from ...scene.nodes import Nodes, available, linked_from, upstream
from ...scene.surface import editable_copy

ENGINE = "EEVEE"


def tinted(material: bpy.types.Material | None, both_sides_alike: bool = False) -> bpy.types.Material:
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
        for normal in (each for each in available(node.inputs) if each.identifier == "Normal" and both_sides_alike):
            geometry = nodes.add("NewGeometry").outputs
            sign = nodes.math("MULTIPLY_ADD", geometry["Backfacing"], -2.0, 1.0)
            nodes.feed(normal, nodes.vector("SCALE", linked_from(normal) or geometry["Normal"], sign))
    return copy
