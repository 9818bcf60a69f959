"""Scratch materials for baking light: each keeps its colour, its glow and its holes, and loses its shine.

Baked light is diffuse. A mirror's or a lens's caustics would only be specks in it, so metal is matte and glass clear.
"""

from typing import Any

import bpy

from .closures import BLACK, Bundle, ClosureReader
from .materials import is_volume_only, used_nodes
from .nodes import Input, Nodes, Socket, linked_from, socket_by_id
from .object_inputs import rewire_object_inputs
from .paint import use_twins
from .surface import cuts_out, editable_copy


class _MatteReader(ClosureReader):
    """What only glows reflects nothing, and `translucency` is a Translucent BSDF's alone."""

    def _closure(self, output: Socket) -> Bundle:
        bundle, node = super()._closure(output), output.node
        assert node
        only_glows = output.type != "SHADER" or node.type in ("EMISSION", "BACKGROUND")
        return {**bundle, "color": BLACK} if only_glows else bundle

    def _scattering(self, node: Any) -> Bundle:
        bundle = {**super()._scattering(node), "translucency": float(node.type == "BSDF_TRANSLUCENT")}
        if node.type == "BSDF_PRINCIPLED":
            solid = self.nodes.math("SUBTRACT", 1.0, self._value(node, "Transmission Weight"))
            bundle["opacity"] = self.nodes.math("MULTIPLY", bundle["opacity"], solid)
            bundle["color"] = self._value(node, "Base Color")
        return {**bundle, "opacity": 0.0} if node.type in ("BSDF_GLASS", "BSDF_REFRACTION") else bundle


def read_matte(material: bpy.types.Material | None, engine: str) -> tuple[bpy.types.Material, Nodes, Any, Bundle]:
    """A scratch copy, its output node, and its values."""
    copy, output = editable_copy(material, engine)
    assert copy.node_tree
    use_twins(copy.node_tree, {})
    groups: dict[Any, Any] = {}
    reader = _MatteReader(copy.node_tree, groups, material.name if material else "")
    bundle = reader.complete(output.inputs["Surface"])
    for tree in (copy.node_tree, *groups.values()):
        rewire_object_inputs(tree)
    for link in [link for name in ("Volume", "Displacement") for link in output.inputs[name].links]:
        copy.node_tree.links.remove(link)
    bundle["color"] = reader.nodes.vector("MINIMUM", bundle["color"], 1.0)
    return copy, reader.nodes, output, {**bundle, "opacity": 0.0} if is_volume_only(material, engine) else bundle


def matte(material: bpy.types.Material | None, engine: str) -> bpy.types.Material:
    copy, nodes, output, bundle = read_matte(material, engine)
    sides = (nodes.value(kind, bundle["color"]) for kind in ("BsdfDiffuse", "BsdfTranslucent"))
    surface = nodes.value("MixShader", bundle["translucency"], *sides)
    if glows(material, engine):  # Or Cycles would take each face of a mixed material for a lamp.
        surface = nodes.value("AddShader", surface, nodes.value("Emission", bundle["emission"], 1.0))
    close_with(nodes, output, surface, bundle["opacity"])
    return copy


def close_with(nodes: Nodes, output: Any, surface: Socket, opacity: Input) -> None:
    nodes.feed(output.inputs["Surface"], nodes.value("MixShader", opacity, nodes.value("BsdfTransparent"), surface))


def glows(material: bpy.types.Material | None, engine: str) -> bool:
    return any(map(_may_glow, used_nodes(material, engine)))


def is_sheet(material: bpy.types.Material | None, engine: str) -> bool:
    """Leaves, panes and shades, which are meant to be seen from behind, and hide nothing."""
    return any(cuts_out(node) or _lets_through(node) for node in used_nodes(material, engine))


def _lets_through(node: Any) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        alpha, transmission = (socket_by_id(node.inputs, name) for name in ("Alpha", "Transmission Weight"))
        return alpha.default_value < 1 or _may_be_set(transmission)
    return node.type in ("BSDF_GLASS", "BSDF_REFRACTION", "BSDF_TRANSLUCENT", "BSDF_TRANSPARENT")


def _may_glow(node: Any) -> bool:
    if node.type == "BSDF_PRINCIPLED":
        return all(_may_be_set(socket_by_id(node.inputs, f"Emission {name}")) for name in ("Color", "Strength"))
    fed = (linked_from(socket) for socket in node.inputs if socket.type == "SHADER")
    return node.type in ("EMISSION", "BACKGROUND", "EEVEE_SPECULAR") or any(
        each and each.type != "SHADER" for each in fed
    )


def _may_be_set(socket: Any) -> bool:
    value = socket.default_value
    return bool(linked_from(socket)) or any([value] if socket.type == "VALUE" else value[:3])
