"""Finds whether a source tiles, and the period of its bricks, planks or floor tiles."""

import numpy as np

from ...core.arrays import Array
from .exemplar import Exemplar, spread

LINES, LINE_WIDTH = 40, 3
SHORTEST = 6
FAINTEST = 0.1
NEARLY_AS_STRONG = 0.8
WRAP_STEP = 1.5
"""A source tiles if the step over its border is at most this many times the steps beside it."""


def find_wraps(exemplar: Exemplar) -> tuple[bool, bool]:
    return _wraps(exemplar, 0), _wraps(exemplar, 1)


def find_period(exemplar: Exemplar, axis: int) -> float:
    """In texels down (axis 0) or across (axis 1), or 0 if there is none."""
    size = exemplar.shape[axis]
    likeness = _autocorrelation(exemplar, axis)
    lags = np.arange(SHORTEST, size // 2 + 2)
    lags = lags[(likeness[lags] > likeness[lags - 1]) & (likeness[lags] >= likeness[lags + 1])]
    sums = np.cumsum(likeness)
    heights = likeness[lags] - (sums[lags] - sums[lags // 2]) / (lags - lags // 2)
    # Photographs are retouched by cloning, so a likeness that can recur only twice or thrice must be strong.
    is_clear = heights >= np.maximum(lags / size, FAINTEST)
    if not is_clear.any():
        return 0.0
    # Multiples of a period are as strong as it is. A fraction, such as one course of a bond, is weaker.
    period = float(lags[is_clear & (heights >= NEARLY_AS_STRONG * heights[is_clear].max())][0])
    multiple = 1
    while multiple == 1 or multiple * period <= size / 2:
        period = _summit(likeness, multiple * period, max(period / 16, 1)) / multiple
        multiple *= 2
    whole = size / round(size / period)
    return whole if exemplar.wraps[axis] and abs(whole / period - 1) < 0.004 else period


def _lines(exemplar: Exemplar, axis: int, along: Array, across: Array) -> Array:
    """(Channels, lines, places along the axis), weighted."""
    at = (along, across[:, None]) if axis == 0 else (across[:, None], along)
    return exemplar.at(*at) * exemplar.weights[:, None, None]


def _wraps(exemplar: Exemplar, axis: int) -> bool:
    """Runs of texels are compared too, since grain can hide a change of brightness."""
    lines = _lines(exemplar, axis, np.arange(-4, 4), np.arange(exemplar.shape[1 - axis]))
    for run in (1, max(lines.shape[1] // 32, 1)):
        means = lines[:, : lines.shape[1] // run * run].reshape(len(lines), -1, run, 8).mean(axis=2)
        steps = np.sqrt(np.square(np.diff(means)).sum(axis=0)).mean(axis=0)
        if steps[3] > WRAP_STEP * np.delete(steps, 3).max():
            return False
    return True


def _autocorrelation(exemplar: Exemplar, axis: int) -> Array:
    """By lag, of some lines along the axis, without their grain and their slow changes."""
    size, starts = exemplar.shape[axis], spread(LINES, exemplar.shape[1 - axis] - LINE_WIDTH)
    lines = sum(_lines(exemplar, axis, np.arange(size), starts + offset) for offset in range(LINE_WIDTH))
    spectra = np.fft.rfft(lines - np.mean(lines, axis=-1, keepdims=True), 2 * size)
    cycles = np.arange(size + 1) / 2
    power = (np.square(spectra.real) + np.square(spectra.imag)).sum(axis=(0, 1))
    power = power * -np.expm1(-np.square(cycles / 2)) * np.exp(-np.square(cycles / size * SHORTEST))
    sums = np.fft.irfft(power)[:size] / np.arange(size, 0, -1)
    return sums / max(sums[0], 1e-6)


def _summit(values: Array, near: float, within: float) -> float:
    """The highest place near another, to a fraction of a texel."""
    first = round(near - within)
    top = first + int(values[first : round(near + within) + 1].argmax())
    before, at, after = values[top - 1 : top + 2]
    return top + float(np.clip((after - before) / max(2 * (2 * at - before - after), 1e-9), -0.5, 0.5))
