"""From the settings to a tile, a loop and their waves, or to the reason why these cannot hold that sea."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.errors import InputError
from ...core.flipbook import Flipbook
from ...core.targets import Target
from .settings import Settings
from .spectrum import Spectrum
from .waves import TRUE_SWINGS, Waves, tile_waves

WAVES_A_TILE, FEWEST_WAVES, TEXELS_A_WAVE, NODES_A_WAVE = 5, 3, 16, 8
FRAMES_A_PERIOD, FEWEST_PERIODS = 16, 2
MOST_TEXELS = 1024**2 * 64
LOST_HEIGHT = 0.04
"""The share of the wave height that may lie in waves too short for the texels."""
BREAKING = 0.8
"""No wave is higher than this share of the water's depth."""


@dataclass(frozen=True)
class Sea:
    spectrum: Spectrum
    book: Flipbook
    extent: float
    duration: float
    waves: Waves

    @property
    def texel(self) -> float:
        return self.extent / self.book.width


def sea_of(settings: Settings, seed: int, target: Target) -> Sea:
    size, frames, spectrum = settings.size, settings.frames, Spectrum.of(settings)
    book = Flipbook(size, size, frames, wraps=True, loops=True)
    book.require_fit(target, "Lower --size or --frames.")
    if size**2 * frames > MOST_TEXELS:
        raise InputError(
            f"{frames} frames of {size}x{size} are {size**2 * frames:,} texels, and the limit is {MOST_TEXELS:,}. "
            "Lower --size or --frames."
        )
    if spectrum.wave_height > BREAKING * settings.depth:
        raise InputError(
            f"This wind raises waves of {spectrum.wave_height:.2g} m, which would break in {settings.depth:g} m of "
            "water. Raise --depth, or lower --wind or --fetch."
        )
    extent, duration = _extent(settings, spectrum.wavelength), _duration(settings, 2 * math.pi / spectrum.peak)
    waves = tile_waves(spectrum, extent, size, duration, frames, np.random.default_rng([seed, 1]))
    if (held := 4 * waves.deviation() / spectrum.wave_height) < 1 - LOST_HEIGHT:
        raise InputError(
            f"Texels of {extent / size:.2g} m hold only {held:.0%} of the height of these waves, which are about "
            f"{spectrum.wavelength:.3g} m long. Raise --size, or lower --extent."
        )
    if settings.table_size < (nodes := round(NODES_A_WAVE * extent / spectrum.wavelength)):
        raise InputError(
            f"A table of {settings.table_size} heights in {extent:,.0f} m cannot follow waves of "
            f"{spectrum.wavelength:.3g} m. Raise --table-size to {nodes}, or lower --extent."
        )
    return Sea(spectrum, book, extent, duration, waves)


def _extent(settings: Settings, wavelength: float) -> float:
    if 0 < settings.extent < FEWEST_WAVES * wavelength:
        raise InputError(
            f"This sea's waves are {wavelength:.3g} m long, and a tile must hold {FEWEST_WAVES} of them. "
            f"Raise --extent to {math.ceil(FEWEST_WAVES * wavelength)}, or lower --wind or --fetch."
        )
    return settings.extent or min(max(settings.size // TEXELS_A_WAVE, FEWEST_WAVES), WAVES_A_TILE) * wavelength


def _duration(settings: Settings, period: float) -> float:
    if not settings.duration:
        return max(settings.frames // FRAMES_A_PERIOD, FEWEST_PERIODS) * period
    if settings.duration < FEWEST_PERIODS * period:
        raise InputError(
            f"This sea's waves take {period:.3g} s, and a loop must hold {FEWEST_PERIODS} of them. "
            f"Raise --duration to {math.ceil(FEWEST_PERIODS * period)}, or lower --wind or --fetch."
        )
    needed = math.ceil(1.5 * settings.duration / period / TRUE_SWINGS)
    if settings.frames < needed:
        raise InputError(
            f"This sea's waves take {period:.3g} s, and {settings.frames} frames in {settings.duration:g} s cannot "
            f"follow them. Raise --frames to {needed}, or lower --duration."
        )
    return settings.duration
