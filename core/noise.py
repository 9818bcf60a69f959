"""Noise that tiles and loops: sums of waves with whole numbers of cycles, of mean 0 and deviation 1, and cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from .arrays import Array


def frequencies(shape: Sequence[int]) -> list[Array]:
    """For each axis, the cycles a tile of the waves in a real FFT of this shape. They broadcast against each other."""
    counts = [*(np.fft.fftfreq(size, 1 / size) for size in shape[:-1]), np.fft.rfftfreq(shape[-1], 1 / shape[-1])]
    return list(np.meshgrid(*counts, indexing="ij", sparse=True))


def spectrum(shape: Sequence[int], wavelengths: Sequence[float] | float, octaves: float, roughness: float) -> Array:
    """The amplitudes of fractal noise, whose strongest waves have these lengths in texels, along each axis.

    Each further octave has `roughness` times the deviation of the one before.
    """
    lengths = np.broadcast_to(wavelengths, len(shape)) / np.array(shape)
    radii = np.sqrt(sum((each * length) ** 2 for each, length in zip(frequencies(shape), lengths, strict=True)))
    slope = np.log2(roughness) - len(shape) / 2
    # A tile that is smaller than the waves asked for still gets its longest ones.
    finest = max(2.0**octaves, float(lengths.max()))
    return np.minimum(radii, 1) * np.maximum(radii, 1) ** slope * np.exp(-((radii / finest) ** 4))


def tiling_noise(
    shape: Sequence[int],
    wavelengths: Sequence[float] | float,
    random: np.random.Generator,
    octaves: float = 1,
    roughness: float = 0.5,
) -> Array:
    """In any number of dimensions. One of them may be time, and then it loops."""
    axes = range(len(shape))
    waves = np.fft.rfftn(random.standard_normal(tuple(shape))) * spectrum(shape, wavelengths, octaves, roughness)
    values = np.fft.irfftn(waves, shape, axes)
    return (values / (values.std() or 1)).astype(np.float32)


@dataclass(frozen=True)
class Waves:
    """A tile of travelling waves, each of which swings a whole number of times in a loop."""

    shape: tuple[int, ...]
    amplitudes: Array
    """Complex, as a real FFT has them."""
    swings: Array

    def at(self, phase: float) -> Array:
        """From 0 at the loop's start to 1 at its end."""
        most = int(np.abs(self.swings).max())
        turns = np.exp(-2j * np.pi * phase * np.arange(-most, most + 1))
        values = np.fft.irfftn(self.amplitudes * turns[self.swings + most], self.shape, range(len(self.shape)))
        return values.astype(np.float32)


def drifting_noise(
    still: Array, drift: Sequence[float], churn: float, most_swings: int, random: np.random.Generator
) -> Waves:
    """A tile of noise that moves `drift` tiles along each axis in a loop, which need not be whole numbers.

    Its waves' speeds differ by the share `churn`, so that it changes as it goes. None swings more than `most_swings`
    times, since a flipbook with few frames would show it running backwards.
    """
    shape, counts = still.shape, frequencies(still.shape)
    # The FFT of real values has opposite phases at opposite waves, which must also swing oppositely to stay real.
    spread = np.angle(np.fft.rfftn(random.standard_normal(shape))) / np.pi
    along = sum(each * tiles for each, tiles in zip(counts, drift, strict=True))
    swings = along + spread * churn * np.sqrt(sum(each**2 for each in counts)) * np.linalg.norm(drift)
    return Waves(shape, np.fft.rfftn(still), np.rint(np.clip(swings, -most_swings, most_swings)).astype(np.intp))


def blurred_tile(values: Array, deviation: float) -> Array:
    """By a Gaussian that wraps round, whose deviation is in texels."""
    shape = values.shape
    squares = sum((each / size) ** 2 for each, size in zip(frequencies(shape), shape, strict=True))
    kernel = np.exp(-2 * (np.pi * deviation) ** 2 * squares)
    return np.fft.irfftn(np.fft.rfftn(values) * kernel, shape, range(len(shape))).astype(np.float32)


def cellular_noise(size: int, cells: int, dimensions: int, random: np.random.Generator) -> Array:
    """A tile of the squared distance, in cells, to the nearest of one random point a cell. `cells` divides `size`.

    Worley, "A Cellular Texture Basis Function" (1996). Its level lines are arcs that meet in creases, as billows do.
    """
    side, axes = size // cells, tuple(range(dimensions))
    points = random.random((dimensions, *(cells,) * dimensions), np.float32)
    within = (np.arange(side, dtype=np.float32) + 0.5) / side
    # A texel's place in its cell comes first, so that the inner loops run over all the cells.
    places = [within.reshape(-1, *(1,) * (2 * dimensions - 1 - axis)) for axis in axes]
    nearest = np.full((side,) * dimensions + (cells,) * dimensions, np.inf, np.float32)
    for step in product((-1, 0, 1), repeat=dimensions):
        squares = (np.square(np.roll(points[axis], step, axes) - step[axis] - places[axis]) for axis in axes)
        np.minimum(nearest, sum(squares), out=nearest)
    return nearest.transpose([each for axis in axes for each in (dimensions + axis, axis)]).reshape(
        (size,) * dimensions
    )


def read_tile(tile: Array, *places: Array) -> Array:
    """Linearly between texels, whose centres are at whole numbers. `places` are one array an axis, and wrap round."""
    wide = np.ascontiguousarray(np.pad(tile, (0, 1), "wrap"))
    strides, floors = [each // wide.itemsize for each in wide.strides], [np.floor(each) for each in places]
    first = sum(
        each.astype(np.int32) % size * stride for each, size, stride in zip(floors, tile.shape, strides, strict=True)
    )
    shares, flat = [place - below for place, below in zip(places, floors, strict=True)], wide.ravel()

    def along(axis: int, offset: int) -> Array:
        if axis == tile.ndim:
            return flat[offset:].take(first)
        before = along(axis + 1, offset)
        return before + (along(axis + 1, offset + strides[axis]) - before) * shares[axis]

    return along(0, 0)
