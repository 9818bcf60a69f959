"""Where each Wang tile lies in its atlas, and which tiles may meet.

Edge tiles are packed as in Wei, "Tile-Based Texture Mapping on Graphics Hardware" (2004). Corner tiles (Lagae and
Dutré, 2006) are the windows of a torus of colours that holds every 2x2 window once. Either atlas is itself a legal
tiling that wraps.

North is the top of the image. Tile n lies in column n % side and row n // side, with rows counted from the top.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import Array

WEI = (0, 0, 1, 1, 0, 2, 1, 2, 2, 0, 3, 1, 3, 2, 3, 3)
"""Its first C² entries, taken as a ring, hold each ordered pair of C colours once."""
EVEN = (0, 0, 1, 1, 0, 2, 1, 3, 2, 0, 3, 1, 2, 2, 3, 3)
"""The same for two or four colours, with each pair an even number of places from its reverse."""


@dataclass(frozen=True)
class WangLayout:
    colors: int
    corners: bool
    """Whether the colours belong to the tiles' corners, and not to their edges."""

    @classmethod
    def of_shader(cls, parameters: Mapping[str, Any]) -> WangLayout | None:
        """The layout that a bake's `shader` values describe, or None if its maps are not Wang atlases."""
        if "wang_colors" not in parameters:
            return None
        return cls(int(parameters["wang_colors"]), bool(parameters["wang_corners"]))

    def shader_parameters(self) -> dict[str, Any]:
        """The values for a shader's parameter `wang: Wang`, of `shading/library/wang.py`."""
        ring, places = self._ring, np.zeros(4)
        np.add.at(places, ring, np.arange(self.side) * 16.0 ** np.roll(ring, -1))
        return {"wang_colors": self.colors, "wang_corners": int(self.corners), "wang_places": places}

    @property
    def side(self) -> int:
        """Tiles along each side of the atlas."""
        return self.colors**2

    @property
    def count(self) -> int:
        return self.side**2

    @cached_property
    def corner_colors(self) -> Array:
        """(count, 4): north-west, north-east, south-west, south-east. An edge tiling's corners are all alike."""
        torus = self._torus() if self.corners else np.zeros((self.side, self.side), int)
        return np.stack([np.roll(torus, (-y, -x), (0, 1)).ravel() for y in (0, 1) for x in (0, 1)], axis=1)

    @cached_property
    def edge_colors(self) -> Array:
        """(count, 4): west, east, north, south. In a corner tiling, an edge's colour stands for both of its ends."""
        if self.corners:
            return self.corner_colors[:, [0, 1, 0, 2]] * self.colors + self.corner_colors[:, [2, 3, 1, 3]]
        row, column = np.divmod(np.arange(self.count), self.side)
        upward = self.side - 1 - row
        return self._ring[np.stack([column, column + 1, upward + 1, upward], axis=1) % self.side]

    def neighbours(self, east: int, south: int) -> Array:
        """(count, count) booleans: at [a, b], whether tile b may lie so many cells east and south of tile a.

        Any offset will do. Tiles that do not touch put no demand on each other.
        """
        if (east, south) == (0, 0):
            return np.eye(self.count, dtype=bool)
        if (east, south) < (0, 0):
            return self.neighbours(-east, -south).T
        touching = {
            (1, 0): (self.edge_colors, 1, 0),
            (0, 1): (self.edge_colors, 3, 2),
            (1, 1): (self.corner_colors, 3, 0),
            (1, -1): (self.corner_colors, 1, 2),
        }
        if (east, south) not in touching:
            return np.ones((self.count, self.count), bool)
        colors, own, other = touching[east, south]
        return colors[:, own, None] == colors[:, other]

    def random_tiling(self, rows: int, columns: int, random: np.random.Generator) -> Array:
        """(rows, columns) tile numbers: a legal tiling, which also wraps."""
        first, second = random.integers(self.colors, size=(2, rows, columns))
        if self.corners:
            own, drawn = self.corner_colors, [np.roll(first, (-y, -x), (0, 1)) for y in (0, 1) for x in (0, 1)]
        else:
            own, drawn = self.edge_colors, [first, np.roll(first, -1, 1), second, np.roll(second, -1, 0)]
        tiles = np.empty((self.colors,) * 4, int)
        tiles[tuple(own.T)] = np.arange(self.count)
        return tiles[tuple(drawn)]

    def split(self, atlas: Array) -> Array:
        """An atlas of (rows, columns, ...) as tiles of (count, size, size, ...)."""
        size, rest = len(atlas) // self.side, atlas.shape[2:]
        return atlas.reshape(self.side, size, self.side, size, *rest).swapaxes(1, 2).reshape(-1, size, size, *rest)

    def lay(self, tiles: Array, tiling: Array | None = None) -> Array:
        """One image of tiles, laid by a (rows, columns) tiling. Without one, it is the atlas."""
        laid = tiles.reshape(self.side, self.side, *tiles.shape[1:]) if tiling is None else tiles[tiling]
        rows, columns, size, _, *rest = laid.shape
        return laid.swapaxes(1, 2).reshape(rows * size, columns * size, *rest)

    @property
    def _ring(self) -> Array:
        return np.array((EVEN if self.corners and self.colors % 2 == 0 else WEI)[: self.side])

    def _torus(self) -> Array:
        """The colour at each tile's north-west corner."""
        y, x = np.indices((self.side, self.side))
        if self.colors % 2:
            # Each row slides one place further than the last did. Only an odd count of rows comes round again.
            return self._ring[(x + y * (y - 1) // 2) % self.side]
        # A chequerboard, so that each window's two diagonals are a pair of the ring each.
        return self._ring[np.where((x + y) % 2, y, x)]
