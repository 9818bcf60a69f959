"""The points of a plant that make its shadows."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, blocks, dots, in_threads
from ...core.channels import Channel
from ...core.padding import grown
from ...core.raster import fragments
from ...core.views import Views
from ...scene.view_capture import Pictures

MOST_SAMPLES = 200_000
INNER_WEIGHT = 0.1
"""Deep in a shadow almost any plate will do. At its edge, the plate must be where the leaf is."""
STRIDE = 2
"""Only one sun in so many gives samples."""
SUNS_AT_ONCE = 12
DEPTH_TOLERANCE = 0.05
"""In pixels, between a traced hit and the triangle that it is on."""


@dataclass(frozen=True)
class Samples:
    """Lit points, denser where they lie at a shadow's edge."""

    points: Array
    to_sun: Array
    triangles: Array
    """The source's triangle that each lies on."""
    weight: float
    """What one stands for, in pixels of one sun's shadow."""


def lit_samples(corners: Array, views: Views, pictures: Pictures, rng: np.random.Generator) -> Samples:
    """Tracing gives a hit's place but not its triangle, which is the one that is drawn at that depth."""
    is_hit = pictures.coverage > 0
    is_used = (np.arange(len(is_hit)) % STRIDE == 0)[:, None, None]
    chances = (np.where(grown(~is_hit, 2), 1.0, INNER_WEIGHT) * is_used)[is_hit]
    rate = min(1.0, MOST_SAMPLES / max(chances.sum(), 1.0))
    picked = rng.random(len(chances)) < chances * rate
    view, row, column = (each[picked] for each in np.nonzero(is_hit))
    points, to_sun = pictures.values[Channel.POSITION][picked].astype(np.float64), views.axes[view, 2]
    used = views[::STRIDE]
    pixels = np.ravel_multi_index((view // STRIDE, row, column), used.shape)
    depths, triangles = np.full(np.prod(used.shape), np.inf, np.float32), np.full(np.prod(used.shape), -1)
    depths[pixels] = dots(points - views.sphere.center, to_sun)

    def draw(some: slice) -> None:
        first = some.start * math.prod(used.shape[1:])
        for triangle, pixel, depth in fragments(corners, used[some]):
            is_there = abs(depth - depths[first:][pixel]) < DEPTH_TOLERANCE * views.pixel
            triangles[first:][pixel[is_there]] = triangle[is_there]

    in_threads(draw, blocks(len(used.axes), SUNS_AT_ONCE))
    found = triangles[pixels] >= 0
    return Samples(points[found], to_sun[found], triangles[pixels][found], 1 / (rate * len(used.axes)))
