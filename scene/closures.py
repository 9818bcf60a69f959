"""Turns a material's shader closures into plain values: colour, normal, opacity and the rest.

A closure cannot be read back, so each shader socket gets a bundle of ordinary sockets that run beside it.
Nodes are told apart by type and sockets by identifier, never by name. Only scratch copies are edited.
"""

from typing import Any

import bpy

from ..core.errors import InputError
from .nodes import Input, Nodes, Socket, group_output, linked_from, socket_by_id

Bundle = dict[str, Input]
"""A surface's values. A closure leaves out those that mean nothing to it."""

BLACK = (0.0, 0.0, 0.0)
NOTHING: Bundle = {"opacity": 1.0, "color": BLACK, "emission": BLACK}
DEFAULTS: Bundle = {**NOTHING, "roughness": 1.0, "metallic": 0.0, "translucency": 0.0}
CHANNELS = (*DEFAULTS, "normal")
VECTORS = ("color", "emission", "normal")

BAKED_INPUTS = (
    *("Base Color", "Color", "Roughness", "Metallic", "Normal", "Alpha"),
    *("Emission Color", "Emission Strength", "Subsurface Weight", "Transmission Weight"),
)
"""All that is read from a BSDF node."""

FIXED_BY_TYPE: dict[str, Bundle] = {
    "BSDF_DIFFUSE": {"roughness": 1.0},  # Its own Roughness is a different quantity.
    "BSDF_GLOSSY": {"metallic": 1.0},
    "BSDF_METALLIC": {"metallic": 1.0},
    "BSDF_TRANSLUCENT": {"translucency": 1.0},
    "BSDF_GLASS": {"translucency": 1.0},
    "BSDF_REFRACTION": {"translucency": 1.0},
    "SUBSURFACE_SCATTERING": {"translucency": 1.0},
}


class ClosureReader:
    """Reads the closures of one tree. `groups` holds the converted groups that all readers share."""

    def __init__(self, tree: bpy.types.NodeTree, groups: dict[Any, Any], material: str) -> None:
        self.nodes = Nodes(tree)
        self.groups = groups
        self.material = material
        self.bundles: dict[Socket, Bundle] = {}
        originals: list[Any] = list(tree.nodes)
        for node in originals:
            if getattr(node, "node_tree", None):
                node.node_tree = self._converted(node.node_tree)
        for node in originals:
            if getattr(node, "node_tree", None):
                self._feed_group(node)
        for node in originals:
            if node.type == "SHADERTORGB":
                self._bypass_lighting(node)

    def complete(self, socket: Socket) -> Bundle:
        """Every channel of the closure that feeds an input."""
        return {**self._defaults(), **self._read(socket)}

    def _defaults(self) -> Bundle:
        return {**DEFAULTS, "normal": self.nodes.add("NewGeometry").outputs["Normal"]}

    def _read(self, socket: Socket) -> Bundle:
        output = linked_from(socket)
        if output is None:
            return NOTHING
        if output not in self.bundles:
            self.bundles[output] = self._closure(output)
        return self.bundles[output]

    def _closure(self, output: Socket) -> Bundle:
        node: Any = output.node
        if output.type != "SHADER":  # A colour wired straight into a shader socket glows.
            return {**NOTHING, "color": output, "emission": output}
        if node.type == "GROUP_INPUT" or hasattr(node, "node_tree"):
            return {name: node.outputs[_sibling(output, name)] for name in CHANNELS}
        if node.type == "MIX_SHADER":
            return self._mixed(self._value(node, "Fac"), self._read(node.inputs[1]), self._read(node.inputs[2]))
        if node.type == "ADD_SHADER":
            return self._added(self._read(node.inputs[0]), self._read(node.inputs[1]))
        if node.type == "BSDF_TRANSPARENT":
            return {**NOTHING, "opacity": self.nodes.math("SUBTRACT", 1.0, self._value(node, "Color"))}
        if node.type == "HOLDOUT":
            return {**NOTHING, "opacity": 0.0}
        if node.type in ("EMISSION", "BACKGROUND"):
            glow = self.nodes.vector("SCALE", self._value(node, "Color"), self._value(node, "Strength"))
            return {
                **NOTHING,
                "color": self.nodes.vector("MINIMUM", glow, self._value(node, "Color")),
                "emission": glow,
            }
        if node.type.startswith("BSDF_") or node.type in ("SUBSURFACE_SCATTERING", "EEVEE_SPECULAR"):
            return self._scattering(node)
        raise InputError(
            f"Material {self.material!r} takes its surface from a {node.bl_label} node, which cannot be baked. "
            "Choose between shaders with Mix Shader."
        )

    def _scattering(self, node: Any) -> Bundle:
        bundle = self._defaults()
        wanted = {"color": ("Base Color", "Color"), "roughness": ("Roughness",), "metallic": ("Metallic",)}
        for name, identifiers in wanted.items():
            for identifier in identifiers:
                if socket_by_id(node.inputs, identifier):
                    bundle[name] = self._value(node, identifier)
        normal = socket_by_id(node.inputs, "Normal")
        bundle["normal"] = (normal and linked_from(normal)) or bundle["normal"]
        if node.type == "EEVEE_SPECULAR":
            bundle["opacity"] = self.nodes.math("SUBTRACT", 1.0, self._value(node, "Transparency"))
            bundle["emission"] = self._value(node, "Emissive Color")
        if node.type == "BSDF_PRINCIPLED":
            bundle["opacity"] = self._value(node, "Alpha")
            glow = self._value(node, "Emission Color"), self._value(node, "Emission Strength")
            bundle["emission"] = self.nodes.vector("SCALE", *glow)
            through = self._value(node, "Subsurface Weight"), self._value(node, "Transmission Weight")
            bundle["translucency"] = self.nodes.math("MAXIMUM", *through)
            if bundle["color"] == BLACK:  # The usual way to make an unlit material from this node.
                bundle["color"] = bundle["emission"]
        return {**bundle, **FIXED_BY_TYPE.get(node.type, {})}

    def _mixed(self, factor: Input, first: Bundle, second: Bundle) -> Bundle:
        share = self.nodes.value("Math", factor, 0.0, operation="ADD", use_clamp=True)
        opacity = self.nodes.mix(share, first["opacity"], second["opacity"], "FLOAT")
        # Weighting by opacity keeps a transparent side from tinting the other.
        visible_share = self.nodes.math("DIVIDE", self.nodes.math("MULTIPLY", share, second["opacity"]), opacity)
        return {**self._blended(visible_share, first, second), "opacity": opacity}

    def _added(self, first: Bundle, second: Bundle) -> Bundle:
        colors = [first["color"], second["color"]]
        if "translucency" in first and "translucency" in second:
            # What a Translucent BSDF adds to a leaf comes through from behind, and is no part of its colour.
            for index, (own, other) in enumerate(((first, second), (second, first))):
                more = self.nodes.value(
                    "Math", own["translucency"], other["translucency"], operation="SUBTRACT", use_clamp=True
                )
                colors[index] = self.nodes.mix(more, own["color"], BLACK)
        sums = {
            "color": self.nodes.vector("ADD", *colors),
            "emission": self.nodes.vector("ADD", first["emission"], second["emission"]),
        }
        opacity = self.nodes.math("SUBTRACT", self.nodes.math("ADD", first["opacity"], second["opacity"]), 1.0)
        return {**self._blended(0.5, first, second), **sums, "opacity": self.nodes.math("MAXIMUM", opacity, 0.0)}

    def _blended(self, share: Input, first: Bundle, second: Bundle) -> Bundle:
        both = {
            name: self.nodes.mix(share, first[name], second[name], "VECTOR" if name in VECTORS else "FLOAT")
            for name in CHANNELS
            if name in first and name in second
        }
        return {**first, **second, **both}

    def _value(self, node: Any, identifier: str) -> Input:
        socket = socket_by_id(node.inputs, identifier)
        if output := linked_from(socket):
            return output
        return socket.default_value if socket.type == "VALUE" else tuple(socket.default_value)[:3]

    def _bypass_lighting(self, node: Any) -> None:
        """Cycles has no Shader to RGB. A toon material is baked as it looks in full white light."""
        bundle = self.complete(node.inputs[0])
        for output, name in zip(node.outputs, ("color", "opacity"), strict=True):
            value = self.nodes.vector("ADD", bundle[name], 0.0)
            for target in [link.to_socket for link in output.links]:
                self.nodes.feed(target, value)

    def _feed_group(self, node: Any) -> None:
        for socket in [socket for socket in node.inputs if socket.type == "SHADER"]:
            for name, value in self.complete(socket).items():
                self.nodes.feed(node.inputs[_sibling(socket, name)], value)

    def _converted(self, group: Any) -> Any:
        """A copy of a group, in which each shader socket of the interface has its bundle beside it."""
        if group in self.groups:
            return self.groups[group]
        copy = self.groups[group] = group.copy()
        for item in list(copy.interface.items_tree):
            if getattr(item, "socket_type", "") == "NodeSocketShader":
                for name in CHANNELS:
                    kind = "NodeSocketVector" if name in VECTORS else "NodeSocketFloat"
                    copy.interface.new_socket(_sibling(item, name), in_out=item.in_out, socket_type=kind)
        reader = type(self)(copy, self.groups, self.material)
        if output := group_output(copy):
            reader._feed_group(output)
        return copy


def _sibling(socket: Any, channel: str) -> str:
    return f"bakehouse {socket.identifier} {channel}"
