"""How a wind's energy is shared among waves: JONSWAP, with the TMA factor for depth and Donelan's spread."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ..common.water.dispersion import GRAVITY, frequency_of, group_speed, wavenumber_of
from .settings import Settings

YOUNG, GROWN = 4000.0, 17_000.0
"""Fetches, times gravity over the wind's square. Between them the peak flattens, and then the sea grows no more."""
PEAKEDNESS = 3.3


@dataclass(frozen=True)
class Spectrum:
    scale: float
    peak: float
    """In radians a second."""
    peakedness: float
    depth: float
    heading: float
    """In radians."""

    @classmethod
    def of(cls, settings: Settings) -> "Spectrum":
        fetch = min(GRAVITY * settings.fetch / settings.wind**2, GROWN)
        peakedness = float(np.interp(math.log(fetch), np.log([YOUNG, GROWN]), [PEAKEDNESS, 1.0]))
        peak = 22 * GRAVITY / settings.wind * fetch ** (-1 / 3)
        return cls(0.076 * fetch**-0.22, peak, peakedness, settings.depth, math.radians(settings.direction))

    @property
    def wavelength(self) -> float:
        """At the peak."""
        return 2 * math.pi / wavenumber_of(self.peak, self.depth)

    @property
    def wave_height(self) -> float:
        """The significant one: four deviations of the surface."""
        edges = self.peak * np.geomspace(0.3, 100, 2000)
        return 4 * math.sqrt(self.by_frequency((edges[1:] + edges[:-1]) / 2) @ np.diff(edges))

    def by_frequency(self, frequencies: Array) -> Array:
        """The surface's variance for each radian a second."""
        ratios = frequencies / self.peak
        bell = np.exp(-0.5 * ((ratios - 1) / np.where(ratios < 1, 0.07, 0.09)) ** 2)
        deep = self.scale * GRAVITY**2 / frequencies**5 * np.exp(-1.25 / ratios**4) * self.peakedness**bell
        return deep * _depth_factor(frequencies * math.sqrt(self.depth / GRAVITY))

    def by_wave_vector(self, x: Array, y: Array) -> Array:
        """The same for each unit of area among wave vectors."""
        wavenumbers = np.maximum(np.hypot(x, y), 1e-9)
        frequencies = frequency_of(wavenumbers, self.depth)
        angles = (np.arctan2(y, x) - self.heading + math.pi) % (2 * math.pi) - math.pi
        spread = _spread(frequencies / self.peak, angles)
        return self.by_frequency(frequencies) * spread * group_speed(wavenumbers, self.depth) / wavenumbers


def _depth_factor(frequencies: Array) -> Array:
    """Kitaigorodskii's, as Thompson and Vincent approximate it."""
    return np.where(frequencies < 1, frequencies**2 / 2, 1 - np.maximum(2 - frequencies, 0) ** 2 / 2)


def _spread(ratios: Array, angles: Array) -> Array:
    """It is narrowest at the peak, and sums to 1 round the compass."""
    held = np.clip(ratios, 0.56, 1.6)
    narrowness = np.where(held < 0.95, 2.61 * held**1.3, 2.28 * held**-1.3)
    return narrowness / (2 * np.tanh(narrowness * math.pi) * np.cosh(narrowness * angles) ** 2)
