"""Waves in the shallows: how many lie between a place and the beach, which way they run, and where they break."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.blurring import blurred
from ...core.distance import signed_distances
from ...core.height_grid import slopes_of
from ..common.water.dispersion import wavenumber_of
from .settings import Settings
from .waves import BREAKS, REACH

SHALLOWEST, DEEPEST = 0.16, 3.5
"""In wave heights: the depths between which the waves' speed follows the floor."""
GENTLE = 1 / 16
"""Waves feel a steeper floor as if it were nearer to this slope, so that they have room to break."""
BANDS = 64


@dataclass(frozen=True)
class Surf:
    counts: Array
    """Of waves from the beach."""
    headings: Array
    """(2, rows, columns), along X and Y: the fall of the count in a metre."""
    depths: Array
    """As the waves feel them."""


def wavelength_at(heights_deep: float, settings: Settings) -> float:
    return math.tau / wavenumber_of(math.tau / settings.wave_period, heights_deep * settings.wave_height)


def reach_of(settings: Settings) -> float:
    """How far out the waves begin at the most, in metres."""
    return REACH * wavelength_at(DEEPEST, settings)


def surf_of(depths: Array, distances: Array, texel: float, settings: Settings) -> Surf:
    """Crests follow the coast closely at the beach, and ever more loosely out to sea, where they have no corners."""
    wavelength = wavelength_at(BREAKS, settings)
    broad = _without_rocks(distances, texel, wavelength)
    near, far = (blurred(broad, share * wavelength / texel, is_exact=True) for share in (0.15, 0.7))
    smooth = near + (far - near) * np.clip(near / (2 * wavelength), 0, 1)
    wet = np.clip(depths, 0, 2 * DEEPEST * settings.wave_height)
    # Nor do they break at a rock as on a beach: it takes the depth of the water round it.
    weights = (depths > 0) | (broad <= 0)
    wet = blurred(wet * weights, 0.1 * wavelength / texel) / np.maximum(
        blurred(weights, 0.1 * wavelength / texel), 0.02
    )
    felt = np.minimum(wet, np.sqrt(np.maximum(wet * smooth, 0) * GENTLE)).clip(0)
    counts = _counts(smooth, felt, settings)
    return Surf(counts, -slopes_of(counts, texel), felt)


def _without_rocks(distances: Array, texel: float, wavelength: float) -> Array:
    """The distance to the land that is large enough to turn waves, if there is any."""
    is_land = blurred(distances <= 0, 0.25 * wavelength / texel) > 0.5
    if is_land.all() or not is_land.any():
        return distances
    broad = signed_distances(is_land) * np.float32(texel)
    return np.where(abs(broad - distances) < texel, distances, broad)


def _counts(distances: Array, depths: Array, settings: Settings) -> Array:
    """Waves slow down, and so crowd together, by the mean depth at each distance."""
    step = reach_of(settings) / BANDS
    is_near = (distances > 0) & (distances < step * BANDS)
    bands = (distances[is_near] / step).astype(np.intp).clip(0, BANDS - 1)
    sums, numbers = (np.bincount(bands, weights, BANDS) for weights in (depths[is_near], None))
    means = np.maximum.accumulate(sums / np.maximum(numbers, 1)) / settings.wave_height
    waves = [step / wavelength_at(depth, settings) for depth in means.clip(SHALLOWEST, DEEPEST).tolist()]
    counts = np.cumsum([0, waves[0] * 8, *waves]) - waves[0] * 8
    return np.interp(distances, np.array([-8, *range(BANDS + 1)]) * step, counts).astype(np.float32)
