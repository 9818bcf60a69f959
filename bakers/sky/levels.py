"""A panorama blurred for each roughness, as cells of one texture. `shaders/reading.py` reads it.

The lobe is that of Karis, "Real Shading in Unreal Engine 4" (2013): GGX, seen along the normal. Between two rows of a
panorama it depends only on the difference in longitude, so an FFT along the rows sums over every texel. Nothing is
sampled, and so there is no noise.
"""

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.panoramas import averaged, centers
from .shaders.reading import ACROSS, FIRST_ROUGHNESS, LEVELS


def for_blurring(panorama: Array, side: int) -> Array:
    """Twice as fine as a level. Averaged again, a lamp is shared between the texels round it, and does not jump."""
    width = side // ACROSS
    return averaged(panorama, centers(2 * width), centers(width), (1 / width, 2 / width))


def prefiltered(sharp: Array, small: Array, side: int) -> Array:
    """The sharp level fills the top half. The others are made from `small`, and fill the rest row by row."""
    blur = _Blur(_at_corners(small, side // ACROSS)[:, :-1])
    cells = in_threads(blur.at, np.linspace(FIRST_ROUGHNESS, 1, LEVELS))
    rows = [np.hstack(cells[start : start + ACROSS]) for start in range(0, LEVELS, ACROSS)]
    return np.vstack([_at_corners(sharp, side), *rows])


def _at_corners(panorama: Array, width: int) -> Array:
    """The first and last columns lie on the seam, and the first and last rows on the poles, so it needs no border."""
    u, v = np.linspace(0, 1, width), np.linspace(0, 1, width // 2)
    cell = averaged(panorama, u, v, (u[1], v[1]))
    cell[[0, -1]] = cell[[0, -1], :-1].mean(axis=1, keepdims=True)
    return cell


class _Blur:
    def __init__(self, texels: Array) -> None:
        rows, self.columns = texels.shape[:2]
        drops, steps = np.linspace(0, np.pi, rows), np.arange(self.columns // 2 + 1)
        edges = np.clip(np.append(drops, np.pi + drops[1]) - drops[1] / 2, 0, np.pi)
        # A fourth channel of ones gives the sum of the weights.
        weighted = np.dstack([texels, np.ones_like(texels[..., 0])]) * -np.diff(np.cos(edges))[:, None, None]
        # The southern half is the northern half of the panorama upside down.
        waves = np.fft.rfft(np.dstack([weighted, weighted[::-1]]), axis=1).transpose(1, 0, 2)
        self.waves = np.ascontiguousarray(waves).view(np.float64)
        turns, north = steps * (2 * np.pi / self.columns), drops[: rows // 2, None]
        self.cosines = np.cos(turns)[:, None, None] * (np.sin(north) * np.sin(drops)) + np.cos(north) * np.cos(drops)
        # The lobe is even, so its transform is a sum of cosines over half of the columns, whose count is odd.
        self.transform = np.cos(steps[:, None] * turns) * np.where(steps, 2, 1)

    def at(self, roughness: float) -> Array:
        lobe = ggx_lobe(self.cosines, roughness)
        spectrum = (self.transform @ lobe.reshape(len(lobe), -1)).reshape(lobe.shape)
        halves = np.fft.irfft((spectrum @ self.waves).view(np.complex128), self.columns, axis=0).transpose(1, 0, 2)
        sums = np.vstack([halves[..., :4], halves[::-1, :, 4:]])
        blurred = np.maximum(sums[..., :3] / sums[..., 3:], 0).astype(np.float32)
        return np.hstack([blurred, blurred[:, :1]])


def ggx_lobe(cosines: Array, roughness: float) -> Array:
    """The weight of light at these cosines from the mirror direction, but for a constant factor."""
    half = (roughness**4 - 1) / 2
    spread = cosines * half + (half + 1)
    return np.maximum(cosines, 0) / (spread * spread)
