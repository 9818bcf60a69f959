"""The colours that follow from a base colour: its shadow's and its outline's. All are linear, in rows of RGB."""

import numpy as np

from ...core.arrays import Array
from ...core.texture import to_srgb

COOL, WARM = np.array([0.98, 0.93, 1.32]), np.array([1.27, 0.9, 1.04])
"""What a shadow is tinted by: the sky's violet, or the red that comes through skin."""
EDGE = np.array([1.0, 0.8, 0.74])
LIGHTNESS_WEIGHT = 0.45
"""In telling colours apart. Shading that is painted into a texture should not make parts of its own."""


def tones(colors: Array) -> Array:
    """Points whose distances tell how unlike two colours are: lightness, and two opponent axes."""
    red, green, blue = np.moveaxis(to_srgb(colors), -1, 0)
    return np.stack([(red + green + blue) * (LIGHTNESS_WEIGHT / 3), red - green, (red + green) / 2 - blue], axis=-1)


def shadow_tints(colors: Array, depth: float) -> Array:
    """What the sun is multiplied by in the shade. As a painter's shadow, it is more saturated, and never grey."""
    hues = _hues(colors)
    warmth = np.clip((hues[..., 0] - hues[..., 2]) * 4, 0, 1) * np.clip((hues[..., 0] - hues[..., 1]) * 6, 0, 1)
    tint = hues**0.22 * (COOL + (WARM - COOL) * warmth[..., None])
    return np.minimum(tint ** min(depth / 0.45, 1.0) * (1 - depth), 1 - depth / 3)


def edge_tints(colors: Array) -> Array:
    """Of the band between light and shade, where a colour is at its fullest."""
    return _hues(colors) ** 0.25 * EDGE


def outline_colors(colors: Array, darkness: float) -> Array:
    return colors * (1 - darkness) * (shadow_tints(colors, 0.45) / 0.7 * _hues(colors) ** 0.35) ** darkness


def _hues(colors: Array) -> Array:
    """At full brightness. Near black, where a hue means nothing, they are white."""
    return (colors + 0.02) / (colors.max(axis=-1, keepdims=True) + 0.02)
