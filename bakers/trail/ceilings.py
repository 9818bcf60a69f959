"""Where moving boxes come near enough to the terrain to touch what lies on it."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh
from .grid import Grid
from .settings import Settings
from .terrain import NO_GROUND, heights_of

SURVEY = 256
"""Texels along the coarse map of the terrain."""


class _Windows(NamedTuple):
    """The first and last columns and rows of each."""

    left: Array
    right: Array
    top: Array
    bottom: Array


def ceilings_of(boxes: Array, terrain: Mesh | None, bounds: Array, settings: Settings) -> Array:
    """For each box, the height under which it may touch the cover, or not a number where it cannot.

    What is wholly under the terrain, as in a tunnel or parked out of sight, leaves no track.
    """
    survey = Grid.over(bounds, SURVEY)
    heights = _with_summits(terrain, survey)
    windows, is_over = _windows_round(boxes, survey)
    ceilings: Array = _maxima(heights, windows) - settings.sinking + settings.metres_deep
    floors: Array = -_maxima(np.where(heights > NO_GROUND, -heights, NO_GROUND), windows) - settings.sinking
    touches = np.all([is_over, boxes[..., 0, 2] < ceilings, boxes[..., 1, 2] >= floors - 1e-4], axis=0)
    return np.where(touches, ceilings, np.nan)


def _with_summits(terrain: Mesh | None, survey: Grid) -> Array:
    """The heights. A summit may lie between the texels' centres."""
    heights = heights_of(terrain, survey)
    if terrain:
        column, row = survey.cells(terrain.positions)
        inside = survey.holds(column, row)
        np.maximum.at(heights, (row[inside], column[inside]), terrain.positions[inside, 2])
    return heights


def _windows_round(boxes: Array, survey: Grid) -> tuple[_Windows, Array]:
    """With a texel more all round, and within the map. Also gives which boxes lie over the map at all."""
    left, bottom = survey.cells(np.nan_to_num(boxes[..., 0, :]))
    right, top = survey.cells(np.nan_to_num(boxes[..., 1, :]))
    is_over: Array = np.all([right >= 0, bottom >= 0, left < survey.columns, top < survey.rows], axis=0)
    return _Windows(*_wider(left, right, survey.columns), *_wider(top, bottom, survey.rows)), is_over


def _wider(first: Array, last: Array, count: int) -> tuple[Array, Array]:
    return np.clip(first - 1, 0, count - 1), np.clip(last + 1, 0, count - 1)


def _maxima(values: Array, windows: _Windows) -> Array:
    """At least the greatest in each window: that of four squares at its corners, each over half as wide."""
    sides: Array = np.maximum(windows.right - windows.left, windows.bottom - windows.top) + 1
    levels: Array = np.log2(sides).astype(int)
    found, squares = np.empty(levels.shape), values.copy()
    for level in range(int(levels.max()) + 1):
        at: Array = levels == level
        found[at] = _at_corners(squares, _Windows(*(each[at] for each in windows)), 1 << level)
        squares[:] = _doubled(squares, 1 << level)
    return found


def _at_corners(squares: Array, windows: _Windows, side: int) -> Array:
    columns: list[Array] = [windows.left, np.maximum(windows.right - (side - 1), windows.left)]
    rows: list[Array] = [windows.top, np.maximum(windows.bottom - (side - 1), windows.top)]
    return np.max([squares[row, column] for row in rows for column in columns], axis=0)


def _doubled(squares: Array, side: int) -> Array:
    """From the maxima of the squares that start at each texel to those of squares twice as wide."""
    padded: Array = np.pad(squares, (0, side), "edge")
    tall: Array = np.maximum(padded[side:], padded[:-side])
    return np.maximum(tall[:, side:], tall[:, :-side])
