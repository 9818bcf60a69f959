"""Nine spherical harmonics of radiance, from the light that falls on a ball of facets.

A matte facet keeps the first three bands in known shares, and little of any other (Ramamoorthi and Hanrahan, 2001).
"""

import numpy as np

from ...core.arrays import Array
from ...core.views import spread_directions

BANDS = np.repeat([1, 2 / 3, 1 / 4], [1, 3, 5])
"""The share of each harmonic that a matte surface shows."""
NORMS = np.sqrt(np.array([1, 3, 3, 3, 15, 15, 5 / 4, 15, 15 / 4]) / (4 * np.pi))
DEEPEST_DIP = 0.5
"""A share of the darkest facet's light."""
LEAST_KEPT = 0.55
"""Of the last band. That is about what a lone sun needs."""
FACETS = spread_directions(64)
"""With half as many, a sun from some directions would be 3% off."""


def basis(directions: Array) -> Array:
    """(..., 9), in the order and with the signs of three.js."""
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.stack([x * 0 + 1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y], axis=-1) * NORMS


def fitted(light: Array, facets: Array) -> Array:
    """(probes, 9, 3) from (probes, facets, 3). `facets` are FACETS, turned or mirrored in any way."""
    return np.linalg.pinv(basis(facets) * BANDS).astype(np.float32) @ light


def noise_of(light: Array) -> Array:
    """The share by which each probe's mean may be off, from what its facets hold beyond the nine harmonics."""
    brightness = light.sum(axis=2, keepdims=True)
    beyond = brightness - (basis(FACETS) * BANDS) @ fitted(brightness, FACETS)
    return np.linalg.norm(beyond[..., 0], axis=1) / np.maximum(brightness.sum(axis=(1, 2)), 1e-20)


def windows(harmonics: Array, light: Array) -> Array:
    """(probes, 9, 1): the least blur that keeps each from ringing below the darkest of its facets, in any channel.

    Behind a bright lamp, plain harmonics dip under zero, which shows as a black or a coloured spot (Sloan, 2017).
    """
    floors, looks = DEEPEST_DIP * light.min(axis=1), (basis(spread_directions(96)) * BANDS).astype(np.float32)
    chosen, left = np.ones((len(harmonics), 9, 1), np.float32), np.arange(len(harmonics))
    for kept in np.linspace(1, LEAST_KEPT, 10):
        chosen[left] = kept ** np.repeat([0, 1 / 3, 1], [1, 3, 5])[:, None]
        lowest = (looks @ (harmonics[left] * chosen[left])).min(axis=1)
        left = left[(lowest < floors[left]).any(axis=1)]
    return chosen


def shown(harmonics: Array, normals: Array) -> Array:
    """(probes, normals, 3): the irradiance over π."""
    return np.maximum((basis(normals) * BANDS) @ harmonics, 0)
