"""Building and walking shader node trees."""

from collections.abc import Iterator
from typing import Any

import bpy

Socket = bpy.types.NodeSocket
Input = Socket | float | tuple[float, ...]
"""What can feed a socket: another socket, or a constant."""


class Nodes:
    """Adds nodes to one tree."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        """A new `ShaderNode<kind>`, with its available inputs fed in order. None leaves one as it is."""
        node = self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        self.feed_all(node, *inputs)
        return node

    def feed_all(self, node: bpy.types.Node, *inputs: Input | None) -> None:
        for socket, value in zip(available(node.inputs), inputs, strict=False):
            if value is not None:
                self.feed(socket, value)

    def value(self, kind: str, *inputs: Any, **properties: Any) -> Socket:
        """The first output of a new node."""
        return available(self.add(kind, *inputs, **properties).outputs)[0]

    def math(self, operation: str, *inputs: Input) -> Socket:
        return self.value("Math", *inputs, operation=operation)

    def vector(self, operation: str, *inputs: Input) -> Socket:
        return self.value("VectorMath", *inputs, operation=operation)

    def mix(self, share: Input, first: Input, second: Input, data_type: str = "VECTOR") -> Socket:
        return self.value("Mix", share, first, second, data_type=data_type, clamp_factor=False)

    def group(self, tree: bpy.types.NodeTree, *inputs: Input) -> list[Socket]:
        return list(self.add("Group", *inputs, node_tree=tree, width=200).outputs)

    def feed(self, socket: Any, value: Input) -> None:
        if isinstance(value, Socket):
            self.tree.links.new(value, socket)
        elif socket.type == "VALUE":
            socket.default_value = value if isinstance(value, int | float) else sum(value[:3]) / 3
        elif socket.type in ("VECTOR", "RGBA"):
            triple = (value,) * 3 if isinstance(value, int | float) else (*value, 0.0)[:3]
            socket.default_value = (*triple, 1.0) if socket.type == "RGBA" else triple
        else:
            socket.default_value = value


def geometry_nodes(name: str) -> Nodes:
    """An empty tree for a Geometry Nodes modifier."""
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    return Nodes(tree)


def available(sockets: Any) -> list[Socket]:
    """The sockets that a node's current mode uses."""
    return [socket for socket in sockets if socket.enabled]


def socket_by_id(sockets: Any, identifier: str) -> Any:
    """Look a socket up by its identifier, which neither the user nor a translation can change."""
    return next((socket for socket in sockets if socket.identifier == identifier), None)


def linked_from(socket: Socket) -> Socket | None:
    """The output that really feeds an input, past reroutes and muted nodes."""
    link = next((link for link in socket.links or () if link.is_valid and not link.is_muted), None)
    if link is None:
        return None
    node, output = link.from_node, link.from_socket
    assert node
    if node.type == "REROUTE":
        return linked_from(node.inputs[0])
    if node.mute:
        through = next((inner for inner in node.internal_links if inner.to_socket == output), None)
        return linked_from(through.from_socket) if through and through.from_socket else None
    return output


def group_output(tree: bpy.types.NodeTree) -> Any:
    outputs: list[Any] = [node for node in tree.nodes if node.type == "GROUP_OUTPUT"]
    return next((node for node in outputs if node.is_active_output), None)


def upstream(start: bpy.types.Node | None) -> Iterator[Any]:
    """A node and all that feed it, groups' insides included, each once and in a repeatable order."""
    seen: set[bpy.types.Node] = set()
    waiting: list[Any] = [start]
    while waiting:
        node = waiting.pop()
        if node is None or node in seen:
            continue
        seen.add(node)
        yield node
        waiting += [output.node for socket in available(node.inputs) if (output := linked_from(socket))]
        if inner := getattr(node, "node_tree", None):
            waiting.append(group_output(inner))
