"""Points in and round a shadow. Most lie close to it, so a staff or a few far pieces get as many as a ball does."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks
from ...core.mesh import surface_samples, triangle_areas
from ...core.raster import TRIANGLES_AT_ONCE, spans
from ...core.views import axes_toward

ANCHORS, FEWEST_CELLS, MOST_CELLS = 2500, 32, 100_000
"""Points of the surface that mark the cells near it; and how many cells span it."""
ROWS, COLUMNS = 4, 64
"""Of a cell. Only rows take time to draw."""
MOST_SPANS = 200_000
GROWTH, CLOSE = 4, 0.75
"""From each size of cell to the next, and the share of the points that the smallest get."""
STRIDE = 1 << 32
"""From row to row, where a place is one number."""
AROUND = (np.arange(-1, 2)[:, None] * STRIDE + np.arange(-1, 2)).ravel()


class Samples(NamedTuple):
    """Of several shadows, each on a plane that faces its sun."""

    axes: Array
    """(suns, 2, 3): of those planes."""
    points: Array
    """(suns, points, 2), in a random order."""
    is_dark: Array
    """(suns, points)."""
    areas: Array
    """(suns, points): what each stands for."""


def sampled(casters: Array, near: Array, suns: Array, count: int, random: np.random.Generator) -> Samples:
    """The shadows of some (count, 3, 3) triangles. The points gather round those of `near`, which include them."""
    anchors, area = surface_samples(near, ANCHORS)[0], float(triangle_areas(near).sum())
    corners = np.ascontiguousarray(casters.T)
    size = float(np.linalg.norm(np.ptp(np.ascontiguousarray(near.T), axis=(1, 2))))
    heights = float(np.ptp(corners, axis=1).max(axis=0).sum())
    cell = max(min(2 * np.sqrt(area / ANCHORS), size / FEWEST_CELLS), size / MOST_CELLS)
    cell = float(max(cell, ROWS * heights / (MOST_SPANS + len(casters))))
    # Each plane is turned at random, since rows that run along a staff would make it thicker or thinner.
    turns = random.uniform(0, np.pi, len(suns))
    cos, sin = np.cos(turns), np.sin(turns)
    axes = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1) @ axes_toward(suns)[:, :2]
    shadows = [_on_plane(corners, anchors, each, cell, size, count, random) for each in axes]
    return Samples(axes, *(np.array(each) for each in zip(*shadows, strict=True)))


def _on_plane(
    corners: Array, anchors: Array, axes: Array, cell: float, size: float, count: int, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """The corners are (3 axes, 3, triangles)."""
    flat, pixel = anchors @ axes.T, cell / np.array([COLUMNS, ROWS])
    levels = max(int(np.log(size / cell / 2) / np.log(GROWTH)), 1) + 1
    low = flat.min(axis=0) - size - cell * GROWTH**levels
    pixels, areas = _scattered(((flat - low) / pixel).astype(np.int64), levels, count, random)
    x, y = np.einsum("ij,jkn->ikn", axes / pixel[:, None], corners) - (low / pixel)[:, None, None]
    return low + pixels * pixel, _are_covered(pixels, x, y), areas * pixel.prod()


def _scattered(anchors: Array, levels: int, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Pixels in the cells of each size that hold or touch an anchor, and how many pixels each stands for."""
    shapes = [np.array([COLUMNS, ROWS], np.int64) * GROWTH**level for level in range(levels)]
    zones = [np.unique(np.unique(_keys(anchors // shape))[:, None] + AROUND) for shape in shapes]
    counts = np.full(levels, int(count * (1 - CLOSE)) // (levels - 1))
    counts[0] = count - counts[1:].sum()
    drawn = []
    for shape, zone, share in zip(shapes, zones, counts, strict=True):
        row, column = np.divmod(np.resize(random.permutation(zone), share), STRIDE)
        drawn.append(np.column_stack([column, row]) * shape + (random.random((share, 2)) * shape).astype(np.int64))
    pixels = np.concatenate(drawn)[random.permutation(count)]
    densities = [
        _are_among(_keys(pixels // shape), zone) * (share / len(zone) / shape.prod())
        for shape, zone, share in zip(shapes, zones, counts, strict=True)
    ]
    return pixels, 1 / np.stack(densities).sum(axis=0)


def _keys(places: Array) -> Array:
    return places[:, 1] * STRIDE + places[:, 0]


def _are_among(keys: Array, ordered: Array) -> Array:
    return ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys


def _are_covered(pixels: Array, x: Array, y: Array) -> Array:
    """Where more of the triangles' spans have begun than ended. No picture is made, so it can be of any size."""
    keys, (columns, rows) = _keys(pixels), pixels.max(axis=0) + 1
    layers = np.zeros(len(keys), np.int64)
    for some in blocks(x.shape[1], TRIANGLES_AT_ONCE):
        found = spans(np.ascontiguousarray(x[:, some]), np.ascontiguousarray(y[:, some]), int(rows), int(columns))
        starts = found.row.astype(np.int64) * STRIDE + found.start
        begun, ended = (np.searchsorted(np.sort(each), keys, "right") for each in (starts, starts + found.length))
        layers += begun - ended
    return layers > 0
