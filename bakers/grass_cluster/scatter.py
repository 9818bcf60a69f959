"""Random choices that come out even."""

import numpy as np

from ...core.arrays import Array


def scattered(count: int, random: np.random.Generator) -> Array:
    """(count, 2) points from 0 to 1, in random order, with no blotches, no lattice and no seam.

    The square's rows are laid end to end and cut into equal cells, and each cell gets one point anywhere in it.
    """
    rows = round(count**0.5)
    row, along = np.divmod((random.permutation(count) + random.random(count)) * (rows / count), 1)
    return np.stack([along, (row + random.random(count)) / rows], axis=1)


def dealt(weights: Array, count: int, random: np.random.Generator) -> Array:
    """Indices in random order, each as often as its weight says, to within one."""
    bounds = np.cumsum(weights) / weights.sum()
    return random.permutation(np.searchsorted(bounds, (np.arange(count) + 0.5) / count))
