"""Shapes that sweep an outline along an axis: sheets, boxes, wedges, extrusions with their openings, and lofts."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import bpy  # noqa: F401 (mathutils exists only after it)
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ....core.arrays import Array
from ....core.mesh import halved
from ....core.raster import pixel_points
from .low import Offer, Shape, welded
from .outlines import Outline, cross, outlines
from .pictures import enclosed
from .subject import SIDE, Subject

MOST_RINGS = 12
WORTH_A_RING = 1e-3
"""The mean squared error, in halves of the bounds, that is left alone."""
PLAN_CORNERS = (5, 6, 8, 10, 12)
TAPER = 0.004
"""A loft whose rings differ by less, as a share of the diagonal, is an extrusion."""
POINTED = 0.14
"""An end ring narrower than this share of the bounds becomes a ridge or a tip."""
BOX_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
RECTANGLE = [np.array([0, 1, 1 + 1j, 1j]) * (SIDE - 2) + 0.5 + 0.5j]


def sweeps(subject: Subject, most: int) -> Iterator[Offer]:
    """With at most this many vertices."""
    solid = enclosed(subject.masks[:3], subject.views[:3]) & (subject.openings == 0)
    if subject.is_sheet:
        axis = int(subject.half.argmin())
        for outline in (RECTANGLE, *outlines(solid[axis], most)):
            if (count := sum(map(len, outline))) <= most:
                yield Offer("card" if outline is RECTANGLE else "sheet", count, partial(_sheet, outline, axis, subject))
        return
    if most >= 8:
        yield Offer("box", 8, partial(box, -subject.half, subject.half))
    for axis in range(3):
        plans, straight = outlines(solid[axis], most // 2), through(axis, subject, subject.half[axis])
        for outline in plans:
            yield Offer(
                f"extrusion {axis}", 2 * sum(map(len, outline)), partial(swept, outline, axis, straight, subject)
            )
        profiles = [
            rings for rings in _profiles(axis, subject) if np.ptp(np.delete(rings, axis, 2), axis=0).max() > TAPER
        ]
        for (loop,) in (RECTANGLE, *(each for each in plans if len(each) == 1 and len(each[0]) in PLAN_CORNERS)):
            for rings in profiles:
                widths = np.count_nonzero(rings[:, 1] - rings[:, 0], axis=1)
                if (count := int(np.array([1, 2, len(loop)])[widths].sum())) <= most:
                    yield Offer(f"loft {axis} {len(loop)}", count, partial(swept, [loop], axis, rings, subject))


def through(axis: int, subject: Subject, reach: float) -> Array:
    """The two rings of an extrusion."""
    rings = np.array([[-subject.half, subject.half]] * 2)
    rings[:, :, axis] = [[-reach], [reach]]
    return rings


def _sheet(outline: Outline, axis: int, subject: Subject) -> Shape | None:
    cap, faces_back = _cap(outline), subject.sides.shows_back[:, axis].sum(axis=(1, 2)).argmin()
    return None if cap is None else Shape(_in_space(outline, axis, subject), cap if faces_back else cap[:, ::-1])


def box(low: Array, high: Array) -> Shape:
    return Shape(np.array(list(product(*zip(low, high, strict=True)))), halved(BOX_SIDES))


def swept(outline: Outline, axis: int, rings: Array, subject: Subject) -> Shape | None:
    """`rings` is (count, 2, 3): flat boxes, up the axis, into each of which the subject's bounds are squeezed."""
    if (cap := _cap(outline)) is None:
        return None
    shares = _in_space(outline, axis, subject) / (2 * subject.half) + 0.5
    positions = (rings[:, :1] + (rings[:, 1:] - rings[:, :1]) * shares).reshape(-1, 3)
    count, here = len(shares), np.arange(len(shares))
    onward = _onward(outline)
    band = np.concatenate(
        [np.stack([here, here + count, onward], 1), np.stack([onward, here + count, onward + count], 1)]
    )
    walls = [band + ring * count for ring in range(len(rings) - 1)]
    shape = welded(positions[np.concatenate([cap, cap[:, ::-1] + (len(rings) - 1) * count, *walls])])
    return shape if shape.is_closed else None


def _in_space(outline: Outline, axis: int, subject: Subject) -> Array:
    points = np.concatenate(outline)
    views = np.full(len(points), axis)
    return pixel_points(subject.views, views, points.imag, points.real, 0.0 * views)


def _onward(outline: Outline) -> Array:
    starts = np.cumsum([0, *map(len, outline)])
    return np.concatenate([np.roll(np.arange(len(loop)), -1) + at for loop, at in zip(outline, starts, strict=False)])


def _cap(outline: Outline) -> Array | None:
    """Triangles that face down the axis, or None if the outline crosses itself."""
    points, onward = np.concatenate(outline), _onward(outline)
    flat = np.stack([points.real, points.imag], axis=1).tolist()
    made, _, faces, sources, *_ = delaunay_2d_cdt(flat, list(enumerate(onward.tolist())), [], 0, 1e-3)
    if len(made) != len(points) or not faces or not all(sources):
        return None
    triangles = np.array([each[0] for each in sources])[np.array(faces)]
    rays = points - points[triangles].mean(axis=1, keepdims=True)
    triangles = triangles[np.angle(rays[:, onward] * rays.conj()).sum(axis=1) > np.pi]
    first, second, third = points[triangles.T]
    is_whole = np.isclose(cross(second - first, third - first).sum(), cross(points, points[onward]).sum())
    return triangles if is_whole and len(np.unique(triangles)) == len(points) else None


def _profiles(axis: int, subject: Subject) -> list[Array]:
    """Rings that follow the bounds of the subject's sections, from many down to two."""
    levels = SIDE - 2
    lows, highs = np.full((levels, 3), np.inf), np.full((levels, 3), -np.inf)
    for view in {0, 1, 2} - {axis}:
        rows, columns = np.nonzero(subject.masks[view])
        points, other = pixel_points(subject.views, 0 * rows + view, rows, columns, 0.0 * rows), 3 - axis - view
        level = ((points[:, axis] / subject.half[axis] + 1) / 2 * levels).astype(int).clip(0, levels - 1)
        np.minimum.at(lows[:, other], level, points[:, other] - subject.half[other] / levels)
        np.maximum.at(highs[:, other], level, points[:, other] + subject.half[other] / levels)
    lows[:, axis] = highs[:, axis] = np.linspace(-1, 1, levels) * subject.half[axis]
    sections = np.stack([lows, highs], axis=1)
    sections = sections[np.isfinite(sections).all(axis=(1, 2))]
    if len(sections) < 2:
        return []
    found = []
    for knots in _knots((sections / subject.half).reshape(len(sections), -1)):
        rings = sections[knots]
        for end in (rings[0], rings[-1]):
            is_pointed = end[1] - end[0] < POINTED * 2 * subject.half
            end[:, is_pointed] = end[:, is_pointed].mean(axis=0)
        found.append(rings)
    return found


def _knots(curve: Array) -> Iterator[list[int]]:
    """For each count of knots that is worth having, the polyline through the curve with the least squared error."""
    count, costs = len(curve), _chord_errors(curve)
    best, paths = costs[0].copy(), [[0, last] for last in range(count)]
    for _ in range(min(MOST_RINGS, count) - 1):
        yield paths[-1]
        if best[-1] < WORTH_A_RING * count:
            return
        sums = best[:, None] + costs
        best[:], paths[:] = sums.min(axis=0), [[*paths[via], last] for last, via in enumerate(sums.argmin(axis=0))]


def _chord_errors(curve: Array) -> Array:
    """The squared error of the straight line from each sample to each later one."""
    count = len(curve)
    place = np.arange(count, dtype=float)[:, None]
    sums = (np.cumsum(each, axis=0) for each in (curve, curve * place, curve**2))
    total, moment, square = (each[None] - each[:, None] for each in sums)  # Over (first, last].
    span = np.maximum(place[None] - place[:, None], 1)
    start, slope = curve[:, None], (curve[None] - curve[:, None]) / span
    moment = moment - place[:, None] * total
    line = span * (start**2 + start * slope * (span + 1) + slope**2 * (span + 1) * (2 * span + 1) / 6)
    costs = (square - 2 * (start * total + slope * moment) + line).sum(axis=2)
    costs[np.tril_indices(count)] = np.inf
    return costs
