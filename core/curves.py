"""A source's curves, as the straight pieces that they are drawn with."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from .arrays import Array


@dataclass(frozen=True)
class Pieces:
    ends: Array
    """(pieces, 2, 3), in bake space. Each leads the way that its curve runs."""
    radii: Array
    """The curve's own radius there, which is 1 unless the artist has changed it."""
    owners: Array
    """Each one's index into the curves' `properties`."""

    def __len__(self) -> int:
        return len(self.ends)

    def picked(self, which: Array) -> Self:
        return replace(self, ends=self.ends[which], radii=self.radii[which], owners=self.owners[which])


@dataclass(frozen=True)
class Curves:
    pieces: Pieces
    properties: list[dict[str, float]]
    """Each object's custom properties that are called `bakehouse_NAME`, by NAME."""
    origin: Array
    """In the source file's world."""
    scale: float
    digest: str
    """Of the curves alone."""
    model: Any = None
    """A Model of the source's other objects, if they have faces."""
