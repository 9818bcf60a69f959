"""The tiling map of all that is too fine to bake in place: ripples, the lace of foam, and a slow noise."""

from functools import cache

import numpy as np

from ....core.arrays import Array
from ....core.noise import frequencies, tiling_noise
from ....core.texture import Sampling, Texture, to_bytes
from ....shading.library.water import RIPPLE_SPAN

SIZE = 256
HOLES = ((7, 1.0), (17, 0.55), (41, 0.3))
"""How many lie along a side, and how much they count."""


@cache
def detail_map(seed: int) -> Texture:
    """RG is the tilt of ripples that run along U. B and A are spread evenly over 0-1, so a threshold is a share."""
    random = np.random.default_rng([seed, 7])
    lace = sum(_holes(count, random) * weight for count, weight in HOLES)
    lace += 0.12 * tiling_noise((SIZE, SIZE), 40, random, 5, 0.8)
    noise = tiling_noise((SIZE, SIZE), 70, random, 3, 0.45)
    channels = np.dstack([_ripples(random) / RIPPLE_SPAN + 0.5, _evened(lace), _evened(noise)])
    return Texture(to_bytes(channels), sampling=Sampling(wrap=True, exact=True))


def _ripples(random: np.random.Generator) -> Array:
    """Each octave is as steep as the next, as on a real sea. The tilt along U has a deviation of 1."""
    down, across = frequencies((SIZE, SIZE))
    cycles = np.maximum(np.hypot(down, across), 1)
    band = np.exp(-((4 / cycles) ** 2) - (cycles / 48) ** 2) * (0.3 + (across / cycles) ** 2) / cycles**2
    waves = np.fft.rfft2(random.standard_normal((SIZE, SIZE))) * band
    tilts = np.dstack([np.fft.irfft2(waves * 1j * each) for each in (across, down)])
    return tilts / tilts[..., 0].std()


def _holes(count: int, random: np.random.Generator) -> Array:
    """The distance to the nearest point over that to the next: round holes, which grow until only a net is left."""
    warp = np.stack([tiling_noise((SIZE, SIZE), 1.6 * SIZE / count, random, 2) for _ in range(2)])
    places = np.indices((SIZE, SIZE), np.float32) * (count / SIZE) + 0.11 * warp
    points, cells = random.random((2, count, count), np.float32), np.floor(places).astype(int)
    squares = []
    for step in np.indices((3, 3)).reshape(2, -1).T - 1:
        near = cells + step[:, None, None]
        squares.append(np.square(near + points[:, near[0] % count, near[1] % count] - places).sum(axis=0))
    nearest, second = np.sort(np.dstack(squares))[..., :2].transpose(2, 0, 1)
    return np.sqrt(nearest / second)


def _evened(values: Array) -> Array:
    return np.argsort(np.argsort(values, axis=None)).reshape(values.shape) / (values.size - 1)
