"""Fills an image's empty texels from its covered ones, so that filtering and mips pull in nothing foreign.

Near the edge, neighbours are averaged. The rest is pull-push, from Gortler and others, "The Lumigraph" (1996).
"""

import numpy as np

from .arrays import Array

RINGS = 2


def grown(mask: Array, steps: int = 1, diagonal: bool = True) -> Array:
    """A mask, widened on its last two axes."""
    for _ in range(steps):
        wide = mask.copy()
        wide[..., 1:] |= mask[..., :-1]
        wide[..., :-1] |= mask[..., 1:]
        source = wide.copy() if diagonal else mask
        wide[..., 1:, :] |= source[..., :-1, :]
        wide[..., :-1, :] |= source[..., 1:, :]
        mask = wide
    return mask


def padded(values: Array, coverage: Array) -> Array:
    """`values` is (rows, columns, channels). Texels with any coverage keep theirs, and lend them by that weight."""
    values, weights = np.pad(values, ((1, 1), (1, 1), (0, 0))), np.pad(coverage.astype(np.float32), 1)
    inner_values, inner_weights = values[1:-1, 1:-1], weights[1:-1, 1:-1]
    width = weights.shape[1]
    neighbours = np.array([-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1])
    nearness = np.array([1, 2, 1, 2, 2, 1, 2, 1], np.float32)
    for _ in range(RINGS):
        known = inner_weights > 0
        rows, columns = np.nonzero(grown(known) & ~known)
        around = ((rows + 1) * width + columns + 1)[:, None] + neighbours
        lent = weights.take(around) * nearness
        lent /= lent.sum(axis=1, keepdims=True)
        inner_values[rows, columns] = (lent[:, None] @ values.reshape(-1, values.shape[2]).take(around, axis=0))[:, 0]
        inner_weights[rows, columns] = 1.0
    return _pull_push(inner_values, inner_weights)


def _pull_push(values: Array, weights: Array) -> Array:
    height, width = weights.shape
    if height == width == 1 or weights.all():
        return values
    coarse_weights = summed_by_fours(weights[..., None])
    coarse = _pull_push(
        summed_by_fours(values * weights[..., None]) / np.maximum(coarse_weights, 1e-20), coarse_weights[..., 0]
    )
    filled = doubled_rows(doubled_rows(coarse.swapaxes(0, 1)).swapaxes(0, 1))[:height, :width]
    known = np.nonzero(weights)
    filled[known] = values[known]
    return filled


def summed_by_fours(values: Array) -> Array:
    """Sums of 2x2 texels, from (rows, columns, channels)."""
    if values.shape[0] % 2 or values.shape[1] % 2:
        values = np.pad(values, ((0, values.shape[0] % 2), (0, values.shape[1] % 2), (0, 0)))
    rows = values[::2] + values[1::2]
    return rows[:, ::2] + rows[:, 1::2]


def doubled_rows(values: Array) -> Array:
    """Twice the rows, linearly."""
    result = np.empty_like(values, shape=(2 * len(values), *values.shape[1:]))
    step = (values[1:] - values[:-1]) * np.float32(0.25)
    np.add(values[:-1], step, out=result[1:-1:2])
    np.subtract(values[1:], step, out=result[2::2])
    result[0], result[-1] = values[0], values[-1]
    return result
