"""Which parts of a model a game destroys together, what each such piece is called, and the ID that its objects claim.

Every object and every instance is a piece, unless a custom property joins it to others.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy

from ..core.arrays import Array
from ..core.errors import InputError
from .model import Piece
from .selection import lineage

ID = "bakehouse_id"
ID_OWNER = "bakehouse_id_owner"
"""The name that the piece had when it was given its ID. A duplicate copies this too, and so gives itself away."""
JOIN = "bakehouse_piece"
MOST_IDS = 65_535
NO_INDEX = 2**31 - 1
"""What fills the rest of a depsgraph instance's `persistent_id`."""


class Showing(NamedTuple):
    """How a part came to be in the scene."""

    owner: Any
    """The scene's own object."""
    shown: Any
    """The object whose mesh it is. For an instance of mere geometry, that is the instancer."""
    indices: tuple[int, ...]
    """Its place in each instancer, from the outermost in."""
    frame: Array
    """The owner's place in the world."""


class _Member(NamedTuple):
    name: str
    family: str
    bearer: Any
    """The object whose properties speak for it."""
    is_nested: bool
    """Its bearer is instanced, perhaps many times, so an ID there is not this piece's."""
    is_fixed: bool


def indices_of(instance: Any) -> tuple[int, ...]:
    return tuple(each for each in instance.persistent_id[:][::-1] if each != NO_INDEX) if instance.is_instance else ()


def pieces_of(showings: Sequence[Showing]) -> list[Piece]:
    """One for each name, in order of name. Their `parts` are indices into the showings."""
    members, groups = _Finder(showings).members(), dict[str, list[int]]()
    for index, member in enumerate(members):
        groups.setdefault(member.name, []).append(index)
    yields = Counter(owner for parts in groups.values() for owner in {showings[part].owner for part in parts})
    pieces = []
    for name, parts in sorted(groups.items()):
        own = [members[part] for part in parts]
        bearers = sorted({each.bearer for each in own if not each.is_nested}, key=lambda item: item.name)
        claims = {each for each in map(claimed_id, bearers) if each is not None} | {0 for each in own if each.is_fixed}
        if len(claims) > 1:
            raise InputError(
                f"The objects of the piece {name!r} have different values of {ID}: "
                f"{', '.join(map(str, sorted(claims)))}. Delete all but one of them."
            )
        pieces.append(
            Piece(
                name,
                tuple(parts),
                own[0].family,
                showings[parts[0]].frame,
                next(iter(claims), None),
                next((str(bearer[ID_OWNER]) for bearer in bearers if ID_OWNER in bearer and ID in bearer), ""),
                # An ID on an instancer would make one piece of all that it shows.
                tuple(bearer for bearer in bearers if yields[bearer] <= 1),
            )
        )
    if (count := sum(piece.claim != 0 for piece in pieces)) > MOST_IDS:
        raise InputError(f"It has {count:,} pieces, and an HLOD can tell {MOST_IDS:,} apart. Split the collection.")
    return pieces


def claimed_id(item: Any) -> int | None:
    value = item.get(ID)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MOST_IDS or value % 1:
        shown = repr(value)[:40] if isinstance(value, str | int | float) else "no number"
        raise InputError(
            f"Object {item.name!r} has {shown} as its {ID}. Use a whole number from 1 to {MOST_IDS:,}, "
            "or 0 for a piece that is never destroyed."
        )
    return int(value)


def write_id(piece: Piece, number: int) -> None:
    """Into the user's own objects."""
    for holder in piece.holders:
        holder[ID], holder[ID_OWNER] = number, piece.name


class _Finder:
    def __init__(self, showings: Sequence[Showing]) -> None:
        self.showings = showings
        self.namesakes = Counter(bpy.data.objects.keys())
        # Tens of thousands of instances can share these.
        self.contents = cache(lambda collection: list(collection.all_objects))
        self.joined = cache(self._joined)

    def members(self) -> list[_Member]:
        paths = [self._path(showing) for showing in self.showings]
        counts = Counter(objects for objects, _ in paths)
        members = [
            # A curve's surface is an instance of the curve.
            self._member(objects, () if objects[-1].type != "MESH" and counts[objects] == 1 else rest, showing.shown)
            for (objects, rest), showing in zip(paths, self.showings, strict=True)
        ]
        names: dict[Any, set[str]] = {}
        for member, showing in zip(members, self.showings, strict=True):
            names.setdefault(showing.owner, set()).add(member.name)
        # A collection that is one piece goes by the name of the object that places it.
        return [
            member._replace(name=self._name(showing.owner), bearer=showing.owner, is_nested=False)
            if member.is_nested and not member.family and len(names[showing.owner]) == 1
            else member
            for member, showing in zip(members, self.showings, strict=True)
        ]

    def _path(self, showing: Showing) -> tuple[tuple[Any, ...], tuple[int, ...]]:
        """The objects that lead to a part through instanced collections, and the indices that no object stands for."""
        objects, rest = [showing.owner], showing.indices
        while rest and objects[-1].instance_type == "COLLECTION" and objects[-1].instance_collection:
            objects.append(self.contents(objects[-1].instance_collection)[rest[0]])
            rest = rest[1:]
        return tuple(objects), rest

    def _member(self, objects: tuple[Any, ...], rest: tuple[int, ...], shown: Any) -> _Member:
        if member := self.joined(objects):
            return member
        name, is_fixed = self._joined_name(objects), any(claimed_id(each) == 0 for each in (*objects, shown))
        if not rest:
            return _Member(name, "", objects[-1], len(objects) > 1, is_fixed and len(objects) > 1)
        family = name if shown == objects[-1] else f"{name}/{self._name(shown)}"
        return _Member(f"{family}#{'.'.join(map(str, rest))}", family, shown, True, is_fixed)

    def _joined(self, objects: tuple[Any, ...]) -> _Member | None:
        """The outermost object that makes one piece of all below it, if any does."""
        for level, item in enumerate(objects):
            head = next((each for each in reversed(lineage(item)) if each.get(JOIN)), None)
            if head := head or (item if level == 0 and claimed_id(item) else None):
                label = head.get(JOIN)
                label = self._name(label) if isinstance(label, bpy.types.Object) else label
                own = label if isinstance(label, str) else self._name(head)
                is_fixed = level > 0 and any(claimed_id(each) == 0 for each in (*objects[:level], head))
                return _Member("/".join([*map(self._name, objects[:level]), own]), "", head, level > 0, is_fixed)
        return None

    def _joined_name(self, objects: tuple[Any, ...]) -> str:
        return "/".join(map(self._name, objects))

    def _name(self, item: Any) -> str:
        """Objects of different libraries can share a name."""
        return item.name_full if self.namesakes[item.name] > 1 else item.name
