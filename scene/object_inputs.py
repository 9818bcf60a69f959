"""What a material reads from its object, carried over to the instance that stands in for it."""

import zlib
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..core.errors import InputError
from . import meshes
from .nodes import Nodes, linked_from, socket_by_id

# Object Info's outputs that a stand-in would get wrong.
INFO_OUTPUTS = ("Color", "Alpha", "Object Index", "Random")
GENERATED = "bakehouse_generated"
PROCEDURALS = (
    "TEX_BRICK",
    "TEX_CHECKER",
    "TEX_GABOR",
    "TEX_GRADIENT",
    "TEX_MAGIC",
    "TEX_NOISE",
    "TEX_VORONOI",
    "TEX_WAVE",
)
WORD = 0xFFFFFFFF


def object_readers(nodes: Iterable[Any]) -> list[Any]:
    """Those that read something which a stand-in must be given."""
    return [node for node in nodes if wanted_inputs([node]) or _generated_readers(node)]


def wanted_inputs(nodes: Iterable[Any]) -> set[tuple[str, str]]:
    """The (attribute type, name) pairs that these nodes take from the object, and not from the mesh."""
    wanted: set[tuple[str, str]] = set()
    for node in nodes:
        if node.type == "OBJECT_INFO":
            wanted |= {
                ("INFO", each.identifier) for each in node.outputs if each.is_linked and each.identifier in INFO_OUTPUTS
            }
        elif node.type == "ATTRIBUTE" and node.attribute_type in ("OBJECT", "INSTANCER"):
            wanted.add((node.attribute_type, node.attribute_name))
    return wanted


def read_inputs(instance: Any, wanted: set[tuple[str, str]]) -> dict[str, tuple[float, ...]]:
    """The RGBA instance attributes that give a stand-in the same values as this depsgraph instance."""
    values = {}
    for kind, name in sorted(wanted):
        value = _object_info(instance, name) if kind == "INFO" else _attribute(instance, kind, name)
        numbers = tuple(map(float, value if hasattr(value, "__len__") else [value] * 3))
        values[_carrier(kind, name)] = (*numbers, *(0.0, 0.0, 0.0, 1.0)[len(numbers) :])[:4]
    return values


def _carrier(kind: str, name: str) -> str:
    return f"bakehouse_{zlib.crc32(f'{kind} {name}'.encode()):08x}"


RANDOM = _carrier("INFO", "Random")
"""The input that differs for every object."""


def keep_generated_coordinates(evaluated: Any, copy: Any, nodes: Iterable[Any]) -> None:
    """They come from the mesh before it was deformed, which a copy forgets. So they become an attribute."""
    center, half_size = evaluated.texspace_location[:], evaluated.texspace_size[:]
    is_read = any(map(_generated_readers, nodes))
    # Each change leaves a notice that Blender searches whenever it frees a data-block.
    if is_read or (copy.texspace_location[:], copy.texspace_size[:]) != (center, half_size):
        copy.use_auto_texspace, copy.texspace_location, copy.texspace_size = False, center, half_size
    if is_read:
        rest = evaluated if evaluated.vertices else copy  # Edit Mode hides the evaluated vertices.
        generated = (meshes.read(rest.vertices, "undeformed_co", 3) - center) / np.array(half_size) / 2 + 0.5
        meshes.write(copy.attributes.new(GENERATED, "FLOAT_VECTOR", "POINT").data, "vector", generated)


def _generated_readers(node: Any) -> list[Any]:
    """The input sockets that get Generated coordinates from a node, or by default on it."""
    if node.type == "TEX_COORD":
        return [link.to_socket for link in node.outputs[0].links]
    return [node.inputs[0]] if node.type in PROCEDURALS and not linked_from(node.inputs[0]) else []


def rewire_object_inputs(tree: bpy.types.NodeTree) -> None:
    """Make a scratch tree read the attributes that the functions above give."""
    nodes = Nodes(tree)
    for socket in [socket for node in tree.nodes for socket in _generated_readers(node)]:
        nodes.feed(socket, nodes.add("Attribute", attribute_name=GENERATED).outputs["Vector"])
    for node in [each for each in tree.nodes if each.type == "TEX_COORD"]:
        _seen_from_the_front(nodes, node)
    for node in list[Any](tree.nodes):
        for kind, name in wanted_inputs([node]):
            if kind != "INFO":
                node.attribute_type, node.attribute_name = "INSTANCER", _carrier(kind, name)
                continue
            value = nodes.value("Attribute", attribute_type="INSTANCER", attribute_name=_carrier(kind, name))
            for socket in [link.to_socket for link in socket_by_id(node.outputs, name).links]:
                nodes.feed(socket, value)


def _seen_from_the_front(nodes: Nodes, coordinates: Any) -> None:
    """A bake has no camera or window of its own, and those of the capture would give noise."""
    for name, has_depth in (("Camera", True), ("Window", False)):
        for socket in [link.to_socket for link in socket_by_id(coordinates.outputs, name).links]:
            x, y, z = nodes.add("SeparateXYZ", nodes.value("NewGeometry")).outputs
            nodes.feed(socket, nodes.value("CombineXYZ", x, z, y if has_depth else 0.0))


def _object_info(instance: Any, name: str) -> Any:
    if name == "Random":
        return (instance.random_id & WORD if instance.is_instance else _name_hash(instance.object.name)) / WORD
    color = instance.object.color
    return {"Color": color[:3], "Alpha": color[3], "Object Index": (instance.parent or instance.object).pass_index}[
        name
    ]


def _attribute(instance: Any, kind: str, name: str) -> Any:
    instancer = instance.parent if kind == "INSTANCER" else None
    for owner in (instancer, instance.object, instance.object.data):
        value = owner.get(name, getattr(owner, name, None)) if owner else None
        if value is not None and not isinstance(value, str):
            return value
    if instancer and any(modifier.type == "NODES" for modifier in instancer.modifiers):
        raise InputError(
            f"A material of {instancer.name!r} reads the instance attribute {name!r}, which add-ons cannot see. "
            "Add a Realize Instances node, and set the Attribute node to Geometry."
        )
    return 0.0


def _name_hash(name: str) -> int:
    """Blender seeds an object's Random with its name, through the final mix of Jenkins' lookup3."""
    seed = 0
    for byte in name.encode():
        seed = (seed * 37 + byte) & WORD
    start = 0xDEADBEEF + (2 << 2) + 13
    state = [(start + seed) & WORD, start, start]
    for step, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
        source, mixed = state[(step + 1) % 3], (step + 2) % 3
        state[mixed] = ((state[mixed] ^ source) - (source << bits | source >> (32 - bits))) & WORD
    return state[2]
