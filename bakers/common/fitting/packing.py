"""Packs the charts of many low meshes into one square image, all at the same scale.

The charts drop, largest first, onto the skyline of those before them (Lévy and others, 2002).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....core.arrays import Array
from ....core.errors import InputError
from ....core.mesh import Mesh
from ....core.raster import runs
from ....core.tangents import uv_areas
from .low import UV, Low

NARROWEST_GUTTER, WIDEST_GUTTER = 2, 16
"""In texels, between two charts."""
MOST_COLUMNS = 512
MOST_SQUEEZE = 2.5
"""A strip that is longer than the image is shortened, so that it does not shrink all the rest."""
TRIES = 7
TURNED = 60
"""Only so many of the largest charts are tried in all four turns."""


@dataclass(frozen=True)
class Chart:
    """Points are complex, in metres. It lies along the real axis, with its bounds starting at 0."""

    corners: Array
    """(triangles, 3)."""
    outline: Array
    """Points along its edges, closer than any column."""
    extent: complex


class Rest(NamedTuple):
    """A place for a chart."""

    score: float
    column: int
    top: Array
    """The skyline over it."""
    turn: complex
    shift: complex


def most_charts(size: int) -> int:
    """No more can fit, however small they are: each has a gutter's width of texels, and the gutter."""
    return (size // (NARROWEST_GUTTER + 1)) * (size // (2 * NARROWEST_GUTTER))


def packed(lows: Sequence[Low], size: int) -> list[Mesh]:
    """The same meshes, with UVs in an image of this many texels a side."""
    owners = [
        (index, np.flatnonzero(low.charts == chart))
        for index, low in enumerate(lows)
        for chart in range(low.charts.max() + 1)
    ]
    total = sum(float(uv_areas(low.mesh.uvs[UV]).sum()) for low in lows)
    columns = min(size, MOST_COLUMNS)
    charts = [_chart(lows[index].mesh.uvs[UV][chosen], np.sqrt(total) / columns / 2) for index, chosen in owners]
    texels = np.clip(min(size / 64, size / 10 / np.sqrt(len(charts))), NARROWEST_GUTTER, WIDEST_GUTTER)
    gutter = int(np.ceil(texels * columns / size))
    placed = _tightest(charts, columns, gutter, total)
    if placed is None:
        raise InputError(f"{len(charts):,} charts do not fit into maps of {size} texels a side. Raise --size.")
    # What is left of the image, above or beside them all, is filled by stretching.
    points, margin = np.concatenate(placed, axis=None), gutter / 2
    stretch = np.minimum((columns - gutter) / (np.array([points.real.max(), points.imag.max()]) - margin), MOST_SQUEEZE)
    uvs = [np.empty((len(low.charts), 3, 2), np.float32) for low in lows]
    for (index, chosen), corners in zip(owners, placed, strict=True):
        uvs[index][chosen] = ((np.stack([corners.real, corners.imag], axis=-1) - margin) * stretch + margin) / columns
    return [replace(low.mesh, uvs={UV: uv}, has_tangents=True) for low, uv in zip(lows, uvs, strict=True)]


def _chart(uv: Array, spacing: float) -> Chart:
    """Turned so that its bounds are smallest."""
    corners = uv[..., 0].astype(np.float64) + 1j * uv[..., 1]
    starts, ends = corners.ravel(), corners[:, [1, 2, 0]].ravel()
    outer = np.flatnonzero(~np.isin(starts + ends * (0.3 + 0.7j), ends + starts * (0.3 + 0.7j)))
    edges = (ends - starts)[outer]
    turns = np.exp(-1j * np.angle(edges[np.argsort(-np.abs(edges), kind="stable")[:24]]))
    tried = turns[:, None] * starts[outer]
    widths, heights = np.ptp(tried.real, axis=1), np.ptp(tried.imag, axis=1)
    best = int((widths * heights).argmin())
    turn = turns[best] * (1j if heights[best] > widths[best] else 1)
    counts = np.ceil(np.abs(edges) / spacing).astype(int) + 1
    edge, step = runs(np.zeros_like(counts), counts)
    outline = (starts[outer][edge] + edges[edge] * step / counts[edge]) * turn
    low = complex(outline.real.min(), outline.imag.min())
    return Chart(corners * turn - low, outline - low, complex(outline.real.max(), outline.imag.max()) - low)


def _tightest(charts: list[Chart], columns: int, gutter: int, total: float) -> list[Array] | None:
    """Searches for the scale, in columns a metre."""
    order = sorted(
        range(len(charts)), key=lambda at: -charts[at].extent.real * (charts[at].extent.imag + 0.05 * total**0.5)
    )
    fits, fails, best = 0.0, MOST_SQUEEZE * columns / max(chart.extent.real for chart in charts), None
    scale = min(0.8 * columns / math.sqrt(total), 0.99 * fails)
    for attempt in range(3 * TRIES):
        placed, height = _dropped([charts[at] for at in order], scale, columns, gutter)
        if height <= columns:
            fits, best = scale, [placed[at] for at in np.argsort(order)]
        else:
            fails = scale
        if best and (attempt >= TRIES - 1 or fails < 1.02 * fits):
            break
        guess = scale * math.sqrt(columns / height) * (1.005 if height <= columns else 0.99)
        scale = guess if fits < guess < fails else (fits + fails) / 2
    return best


def _dropped(charts: list[Chart], scale: float, columns: int, gutter: int) -> tuple[list[Array], float]:
    """Each chart's corners, in columns, and the height that they reach."""
    skyline, placed = np.zeros(columns), []
    for rank, chart in enumerate(charts):
        outline, corners = _scaled(chart, scale, columns, gutter)
        turns = (1, -1, 1j, -1j)[: 4 if rank < TURNED else 1]
        rest = min((_resting(outline, turn, skyline, gutter) for turn in turns), key=lambda each: each.score)
        skyline[rest.column : rest.column + len(rest.top)] = rest.top
        placed.append(corners * rest.turn + rest.shift)
    return placed, float(skyline.max())


def _scaled(chart: Chart, scale: float, columns: int, gutter: int) -> tuple[Array, Array]:
    """Its outline and its corners. It is never longer than the image, and even a sliver gets texels of its own."""
    room, length, height = columns - gutter - 1e-3, max(chart.extent.real, 1e-30), max(chart.extent.imag, 1e-30)
    by_x, by_y = min(scale, room / length), min(max(scale, gutter / height), room / height) * 1j
    return chart.outline.real * by_x + chart.outline.imag * by_y, chart.corners.real * by_x + chart.corners.imag * by_y


def _resting(outline: Array, turn: complex, skyline: Array, gutter: int) -> Rest:
    """Where it ends lowest, and wastes least under itself."""
    points = outline * turn
    start = complex(points.real.min(), points.imag.min())
    bottom, top = _profile(points - start, gutter)
    rests: Array = (sliding_window_view(skyline, len(bottom)) - bottom).max(axis=1)
    sums = np.cumsum(np.append(0.0, skyline))
    wasted: Array = rests * len(bottom) + bottom.sum() - (sums[len(bottom) :] - sums[: -len(bottom)])
    scores = np.round(rests + top.max() + 2 * wasted / len(skyline), 6)
    at = int(scores.argmin())
    return Rest(float(scores[at]), at, top + rests[at], turn, complex(at + gutter / 2, rests[at] + gutter / 2) - start)


def _profile(points: Array, gutter: int) -> tuple[Array, Array]:
    """The lowest and the highest of each column, with half a gutter all round."""
    column = points.real.astype(np.intp)
    bottom, top = np.full(column.max() + 1 + 2 * gutter, np.inf), np.full(column.max() + 1 + 2 * gutter, -np.inf)
    np.minimum.at(bottom, column + gutter, points.imag)
    np.maximum.at(top, column + gutter, points.imag + gutter)
    return sliding_window_view(bottom, gutter + 1).min(axis=1), sliding_window_view(top, gutter + 1).max(axis=1)
