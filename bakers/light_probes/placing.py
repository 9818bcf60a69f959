"""Where each probe is measured. One on a face would be half black, and one inside a solid wholly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.views import spread_directions
from ..common.light.obstacles import Obstacles
from .volumes import Volume, by_volume, owners_of

CLEARANCE, MOST_CLEARANCE = 0.1, 0.1
"""From the nearest face: a share of the shortest step, and at most so many metres."""
LOOKS = spread_directions(16, turn=0.3)
INSIDE = 0.3
"""The share of its view that is the backs of faces."""
DARKER = 0.5
"""A probe that sees such backs, and is this much darker than its stand-in, is taken to be inside."""


class Places(NamedTuple):
    points: Array
    """One for each probe, then the exits."""
    is_pushed: Array
    is_suspect: Array
    owners: Array
    """The probe of each exit. It has up to two, on either side of what it may be in."""


class Mended(NamedTuple):
    harmonics: Array
    is_moved: Array
    is_filled: Array


def places_of(volumes: Sequence[Volume], obstacles: Obstacles) -> Places:
    grid = np.concatenate([each.points() for each in volumes])
    steps = np.array([each.steps for each in volumes])[owners_of(volumes)]
    clearances = np.minimum(CLEARANCE * np.linalg.norm(steps, axis=2).min(axis=1), MOST_CLEARANCE)
    points = _cleared(grid, clearances, obstacles)
    is_suspect = _sees_backs(points, obstacles)
    suspects = np.flatnonzero(is_suspect)
    exits, owners = _exits(points[suspects], steps[suspects], clearances[suspects], obstacles)
    return Places(np.vstack([points, exits]), (points != grid).any(axis=1), is_suspect, suspects[owners])


def mended(volumes: Sequence[Volume], places: Places, measured: Array) -> Mended:
    """From the harmonics at all the places. Of two exits, a wall's probe takes the darker, so no day leaks indoors."""
    count = len(places.is_suspect)
    own, exits = measured[:count], measured[count:]
    stand_ins, has_exit = own.copy(), np.zeros(count, bool)
    order = np.argsort(-np.where(_brightness(exits) > 0, _brightness(exits), np.inf), kind="stable")
    stand_ins[places.owners[order]], has_exit[places.owners] = exits[order], True  # The last wins.
    is_known = ~places.is_suspect | has_exit
    grids = zip(volumes, by_volume(volumes, stand_ins), by_volume(volumes, is_known), strict=True)
    stand_ins = np.concatenate([_filled(*each) for each in grids])
    is_inside = places.is_suspect & (_brightness(own) <= DARKER * _brightness(stand_ins))
    harmonics = np.where(is_inside[:, None, None], stand_ins, own)
    return Mended(harmonics, np.where(is_inside, has_exit, places.is_pushed), is_inside & ~has_exit)


def _brightness(harmonics: Array) -> Array:
    return harmonics[..., 0, :].sum(axis=-1)


def _cleared(points: Array, clearances: Array, obstacles: Obstacles) -> Array:
    """Off the faces that they are on or close before. A corner takes three pushes."""
    points, left = points.copy(), np.arange(len(points))
    for _ in range(3):
        nearest, normals = obstacles.nearest(points[left], 0.9 * clearances[left])
        away = (points[left] - nearest) / clearances[left, None]
        is_close = normals.any(axis=1) & (dots(away, normals) > -0.01)
        left = left[is_close]
        points[left] = nearest[is_close] + normalized(away + 0.05 * normals)[is_close] * clearances[left, None]
    return points


def _sees_backs(points: Array, obstacles: Obstacles) -> Array:
    origins, directions = points.repeat(len(LOOKS), axis=0), np.tile(LOOKS, (len(points), 1))
    facing = obstacles.facing(origins, directions, np.full(len(origins), 1e30))
    return (facing.reshape(-1, len(LOOKS)) < 0).mean(axis=1) > INSIDE


def _exits(points: Array, steps: Array, clearances: Array, obstacles: Obstacles) -> tuple[Array, Array]:
    """Free places within a step: just past the nearest face, or else along the grid. Also each one's point."""
    nearest, normals = obstacles.nearest(points, np.linalg.norm(steps, axis=2).max(axis=1))
    past = np.where(normals.any(axis=1, keepdims=True), nearest + normals * clearances[:, None] - points, 0)
    offsets = np.concatenate([past[:, None], 0.55 * steps, -0.55 * steps], axis=1)
    near = np.flatnonzero(normals.any(axis=1))
    tried = _cleared((points[near, None] + offsets[near]).reshape(-1, 3), clearances[near].repeat(7), obstacles)
    lengths = np.where(_sees_backs(tried, obstacles).reshape(-1, 7), np.inf, np.linalg.norm(offsets[near], axis=2))
    ways, rows = normalized(offsets[near]), np.arange(len(near))
    first = lengths.argmin(axis=1)
    beyond = np.where(np.einsum("nij,nj->ni", ways, ways[rows, first]) < -0.7, lengths, np.inf)
    chosen = np.concatenate([rows * 7 + first, rows * 7 + beyond.argmin(axis=1)])
    chosen = chosen[np.isfinite(np.concatenate([lengths.min(axis=1), beyond.min(axis=1)]))]
    return tried[chosen], near[chosen // 7]


def _filled(volume: Volume, harmonics: Array, is_known: Array) -> Array:
    """The others take the mean of their known neighbours, from the outside in."""
    cells = np.indices(volume.counts[::-1]).reshape(3, -1)
    ways = np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)])[..., None]
    around = np.stack([np.ravel_multi_index(tuple(cells + way), volume.counts[::-1], "clip") for way in ways], axis=1)
    harmonics, is_known = harmonics.copy(), is_known.copy()
    while len(ring := np.flatnonzero(~is_known & is_known[around].any(axis=1))):
        lends = is_known[around[ring]]
        harmonics[ring] = np.einsum("nw,nwkc->nkc", lends / lends.sum(axis=1, keepdims=True), harmonics[around[ring]])
        is_known[ring] = True
    return harmonics
