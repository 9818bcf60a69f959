"""Finds whether a source tiles, and the period of its bricks, planks or floor tiles. Axis 0 is down, and 1 across."""

import numpy as np

from ...core.arrays import Array
from ...core.texture import to_floats
from .exemplar import Exemplar, spread

BANDS = 32
SHORTEST = 6
SLOW_CYCLES = 12
"""Waves that fit fewer times into the source are damped: a pattern shows best in its joints."""
FAINTEST = 0.12
NEARLY_AS_STRONG = 0.8
WRAP_STEP = 1.5
"""A source tiles if the step over its border is at most this many times the steps beside it."""


def wraps(exemplar: Exemplar, axis: int, period: float) -> bool:
    """Runs of texels are compared too, since grain can hide a change of brightness."""
    size = exemplar.shape[axis]
    if period and abs(size - round(size / period) * period) > max(size / 1000, 1):
        return False
    # The border may lie on the edge of a joint, and then the line one period in is as rough.
    lines = _bands(exemplar, 1 - axis, np.r_[-2:2, round(period) - 2 : round(period) + 2][:, None])
    for run in (1, max(lines.shape[2] // 32, 1)):
        means = lines[..., : lines.shape[2] // run * run].reshape(len(lines), 2, 4, -1, run).mean(axis=4)
        (before, over, after), in_phase = np.linalg.norm(np.diff(means, axis=2), axis=0).mean(axis=2)
        if over > WRAP_STEP * max((before + after) / 2, in_phase.max() if period else 0):
            return False
    return True


def find_period(exemplar: Exemplar, axis: int) -> float:
    """In texels, or 0 if there is none."""
    size = exemplar.shape[axis]
    likeness = _likeness_along(exemplar, axis)
    lags = np.arange(SHORTEST, size // 2 + 2)
    lags = lags[(likeness[lags] > likeness[lags - 1]) & (likeness[lags] >= likeness[lags + 1])]
    sums = np.cumsum(likeness)
    heights = likeness[lags] - (sums[lags] - sums[lags // 2]) / (lags - lags // 2)
    # Photographs are retouched by cloning, so a likeness that can recur only twice or thrice must be strong.
    is_clear = heights >= np.maximum(lags / size, FAINTEST)
    if not is_clear.any():
        return 0.0
    # Multiples of a period are as strong as it is. A single course is weaker, since its joints lie elsewhere.
    lags, strengths = lags[is_clear], heights[is_clear] + 2 * _likeness_across(exemplar, axis, lags[is_clear])
    period, multiple = float(lags[strengths >= NEARLY_AS_STRONG * strengths.max()][0]), 1
    while multiple == 1 or multiple * period <= size / 2:
        period = _summit(likeness, multiple * period, max(period / 16, 1)) / multiple
        multiple *= 2
    whole = size / round(size / period)
    return whole if wraps(exemplar, axis, period) else period


def _bands(exemplar: Exemplar, axis: int, lines: Array) -> Array:
    """(Weighted planes, bands, places along the axis). Each band is the mean of a row of `lines`."""
    taken = (each.pixels.swapaxes(0, 1 - axis)[lines] for each in exemplar.maps.values())
    bands = np.concatenate([to_floats(each).mean(axis=1).transpose(2, 0, 1) for each in taken])
    return bands * exemplar.weights[:, None, None]


def _likeness_along(exemplar: Exemplar, axis: int) -> Array:
    """By lag, of some bands along the axis with themselves, without their grain and their slow changes."""
    size, across = exemplar.shape[axis], exemplar.shape[1 - axis]
    width = min(max(across // 200, 2), 8)
    bands = _bands(exemplar, axis, spread(BANDS, across - width)[:, None] + np.arange(width))
    cycles = np.square(np.arange(size + 1) / 2)
    damping = cycles / (cycles + SLOW_CYCLES**2) * np.exp(-cycles * (SHORTEST / size) ** 2)
    return _autocorrelation(bands - bands.mean(axis=2, keepdims=True), damping)


def _likeness_across(exemplar: Exemplar, axis: int, lags: Array) -> Array:
    """For each lag along the axis, how well the edges that run that way meet their like."""
    scale = max(min(exemplar.shape) // 256, 1)
    planes = (exemplar.reduced(scale) * exemplar.weights[:, None, None]).swapaxes(2, 1 + axis)
    return np.maximum(_autocorrelation(np.diff(planes, axis=1), 1.0)[np.rint(lags / scale).astype(int)], 0)


def _autocorrelation(lines: Array, damping: Array | float) -> Array:
    """Along the last of three axes, with no wrapping."""
    size = lines.shape[2]
    spectra = np.fft.rfft(lines, 2 * size)
    power = (np.square(spectra.real) + np.square(spectra.imag)).sum(axis=(0, 1)) * damping
    means = np.fft.irfft(power)[:size] / np.arange(size, 0, -1)
    return means / max(means[0], 1e-3)


def _summit(values: Array, near: float, within: float) -> float:
    """The highest place near another, to a fraction of a texel."""
    first = round(near - within)
    top = first + int(values[first : round(near + within) + 1].argmax())
    before, at, after = values[top - 1 : top + 2]
    return top + float(np.clip((after - before) / max(2 * (2 * at - before - after), 1e-9), -0.5, 0.5))
