"""The places by which a part might be attached, and how unlikely each is from its shape alone."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, distinct_rows, dots, normalized
from ....core.groups import connected, group_argmax, group_max, group_means, group_min
from ..parts import Parts, edge_ends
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
    count = parts.count
    found, hollows = _extremes(parts, shapes, corner_uvs)
    lengths, widths, depths = shapes.extents.T
    doubts = np.zeros((count, ORIGIN + 1))
    doubts[:, SIDES] = np.where(shapes.is_sheet, 0.4 * (lengths - widths).clip(0), 0)[:, None]
    doubts[:, CORNERS] = 0.2 * lengths[:, None]
    # A cone hangs by its apex, not by the empty middle of its rim.
    doubts[:, BULGES] = np.where(depths > 0.2 * lengths, 0.3 * hollows, np.inf).T
    is_straight = shapes.is_stem & (widths < STRAIGHT * lengths)
    doubts[is_straight, SIDES.start :] = np.inf
    points = found[..., :3]
    points[is_straight, :2], radii = _tube_ends(parts, shapes, is_straight)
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
    misses, own = np.full(count, np.inf), np.flatnonzero(np.isfinite(origins[:, 0]))
    apart = np.linalg.norm(points[own, :ORIGIN] - origins[own, None], axis=-1)
    misses[own] = np.min(apart, axis=1, where=np.isfinite(doubts[own, :ORIGIN]), initial=np.inf)
    is_meant = misses < 0.12 * lengths
    doubts[is_meant] += 0.5 * lengths[is_meant, None]
    points[is_meant, ORIGIN], doubts[:, ORIGIN] = origins[is_meant], np.where(is_meant, 0, np.inf)
    return Ends(points, doubts, found[..., 3:])


def _extremes(parts: Parts, shapes: Shapes, corner_uvs: Array) -> tuple[Array, Array]:
    """Each end's place and UV, and for the two bulges how far that place is from any of their points."""
    count, owner, vertices = parts.count, parts.of_point, parts.triangles.ravel()
    uses = np.bincount(vertices)
    columns = [*parts.points.T.copy(), *(np.bincount(vertices, each) / uses for each in corner_uvs.reshape(-1, 2).T)]
    shares = shapes.local / np.maximum(shapes.extents, 1e-12).T.take(owner, axis=1)
    found, hollows = np.zeros((ORIGIN + 1, len(columns), count)), []
    for index, direction in enumerate(DIRECTIONS):
        along = direction @ shares
        near = np.flatnonzero(along >= (group_max(owner, along, count) - SLAB).take(owner))
        owners, values = owner.take(near), [each.take(near) for each in columns]
        found[index] = [np.bincount(owners, each, count) for each in values] / np.bincount(owners, minlength=count)
        if index >= BULGES.start:
            gaps = np.linalg.norm(np.array(values[:3]) - found[index, :3].take(owners, axis=1), axis=0)
            hollows.append(group_min(owners, gaps, count))
    return found.transpose(2, 0, 1), np.array(hollows)


def _tube_ends(parts: Parts, shapes: Shapes, is_tube: Array) -> tuple[Array, Array]:
    """The middle and the radius of the last ring at either end. A curved tube's ring is tilted, so look twice."""
    chosen = is_tube[parts.of_point]
    owner, points, count = (np.cumsum(is_tube) - 1)[parts.of_point[chosen]], parts.points[chosen], int(is_tube.sum())
    axes, girths, lengths = shapes.frames[is_tube, 0], shapes.radii[is_tube], shapes.lengths[is_tube]

    def last(directions: Array, depths: Array) -> tuple[Array, Array]:
        along = dots(points, directions.take(owner, axis=0))
        weights = (along >= (group_max(owner, along, count) - depths)[owner]).astype(float)
        middles = group_means(owner, points, weights, count)
        radial = np.linalg.norm(np.cross(points - middles[owner], directions[owner]), axis=1)
        return middles, group_means(owner, radial[:, None], weights, count)[:, 0]

    ends = []
    for outward in (axes, -axes):
        rough, radii = last(outward, 3 * girths)
        inner, _ = last(outward, 0.3 * lengths + 6 * girths)
        is_apart = np.linalg.norm(rough - inner, axis=1, keepdims=True) > 2 * radii[:, None]
        ends.append(last(np.where(is_apart, normalized(rough - inner), outward), 0.8 * radii + 0.1 * girths))
    middles, radii = zip(*ends, strict=True)
    return np.stack(middles, axis=1), np.stack(radii, axis=1)


def _widest_openings(parts: Parts, shapes: Shapes) -> tuple[Array, Array]:
    """The middle and the radius of each stem's widest hole. Game models leave the hidden end open."""
    ends = edge_ends(parts.triangles[parts.is_front & shapes.is_stem[parts.of_triangle]])
    kept, edges = distinct_rows(ends) if len(ends) else (ends[:, 0], ends[:, 0])
    if not len(rims := ends[kept[np.bincount(edges) == 1]]):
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
