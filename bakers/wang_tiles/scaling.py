"""Maps at other sizes."""

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.texture import to_floats, to_type

LOBES = 3
BLOCK_VALUES = 1 << 17


def reduced(pixels: Array, factor: int) -> Array:
    """The mean of each whole square of `factor` texels, as floats in planes: (channels, rows, columns)."""
    rows, columns = pixels.shape[0] // factor, pixels.shape[1] // factor
    bands = pixels[: rows * factor, : columns * factor].reshape(rows, factor, columns, factor, -1)
    sums = np.einsum("ijkc->cij", bands.sum(axis=1, dtype=np.float32), order="C")
    return sums * (to_floats(np.ones(1, pixels.dtype)) / factor**2)


def resized(pixels: Array, shape: tuple[int, int], wraps: tuple[bool, bool]) -> Array:
    """(Rows, columns, channels) through a Lanczos filter, in the same type."""
    if pixels.shape[:2] == shape:
        return pixels
    row_taps, column_taps = (_taps(*each) for each in zip(pixels.shape, shape, wraps, strict=False))
    result = np.empty((*shape, pixels.shape[2]), pixels.dtype)
    low, high = to_floats(np.array([pixels.min(), pixels.max()]))

    def fill(rows: slice) -> None:
        band = _filtered(pixels, row_taps[0][rows], row_taps[1][rows] * to_floats(np.ones(1, pixels.dtype)))
        band = _filtered(np.ascontiguousarray(band.swapaxes(0, 1)), *column_taps)
        result[rows] = to_type(band.clip(low, high), pixels.dtype).swapaxes(0, 1)

    in_threads(fill, blocks(shape[0], max(BLOCK_VALUES // pixels[0].size, 16)))
    return result


def _taps(old: int, new: int, wraps: bool) -> tuple[Array, Array]:
    """For each new line, the old lines that it takes from, and how much."""
    if old == new:
        return np.arange(old)[:, None], np.ones((old, 1), np.float32)
    width = max(old / new, 1.0)
    centers = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    lines = np.ceil(centers - LOBES * width).astype(int) + np.arange(int(np.ceil(2 * LOBES * width)))
    away = (lines - centers) / width
    weights = np.sinc(away) * np.sinc(away / LOBES) * (abs(away) < LOBES)
    weights /= weights.sum(axis=1, keepdims=True)
    return lines % old if wraps else lines.clip(0, old - 1), weights.astype(np.float32)


def _filtered(values: Array, lines: Array, weights: Array) -> Array:
    taken = values.reshape(len(values), -1)[lines].astype(np.float32, copy=False)
    return np.einsum("it,itv->iv", weights, taken).reshape(len(lines), *values.shape[1:])
