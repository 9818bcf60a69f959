"""Where rays really meet a bilinear height field, found cell by cell. It knows nothing of cones or of marches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array

Lookup = Callable[[Array, Array], Array]
"""Values from 0 to 1, at any rows and columns of an endless surface."""


@dataclass(frozen=True)
class Rays:
    """Each enters the top of the relief at `uv`, and has moved by `travel` when it reaches the bottom."""

    uv: Array
    travel: Array

    def __getitem__(self, chosen: slice | Array) -> "Rays":
        return Rays(self.uv[chosen], self.travel[chosen])


def random_rays(count: int, depth: Array | float, degrees: tuple[float, float], seed: int) -> Rays:
    """From every side, and evenly between two angles from the normal. `depth` may differ along U and V."""
    random = np.random.default_rng(seed)
    bearing, tilt = random.uniform(0, 2 * np.pi, count), np.radians(random.uniform(*degrees, count))
    travel = np.stack([np.cos(bearing), np.sin(bearing)], axis=1) * np.tan(tilt)[:, None] * depth
    return Rays(random.random((count, 2), np.float32), travel.astype(np.float32))


def true_depths(heights: Lookup, texels_per_uv: Array, rays: Rays) -> Array:
    """How far down each ray first meets the surface: 0 at the top and 1 at the bottom."""
    start: Array = (rays.uv * texels_per_uv - 0.5).T
    speed: Array = np.where(rays.travel == 0, 1e-12, rays.travel * texels_per_uv).T
    found = np.ones(len(rays.uv))
    walk = _Walk(np.arange(len(found)), start, speed, np.floor(start), np.zeros(len(found)))
    while len(walk.rays):
        walk = _cross_cell(heights, walk, found)
    return found


class _Walk(NamedTuple):
    """The rays that have not hit yet, in texels. They are on the last axis."""

    rays: Array
    start: Array
    speed: Array
    cell: Array
    depth: Array


def _cross_cell(heights: Lookup, walk: _Walk, found: Array) -> _Walk:
    """Writes the hits in this cell into `found`, and moves the other rays on to their next."""
    rays, start, speed, cell, depth = walk
    columns, rows = cell.astype(np.intp)[:, None] + [[0], [1]]
    (a, b), (c, d) = heights(rows[:, None], columns)
    x, y = start + speed * depth - cell
    twist = a - b - c + d
    # A further s down, the ray is gap + rate * s + bend * s² above the surface.
    gap = 1 - depth - (a + (b - a) * x + (c - a) * y + twist * x * y)
    rate = -1 - (b - a + twist * y) * speed[0] - (c - a + twist * x) * speed[1]
    bend = -twist * speed[0] * speed[1]
    walls = (cell + (speed > 0) - start) / speed
    leaves = walls.min(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        further = np.where(gap > 0, 2 * gap / (np.sqrt(rate**2 - 4 * bend * gap) - rate), 0)
    has_hit = (further >= 0) & (depth + further <= leaves)
    found[rays[has_hit]] = (depth + further)[has_hit]
    moved = _Walk(rays, start, speed, cell + np.sign(speed) * (walls == leaves), leaves)
    going = np.flatnonzero(~has_hit & (leaves < 1))
    return _Walk(*(each.take(going, axis=-1) for each in moved))
