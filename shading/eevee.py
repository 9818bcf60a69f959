"""Wraps a material's functions into an EEVEE material, for a mesh in Blender's axes and in metres."""

from collections.abc import Mapping
from typing import Any

import bpy

from ..core.channels import ALPHA_CUT
from ..core.targets import Target
from ..scene import versions
from ..scene.node_layout import arrange
from ..scene.nodes import Input, Nodes, Socket
from .backends.nodes import Groups
from .material import Material, constants, to_blender_axes, to_mesh_axes


def eevee_material(
    name: str, material: Material, target: Target, inputs: Mapping[str, Any], reach: float, occlusion: float
) -> bpy.types.Material:
    """`inputs` holds the bake's parameters and images. No vertex may move farther than `reach` metres.

    EEVEE takes neither depth nor occlusion from a material. Depth is left out, and occlusion darkens the colour
    by the given strength.
    """
    made = bpy.data.materials.new(name)
    made.displacement_method = "DISPLACEMENT"
    made.max_vertex_displacement = reach
    made.use_transparent_shadow = True
    nodes, groups = Nodes(versions.empty_tree(made)), Groups()
    fixed, unit = constants(target, inputs), target.conventions.units_per_metre

    def to_mesh(vector: Socket) -> Input:
        return groups.call(nodes, to_mesh_axes, {**fixed, "vector": nodes.vector("SCALE", vector, unit)})["result"][0]

    def to_object(vector: Any) -> Socket:
        local = groups.call(nodes, to_blender_axes, {**fixed, "vector": vector})["result"][0]
        return nodes.vector("SCALE", local, 1 / unit)

    geometry = nodes.add("NewGeometry").outputs
    eye, is_perspective = _eye(nodes, geometry)
    standard = {
        **fixed,
        "position": to_mesh(_transform(nodes, geometry["Position"], "POINT", "WORLD", "OBJECT")),
        "eye": (to_mesh(eye), is_perspective),
        "pixel_size": 0.0,
        "shadow_pass": nodes.add("LightPath").outputs["Is Shadow Ray"],
    }
    moved = _transform(
        nodes, to_object(groups.call(nodes, material.vertex, standard)["result"]), "POINT", "OBJECT", "WORLD"
    )
    surface = {name: wires[0] for name, wires in groups.call(nodes, material.surface, standard).items()}
    normal = _world_normal(nodes, to_object(surface["normal"]))
    shading = _shading(nodes, surface, normal, occlusion)
    nodes.add("OutputMaterial", shading, None, nodes.vector("SUBTRACT", moved, geometry["Position"]))
    arrange(nodes.tree)
    return made


def _transform(nodes: Nodes, vector: Any, kind: str, source: str, destination: str) -> Socket:
    return nodes.value("VectorTransform", vector, vector_type=kind, convert_from=source, convert_to=destination)


def _world_normal(nodes: Nodes, normal: Socket) -> Socket:
    """By the inverse transpose. Blender 4's own node for normals is wrong on a stretched object."""
    axes = (_transform(nodes, axis, "VECTOR", "WORLD", "OBJECT") for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
    return nodes.vector(
        "NORMALIZE", nodes.value("CombineXYZ", *(nodes.vector("DOT_PRODUCT", axis, normal) for axis in axes))
    )


def _eye(nodes: Nodes, geometry: Any) -> tuple[Socket, Socket]:
    """The camera in object space, and 1 if it has perspective. In a shadow pass, the light is the camera."""
    backwards = _transform(nodes, (0, 0, -1), "VECTOR", "CAMERA", "WORLD")
    # Only an orthographic camera sees every point along its own axis. On that axis, both kinds see the same.
    off_axis = nodes.vector("DISTANCE", geometry["Incoming"], nodes.vector("NORMALIZE", backwards))
    is_perspective = nodes.math("GREATER_THAN", off_axis, 1e-5)
    direction = _transform(nodes, backwards, "VECTOR", "WORLD", "OBJECT")
    return nodes.mix(
        is_perspective, direction, _transform(nodes, (0, 0, 0), "POINT", "CAMERA", "OBJECT")
    ), is_perspective


def _shading(nodes: Nodes, surface: dict[str, Any], normal: Socket, occlusion: float) -> Socket:
    shade = nodes.add("Mix", occlusion, 1.0, surface["occlusion"], label="Occlusion strength").outputs[0]
    color = nodes.vector("SCALE", surface["color"], shade)
    lit = nodes.add("BsdfPrincipled", color, surface["metallic"], surface["roughness"])
    for name, value in (("Normal", normal), ("Emission Color", surface["emission"]), ("Emission Strength", 1.0)):
        nodes.feed(lit.inputs[name], value)
    through = nodes.value(
        "MixShader", surface["translucency"], lit.outputs[0], nodes.value("BsdfTranslucent", color, normal)
    )
    is_cut = nodes.math("LESS_THAN", surface["alpha"], ALPHA_CUT)
    return nodes.value("MixShader", is_cut, through, nodes.value("BsdfTransparent"))
