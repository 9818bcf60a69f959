"""Array types, and the few helpers that every algorithm wants."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds its own temporaries, and numpy's share of the interpreter lock caps the gain.
MOST_THREADS = 4
ROWS_AT_ONCE = 1 << 14


def normalized(vectors: Array) -> Array:
    """Unit vectors along the last axis. Zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-20)[..., None]


def dots(first: Array, second: Array) -> Array:
    """Along the last axis."""
    return np.einsum("...i,...i->...", first, second)


def mixed(first: ArrayLike, second: ArrayLike, share: Array | float) -> Array:
    """The first at a share of 0, and the second at 1."""
    start: Any = first  # numpy's stubs refuse two ArrayLikes, and np.asarray would widen float32 beside a number.
    return np.add(start, np.subtract(second, start) * share)


def eased(shares: Array) -> Array:
    """Smoothstep: 0 up to 0, and 1 from 1."""
    held = shares.clip(0, 1)
    return held * held * (3 - 2 * held)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map pure numpy work over threads, in order. The work must not touch bpy."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, items))


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The first place of each distinct row of 32-bit values, in order of place, and each row's index into that.

    Sorting one hash of a row is many times quicker than sorting the rows.
    """
    words = np.ascontiguousarray(rows).view(np.uint32).reshape(len(rows), -1)
    keys = np.zeros(len(rows), np.uint64)
    for some in blocks(len(rows), ROWS_AT_ONCE):
        for column in words[some].T:
            _stir(keys[some], column)
    order = np.argsort(keys)
    is_new = np.ones(len(rows), bool)
    is_new[1:] = keys[order[1:]] != keys[order[:-1]]
    first = np.empty(len(rows), np.intp)
    first[order] = np.minimum.reduceat(order, np.flatnonzero(is_new))[np.cumsum(is_new) - 1]
    is_first = first == np.arange(len(rows))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def _stir(keys: Array, words: Array) -> None:
    keys ^= keys >> np.uint64(29)
    keys ^= words
    keys *= np.uint64(0x9E3779B97F4A7C15)
