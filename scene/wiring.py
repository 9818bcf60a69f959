"""Follows a material's links into its node groups and out of them, socket by socket."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .nodes import available, group_output, linked_from, socket_by_id


class Placed(NamedTuple):
    """A node as one use of its group has it. Two uses can feed the same node differently."""

    node: Any
    within: tuple[Any, ...] = ()
    """The group nodes that it is inside, from the outermost."""

    def source(self, socket: Any) -> "Source":
        """Of one of its inputs."""
        output: Any = linked_from(socket)
        if output is None:
            return Source(socket, None)
        if output.node.type == "GROUP_INPUT" and self.within:
            group = Placed(self.within[-1], self.within[:-1])
            return group.source(socket_by_id(group.node.inputs, output.identifier))
        if (tree := getattr(output.node, "node_tree", None)) and (end := group_output(tree)):
            return Placed(end, (*self.within, output.node)).source(socket_by_id(end.inputs, output.identifier))
        return Source(output, Placed(output.node, self.within))

    def sources(self) -> list["Source"]:
        return [self.source(socket) for socket in available(self.node.inputs)]


class Source(NamedTuple):
    """What gives an input its value."""

    socket: Any
    """An output, or else the unlinked input that holds the value."""
    owner: Placed | None
    """None for such an input."""


def reached(start: Placed | None) -> Iterator[Placed]:
    """A node and all that feed it, each once and in a repeatable order. No group node is among them."""
    seen: set[Placed] = set()
    waiting = [start]
    while waiting:
        placed = waiting.pop()
        if placed and placed not in seen:
            seen.add(placed)
            yield placed
            waiting += [source.owner for source in placed.sources()]
