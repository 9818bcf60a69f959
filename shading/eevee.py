"""Wraps a material's functions into an EEVEE material, for a mesh in Blender's axes and in metres."""

from typing import Any

import bpy

from ..core.channels import ALPHA_CUT
from ..scene import versions
from ..scene.node_layout import arrange
from ..scene.nodes import Input, Nodes, Socket
from .backends.nodes import Groups
from .eevee_inputs import Bindings, Inputs
from .material import Blend, Faces, Material
from .shadows import shadow_tint


def eevee_material(
    name: str, material: Material, bindings: Bindings, reach: float, occlusion: float, groups: Groups | None = None
) -> bpy.types.Material:
    """No vertex may move farther than `reach` metres. Materials that are given the same `groups` share them.

    EEVEE takes no depth, occlusion or shadow from a material. Depth is left out. Shadow darkens the colour, and so
    does occlusion, by the given strength.
    """
    made = bpy.data.materials.new(name)
    made.use_transparent_shadow = True
    nodes = Nodes(versions.empty_tree(made))
    inputs = Inputs(nodes, groups or Groups(), material, bindings)
    closure = wire_surface(inputs, material, occlusion)[0]
    output = nodes.add("OutputMaterial", _where_drawn(inputs, material, closure))
    if material.blend != Blend.CUT:
        made.surface_render_method = "BLENDED"
    made.use_backface_culling = material.faces == Faces.FRONT
    if material.vertex:
        (position,), *_ = inputs.call(material.vertex).values()
        displace(made, output, inputs.offset_to(position), reach)
    arrange(nodes.tree)
    return made


def wire_surface(inputs: Inputs, material: Material, occlusion: float) -> tuple[Socket, dict[str, Any]]:
    """The closure, and the surface's values with its normal in the world."""
    surface = {name: wires[0] for name, wires in inputs.call_surface(material).items()}
    nodes = inputs.nodes
    if material.blend == Blend.MULTIPLY:
        return nodes.value("BsdfTransparent", surface["color"]), surface
    if not material.is_lit:
        return _with_alpha(nodes, material, nodes.value("Emission", surface["color"]), surface["alpha"]), surface
    if material.shades_sun:
        (tint,) = inputs.call(shadow_tint, sunlight=surface["sunlight"], normal=surface["normal"])["result"]
        surface["color"] = nodes.vector("SCALE", surface["color"], tint)
    normal = inputs.world_normal(surface["normal"])
    closure = _with_alpha(nodes, material, _shading(nodes, surface, normal, occlusion), surface["alpha"])
    return closure, surface | {"normal": normal}


def displace(material: bpy.types.Material, output: Any, offset: Socket, reach: float) -> None:
    assert material.node_tree
    material.displacement_method, material.max_vertex_displacement = "DISPLACEMENT", reach
    material.node_tree.links.new(offset, output.inputs["Displacement"])


def _shading(nodes: Nodes, surface: dict[str, Any], normal: Socket, occlusion: float) -> Socket:
    shade = nodes.add("Mix", occlusion, 1.0, surface["occlusion"], label="Occlusion strength").outputs[0]
    color = nodes.vector("SCALE", surface["color"], shade)
    lit = nodes.add("BsdfPrincipled", color, surface["metallic"], surface["roughness"])
    for name, value in (("Normal", normal), ("Emission Color", surface["emission"]), ("Emission Strength", 1.0)):
        nodes.feed(lit.inputs[name], value)
    through = nodes.value("BsdfTranslucent", color, normal)
    return nodes.value("MixShader", surface["translucency"], lit.outputs[0], through)


def _with_alpha(nodes: Nodes, material: Material, closure: Socket, alpha: Input) -> Socket:
    is_cut = material.blend == Blend.CUT
    clear = nodes.math("LESS_THAN", alpha, ALPHA_CUT) if is_cut else nodes.math("SUBTRACT", 1.0, alpha)
    return _cleared(nodes, closure, clear)


def _where_drawn(inputs: Inputs, material: Material, closure: Socket) -> Socket:
    """EEVEE cannot cull front faces, and only an object can be kept out of shadows."""
    nodes = inputs.nodes
    if material.faces == Faces.BACK:
        closure = _cleared(nodes, closure, nodes.math("SUBTRACT", 1.0, inputs.geometry["Backfacing"]))
    if not material.casts_shadows:
        closure = _cleared(nodes, closure, nodes.add("LightPath").outputs["Is Shadow Ray"])
    return closure


def _cleared(nodes: Nodes, closure: Socket, share: Socket) -> Socket:
    return nodes.value("MixShader", share, closure, nodes.value("BsdfTransparent"))
