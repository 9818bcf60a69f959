"""The user's own materials, with a vertex function that moves the mesh and turns its normals, or with a cross-fade."""

from typing import Any

import bpy

from ..scene.node_layout import arrange
from ..scene.nodes import Nodes, available, linked_from, socket_by_id, upstream
from ..scene.surface import editable_copy
from .backends.nodes import Groups
from .eevee import displace
from .eevee_inputs import Bindings, Inputs
from .library.cross_fade import cross_fade
from .material import Material

AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))


def moving_material(
    source: bpy.types.Material | None, material: Material, bindings: Bindings, groups: Groups, reach: float
) -> bpy.types.Material:
    """A copy of `source`. The mesh needs the attribute REST_POSITION."""
    assert material.vertex
    copy, output = editable_copy(source, "EEVEE")
    assert copy.node_tree
    shaders = [node for node in upstream(output) if node.id_data == copy.node_tree and _takes_normal(node)]
    nodes = Nodes(copy.node_tree)
    inputs = Inputs(nodes, groups, material, bindings)
    # Where two axes go gives the whole rotation, so one call serves every normal that the material has.
    moved = inputs.call(material.vertex, position=inputs.rest_position(), normal=AXES[0], tangent=AXES[1])
    x, y = moved["normal"][0], moved["tangent"][0]
    images = (x, y, nodes.vector("CROSS_PRODUCT", x, y))
    for node in shaders:
        socket = socket_by_id(node.inputs, "Normal")
        rest = inputs.mesh_normal(linked_from(socket) or inputs.geometry["Normal"])
        turned: Any = (0.0, 0.0, 0.0)
        for image, share in zip(images, nodes.add("SeparateXYZ", rest).outputs, strict=True):
            turned = nodes.vector("MULTIPLY_ADD", image, share, turned)
        nodes.feed(socket, inputs.world_normal(turned))
    displace(copy, output, inputs.offset_to(moved["position"][0]), reach)
    arrange(copy.node_tree)
    return copy


def fading_material(
    source: bpy.types.Material | None, material: Material, bindings: Bindings, scene: bpy.types.Scene
) -> bpy.types.Material:
    """A copy of `source` with the cross-fade. Nodes have no pixels, so it takes those of the scene's render."""
    copy, output = editable_copy(source, "EEVEE")
    assert copy.node_tree
    nodes, size = Nodes(copy.node_tree), (scene.render.resolution_x, scene.render.resolution_y, 0.0)
    pixel = nodes.vector("MULTIPLY", nodes.add("TexCoord").outputs["Window"], size)
    (keeps,) = Inputs(nodes, Groups(), material, bindings).call(cross_fade, pixel=pixel)["result"]
    # A shadow pass has no screen, and in Blender 4 not even the right eye.
    keeps = nodes.math("MAXIMUM", keeps, nodes.add("LightPath").outputs["Is Shadow Ray"])
    surface = output.inputs["Surface"]
    nodes.feed(surface, nodes.value("MixShader", keeps, nodes.value("BsdfTransparent"), linked_from(surface)))
    arrange(copy.node_tree)
    return copy


def _takes_normal(node: Any) -> bool:
    return node.type.startswith("BSDF_") and any(each.identifier == "Normal" for each in available(node.inputs))
