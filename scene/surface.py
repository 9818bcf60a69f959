"""Scratch materials that report a surface's values in place of shading it."""

from typing import Any, cast

import bpy

from ..core.channels import ALPHA_CUT, Channel
from . import versions
from .closures import Bundle, ClosureReader
from .materials import active_output, is_volume_only, used_nodes
from .nodes import Input, Nodes, linked_from, socket_by_id
from .object_inputs import rewire_object_inputs
from .paint import use_twins

EMPTY_SLOT_COLOR = (0.8, 0.8, 0.8, 1.0)


def editable_copy(material: bpy.types.Material | None, engine: str) -> tuple[bpy.types.Material, Any]:
    """A copy with nodes that looks like the material, and its one output node."""
    copy = material.copy() if material else bpy.data.materials.new("Empty slot")
    if material and (output := active_output(copy, engine)):
        assert copy.node_tree
        for node in list(copy.node_tree.nodes):
            if node.type in ("OUTPUT_MATERIAL", "OUTPUT_AOV") and node != output:
                copy.node_tree.nodes.remove(node)
        output.target = "ALL"
        return copy, output
    nodes = Nodes(versions.empty_tree(copy))
    color = tuple(cast(Any, material.diffuse_color)) if material else EMPTY_SLOT_COLOR
    metallic, roughness = (material.metallic, material.roughness) if material else (0.0, 0.5)
    return copy, nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, metallic, roughness))


def read_surface(material: bpy.types.Material | None, engine: str) -> tuple[bpy.types.Material, Nodes, Any, Bundle]:
    """A scratch copy, its output node, and its values. Their `opacity` is their `alpha` cut to 0 or 1."""
    copy, output = editable_copy(material, engine)
    assert copy.node_tree
    use_twins(copy.node_tree, {})
    groups: dict[Any, Any] = {}
    reader = ClosureReader(copy.node_tree, groups, material.name if material else "")
    _keep_cut_clean(used_nodes(copy, engine))
    nodes, bundle = reader.nodes, reader.complete(output.inputs["Surface"])
    for tree in (copy.node_tree, *groups.values()):
        rewire_object_inputs(tree)
    cut = nodes.math("GREATER_THAN", bundle["opacity"], ALPHA_CUT - 1e-6)
    if is_volume_only(material, engine):
        cut = 0.0
    elif copy.use_backface_culling:  # Engines and EEVEE cull; Cycles would not.
        cut = nodes.math("GREATER_THAN", cut, nodes.add("NewGeometry").outputs["Backfacing"])
    for link in list(output.inputs["Volume"].links):
        copy.node_tree.links.remove(link)
    copy.displacement_method = "BUMP"  # Moved vertices would leave the bounds that bakers measure.
    return copy, nodes, output, {**bundle, "alpha": bundle["opacity"], "opacity": cut}


def reporter(material: bpy.types.Material | None, engine: str, center: tuple[float, ...]) -> bpy.types.Material:
    """Emits white where it is solid, and writes each channel as an AOV. Positions are about `center`."""
    copy, nodes, output, bundle = read_surface(material, engine)
    cut = bundle["opacity"]
    vertex_color = nodes.add("VertexColor")
    values: dict[Channel, Input] = {
        Channel.COLOR: nodes.vector("MINIMUM", bundle["color"], 1.0),
        Channel.NORMAL: nodes.vector("NORMALIZE", bundle["normal"]),
        Channel.POSITION: nodes.vector("SUBTRACT", nodes.value("NewGeometry"), center),
        Channel.EMISSION: bundle["emission"],
        Channel.VERTEX_COLOR: vertex_color.outputs["Color"],
        Channel.VERTEX_ALPHA: vertex_color.outputs["Alpha"],
        Channel.ROUGHNESS: bundle["roughness"],
        Channel.METALLIC: bundle["metallic"],
        Channel.TRANSLUCENCY: bundle["translucency"],
    }
    # Cycles adds AOVs at every transparent layer on the way, so each is multiplied by the cut.
    for channel, value in values.items():
        if channel.width == 1:
            nodes.add("OutputAOV", None, nodes.math("MULTIPLY", value, cut), aov_name=channel.value)
        else:
            nodes.add("OutputAOV", nodes.vector("SCALE", value, cut), aov_name=channel.value)
    white = nodes.value("Emission", 1.0, 1.0)
    nodes.feed(output.inputs["Surface"], nodes.value("MixShader", cut, nodes.value("BsdfTransparent"), white))
    cast(Any, copy.cycles).emission_sampling = "NONE"
    return copy


def _keep_cut_clean(nodes: list[Any]) -> None:
    """Stop a cut-out's filtering from pulling in the colour that lies under its transparent texels."""
    if not any(map(cuts_out, nodes)):
        return
    has_bump = any(node.type in ("BUMP", "DISPLACEMENT") for node in nodes)
    for node in nodes:
        if node.type == "TEX_IMAGE" and node.image and not (has_bump and node.image.colorspace_settings.is_data):
            node.interpolation = "Closest"


def cuts_out(node: Any) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        return linked_from(socket_by_id(node.inputs, "Alpha")) is not None
    if node.type != "MIX_SHADER":
        return False
    factor, *sides = [
        output.node.type if (output := linked_from(socket)) and output.node else "" for socket in node.inputs
    ]
    return "BSDF_TRANSPARENT" in sides and factor not in ("", "LIGHT_PATH")
