"""Finds rows of numbers among others, where a file has reordered and rounded them."""

import numpy as np

from .arrays import Array, blocks, distinct_rows
from .raster import runs

PAIRS_AT_ONCE, BUCKETS = 1 << 16, 1 << 18


def matching_rows(sought: Array, known: Array, slack: Array | float) -> Array:
    """For each sought row, the index of a known one that is within the slack in every column, or -1."""
    slack = np.broadcast_to(slack, known.shape[1:])
    sought = np.nan_to_num(sought / slack, nan=1e30, posinf=1e30, neginf=1e30)
    # Rows that agree in every column also agree in this mix of them, by which they can be sorted.
    mix = np.random.default_rng(0).uniform(0.5, 1, known.shape[1])
    wanted = sought @ (mix / mix.sum())
    kept = _worth_trying(known, slack, known @ (mix / mix.sum() / slack), wanted)
    known = known[kept] / slack
    keys = known @ (mix / mix.sum())
    order = np.argsort(keys)
    first, end = (np.searchsorted(keys[order], wanted + side) for side in (-1, 1))
    found = np.full(len(sought), -1)
    for some in blocks(len(sought), max(PAIRS_AT_ONCE // int((end - first).max(initial=0) + 1), 1)):
        which, place = runs(first[some], (end - first)[some])
        gaps = abs(known[order[place]] - sought[some][which]).max(axis=1)
        near = np.flatnonzero(gaps <= 1)
        near = near[np.argsort(-gaps[near])]  # The nearest is written last.
        found[some.start + which[near]] = kept[order[place[near]]]
    return found


def _worth_trying(known: Array, slack: Array, keys: Array, wanted: Array) -> Array:
    """The rows whose key is near a wanted one. Of copies, as of a blade that is planted many times, only the first."""
    is_wanted = np.zeros(BUCKETS, bool)
    is_wanted[(_buckets(wanted)[:, None] + (-1, 0, 1)) % BUCKETS] = True
    near = np.flatnonzero(is_wanted[_buckets(keys)])
    if not len(near):
        return near
    return near[distinct_rows(np.round(known[near] * (64 / slack)).astype(np.float32) + np.float32(0))[0]]


def _buckets(keys: Array) -> Array:
    return np.floor(np.nan_to_num(keys).clip(-1e18, 1e18)).astype(np.int64) & (BUCKETS - 1)
