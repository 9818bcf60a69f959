"""Packs charts as rectangles of whole texels, so that a straight border never cuts through a texel.

Rectangles of one size are laid as a block, which keeps a kit's thousands of charts quick.
"""

import math

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import members
from .charts import Charts

MOST_SQUEEZE = 2.0
"""A strip that is longer than the map is shortened, so that it does not shrink all the rest."""
MOST_PADDED = 0.3
"""The share of the map that automatic padding may take before it narrows."""


def packed(charts: Charts, weights: Array, size: int, padding: int) -> Array:
    """(triangles, 3, 2) UVs. A chart's weight multiplies its texels a metre. A padding of 0 is automatic."""
    extents = np.stack([charts.extents.real, charts.extents.imag], axis=1)
    wanted = extents * weights[:, None]
    padding = padding or _padding(wanted, size)
    cells, corners = _tightest(wanted, size, padding)
    shares = np.stack([charts.flat.real, charts.flat.imag], axis=-1) / np.maximum(extents, 1e-30)[charts.labels, None]
    return (
        (shares * (cells - 2 * padding)[charts.labels, None] + corners[charts.labels, None] + padding) / size
    ).astype(np.float32)


def _cells(extents: Array, scale: float, size: int, padding: int) -> Array:
    return np.clip(np.round(extents * scale), 1, max(size - 2 * padding, 1)).astype(np.int64) + 2 * padding


def _fullest(extents: Array, size: int, padding: int) -> float:
    """The scale at which the cells' areas fill the map."""
    low, high = 0.0, size / max(extents[:, 0].max() / MOST_SQUEEZE, extents[:, 1].max())
    for _ in range(20):
        middle = (low + high) / 2
        fits = _cells(extents, middle, size, padding).prod(axis=1).sum() <= size * size
        low, high = (middle, high) if fits else (low, middle)
    return low


def _padding(extents: Array, size: int) -> int:
    inner = _cells(extents, _fullest(extents, size, 2), size, 2) - 4
    return 2 if ((inner + 4).prod(axis=1) - inner.prod(axis=1)).sum() < MOST_PADDED * size * size else 1


def _tightest(extents: Array, size: int, padding: int) -> tuple[Array, Array]:
    """Each chart's cell, and its corner."""
    fullest = _fullest(extents, size, padding)
    for share in (1.0, 0.99, 0.98, 0.965, 0.95, 0.93, 0.91, 0.88, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.4, 0.25):
        cells = _cells(extents, fullest * share, size, padding)
        if fullest and (corners := _laid(cells, size)) is not None:
            return cells, corners
    roomy = 2 ** math.ceil(math.log2(1.5 * (1 + 2 * padding) * len(extents) ** 0.5))
    raise InputError(
        f"Its {len(extents):,} charts do not fit into a map of {size} texels a side. "
        f"Try --size {roomy}, or bake fewer objects at once."
    )


def _laid(cells: Array, size: int) -> Array | None:
    """Highest first, each into the lowest free room that holds it. A room is (x, y, width, height)."""
    keys, labels = np.unique(-(cells[:, 1] << 20 | cells[:, 0]), return_inverse=True)
    rooms, count, corners = np.zeros((2 * len(cells) + 1, 4), np.int64), 1, np.empty_like(cells)
    rooms[0, 2:] = size
    for group in members(labels, len(keys)):
        (width, height), done = cells[group[0]].tolist(), 0
        while done < len(group):
            free = rooms[:count]
            heights = np.where((free[:, 2] >= width) & (free[:, 3] >= height), free[:, 3], size + 1)
            if heights[at := int(heights.argmin())] > size:
                return None
            x, y, across, up = free[at].tolist()
            columns = min(across // width, len(group) - done)
            rows = min(up // height, (len(group) - done) // columns)
            row, column = np.divmod(np.arange(rows * columns), columns)
            corners[group[done : done + len(row)]] = np.stack([x + column * width, y + row * height], axis=1)
            rooms[at] = x + columns * width, y, across - columns * width, rows * height
            rooms[count] = x, y + rows * height, across, up - rows * height
            done, count = done + len(row), count + 1
    return corners
