"""Exact Euclidean distance transforms of masks, in texels.

Each column's nearest texel is a parabola over a row, and the row's distances are their lower envelope: Felzenszwalb
and Huttenlocher, "Distance Transforms of Sampled Functions" (2012). In place of their stack, all parabolas that are
lowest nowhere between their two neighbours drop out at once, until none does.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, blocks
from .padding import grown

ALL = slice(None)
PARABOLAS_AT_ONCE = 1 << 15
WORTH_A_SWEEP = 0.2
"""Once a smaller share than this drops out, it is quicker to follow only the neighbours of those that did."""


class _Parabolas(NamedTuple):
    """In order of row, and then of column."""

    row: Array
    column: Array
    lift: Array
    """The squared distance from the row's first texel."""

    def picked(self, which: Array | slice) -> "_Parabolas":
        return _Parabolas(*(each[which] for each in self))


def distances(mask: Array) -> Array:
    """From each texel's centre to that of the nearest in the mask: 0 inside, and infinite if the mask is empty."""
    found = distances_to_texels(edge_texels(mask))
    found[mask] = 0
    return found


def signed_distances(mask: Array) -> Array:
    """Negative inside. The edge lies halfway between two texels, and the image's border is none."""
    return np.where(mask, 0.5 - distances(~mask), distances(mask) - 0.5)


def edge_texels(mask: Array) -> Array:
    """Those of the mask that share a side with one that is not."""
    return mask & grown(~mask, diagonal=False)


def distances_to_texels(mask: Array, wanted: slice = ALL) -> Array:
    """As `distances`, for a mask that is thin already. With fewer columns `wanted`, it is quicker."""
    if not mask.any():
        return np.full(mask[:, wanted].shape, np.inf, np.float32)
    rows, columns = nearest_texels(mask, wanted)
    rows -= np.arange(mask.shape[0], dtype=np.int32)[:, None]
    columns -= np.arange(mask.shape[1], dtype=np.int32)[wanted]
    rows *= rows
    columns *= columns
    rows += columns
    return np.sqrt(rows, dtype=np.float32)


def nearest_texels(mask: Array, wanted: slice = ALL) -> tuple[Array, Array]:
    """For each texel of the wanted columns, the row and the column of the nearest in a mask that is not empty."""
    (height, width), first = mask[:, wanted].shape, wanted.indices(mask.shape[1])[0]
    used = np.flatnonzero(mask.any(axis=0))
    nearest_rows = _nearest_in_columns(mask[:, used])
    thinned = [
        _thinned(_parabolas(nearest_rows, used - first, some), width)
        for some in blocks(height, max(PARABOLAS_AT_ONCE // len(used), 1))
    ]
    lowest = _envelopes(_Parabolas(*map(np.concatenate, zip(*thinned, strict=True))), width)
    lengths = np.diff(_starts(lowest, width))
    columns = lowest.column.astype(np.int32) + np.int32(first)
    rows = nearest_rows[np.searchsorted(used, np.arange(mask.shape[1]))[columns], lowest.row]
    return rows.repeat(lengths).reshape(height, width), columns.repeat(lengths).reshape(height, width)


def _nearest_in_columns(mask: Array) -> Array:
    """(columns, rows): the nearest row of the mask in the same column."""
    height, width = mask.shape
    columns, rows = np.divmod(np.flatnonzero(mask.T), height)
    starts = columns * height
    starts[1:] += np.where(columns[1:] == columns[:-1], (rows[1:] + rows[:-1] + 1) // 2, 0)
    return rows.astype(np.int32).repeat(np.diff(starts, append=mask.size)).reshape(width, height)


def _parabolas(nearest_rows: Array, used: Array, some: slice) -> _Parabolas:
    rows, columns = np.arange(some.start, some.stop, dtype=np.int32), used.astype(np.float64)
    lifts = np.square(nearest_rows[:, some].T - rows[:, None], dtype=np.float64, order="C") + columns**2
    return _Parabolas(rows.repeat(len(used)), np.tile(columns, len(rows)), lifts.ravel())


def _takeovers(before: _Parabolas, after: _Parabolas, width: int) -> Array:
    """The flat index of the first texel at which each of `after` is as low as its neighbour."""
    with np.errstate(divide="ignore", invalid="ignore"):
        at = np.ceil((after.lift - before.lift) / (2 * (after.column - before.column))).clip(0, width)
    at[after.row != before.row] = 0
    return at.astype(np.int32) + after.row * np.int32(width)


def _starts(parabolas: _Parabolas, width: int) -> Array:
    """Where each takes over, and then where the last one ends."""
    inner = _takeovers(parabolas.picked(slice(-1)), parabolas.picked(slice(1, None)), width)
    return np.concatenate([parabolas.row[:1] * width, inner, (parabolas.row[-1:] + 1) * width])


def _thinned(parabolas: _Parabolas, width: int) -> _Parabolas:
    starts = _starts(parabolas, width)
    kept = np.flatnonzero(starts[1:] > starts[:-1])
    rest = parabolas.picked(kept)
    return _thinned(rest, width) if len(kept) < (1 - WORTH_A_SWEEP) * len(parabolas.row) else rest


def _envelopes(parabolas: _Parabolas, width: int) -> _Parabolas:
    """Those that are lowest at some texel."""
    chain = _Chain(parabolas, width)
    suspects = np.arange(1, len(parabolas.row) + 1)
    while len(suspects):
        suspects = chain.drop_among(suspects)
    return parabolas.picked(np.flatnonzero(chain.is_kept[1:-1]))


class _Chain:
    """Parabolas as a linked list, between two more that stand for the rows beyond the image."""

    def __init__(self, parabolas: _Parabolas, width: int) -> None:
        self.parabolas, self.width = _Parabolas(*(np.pad(each, 1) for each in parabolas)), width
        self.parabolas.row[[0, -1]] = -1, parabolas.row[-1] + 1
        count = len(self.parabolas.row)
        self.starts = np.concatenate([[-1], _starts(parabolas, width), [np.iinfo(np.int32).max]])
        self.before, self.after, self.is_kept = np.arange(count) - 1, np.arange(count) + 1, np.ones(count, bool)

    def drop_among(self, suspects: Array) -> Array:
        """Gives those that have a new neighbour. Both lists are in order."""
        dropped = suspects[self.starts[suspects] >= self.starts[self.after[suspects]]]
        self.is_kept[dropped] = False
        left, right = (side[self.is_kept[side]] for side in (self.before[dropped], self.after[dropped]))
        self.after[left], self.before[right] = right, left
        self.starts[right] = _takeovers(self.parabolas.picked(left), self.parabolas.picked(right), self.width)
        touched = np.stack([left, right], axis=1).ravel()
        return touched[np.diff(touched, prepend=-1) > 0]
