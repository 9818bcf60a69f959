"""The forms of cloud: each one's tiling noise, and how the shader is to draw it."""

from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks
from ...core.noise import blurred_tile, cellular_noise, read_tile, tiling_noise
from ...core.texture import to_bytes
from .settings import Form

SPAN, SLOPE_SPAN = 6.0, 8.0
"""How many deviations of a shape, and of its slope, lie between black and white."""
ROWS_AT_ONCE = 64
COARSE = 128
"""Texels along the side on which broad noise is made."""


class Shapes(NamedTuple):
    full: Array
    plain: Array
    """Without its frays, as a painter would have it."""


class Noises:
    """Of one size, each with a deviation of 1. Sizes are counted in repeats along the tile."""

    def __init__(self, size: int, random: np.random.Generator) -> None:
        self.size, self.random = size, random
        self.rows, self.columns = np.indices((size, size), np.float32, sparse=True)

    def broad(self, repeats: float | tuple[float, float], octaves: float = 1) -> Array:
        """The same at every size, but for its sharpness."""
        coarse = np.fft.rfft2(tiling_noise((COARSE,) * 2, np.divide(COARSE, repeats).tolist(), self.random, octaves))
        half, waves = min(self.size, COARSE) // 2, np.zeros((self.size, self.size // 2 + 1), np.complex64)
        waves[:half, :half], waves[-half:, :half] = coarse[:half, :half], coarse[-half:, :half]
        return _standard(np.fft.irfft2(waves).astype(np.float32))

    def fine(self, repeats: float | tuple[float, float], roughness: float) -> Array:
        return tiling_noise((self.size,) * 2, np.divide(self.size, repeats).tolist(), self._fork(), 6, roughness)

    def billows(self, weights: dict[int, float]) -> Array:
        """A sum over several counts of cells. Those that are too small for the texels are left out."""
        forks = {cells: self._fork() for cells in weights}
        each = (
            _standard(cellular_noise(self.size, cells, 2, forks[cells])) * -weight
            for cells, weight in weights.items()
            if 2 * cells <= self.size
        )
        return sum(each, np.zeros((self.size,) * 2, np.float32))

    def warp(self, repeats: float, octaves: float, down: float, across: float) -> Callable[[Array], Array]:
        """Bends any noise alike, by these shares of the tile."""
        rows = self.rows + self.broad(repeats, octaves) * np.float32(down * self.size)
        columns = self.columns + self.broad(repeats, octaves) * np.float32(across * self.size)
        bands = blocks(self.size, max(self.size // 8, ROWS_AT_ONCE))
        return lambda values: np.vstack([read_tile(values, rows[band], columns[band]) for band in bands])

    def _fork(self) -> np.random.Generator:
        return np.random.default_rng(self.random.integers(1 << 62))


def _cumulus(noises: Noises) -> Shapes:
    plain = 0.7 * noises.broad(5) + noises.billows({8: 0.6, 16: 0.42, 32: 0.25, 64: 0.12})
    return Shapes(plain + noises.billows({128: 0.07, 256: 0.04}) + 0.13 * noises.fine(40, 0.8), plain)


def _altocumulus(noises: Noises) -> Shapes:
    bent = noises.warp(6, 2, 0.005, 0.005)
    plain = noises.broad(2, 2) + bent(0.17 * noises.broad((30, 10)) + noises.billows({64: 0.26, 128: 0.24}))
    return Shapes(plain + noises.billows({256: 0.1}) + 0.15 * noises.fine(60, 0.8), plain)


def _stratus(noises: Noises) -> Shapes:
    plain = noises.broad((4, 3), 2) + noises.billows({8: 0.3, 16: 0.25, 32: 0.12})
    return Shapes(plain + 0.25 * noises.fine(20, 0.6), plain)


def _cirrus(noises: Noises) -> Shapes:
    bent = noises.warp(1.5, 1.6, 0.025, 0.02)
    plain = 0.8 * noises.broad((3, 2)) + bent(0.55 * noises.broad((10, 2.5), 1.5))
    return Shapes(plain + bent(0.36 * noises.fine((30, 4), 0.7)) + 0.1 * noises.fine(30, 0.8), plain)


class Look(NamedTuple):
    """The fields of the shader's `Layer` that follow from the form."""

    tile: float
    """In altitudes."""
    softness: float
    """Over how many deviations of the noise an edge fades in."""
    opacity: float
    body: float
    """From 0 for a veil that the light passes through, to 1 for heaps that shade themselves."""
    detail: float
    """The weight of the second read."""


FORMS: dict[Form, tuple[Callable[[Noises], Shapes], Look]] = {
    Form.CUMULUS: (_cumulus, Look(6.0, 0.3, 1.0, 1.0, 0.17)),
    Form.ALTOCUMULUS: (_altocumulus, Look(4.0, 1.9, 0.75, 0.25, 0.15)),
    Form.STRATUS: (_stratus, Look(9.0, 1.0, 1.0, 0.7, 0.15)),
    Form.CIRRUS: (_cirrus, Look(6.0, 3.2, 0.5, 0.0, 0.15)),
}


def form_texels(form: Form, size: int, random: np.random.Generator) -> Array:
    """RGBA bytes: the shape, its slope along Blender's X and Y, and the plain shape."""
    full, plain = FORMS[form][0](Noises(size, random))
    return np.dstack([_shape_bytes(full), *_slope_bytes(plain), _shape_bytes(plain)])


def _slope_bytes(plain: Array) -> list[Array]:
    relief: Array = blurred_tile(plain, len(plain) / 800) + 3.2 * blurred_tile(plain, len(plain) / 70)
    east, north = (np.roll(relief, -way, axis) - np.roll(relief, way, axis) for axis, way in ((1, 1), (0, -1)))
    scale = SLOPE_SPAN * float(np.sqrt(east.var() / 2 + north.var() / 2))
    return [_in_bands(lambda rows: to_bytes(rows / scale + 0.5), each) for each in (east, north)]


def _in_bands(change: Callable[[Array], Array], values: Array) -> Array:
    """Its temporaries then stay in the cache."""
    return np.vstack([change(values[band]) for band in blocks(len(values), ROWS_AT_ONCE)])


def _standard(values: Array) -> Array:
    return (values - values.mean()) / values.std()


def _shape_bytes(values: Array) -> Array:
    """In the same order, but spread as a normal distribution. A threshold then covers a known share of the sky."""
    deviations = np.linspace(-SPAN / 2, SPAN / 2, 25)
    known = np.quantile(values.ravel()[:: max(values.size >> 16, 1) | 1], list(map(NormalDist().cdf, deviations)))
    return _in_bands(lambda rows: to_bytes(np.interp(rows, known, deviations).astype(np.float32) / SPAN + 0.5), values)
