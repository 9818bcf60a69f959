"""The cumulus that is baked where there is no source: towers of balls on a flat base."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.domes import sphere_mesh

WIDTH = 100.0
"""In metres, roughly."""
TOWERS = ((-0.02, 0.38, 0.16), (-0.23, 0.19, 0.13), (0.19, 0.2, 0.13), (0.37, 0.05, 0.085), (-0.36, 0.04, 0.09))
"""Each one's place along X, the height of its top ball, and its radius, in widths."""


def heap_balls(seed: int) -> Array:
    """(count, 4): their centres and radii, in metres."""
    random = np.random.default_rng([seed, 1])
    return np.array([ball for tower in TOWERS for ball in _tower(*tower, random)]) * WIDTH


def _tower(x: float, height: float, radius: float, random: np.random.Generator) -> Iterator[list[float]]:
    """Two balls a storey, which get smaller and stray less towards the top."""
    y, top, storeys = random.normal(0, 0.05), height * random.uniform(0.8, 1.05), 2 + int(height / 0.1)
    for share in (each // 2 / (storeys - 1) for each in range(2 * storeys)):
        middle, stray = (x, y, 0.03 + top * share), radius * (1.2 - 0.6 * share)
        center = [random.normal(at, stray * spread) for at, spread in zip(middle, (0.33, 0.4, 0.12), strict=True)]
        yield [*center, radius * (1.05 - 0.22 * share) * random.uniform(0.8, 1.05)]


def heap_triangles(seed: int) -> Array:
    ball, balls = sphere_mesh(1.0, 16, 8), heap_balls(seed)
    corners = ball.positions[ball.triangles] * balls[:, None, None, 3:] + balls[:, None, None, :3]
    return np.maximum(corners.reshape(-1, 3, 3), (-np.inf, -np.inf, 0.0))
