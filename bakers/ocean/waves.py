"""A tile's waves, and their sum at each frame.

In a loop, every wave swings a whole number of times. So all that swing alike need one FFT for the whole loop, and a
frame is a weighted sum of those few pictures.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ..common.water.dispersion import frequency_of
from .spectrum import Spectrum

COARSE_CYCLES, FINER = 10, 5
"""Up to so many cycles a tile, the spectrum changes too fast for one sample a wave, and gets this many a side."""
TRUE_SWINGS, MOST_SWINGS = 1 / 4, 3 / 8
"""In a frame. Quicker waves are slowed, or they would flicker, and past a half seem to run backwards."""
FRAMES_AT_ONCE = 16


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
        """Frame by frame, that sum for each set of factors: (sets, rows, columns). Later ones overwrite it."""
        size, swings = len(self.amplitudes), np.unique(self.swings[self.amplitudes != 0])
        weighted = np.array([self.amplitudes * each for each in factors], np.complex64)
        pictures = np.empty((len(swings), 2, *weighted.shape), np.float32)

        def draw(index: int) -> None:
            chosen = self.swings == swings[index]
            columns, spread = np.flatnonzero(chosen.any(axis=0)), np.zeros((size, size), np.complex64)
            for field, waves in enumerate(weighted):
                spread[:, columns] = np.fft.ifft(waves[:, columns] * chosen[:, columns], axis=0, norm="forward")
                summed = np.fft.ifft(spread, norm="forward")
                pictures[index, 0, field], pictures[index, 1, field] = summed.real, summed.imag

        in_threads(draw, range(len(swings)))
        angles = np.outer(np.arange(self.frames), swings) * (2 * math.pi / self.frames)
        weights = np.stack([np.cos(angles), np.sin(angles)], axis=-1).reshape(self.frames, -1).astype(np.float32)
        sums = np.empty((FRAMES_AT_ONCE, weighted.size), np.float32)
        for batch in blocks(self.frames, FRAMES_AT_ONCE):
            np.matmul(weights[batch], pictures.reshape(-1, weighted.size), out=sums[: batch.stop - batch.start])
            yield from sums[: batch.stop - batch.start].reshape(-1, *weighted.shape)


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
