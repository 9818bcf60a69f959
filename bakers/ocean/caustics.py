"""The light that ripples cast on a level floor under a high sun.

Only waves far shorter than the main tile's texels focus light so near, so these have a small tile of their own, from
the same spectrum.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Array
from ...core.flipbook import Flipbook
from ...core.noise import blurred_tile
from ...core.progress import Progress
from ...core.texture import to_bytes
from ..common.water.dispersion import frequency_of
from .sea import Sea
from .settings import Settings
from .shader import BRIGHTEST
from .waves import tile_waves

LARGEST, RAYS = 256, 2
"""The most texels along a side, and the rays along a texel's."""
WIDTH = 1.2
"""The tile's side over the depth."""
CYCLES = 10.0
"""Waves with more in the tile would focus far above the floor, and only blur its light."""
BEND = 1 - 1 / 1.333
"""How far a ray turns for a small tilt of the water."""
FRAMES_A_SWING = 10
SUN_BLUR = 0.0035
"""How far the sun's disc spreads the light, over the depth."""


@dataclass(frozen=True)
class Caustics:
    book: Flipbook
    extent: float
    duration: float
    """A whole number of these make the sea's loop."""
    pixels: Array


def caustics_of(sea: Sea, settings: Settings, seed: int, progress: Progress) -> Caustics:
    size, frames, extent = min(settings.size, LARGEST), settings.frames, WIDTH * settings.caustics_depth
    finest = math.tau * CYCLES / extent
    longest_loop = frames / FRAMES_A_SWING * math.tau / float(frequency_of(np.array(finest), settings.depth))
    duration = sea.duration / math.ceil(sea.duration / longest_loop)
    waves = tile_waves(sea.spectrum, extent, size * RAYS, duration, frames, np.random.default_rng([seed, 2]))
    band = np.exp(-((waves.wavenumbers / finest) ** 4)) * (waves.wavenumbers < 1.6 * finest)
    waves = replace(waves, amplitudes=waves.amplitudes * band)
    reach = 1j * BEND * settings.caustics_depth * size / extent
    book = Flipbook(size, size, frames, wraps=True, loops=True)
    pixels, starts = book.blank(1, np.uint8), (np.indices((size * RAYS,) * 2, np.float32) + 0.5) / RAYS - 0.5
    for frame, shifts in enumerate(waves.played([-reach * waves.y, reach * waves.x])):
        light = blurred_tile(gathered(starts + shifts, size) / RAYS**2, SUN_BLUR * size / WIDTH)
        book.put(pixels, frame, to_bytes(np.sqrt(light.clip(0) / BRIGHTEST)))
        progress.report((frame + 1) / frames)
    return Caustics(book, extent, duration, pixels)


def gathered(places: Array, size: int) -> Array:
    """How many rays land on each texel of a tile, from their rows and columns. The nearest four share each."""
    first = np.floor(places)
    (rows, columns), (down, across) = first.astype(np.int32).reshape(2, -1) % size, (places - first).reshape(2, -1)
    index, light = (rows * size + columns).astype(np.intp), np.zeros((size, size))
    for row, upright in enumerate((1 - down, down)):
        for column, level in enumerate((1 - across, across)):
            light += np.roll(np.bincount(index, upright * level, size**2).reshape(size, size), (row, column), (0, 1))
    return light
