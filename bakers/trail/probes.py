"""What passes over some places, by brute force: the checks' own answer, with no rasteriser and no shader."""

from typing import NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Array, blocks
from ..common.surface_trees import surface_tree
from .movers import Swept
from .sheet import ground_mesh
from .stage import Stage

PAIRS_AT_ONCE = 1 << 20
EDGE = 1e-6
"""As a share of a triangle: a place so near to its edge may count as in it or not."""


class Passing(NamedTuple):
    """Each is (samples, places)."""

    clearances: Array
    """From the floor up to the lowest surface straight above."""
    nearest: Array
    """The same, or up to an edge straight above or a vertex within half a texel, if that is lower."""
    speeds: Array
    """Of that surface."""


def ground_tree(stage: Stage) -> BVHTree:
    """About the map's corner, since it works in single precision."""
    ground = ground_mesh(stage)
    return surface_tree(ground.positions - corner_of(stage), ground.triangles)


def corner_of(stage: Stage) -> Array:
    return np.array([stage.grid.west, stage.grid.north, 0.0])


def passing(stage: Stage, tree: BVHTree, places: Array) -> Passing:
    top = float(ground_mesh(stage).positions[:, 2].max()) + 1
    hits = [tree.ray_cast((x, y, top), (0, 0, -1))[0] for x, y in (places - corner_of(stage)[:2]).tolist()]
    floors = np.array([-np.inf if hit is None else hit.z for hit in hits]) - stage.settings.sinking
    count, half = stage.kept[-1] + 1, stage.grid.texel / 2
    found = Passing(*(np.full((count, len(places)), each) for each in (np.inf, np.inf, 0.0)))
    for mover, ceilings in zip(stage.movers, stage.ceilings, strict=True):
        boxes = mover.swept_boxes
        for sample in range(count):
            moment = min(sample, len(ceilings) - 1)
            over = np.flatnonzero(within(places, boxes[moment], stage.grid.texel))
            if len(over) and not np.isnan(ceilings[moment]):
                for swept in mover.swept(sample, stage.stride, ceilings[moment]):
                    for some in blocks(len(over), max(PAIRS_AT_ONCE // max(len(swept.corners), 1), 1)):
                        _lower(Passing(*(each[sample] for each in found)), swept, places, over[some], half)
    return Passing(found.clearances - floors, found.nearest - floors, found.speeds)


def within(places: Array, boxes: Array, margin: float) -> Array:
    """For each of some boxes, whether each place is in it as seen from above."""
    low, high = boxes[..., 0, None, :2] - margin, boxes[..., 1, None, :2] + margin
    return ((places >= low) & (places <= high)).all(axis=-1)


def _lower(found: Passing, swept: Swept, places: Array, chosen: Array, half: float) -> None:
    a, b, c = swept.corners.transpose(1, 2, 0)
    low, high = np.minimum(np.minimum(a, b), c) - half, np.maximum(np.maximum(a, b), c) + half
    x, y = places[chosen].T[..., None]
    place, triangle = np.nonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
    place, corners = chosen[place], swept.corners[triangle]
    offsets = corners[..., :2] - places[place, None]
    is_close = (np.abs(offsets) <= half).all(axis=2)
    np.minimum.at(found.nearest, place, np.where(is_close, corners[..., 2], np.inf).min(axis=1))
    np.minimum.at(found.nearest, place, _heights_over(offsets, corners[..., 2], -EDGE))
    heights = _heights_over(offsets, corners[..., 2], EDGE)
    np.minimum.at(found.clearances, place, heights)
    wins = np.flatnonzero(np.isfinite(heights) & (heights == found.clearances[place]))
    found.speeds[place[wins]] = np.linalg.norm(swept.velocities[triangle[wins]], axis=1)


def _heights_over(offsets: Array, heights: Array, margin: float) -> Array:
    """Of triangles straight above the point that their corners' offsets are from, or infinity."""
    onward, last = offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]]
    areas = onward[..., 0] * last[..., 1] - onward[..., 1] * last[..., 0]
    whole = areas.sum(axis=1)
    is_hit = (np.abs(whole) > 1e-14) & (areas * whole[:, None] >= margin * whole[:, None] ** 2).all(axis=1)
    return np.where(is_hit, (areas * heights).sum(axis=1) / np.where(is_hit, whole, 1), np.inf)
