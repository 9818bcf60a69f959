"""Finds the cut-out with which all plates together cast the plant's shadows, by gradient descent.

A texel holds the log-odds of being solid, and a ray gets through with the product of its plates' chances. Reads are
bilinear, as a GPU's are, so an edge can lie anywhere between two texels.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.mapped_fragments import mapped_fragments
from ...core.padding import grown
from ...core.progress import Progress
from ...core.views import Views

BATCHES, ROUNDS = 8, 4
FIRST_RATE, LAST_RATE = 1.5, 0.15
START, SURE = -2.0, 12.0
"""Log-odds: of a texel that no ray has met, and the most either way."""
MEMORY = 0.8
"""Of the gradients' size, by which each texel's step is divided."""
SOFTNESS = 0.5
"""Added to a chance before its logarithm is taken, so that no hopeless ray rules a texel."""


class Batch(NamedTuple):
    """The rays of some suns, and every crossing of a ray and a plate."""

    is_shadow: Array
    weights: Array
    rays: Array
    texels: Array
    """The upper left of the four that a crossing reads."""
    across: Array
    down: Array


def carved(corners: Array, uv: Array, side: int, views: Views, shadows: Array, progress: Progress) -> Array:
    """Alpha from 0 to 1, with rows from the top. Its cut is at a half."""
    places = (uv * (1, -1) + (0, 1)) * side - 0.5
    parts = [slice(first, None, BATCHES) for first in range(BATCHES)]
    batches = in_threads(lambda part: _batch(corners, places, side, views[part], shadows[part]), parts)
    odds, sizes = np.full(side * side, START, np.float32), np.zeros(side * side, np.float32)
    for step, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, BATCHES * ROUNDS).tolist()):
        progress.report(step / (BATCHES * ROUNDS))
        _descend(odds, sizes, _gradient(odds, batches[step % BATCHES], side), rate, step)
    return (0.5 + odds / (2 * SURE)).reshape(side, side)


def _batch(corners: Array, places: Array, side: int, views: Views, shadows: Array) -> Batch:
    """Away from any edge, one ray stands for four."""
    is_edge = grown(shadows, 2) & grown(~shadows, 2)
    view, row, column = np.ogrid[tuple(map(slice, shadows.shape))]
    is_used = (is_edge | ((row + view) % 2 == 0) & ((column + view // 2) % 2 == 0)).ravel()
    found = [(np.zeros(0, np.intp), np.zeros(0, np.float32), np.zeros(0, np.float32))]
    for _, pixel, _, x, y in mapped_fragments(corners, places, views):
        kept = np.flatnonzero(is_used[pixel])
        found.append((pixel[kept], x[kept], y[kept]))
    pixels, *both = map(np.concatenate, zip(*found, strict=True))
    rays = (np.cumsum(is_used, dtype=np.int32) - 1)[pixels]
    (across, left), (down, top) = (np.modf(each.clip(0, side - 1.001)) for each in both)
    weights = np.where(is_edge.ravel()[is_used], np.float32(1), np.float32(4))
    texels = top.astype(np.int32) * side + left.astype(np.int32)
    return Batch(shadows.ravel()[is_used], weights, rays, texels, across, down)


def _gradient(odds: Array, batch: Batch, side: int) -> Array:
    """Of the rays' log-likelihood."""
    across, down, texels, rays = batch.across, batch.down, batch.texels.astype(np.intp), batch.rays.astype(np.intp)
    offsets = (0, 1, side, side + 1)
    shares = [by_x * by_y for by_y in (1 - down, down) for by_x in (1 - across, across)]
    solid = np.exp(sum(odds[offset:].take(texels) * share for offset, share in zip(offsets, shares, strict=True)))
    lit = np.exp(-np.bincount(rays, np.log1p(solid), len(batch.weights))).astype(np.float32)
    wish = batch.weights * lit / np.where(batch.is_shadow, 1 - lit + SOFTNESS, -lit - SOFTNESS)
    pulls, gradient = wish.take(rays) * solid / (1 + solid), np.zeros_like(odds)
    for offset, share in zip(offsets, shares, strict=True):
        np.add.at(gradient[offset:], texels, pulls * share)
    return gradient


def _descend(odds: Array, sizes: Array, gradient: Array, rate: float, step: int) -> None:
    """RMSProp."""
    sizes += (gradient * gradient - sizes) * np.float32(1 - MEMORY)
    odds += rate * gradient / (np.sqrt(sizes / (1 - MEMORY ** (step + 1))) + 0.01)
    odds.clip(-SURE, SURE, out=odds)
