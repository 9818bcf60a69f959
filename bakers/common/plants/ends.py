"""The places by which a part might be attached, and how unlikely each is from its shape alone."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, normalized
from ....core.groups import connected, group_argmax, group_max, group_means, group_min, group_sums
from ..parts import Parts
from .shapes import Shapes

# In a part's frame: its two ends, the middles of its sides, its corners, and the top and the bottom of its bulge.
DIRECTIONS = np.array(
    [
        (1, 0, 0),
        (-1, 0, 0),
        (0, 1, 0),
        (0, -1, 0),
        (1, 1, 0),
        (1, -1, 0),
        (-1, 1, 0),
        (-1, -1, 0),
        (0, 0, 1),
        (0, 0, -1),
    ]
)
SIDES, CORNERS, BULGES, OPENING, ORIGIN = slice(2, 4), slice(4, 8), slice(8, 10), 10, 11
SLAB = 0.06
"""An end is the mean of the points within this share of the part's extent from its extreme."""
STRAIGHT = 0.45
"""A stem whose width is at most this share of its length has only two ends."""


@dataclass(frozen=True)
class Ends:
    """(parts, candidates, ...)."""

    points: Array
    doubts: Array
    """In metres of gap: how much nearer to a parent this must be than the likeliest. Infinite where there is none."""
    uvs: Array
    """Of a sheet's first UV map."""


def ends_of(parts: Parts, shapes: Shapes, corner_uvs: Array, origins: Array) -> Ends:
    """`origins` has that of the object which a part has to itself, or else NaN."""
    count, owner = parts.count, parts.of_point
    uvs = group_sums(parts.triangles.ravel(), corner_uvs.reshape(-1, 2), len(owner))
    carried = np.hstack([parts.points, uvs / np.bincount(parts.triangles.ravel())[:, None]])
    offsets = parts.points - parts.centers[owner]
    local = np.einsum("vij,vj->iv", shapes.frames[owner], offsets) / np.maximum(shapes.extents, 1e-12)[owner].T
    found, hollows = np.zeros((count, ORIGIN + 1, 5)), []
    for index, direction in enumerate(DIRECTIONS):
        along = direction @ local
        near = np.flatnonzero(along >= group_max(owner, along, count)[owner] - SLAB)
        found[:, index] = group_means(owner[near], carried[near], np.ones(len(near)), count)
        if index >= BULGES.start:
            hollows.append(
                group_min(
                    owner[near], np.linalg.norm(parts.points[near] - found[owner[near], index, :3], axis=1), count
                )
            )
    lengths, widths, depths = shapes.extents.T
    doubts = np.zeros((count, ORIGIN + 1))
    doubts[:, SIDES] = np.where(shapes.is_sheet, 0.4 * (lengths - widths).clip(0), 0)[:, None]
    doubts[:, CORNERS] = 0.2 * lengths[:, None]
    # A cone hangs by its apex, not by the empty middle of its rim.
    doubts[:, BULGES] = np.where(depths > 0.2 * lengths, 0.3 * np.array(hollows), np.inf).T
    is_straight = shapes.is_stem & (widths < STRAIGHT * lengths)
    doubts[is_straight, SIDES.start :] = np.inf
    points = found[..., :3]
    points[is_straight, :2], radii = (each[is_straight] for each in _tube_ends(parts, shapes, is_straight))
    # A stem tapers away from its parent.
    doubts[is_straight, :2] = 3 * (radii.max(axis=1, keepdims=True) - radii)
    points[:, OPENING], openings = _widest_openings(parts, shapes)
    has_opening = shapes.is_stem & (openings > 0.7 * shapes.radii)
    doubts[has_opening] += shapes.radii[has_opening, None] * ~is_straight[has_opening, None]
    # The opening of a straight tube is one of its ends, and marks that more exactly.
    apart = np.linalg.norm(points[:, :2] - points[:, OPENING, None], axis=-1)
    is_end = has_opening[:, None] & is_straight[:, None] & (apart < 2 * openings[:, None])
    points[:, :2] = np.where(is_end[..., None], points[:, OPENING, None], points[:, :2])
    doubts[:, OPENING] = np.where(has_opening & ~is_end.any(axis=1), 0, np.inf)
    # An origin that lies at one of the ends was put there on purpose.
    misses = np.min(
        np.linalg.norm(points - origins[:, None], axis=-1)[:, :ORIGIN],
        axis=1,
        where=np.isfinite(doubts[:, :ORIGIN]),
        initial=np.inf,
    )
    is_meant = misses < 0.12 * lengths
    doubts[is_meant] += 0.5 * lengths[is_meant, None]
    points[is_meant, ORIGIN], doubts[:, ORIGIN] = origins[is_meant], np.where(is_meant, 0, np.inf)
    return Ends(points, doubts, found[..., 3:])


def _tube_ends(parts: Parts, shapes: Shapes, is_tube: Array) -> tuple[Array, Array]:
    """The middle and the radius of the last ring at either end. A curved tube's ring is tilted, so look twice."""
    chosen = is_tube[parts.of_point]
    owner, points, count = parts.of_point[chosen], parts.points[chosen], parts.count

    def last(directions: Array, depths: Array) -> tuple[Array, Array]:
        along = np.einsum("ij,ij->i", points, directions[owner])
        weights = (along >= (group_max(owner, along, count) - depths)[owner]).astype(float)
        middles = group_means(owner, points, weights, count)
        radial = np.linalg.norm(np.cross(points - middles[owner], directions[owner]), axis=1)
        return middles, group_means(owner, radial[:, None], weights, count)[:, 0]

    ends = []
    for outward in (shapes.frames[:, 0], -shapes.frames[:, 0]):
        rough, radii = last(outward, 3 * shapes.radii)
        inner, _ = last(outward, 0.3 * shapes.lengths + 6 * shapes.radii)
        is_apart = np.linalg.norm(rough - inner, axis=1, keepdims=True) > 2 * radii[:, None]
        ends.append(last(np.where(is_apart, normalized(rough - inner), outward), 0.8 * radii + 0.1 * shapes.radii))
    middles, radii = zip(*ends, strict=True)
    return np.stack(middles, axis=1), np.stack(radii, axis=1)


def _widest_openings(parts: Parts, shapes: Shapes) -> tuple[Array, Array]:
    """The middle and the radius of each stem's widest hole. Game models leave the hidden end open."""
    rims = shapes.rims[shapes.is_stem[parts.of_point[shapes.rims[:, 0]]]]
    if not len(rims):
        return np.zeros((parts.count, 3)), np.zeros(parts.count)
    loops = np.unique(connected(len(parts.points), *rims.T.astype(np.intp))[rims[:, 0]], return_inverse=True)[1]
    count, (starts, stops) = int(loops.max()) + 1, parts.points[rims.T]
    middles = group_means(loops, (starts + stops) / 2, np.linalg.norm(stops - starts, axis=1) + 1e-30, count)
    reach = np.linalg.norm(starts - middles[loops], axis=1)
    # The narrowest reach, so that a slit along the stem is no opening.
    radii = group_min(loops, reach, count)
    owner = np.empty(count, np.intp)
    owner[loops] = parts.of_point[rims[:, 0]]
    widest = group_argmax(owner, radii, parts.count)
    return middles[widest], np.where(widest >= 0, radii[widest], 0)
