"""Removes slow changes of brightness, which are what the eye picks up from afar."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, blocks
from ...core.texture import Content, Texture, to_floats, to_type
from .exemplar import Exemplar
from .plan import Plan
from .scaling import reduced, resized

SHOW_AS_BRIGHTNESS = ("color", "roughness", "ao")
"""Heights stay, or they would no longer agree with the normals."""
COARSE_TILE = 32
MOST_GAIN = 4.0


def evened(exemplar: Exemplar, plan: Plan, strength: float) -> Exemplar:
    """Over half a tile, or over whole periods, so that the pattern itself stays."""
    widths = [np.ceil(count / 2) / count * plan.tile if count else plan.tile / 2 for count in plan.repeats]
    scale = max(plan.tile // COARSE_TILE, 1)
    changed = {
        role: _evened(each, scale, widths, exemplar.wraps, strength)
        for role, each in exemplar.maps.items()
        if role in SHOW_AS_BRIGHTNESS or each.content == Content.COLOR
    }
    return replace(exemplar, maps=exemplar.maps | changed)


def _evened(texture: Texture, scale: int, widths: list[float], wraps: tuple[bool, bool], strength: float) -> Texture:
    """One gain for red, green and blue keeps the hue. Alpha stays."""
    pixels = texture.pixels.copy()
    lit = pixels[..., : 3 if pixels.shape[2] > 2 else 1]
    slow = brightness = reduced(lit, scale).mean(axis=0)
    for axis in (0, 1):
        slow = _smoothed(slow, widths[axis] / scale, wraps[axis]).T
    gains = np.clip((brightness.mean() + 1e-6) / np.maximum(slow + 1e-6, 1e-6), 1 / MOST_GAIN, MOST_GAIN) ** strength
    gains = resized(gains[..., None].astype(np.float32), pixels.shape[:2], wraps)
    for rows in blocks(len(pixels), 64):
        lit[rows] = to_type(to_floats(lit[rows]) * gains[rows], pixels.dtype)
    return replace(texture, pixels=pixels)


def _smoothed(values: Array, width: float, wraps: bool) -> Array:
    """Down the rows, by a box of this width, twice."""
    ring = values if wraps else np.concatenate([values, values[::-1]])
    response = np.square(np.sinc(np.fft.rfftfreq(len(ring)) * width))[:, None]
    return np.fft.irfft(np.fft.rfft(ring, axis=0) * response, len(ring), axis=0)[: len(values)]
