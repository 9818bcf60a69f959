"""A pyramid of bounds on a terrain's obstacles, from cells of 4x4 texels up to one cell a quadrant.

Each quadrant's obstacles are mirrored, so that a search always looks towards higher rows and columns.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from .rounding import SLACK, widen
from .terrain import QUADRANTS

LEAF = 4
NOWHERE = np.float32(1e9)
TEXELS_AT_ONCE = 1 << 18


class Cells(NamedTuple):
    """What is known of the obstacles in each cell. Places are in texels of the mirrored map."""

    top: Array
    """The greatest height, or 0 if there is no obstacle."""
    first_row: Array
    first_column: Array
    summit_row: Array
    summit_column: Array
    roof: Array
    """A plane that no obstacle rises above: its height over `top`, at the first row and column."""
    per_row: Array
    per_column: Array
    """The roof's gradient."""


@dataclass(frozen=True)
class Level:
    side: int
    """Of a cell, in texels."""
    cells: Array
    """(field of `Cells`, cell). The last cell is empty."""
    children: Array
    """(4, cell of the level above): the cells of this level that each of those holds."""


class Pyramid:
    def __init__(self, obstacles: Array) -> None:
        rows, columns = (-(-side // LEAF) for side in obstacles.shape[1:])
        self.leaves = np.empty((len(QUADRANTS), rows, columns, LEAF, LEAF), obstacles.dtype)
        """The texels of the lowest level's cells."""
        self.levels: list[Level] = []
        """From the top down."""
        table, grid = _table(rows, columns)

        def fill(quadrant: int) -> None:
            down, across = QUADRANTS[quadrant]
            for band in blocks(rows, max(TEXELS_AT_ONCE // (columns * LEAF**2), 1)):
                texels = obstacles[quadrant, ::down, ::across][band.start * LEAF : band.stop * LEAF]
                texels = np.pad(texels, [(0, -side % LEAF) for side in texels.shape])
                self.leaves[quadrant, band] = leaves = texels.reshape(-1, LEAF, columns, LEAF).swapaxes(1, 2)
                grid[:, quadrant, band] = _of_texels(leaves, band.start)

        in_threads(fill, range(len(QUADRANTS)))
        side = LEAF
        while True:
            children = _children(*grid.shape[2:])
            self.levels.insert(0, Level(side, table, children.reshape(4, -1)))
            if grid.shape[2:] == (1, 1):
                break
            below, (table, grid) = table, _table(*children.shape[2:])
            for band in blocks(table.shape[1] - 1, TEXELS_AT_ONCE // LEAF**2):
                table[:, band] = _merged(Cells(*below.take(children.reshape(4, -1)[:, band], axis=1)), side)
            side *= 2


def _table(rows: int, columns: int) -> tuple[Array, Array]:
    """A level's `cells`, and a view of them by quadrant, row and column."""
    table = np.zeros((len(Cells._fields), len(QUADRANTS) * rows * columns + 1), np.float32)
    return table, table[:, :-1].reshape(-1, len(QUADRANTS), rows, columns)


def _children(rows: int, columns: int) -> Array:
    """(4, quadrant, row, column) for the level above a grid of this size."""
    count = len(QUADRANTS) * rows * columns
    numbers = np.arange(count, dtype=np.int32).reshape(-1, rows, columns)
    numbers = np.pad(numbers, ((0, 0), (0, rows % 2), (0, columns % 2)), constant_values=count)
    return np.stack([numbers[:, row::2, column::2] for row in (0, 1) for column in (0, 1)])


def _of_texels(leaves: Array, first_leaf_row: int) -> Cells:
    heights = np.empty((LEAF, LEAF, *leaves.shape[:2]), np.float32)
    widen(leaves.transpose(2, 3, 0, 1), heights)
    place = np.arange(LEAF, dtype=np.float32)[:, None, None]
    absent = (heights == 0) * NOWHERE
    first_row, first_column = ((absent.min(axis=axis) + place).min(axis=0) % NOWHERE for axis in (1, 0))
    per_row, per_column = (_mean_step(heights, absent), _mean_step(heights.swapaxes(0, 1), absent.swapaxes(0, 1)))
    top = np.asarray(heights.max(axis=(0, 1)))
    roofs = heights - top - absent - (per_row * (place - first_row))[:, None] - per_column * (place - first_column)
    order = np.arange(LEAF**2, 0, -1, dtype=np.uint8).reshape(LEAF, LEAF, 1, 1)
    summit_row, summit_column = np.divmod(LEAF**2 - ((heights == top) * order).max(axis=(0, 1)), LEAF)
    rows, columns = np.indices(top.shape, np.float32) * LEAF
    rows += first_leaf_row * LEAF
    places = rows + first_row, columns + first_column, rows + summit_row, columns + summit_column
    return Cells(top, *places, _roof(roofs.max(axis=(0, 1)), per_row, per_column, LEAF), per_row, per_column)


def _mean_step(heights: Array, absent: Array) -> Array:
    """Along the first axis, between obstacles."""
    counted = absent[1:] + absent[:-1] == 0
    steps = ((heights[1:] - heights[:-1]) * counted).sum(axis=(0, 1))
    return steps / np.maximum(counted.sum(axis=(0, 1), dtype=np.uint8), 1)


def _merged(parts: Cells, side: int) -> Cells:
    """From (4, cell) parts of this side."""
    present = parts.top > 0
    absent, count = ~present * NOWHERE, np.maximum(present.sum(axis=0, dtype=np.uint8), 1)
    top = parts.top.max(axis=0)
    highest = parts.top.argmax(axis=0)[None]
    summit = (np.take_along_axis(each, highest, axis=0)[0] for each in (parts.summit_row, parts.summit_column))
    roofs, firsts, gradient = parts.roof + (parts.top - top) - absent, [], []
    for first, step in ((parts.first_row, parts.per_row), (parts.first_column, parts.per_column)):
        firsts.append((first + absent).min(axis=0) * (top > 0))
        gradient.append(step.sum(axis=0) / count)
        roofs += np.maximum(step - gradient[-1], 0) * to_last(first, side) - gradient[-1] * (first - firsts[-1])
    roof = _roof(roofs.max(axis=0), gradient[0], gradient[1], 2 * side)
    return Cells._make([top, *firsts, *summit, roof, *gradient])


def _roof(height: Array, per_row: Array, per_column: Array, side: int) -> Array:
    """Lifted clear of the rounding in any sum over the plane."""
    return height + SLACK * (abs(height) + (abs(per_row) + abs(per_column)) * side)


def to_last(first: Array, side: int) -> Array:
    """From a row or a column to the last of its cell."""
    return (np.floor(first * (1 / side)) + 1) * side - 1 - first
