"""Sums and extremes over labelled items, and labels from connections."""

import math

import numpy as np

from .arrays import Array


def group_sums(labels: Array, values: Array, count: int) -> Array:
    """(count, ...) from (items, ...)."""
    columns = values.reshape(len(values), math.prod(values.shape[1:])).T
    return np.stack([np.bincount(labels, column, count) for column in columns], axis=-1).reshape(
        count, *values.shape[1:]
    )


def group_means(labels: Array, values: Array, weights: Array, count: int) -> Array:
    """Of (items, components). A group with no weight gets zeros."""
    return (
        group_sums(labels, values * weights[:, None], count)
        / np.maximum(np.bincount(labels, weights, count), 1e-300)[:, None]
    )


def group_max(labels: Array, values: Array, count: int) -> Array:
    """Minus infinity for an empty group."""
    highest = np.full(count, -np.inf)
    np.maximum.at(highest, labels, values.astype(np.float64, copy=False))
    return highest


def group_min(labels: Array, values: Array, count: int) -> Array:
    return -group_max(labels, -values, count)


def group_argmax(labels: Array, values: Array, count: int) -> Array:
    """The last of the highest items, or -1 for an empty group."""
    best, winners = np.full(count, -1), np.flatnonzero(values == group_max(labels, values, count)[labels])
    best[labels[winners]] = winners
    return best


def followed(pointers: Array) -> Array:
    """Where each chain of indices ends, at one that points to itself."""
    while not np.array_equal(onward := pointers[pointers], pointers):
        pointers = onward
    return pointers


def depths(parents: Array) -> Array:
    """How many steps each item is below a root, which is its own parent."""
    steps = (parents != np.arange(len(parents))).astype(int)
    while steps[parents].any():
        steps, parents = steps + steps[parents], parents[parents]
    return steps


def connected(count: int, first: Array, second: Array) -> Array:
    """A label from 0 for each item, shared by those that the pairs join."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        roots = followed(roots)
        first, second = roots[first], roots[second]
        first, second = first[first != second], second[first != second]
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


def regions(masks: Array) -> Array:
    """A label from 1 for each patch of pixels that share sides, and 0 elsewhere. Pictures may be stacked."""
    starts = masks.copy()
    starts[..., 1:] &= ~masks[..., :-1]
    run = np.cumsum(starts).reshape(masks.shape) * masks
    lower, upper = np.s_[..., 1:, :], np.s_[..., :-1, :]
    joins = masks[lower] & masks[upper] & (starts[lower] | starts[upper])
    return connected(int(run.max()) + 1, run[lower][joins], run[upper][joins])[run]


def members(labels: Array, count: int) -> list[Array]:
    """Each group's items, in order."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=count)))[:count]
