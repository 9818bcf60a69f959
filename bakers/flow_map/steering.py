"""The flow that the artist draws, before anything is in its way: along the nearest curve, and else with the wind.

A velocity is a complex number, X + iY.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, eased
from ...core.blurring import blurred
from ...core.curves import Pieces
from ...core.distance import nearest_texels
from ...core.groups import group_means
from ...core.height_grid import Area
from .lines import points_along, texels_under

SMOOTHING, BLUR = 0.5, 1.5
"""The blur's deviation: as a share of the distance to the curve, and at least in texels."""
WIDTH_STEP = 2.0
"""Curves whose widths differ by less share one distance transform."""


@dataclass(frozen=True)
class Guides:
    pieces: Pieces
    speeds: Array
    widths: Array


@dataclass(frozen=True)
class Steering:
    velocity: Array
    level: Array | None
    """The height of the curves, spread sideways."""


def steered(guides: Guides, wind: complex, area: Area) -> Steering:
    shape = area.rows, area.columns
    which, points = points_along(guides.pieces.ends, area)
    if not len(which):
        return Steering(np.full(shape, wind, np.complex64), None)
    ways = np.diff(guides.pieces.ends[which, :, :2], axis=1)[:, 0]
    ways *= (guides.speeds[which] / np.linalg.norm(ways, axis=1))[:, None]
    texels = np.ravel_multi_index(texels_under(points, area), shape)
    widths = np.maximum(guides.widths[which] / area.texel, 3.0)
    steps = np.floor(np.log(widths.max() / widths) / np.log(WIDTH_STEP))
    values = np.column_stack([ways, points[:, 2], widths])
    # A brook's nearest curve may be its own in the middle of the river that it joins, so each width spreads by itself.
    sums, cover, weights = np.zeros((3, *shape), np.float32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for step in np.unique(steps):
        spread, away = _spread(texels[steps == step], values[steps == step], shape)
        weight = np.float32(1) / (0.25 + np.square(np.square(away / spread[3] * 2)))
        sums += spread[:3] * weight
        weights += weight
        np.maximum(cover, eased(2 - 2 * away / spread[3]), out=cover)
    x, y, level = sums / weights
    return Steering(((x + 1j * y) * cover + wind * (1 - cover)).astype(np.complex64), level)


def _spread(texels: Array, values: Array, shape: tuple[int, int]) -> tuple[Array, Array]:
    """Each texel takes the nearest curve's values, more blurred the farther that is. Also gives the distances.

    So the flow keeps to a curve's every bend, and has no seam where two reaches are equally near.
    """
    drawn, labels = np.unique(texels, return_inverse=True)
    index = np.full(shape, -1)
    index.flat[drawn] = np.arange(len(drawn))
    means = group_means(labels, values, np.ones(len(values)), len(drawn)).astype(np.float32)
    rows, columns = nearest_texels(index >= 0)
    down, across = np.indices(shape, np.int32, sparse=True)
    away = np.sqrt(np.square(rows - down) + np.square(columns - across), dtype=np.float32)
    sharp = np.ascontiguousarray(means.T).take(index[rows, columns], axis=1)
    rungs = np.log(np.maximum(away * (SMOOTHING / BLUR), 1)) / np.float32(np.log(3))
    spread = np.zeros_like(sharp)
    for rung in range(int(rungs.max()) + 2):
        share = np.maximum(1 - abs(rungs - rung), 0)
        for at, each in enumerate(sharp):
            spread[at] += share * (blurred(each, BLUR * 3**rung) if np.ptp(means[:, at]) else each)
    return spread, away
