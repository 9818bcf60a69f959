"""The box that a portal takes its room to be."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Point
from ...core.panoramas import panorama_directions, solid_angles
from .shaders.portal import OPEN

FLATNESS = 0.015
"""Points whose distances along an axis differ by less than this share are on one wall."""
LEAST_SEEN = 0.1
"""Of the view to one side. With no wall that fills so much, it is the median of what is there."""


def measured_walls(depths: Array) -> Array:
    """From a panorama of distances: the plane that is most seen on each side, so furniture and windows do not count."""
    height, width = depths.shape
    directions, areas = panorama_directions(width, height), solid_angles(width, height)[:, None].repeat(width, axis=1)
    cosines = [directions[..., axis] * sign for axis in range(3) for sign in (-1, 1)]
    return np.array([_wall((depths * each)[each > 0.7], areas[each > 0.7]) for each in cosines])


def _wall(distances: Array, areas: Array) -> float:
    is_hit = (distances > 0) & (distances < OPEN / 2)
    if areas[is_hit].sum() < 0.6 * areas.sum():
        return np.inf
    order = np.argsort(distances[is_hit])
    distances, below = distances[is_hit][order], np.append(0, np.cumsum(areas[is_hit][order]))
    ends = np.searchsorted(distances, distances * (1 + FLATNESS), side="right")
    seen = below[ends] - below[:-1]
    if seen.max() < LEAST_SEEN * areas.sum():
        return float(np.median(distances))
    # A table can fill more of the view than the floor beneath it.
    first = np.flatnonzero(seen > max(0.4 * seen.max(), LEAST_SEEN * areas.sum()))[-1]
    return float(np.median(distances[first : ends[first]]))


def room_values(given: tuple[float, ...], measured: Array | None) -> dict[str, Any]:
    walls = np.where(given, given, OPEN if measured is None else np.minimum(measured, OPEN))
    return {"room_low": Point(-walls[0::2]), "room_high": Point(walls[1::2])}
