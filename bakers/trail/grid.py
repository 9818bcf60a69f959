"""The map: where its texels lie in the world, and which of them a step must visit."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.sphere import Sphere
from ...core.views import Views
from .settings import LEAST_SIZE, USUAL, Settings

FINEST = 14
"""Texels across the spread. A map with more shows nothing more."""
TILE = 4


@dataclass(frozen=True)
class Grid:
    """Square texels. X runs to the right and Y up, and a texel's index counts along rows from the top left."""

    west: float
    north: float
    texel: float
    columns: int
    rows: int

    @classmethod
    def over(cls, bounds: Array, size: int, border: float = 0.0) -> "Grid":
        """From the least and greatest X and Y, with `border` more texels on each side."""
        sides = bounds[1] - bounds[0]
        texel = max(float(sides.max()), 1e-6) / (size - 2 * border)
        columns, rows = (min(max(math.ceil(side / texel + 2 * border - 1e-6), 4), size) for side in sides)
        x, y = bounds.mean(axis=0).tolist()
        return cls(x - columns * texel / 2, y + rows * texel / 2, texel, columns, rows)

    @property
    def count(self) -> int:
        return self.columns * self.rows

    @property
    def bounds(self) -> Array:
        return np.array([self.places(-0.5, self.rows - 0.5), self.places(self.columns - 0.5, -0.5)])

    def places(self, column: Array | float, row: Array | float) -> Array:
        return np.stack([self.west + (column + 0.5) * self.texel, self.north - (row + 0.5) * self.texel], axis=-1)

    def cells(self, places: Array) -> tuple[Array, Array]:
        """The column and the row that each lies in, which may be outside."""
        shares = (places[..., 0] - self.west) / self.texel, (self.north - places[..., 1]) / self.texel
        column, row = (np.floor(np.clip(each, -1, 1 << 20)).astype(np.intp) for each in shares)
        return column, row

    def holds(self, column: Array, row: Array) -> Array:
        return (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)

    def texels(self, indices: Array) -> Array:
        """Columns and rows, as a shader takes them."""
        return np.stack(np.divmod(indices, self.columns)[::-1], dtype=np.float32).T

    def view(self, height: float, facing: float) -> Views:
        """From above with a `facing` of 1, and from below with -1. Depths count from `height`."""
        xs, ys = ((np.arange(count)[None] + 0.5) * self.texel for count in (self.columns, self.rows))
        return Views(Sphere(np.array([self.west, self.north, height]), 1.0), np.diag([1, 1, facing])[None], xs, -ys)

    def near(self, indices: Array, reach: int) -> Array:
        """All texels within so many of these along each axis, and a few more."""
        row, column = np.divmod(indices, self.columns)
        tiles = np.zeros((-(-self.rows // TILE), -(-self.columns // TILE)), bool)
        tiles[row // TILE, column // TILE] = True
        for grown in (tiles, tiles.T):
            for _ in range(min(-(-reach // TILE), len(grown))):
                grown[1:] |= grown[:-1]
                grown[:-1] |= grown[1:]
        tile_row, tile_column = np.nonzero(tiles)
        row = tile_row[:, None] * TILE + np.arange(TILE * TILE) // TILE
        column = tile_column[:, None] * TILE + np.arange(TILE * TILE) % TILE
        return (row * self.columns + column)[self.holds(column, row)]


def fade_texels(settings: Settings, size: int) -> float:
    """The outermost are always at rest, so that nothing lies beyond the map."""
    return max(settings.fade * size, 1.5)


def fitted_grid(settings: Settings, tracks: Array) -> Grid:
    """Over the chosen area; or else over the tracks' bounds, with their spread, and the fade outside that."""
    is_chosen, spread = any(settings.area), settings.metres_spread
    bounds = np.reshape(settings.area, (2, 2)) if is_chosen else tracks + np.array([[-spread], [spread]])
    enough = math.ceil(np.ptp(bounds, axis=0).max() / spread * FINEST / (1 - 2 * settings.fade))
    size = settings.size or min(max(enough, 2 * LEAST_SIZE), USUAL[settings.cover].size)
    return Grid.over(bounds, size, 0.0 if is_chosen else fade_texels(settings, size) + 1)
