"""Where in a pixel to put its samples. A turned lattice finds an outline better than as many random ones do."""

import math
from functools import cache

import numpy as np

from .arrays import Array


@cache
def even_pattern(count: int) -> Array:
    """(count, 2), from -0.5 to 0.5. Each has a row and a column of its own, and they lie as far apart as can be."""
    period, steps = count + 1, np.arange(1, count + 1)
    slopes = np.array([slope for slope in range(1, period) if math.gcd(slope, period) == 1])
    rows = slopes[:, None] * steps % period
    nearest = np.hypot(np.minimum(steps, period - steps), np.minimum(rows, period - rows)).min(axis=1)
    return (np.stack([steps, rows[nearest.argmax()]], axis=1) - 0.5) / count - 0.5


def split_pattern(count: int, first: int) -> tuple[Array, Array]:
    """An even pattern in two parts, of which the first has at most so many samples, and is even by itself."""
    places = even_pattern(count)
    chosen = np.unique(np.linalg.norm(even_pattern(first)[:, None] - places, axis=2).argmin(axis=1))
    return places[chosen], np.delete(places, chosen, axis=0)
