"""Places a generated tree's nodes so that a person can read them."""

import graphlib
from typing import Any

COLUMN_WIDTH = 280
ROW_HEIGHT = 24


def arrange(tree: Any) -> None:
    """Data flows left to right. Each node stands just left of its first consumer, and near the height of all."""
    consumers: dict[Any, list[Any]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        consumers[link.from_node].append(link.to_node)
    depths: dict[Any, int] = {}
    for node in graphlib.TopologicalSorter(consumers).static_order():
        depths[node] = 1 + max((depths[consumer] for consumer in consumers[node]), default=-1)

    def wanted_height(node: Any) -> float:
        return sum(consumer.location.y for consumer in consumers[node]) / max(len(consumers[node]), 1)

    for depth in range(max(depths.values()) + 1):
        column = sorted((node for node in consumers if depths[node] == depth), key=wanted_height, reverse=True)
        top = sum(map(_height, column)) / 2
        for node in column:
            node.location, node.select = (-depth * COLUMN_WIDTH, top), False
            top -= _height(node)


def _height(node: Any) -> int:
    """An estimate: Blender knows a node's size only once it has drawn it."""
    sockets = [socket for socket in (*node.inputs, *node.outputs) if socket.enabled]
    fields = sum(socket.type == "VECTOR" and not (socket.is_output or socket.is_linked) for socket in sockets)
    return ROW_HEIGHT * (len(sockets) + 3 * fields + (11 if node.type == "TEX_IMAGE" else 5))
