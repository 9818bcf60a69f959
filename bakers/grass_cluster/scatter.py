"""Random choices that come out even."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_sums
from ..common.point_grid import PointGrid

RELAXATIONS = 12


def scattered(count: int, random: np.random.Generator) -> Array:
    """(count, 2) points from 0 to 1, in random order, with no blotches, no lattice and no seam.

    The square's rows are laid end to end and cut into equal cells, and each cell gets one point anywhere in it.
    """
    rows = round(count**0.5)
    row, along = np.divmod((random.permutation(count) + random.random(count)) * (rows / count), 1)
    return np.stack([along, (row + random.random(count)) / rows], axis=1)


def relaxed(points: Array) -> Array:
    """Points from 0 to 1, after they have pushed each other apart on a square that wraps round."""
    for _ in range(RELAXATIONS):
        points = (points + _pushes(points)) % 1
    return points


def _pushes(points: Array) -> Array:
    spacing, pushes = len(points) ** -0.5, np.zeros_like(points)
    grid = PointGrid(points.T, 1.5 * spacing, np.ones(2))
    for own, other, square in grid.near(points.T):
        distances = np.sqrt(square)
        strengths = (1 - distances / grid.reach).clip(0) ** 2 / (distances + 1e-9)
        away = (points[own] - grid.points.T[other] + 0.5) % 1 - 0.5
        pushes += group_sums(own, away * strengths[:, None], len(points))
    return 0.7 * spacing * pushes


def dealt(weights: Array, count: int, random: np.random.Generator) -> Array:
    """Indices in random order, each as often as its weight says, to within one."""
    bounds = np.cumsum(weights) / weights.sum()
    return random.permutation(np.searchsorted(bounds, (np.arange(count) + 0.5) / count))
