"""Draws triangles in numpy, by scanlines: silhouettes and depth maps in orthographic views, and texels in UV space.

A pixel is covered where its centre is, from either side of a triangle. Materials play no part.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Array, blocks
from .views import Views

TRIANGLES_AT_ONCE = 1 << 15
PIXELS_AT_ONCE = 1 << 18
_ORDERS = np.array([[0, 1, 0, 1, 0, 0, 2, 2], [1, 0, 1, 2, 2, 1, 0, 1], [2, 2, 2, 0, 1, 2, 1, 0]])
"""Three values from the least, by the bits of their three comparisons. This is far quicker than sorting."""


class Spans(NamedTuple):
    """Runs of covered pixels. A pixel on an edge that two triangles share is in one of them."""

    triangle: Array
    row: Array
    start: Array
    length: Array


def spans(x: Array, y: Array, rows: int, columns: int) -> Spans:
    """`x` and `y` are (3, triangles), in pixels, with pixel centres at whole numbers."""
    first, end = (np.clip(np.ceil(extreme), 0, rows).astype(np.int32) for extreme in (y.min(axis=0), y.max(axis=0)))
    seen = np.flatnonzero((end > first) & (np.ceil(x.min(axis=0)) <= x.max(axis=0)))
    a, b, c = y.take(seen, axis=1)
    order = _ORDERS.take((b < a) + 2 * (c < a) + 4 * (c < b), axis=1) * x.shape[1] + seen
    x, y = x.take(order), y.take(order)
    which, row = runs(first[seen], (end - first)[seen])
    height = row.astype(np.float64)

    def crossing(edge: Array, starts: slice, ends: slice) -> Array:
        slopes = (x[ends] - x[starts]) / np.maximum(y[ends] - y[starts], 1e-12)
        return x.take(edge) + (height - y.take(edge)) * slopes.take(edge)

    long = crossing(which, slice(0, 1), slice(2, 3))
    short = crossing(which + len(seen) * (height >= y[1].take(which)), slice(0, 2), slice(1, 3))
    start, stop = (np.ceil(side(long, short)).clip(0, columns).astype(np.int32) for side in (np.minimum, np.maximum))
    return Spans(seen.take(which), row, start, stop - start)


def runs(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Every whole number of some ranges, after the index of its range."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) + (starts - np.cumsum(lengths) + lengths).take(which)


def covered_texels(uvs: Array, rows: int, columns: int) -> tuple[Array, Array, Array]:
    """For (triangles, 3, 2) UVs, each covered texel's triangle, row from the top, and column. Overlaps repeat."""
    found = spans((uvs[..., 0] * columns - 0.5).T, ((1 - uvs[..., 1]) * rows - 0.5).T, rows, columns)
    which, column = runs(found.start, found.length)
    return found.triangle[which], found.row[which], column


def silhouettes(triangles: Array, views: Views) -> Array:
    """(views, rows, columns) of booleans, for (count, 3, 3) triangles. The time does not grow with their area."""
    count, rows, columns = views.shape
    steps = np.zeros(count * rows * (columns + 1), np.int32)
    for view, _, x, y, _ in _projected(triangles, views):
        found = spans(x, y, rows, columns)
        starts = (view[found.triangle] * rows + found.row) * (columns + 1) + found.start
        np.add.at(steps, starts, np.int32(1))
        np.add.at(steps, starts + found.length, np.int32(-1))
    return np.cumsum(steps, dtype=np.int32).reshape(count, rows, -1)[..., :-1] > 0


def silhouette_iou(first: Array, second: Array) -> float:
    """The mean over the views in which either mask shows anything."""
    shared, either = (first & second).sum(axis=(1, 2)), (first | second).sum(axis=(1, 2))
    return float(np.mean(shared[either > 0] / either[either > 0])) if either.any() else 1.0


def depth_maps(triangles: Array, views: Views) -> Array:
    """(views, rows, columns): how far the nearest surface is in front of the sphere's centre, or minus infinity."""
    depths = np.full(np.prod(views.shape), -np.inf, np.float32)
    for _, pixel, depth in fragments(triangles, views):
        np.maximum.at(depths, pixel, depth)
    return depths.reshape(views.shape)


def nearest_triangles(triangles: Array, views: Views) -> tuple[Array, Array]:
    """The depth maps, and the triangle that each pixel shows, or -1."""
    depths = np.full(np.prod(views.shape), -np.inf, np.float32)
    nearest = np.full(len(depths), -1, np.int32)
    for triangle, pixel, depth in fragments(triangles, views):
        np.maximum.at(depths, pixel, depth)
        wins = np.flatnonzero(depth == depths[pixel])
        nearest[pixel[wins]] = triangle[wins]
    return depths.reshape(views.shape), nearest.reshape(views.shape)


def fragments(triangles: Array, views: Views) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of all that is drawn, hidden or not: the triangle, the flat index into the pictures, and the depth."""
    _, rows, columns = views.shape
    for view, source, x, y, z in _projected(triangles, views):
        found = spans(x, y, rows, columns)
        filled = np.flatnonzero(found.length)
        at, row, start, length = (each.take(filled) for each in found)
        (xa, xb), (ya, yb), (za, zb) = (each[1:] - each[0] for each in (x, y, z))
        area = xa * yb - xb * ya
        area[area == 0] = np.inf
        by_x, by_y = ((za * yb - zb * ya) / area).take(at), ((zb * xa - za * xb) / area).take(at)
        first = (z[0].take(at) + (start - x[0].take(at)) * by_x + (row - y[0].take(at)) * by_y).astype(np.float32)
        starts, by_x = (view.take(at) * rows + row) * columns + start, by_x.astype(np.float32)
        for some in blocks(len(at), max(PIXELS_AT_ONCE * len(at) // max(int(length.sum()), 1), 1)):
            which, step = runs(np.zeros_like(length[some]), length[some])
            depth = first[some].take(which) + step.astype(np.float32) * by_x[some].take(which)
            yield source.take(at[some]).take(which), starts[some].take(which) + step, depth


def projection(views: Views) -> tuple[Array, Array]:
    """For each view, `matrix @ point + offset` is the point's column, row and depth."""
    first, second = (
        np.stack([views.xs[:, at], views.ys[:, at], np.full(len(views.axes), at / views.sphere.radius)], axis=1)
        for at in range(2)
    )
    matrices = views.axes / ((second - first) * views.sphere.radius)[..., None]
    return matrices, -first / (second - first) - matrices @ views.sphere.center


def pixel_points(views: Views, view: Array, row: Array, column: Array, depth: Array) -> Array:
    """The way back. Rows and columns need not be whole."""
    matrices, offsets = projection(views)
    return np.einsum("nij,nj->ni", np.linalg.inv(matrices)[view], np.stack([column, row, depth], 1) - offsets[view])


def _projected(triangles: Array, views: Views) -> Iterator[tuple[Array, Array, Array, Array, Array]]:
    """Batches of (view, triangle) pairs, with their corners' columns, rows and depths as (3, pairs)."""
    matrices, offsets = projection(views)
    for some in blocks(len(triangles), TRIANGLES_AT_ONCE):
        corners = np.ascontiguousarray(triangles[some].transpose(1, 2, 0))
        numbers = np.arange(some.start, some.stop)
        for seen in blocks(len(views.axes), TRIANGLES_AT_ONCE // len(numbers)):
            flat = matrices[seen].transpose(1, 0, 2)[:, None] @ corners + offsets[seen].T[:, None, :, None]
            x, y, z = flat.reshape(3, 3, -1)
            chosen = np.arange(seen.start, seen.stop)
            yield np.repeat(chosen, len(numbers)), np.tile(numbers, len(chosen)), x, y, z
