"""A tile's waves, each of which swings a whole number of times in the loop, and their sum at each frame."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ..common.water.dispersion import frequency_of
from .spectrum import Spectrum

COARSE_CYCLES, FINER = 10, 5
"""Up to so many cycles a tile, the spectrum changes too fast for one sample a wave, and gets this many a side."""
TRUE_SWINGS, MOST_SWINGS = 1 / 4, 3 / 8
"""In a frame. Quicker waves are slowed, or they would flicker, and past a half seem to run backwards."""


@dataclass(frozen=True)
class Waves:
    """Laid out as an FFT has them. Columns run along +X, and rows along -Y."""

    x: Array
    y: Array
    """The wave vectors."""
    amplitudes: Array
    """Complex."""
    swings: Array
    frames: int

    @property
    def wavenumbers(self) -> Array:
        return np.maximum(np.hypot(self.x, self.y), 1e-9)

    def deviation(self, factors: Array | float = 1.0) -> float:
        """Of the sum of the waves, each times its factor."""
        return math.sqrt(np.square(np.abs(self.amplitudes * factors)).sum() / 2)

    def played(self, factors: Sequence[Array | float]) -> Iterator[Array]:
        """Frame by frame, that sum for each set of factors: (sets, rows, columns). The next frame overwrites it.

        Opposite waves must have conjugate factors. They then share one term of a real FFT, which is half the work.
        """
        size = len(self.amplitudes)
        half, opposite = np.s_[:, : size // 2 + 1], np.ix_(*[-np.arange(size) % size] * 2)
        onward, backward = (
            (each[half] / 2).astype(np.complex64) for each in (self.amplitudes, self.amplitudes[opposite].conj())
        )
        weights = [np.broadcast_to(each, (size, size))[half].astype(np.complex64) for each in factors]
        swings, sums = self.swings[half].copy(), np.empty((len(factors), size, size), np.float32)
        for frame in range(self.frames):
            turns = np.exp(-1j * math.tau * frame / self.frames * np.arange(self.frames)).astype(np.complex64)[swings]
            terms = onward * turns + backward * turns.conj()
            for field, weight in enumerate(weights):
                sums[field] = np.fft.irfft2(terms * weight, (size, size), norm="forward")
            yield sums


def tile_waves(
    spectrum: Spectrum, extent: float, size: int, duration: float, frames: int, random: np.random.Generator
) -> Waves:
    """Only their phases are random. With random heights too, a small tile would miss the spectrum's by chance."""
    cycles, step = np.fft.fftfreq(size, 1 / size), 2 * math.pi / extent
    x, y = np.meshgrid(cycles * step, -cycles * step)
    densities = spectrum.by_wave_vector(x, y)
    coarse, offsets = np.ix_(*[abs(cycles) <= COARSE_CYCLES] * 2), ((np.arange(FINER) + 0.5) / FINER - 0.5) * step
    finer = spectrum.by_wave_vector(x[coarse][..., None, None] + offsets, y[coarse][..., None, None] + offsets[:, None])
    densities[coarse] = finer.mean(axis=(2, 3))
    wavenumbers = np.hypot(x, y)
    densities[(wavenumbers == 0) | (wavenumbers >= step * size / 2)] = 0
    amplitudes = np.sqrt(2 * densities) * step * np.exp(2j * math.pi * random.random(x.shape))
    swings = frequency_of(wavenumbers, spectrum.depth) * duration / (2 * math.pi)
    return Waves(x, y, amplitudes, _playable(swings, frames), frames)


def _playable(swings: Array, frames: int) -> Array:
    knee, room = TRUE_SWINGS * frames, (MOST_SWINGS - TRUE_SWINGS) * frames
    eased = np.where(swings < knee, swings, knee + room * np.tanh((swings - knee) / room))
    return np.maximum(np.rint(eased), 1).astype(np.intp)
