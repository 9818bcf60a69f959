"""Gaussian blurs: a wide one as two matrices, and a narrow one by sums."""

import numpy as np

from ...core.arrays import Array


def weights(wanted: Array, known: Array, deviation: float, period: float = 0.0) -> Array:
    """(wanted, known): the matrix that blurs values at some places along a line, and gives them at others."""
    apart = wanted[:, None] - known
    apart = (apart + period / 2) % period - period / 2 if period else apart
    near = np.exp(-0.5 * np.minimum((apart / deviation) ** 2, 60))
    return (near / near.sum(axis=1, keepdims=True)).astype(np.float32)


def widely_blurred(values: Array, share: float) -> Array:
    """By a deviation of this share of each side. It goes through a coarse grid, so its time does not grow with that."""
    coarse, deviation = np.linspace(0, 1, int(3 / share)), share / np.sqrt(2)
    rows, columns = ((np.arange(side) + 0.5) / side for side in values.shape)
    down, across = (weights(coarse, each, max(deviation, 0.5 / len(each))) for each in (rows, columns))
    return weights(rows, coarse, deviation) @ (down @ values @ across.T) @ weights(columns, coarse, deviation).T


def softened(values: Array, radius: int) -> Array:
    """By a binomial kernel, whose variance is half its radius."""
    return _summed(np.pad(values, radius, "edge"), 2 * radius) * np.float32(16.0**-radius)


def _summed(values: Array, times: int) -> Array:
    if not times:
        return values
    rows = values[1:] + values[:-1]
    return _summed(rows[:, 1:] + rows[:, :-1], times - 1)
