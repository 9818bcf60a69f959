"""Moves a shape's vertices until its outlines and depths lie on its subject's.

Each step is a reweighted least-squares solve, whose forces are the gradient of the measure. Coordinates that an edge
shares stay shared, so that a box stays a box and a level edge stays level.
"""

import numpy as np

from ....core.arrays import Array, dots, normalized
from ....core.groups import connected
from ....core.mesh import area_vectors
from ....core.padding import grown
from .low import Shape
from .measure import DEPTH_WEIGHT, FARTHEST, Judged, judged
from .pictures import SIDES
from .pulls import Pulls, outline_points, surface_points
from .subject import Subject

LEVEL_SLOPE, LEVEL_STEP = 0.05, 0.022
"""An edge is level if it rises by less than this share of its length, and than this share of the bounds."""
SNAP, FAR_SNAP = 0.05, 0.12
"""A vertex that faces a contact from this near, as a share of the bounds, goes there. The far is for cracks."""
PROBES = np.array([0.25, 0.75, 1.5, 2.5, 4, 6, 9])
"""How far from an outline the subject's own is looked for, in pixels."""
PROBE_STEPS = np.diff(PROBES, prepend=0.0)
OUTLINE_SPACING, SURFACE_POINTS = 5.0, 400
STRIDE, DAMPING = 1.5, 0.05


def snapped(shape: Shape, subject: Subject, reach: float = SNAP) -> Shape:
    """Within the bounds, with nearly level edges made level, and the vertices near a contact on it."""
    positions = np.clip(shape.positions, -subject.half, subject.half)
    groups = _ties(positions, shape.triangles, LEVEL_SLOPE, LEVEL_STEP * 2 * subject.half)
    level = (np.bincount(groups, positions.ravel()) / np.bincount(groups))[groups].reshape(-1, 3)
    normals = _normals(shape)
    for axis, side, pixels, _ in subject.contacts:
        matrix, offset = (each[axis, :2] for each in subject.depth_projection)
        column, row = np.round(positions @ matrix.T + offset).astype(int).clip(0, len(pixels) - 1).T
        faces_it = np.bincount(shape.triangles.ravel(), np.repeat(normals[:, axis] * SIDES[side] > 0.8, 3)) > 0
        gaps = 0.5 - level[:, axis] * SIDES[side] / (2 * subject.half[axis])
        is_on = (gaps < LEVEL_STEP) | (faces_it & (gaps < reach) & grown(pixels, 2)[row, column])
        level[np.isin(groups[axis::3], groups[axis::3][is_on]), axis] = subject.half[axis] * SIDES[side]
    return shape._replace(positions=_unfolded(positions, level, shape.triangles, groups, normals))


def refined(start: Judged, subject: Subject, steps: int, softness: float) -> Judged:
    """The best shape on the way. Distances under `softness` pull as springs, and greater ones all alike."""
    if not start.shape.is_closed:
        return start
    if start.cracks:
        start = min(start, judged(snapped(start.shape, subject, FAR_SNAP), subject), key=lambda each: each.loss)
    shape = start.shape
    groups = _ties(shape.positions, shape.triangles, 1.0, np.full(3, 1e-9))
    is_held = np.zeros(shape.positions.shape, bool)
    for axis, side, *_ in subject.contacts:
        is_held[:, axis] |= shape.positions[:, axis] * SIDES[side] >= subject.half[axis] - 1e-9
    is_free = np.bincount(groups, is_held.ravel()) == 0
    if not is_free.any():
        return start
    normals, best, now = _normals(shape), start, start
    for step in range(steps):
        before = now.shape.positions
        after = _stepped(now, subject, groups, is_free, softness * 0.75**step)
        now = judged(Shape(_unfolded(before, after, shape.triangles, groups, normals), shape.triangles), subject)
        best = min(best, now, key=lambda each: each.loss)
        if np.abs(now.shape.positions - before).max() < 5e-4:
            break
    return best


def _stepped(now: Judged, subject: Subject, groups: Array, is_free: Array, softness: float) -> Array:
    both = zip(_outline_pulls(now, subject), _depth_pulls(now, subject), strict=True)
    moves = _solved(Pulls(*map(np.concatenate, both)), groups, is_free, softness)
    return np.clip(now.shape.positions + STRIDE * moves, -subject.half, subject.half)


def _normals(shape: Shape) -> Array:
    return normalized(area_vectors(shape.corners))


def _ties(positions: Array, triangles: Array, slope: float, steps: Array) -> Array:
    """A label for each coordinate, shared along level edges."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    rises = np.abs(positions[ends] - positions[starts])
    edge, axis = np.nonzero(rises <= np.minimum(slope * np.linalg.norm(rises, axis=1, keepdims=True), steps))
    return connected(positions.size, starts[edge] * 3 + axis, ends[edge] * 3 + axis)


def _unfolded(before: Array, after: Array, triangles: Array, groups: Array, normals: Array) -> Array:
    """`after`, but for the moves that would turn a triangle over or shrink it to nothing."""
    least = np.minimum(dots(area_vectors(before[triangles]), normals), 2e-5)
    is_undone = np.zeros(groups.max() + 1, bool)
    of_vertex = groups.reshape(-1, 3)
    while True:
        mixed = np.where(is_undone[of_vertex], before, after)
        is_bad = dots(area_vectors(mixed[triangles]), normals) < least
        culprits = of_vertex[triangles[is_bad]]
        if is_undone[culprits].all():
            return mixed
        is_undone[culprits] = True


def _outline_pulls(now: Judged, subject: Subject) -> Pulls:
    points = outline_points(now.shape, subject.views, now.masks, OUTLINE_SPACING)
    beyond = np.logical_and.accumulate(points.probed(subject.masks, PROBES), axis=1) @ PROBE_STEPS
    short = np.logical_and.accumulate(~points.probed(subject.masks, -PROBES), axis=1) @ PROBE_STEPS
    return points.pulls(subject.views, beyond - short, subject.weights / np.maximum(subject.pixels, 1))


def _depth_pulls(now: Judged, subject: Subject) -> Pulls:
    (points, pulls), (matrices, offsets) = surface_points(now.shape, SURFACE_POINTS), subject.depth_projection
    x, y, z = (matrices @ points.T + offsets[..., None]).transpose(1, 0, 2)
    count, rows, columns = subject.depth_views.shape
    cosines = subject.views.axes[:, 2] @ pulls.directions.T
    picture = (cosines < 0) * count + np.arange(count)[:, None]
    row, column = ((each + 0.5).clip(0, rows - 1).astype(np.intp) for each in (y, x))
    pixel = (picture * rows + row) * columns + column
    own, wanted = (np.maximum(each.take(pixel), far) for each, far in ((now.depths, -9), (subject.depths, -99)))
    is_seen = (np.abs(own - z * np.sign(cosines)) < 0.03) & (np.abs(wanted - own) < FARTHEST) & (np.abs(cosines) > 0.2)
    view, point = np.nonzero(is_seen)
    by_view = DEPTH_WEIGHT * subject.weights / 2 / np.maximum(subject.areas, 1e-9)
    seen = Pulls(*(each[point] for each in pulls))
    return seen._replace(distances=((wanted - own) * np.abs(cosines))[is_seen], weights=by_view[view] * seen.weights)


def _solved(pulls: Pulls, groups: Array, is_free: Array, softness: float) -> Array:
    """Each vertex's move."""
    count, columns = int(is_free.sum()), np.where(is_free, np.cumsum(is_free), 0)[groups].reshape(-1, 3)
    stiffness = np.sqrt(pulls.weights / np.maximum(np.abs(pulls.distances), softness))
    slopes = (pulls.shares * stiffness[:, None])[:, :, None] * pulls.directions[:, None]
    places = columns[pulls.vertices] + np.arange(len(slopes))[:, None, None] * (count + 1)
    rows = np.bincount(places.ravel(), slopes.ravel(), len(slopes) * (count + 1)).reshape(-1, count + 1)[:, 1:]
    system = rows.T @ rows
    damping = DAMPING * (system.diagonal() + 0.3 * system.diagonal().mean()) + 1e-9
    return np.append(0.0, np.linalg.solve(system + np.diag(damping), (stiffness * pulls.distances) @ rows))[columns]
