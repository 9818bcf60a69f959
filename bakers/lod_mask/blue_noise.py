"""A tiling dither mask, in which the texels below any threshold are evenly spread.

It is Ulichney's void-and-cluster method (1993), with a whole byte's texels moved at once: a Fourier transform blurs
the pattern, and its deepest voids that are not near each other are filled.
"""

import numpy as np

from ...core.arrays import Array

BYTES = 256
SWAPS = 60


def blue_noise(side: int, seed: int) -> Array:
    """(side, side) bytes, each as often as any other. `side` is a multiple of 16."""
    random, batch = np.random.default_rng(seed), side * side // BYTES
    start = BYTES // 8
    dots = random.permutation(side * side).reshape(side, side) < start * batch
    for _ in range(SWAPS):
        dots.flat[_most_crowded(dots, batch)] = False
        dots.flat[_most_crowded(~dots, batch)] = True
    values = np.empty(side * side, np.uint8)
    # Darker bytes take dots from where those crowd, and lighter ones do the same to the gaps between them.
    for left, series in ((dots.copy(), range(start - 1, -1, -1)), (~dots, range(start, BYTES))):
        for value in series:
            taken = _most_crowded(left, batch)
            left.flat[taken], values[taken] = False, value
    return values.reshape(side, side)


def _most_crowded(marked: Array, count: int) -> Array:
    """Flat indices of marked texels. Each is the most crowded for some way around."""
    side, share = len(marked), float(marked.mean())
    sigma = max(1.5, 0.6 / np.sqrt(max(min(share, 1 - share), 1 / BYTES)))
    squares = np.fft.fftfreq(side)[:, None] ** 2 + np.fft.rfftfreq(side) ** 2
    blurred = np.fft.irfft2(np.fft.rfft2(marked) * np.exp(-2 * (np.pi * sigma) ** 2 * squares), marked.shape)
    crowding = np.where(marked, blurred.round(12) + 1, 0)
    is_peak = crowding == _highest_near(_highest_near(crowding, round(2 * sigma)).T, round(2 * sigma)).T
    return np.argpartition(-(crowding + 2 * (is_peak & marked)), count - 1, axis=None)[:count]


def _highest_near(values: Array, reach: int) -> Array:
    """Over the rows within reach, which wrap."""
    rows = values.take(np.arange(-reach, len(values) + reach), axis=0, mode="wrap")
    return np.max([rows[shift : shift + len(values)] for shift in range(2 * reach + 1)], axis=0)
