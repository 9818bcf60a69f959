"""From nested masks to angles: between two masks' edges, by the signed distance from each."""

from typing import Any

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.distance import distances_to_texels, edge_texels, nearest_texels
from ...core.texture import full_scale, to_type
from ...shading.library.face import MARGIN
from .smoothing import softened, widely_blurred

SOFT_BLUR = 0.03
"""As a share of the map's side."""
STAIRS = 3
"""The radius of the blur that takes the texels' stairs out of the edges."""
NO_TEXELS = np.empty(0, np.intp)


def thresholds(degrees: list[float]) -> Array:
    """What the shader holds the map against, at these angles."""
    return np.clip(np.array(degrees) / 180, MARGIN, 1 - MARGIN)


def _without_background(levels: Array) -> Array:
    """Where the dark of the first mask is still the edge of the second, that edge stands, as an island's does.

    No shadow should creep in from there, so what lies beyond takes the level of the nearest texel within.
    """
    edge = edge_texels(levels > 0)
    if not (levels[edge] > 1).any():
        return levels
    nearest = levels[nearest_texels(edge)]
    return np.where((levels == 0) & (nearest > 1), nearest, levels)


def blended(painted: Array, degrees: list[float]) -> Array:
    """Shares of half a turn. A texel of level n is lit in the first n masks."""
    levels = _without_background(painted)
    stops, width = np.concatenate([[0], thresholds(degrees), [1]]).tolist(), levels.shape[1]
    # What is dark under a light in front, or lit from behind, never changes, and needs no distances.
    moving = range(degrees[0] == 0, len(degrees) + (degrees[-1] < 180))
    bands = [np.flatnonzero(levels == level) if level in moving else NO_TEXELS for level in range(len(degrees) + 1)]

    def either_side(level: int) -> tuple[Array, Array]:
        """The edge lies half a texel outside the mask's last texels."""
        rows, columns = np.divmod(np.concatenate(bands[level : level + 2]), width)
        first, last = int(columns.min(initial=width - 1)), int(columns.max(initial=0))
        apart = distances_to_texels(edge_texels(levels > level), slice(first, max(first, last) + 1))
        outer, inner = np.split(apart.take(rows * apart.shape[1] + columns - first), [len(bands[level])])
        return outer - 0.5, inner + 0.5

    outside, inside = zip(*in_threads(either_side, range(len(degrees))), strict=True)
    angles = (levels.ravel() > 0).astype(np.float32)
    for level, band in enumerate(bands):
        passed, ahead = inside[level - 1] if level else None, outside[level] if level < len(degrees) else None
        angles[band] = stops[level] + (stops[level + 1] - stops[level]) * _share(passed, ahead)
    return softened(angles.reshape(levels.shape), STAIRS)


def _share(passed: Array | None, ahead: Array | None) -> Array | float:
    """How far from the earlier edge to the later. Where one is lacking, the farthest texel stands for it."""
    passed, ahead = (each if each is not None and len(each) and each[0] < np.inf else None for each in (passed, ahead))
    if passed is None:
        return 0.5 if ahead is None else 1 - ahead / (ahead.max() + 0.5)
    return passed / (passed.max() + 0.5 if ahead is None else passed + ahead)


def soft_of(crisp: Array) -> Array:
    return widely_blurred(crisp, SOFT_BLUR)


def keeping_masks(angles: Array, levels: Array, degrees: list[float], dtype: Any) -> Array:
    """As texels of a type, each strictly between its two masks' thresholds, so that every mask comes back exactly."""
    stops = to_type(thresholds(degrees), dtype)
    if stops.dtype.kind == "f":
        below, above = np.nextafter(stops, dtype(0)), np.nextafter(stops, dtype(2))
    else:
        below, above = stops - 1, stops + 1
    least, most = (
        np.array(each, np.float32) / full_scale(stops) for each in ([0, *above], [*below, full_scale(stops)])
    )
    most[0], least[-1] = most[0] * (degrees[0] > 0), least[-1] if degrees[-1] < 180 else 1
    return to_type(np.clip(angles, least[levels], most[levels]), dtype)
