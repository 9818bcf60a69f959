"""The cumulus that is baked where there is no source: towers of balls on a flat base."""

import numpy as np

from ...core.arrays import Array
from ...core.domes import sphere_mesh

WIDTH = 100.0
"""In metres, roughly."""
TOWERS = ((-0.02, 0.38, 0.16), (-0.23, 0.19, 0.13), (0.19, 0.2, 0.13), (0.37, 0.05, 0.085), (-0.36, 0.04, 0.09))
"""Each one's place along X, the height of its top ball, and its radius, in widths."""


def heap_balls(seed: int) -> tuple[Array, Array]:
    """Their centres and radii, in metres."""
    random, centers, radii = np.random.default_rng([seed, 1]), [], []
    for x, height, radius in TOWERS:
        foot, top = np.array([x, random.normal(0, 0.05), 0.03]), height * random.uniform(0.8, 1.05)
        for share in np.linspace(0, 1, 2 + int(height / 0.1)):
            for _ in range(2):
                sway = random.normal(size=3) * radius * (0.33, 0.4, 0.12) * (1.2 - 0.6 * share)
                centers.append(foot + np.array([0, 0, top * share]) + sway)
                radii.append(radius * (1.05 - 0.22 * share) * random.uniform(0.8, 1.05))
    return np.array(centers) * WIDTH, np.array(radii) * WIDTH


def heap_triangles(seed: int) -> Array:
    ball, (centers, radii) = sphere_mesh(1.0, 16, 8), heap_balls(seed)
    corners = ball.positions[ball.triangles] * radii[:, None, None, None] + centers[:, None, None]
    return np.maximum(corners.reshape(-1, 3, 3), (-np.inf, -np.inf, 0.0))
