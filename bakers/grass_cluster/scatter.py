"""Points that cover a square evenly, with no pattern and no seam.

They are Roberts' R2 sequence, of which any run is even on a torus, shaken by enough to wipe out its lattice.
"""

import numpy as np

from ...core.arrays import Array

PLASTIC = 1.324717957244746
STEP = np.array([1 / PLASTIC, 1 / PLASTIC**2])
SHAKE = 0.45
"""The standard deviation, in spacings."""


def scattered(count: int, random: np.random.Generator) -> Array:
    """(count, 2), from 0 to 1."""
    shaken = random.normal(0, SHAKE / np.sqrt(count), (count, 2))
    return (random.random(2) + np.arange(count)[:, None] * STEP + shaken) % 1


def dealt(weights: Array, count: int, random: np.random.Generator) -> Array:
    """Indices in random order, each as often as its weight says, to within one."""
    bounds = np.cumsum(weights) / weights.sum()
    return random.permutation(np.searchsorted(bounds, (np.arange(count) + 0.5) / count))
