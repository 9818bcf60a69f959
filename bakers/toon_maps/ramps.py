"""The shadow ramp: N·L from -1 to 1 across, a part in each row, and what the sun is multiplied by in each texel."""

from typing import Any

import numpy as np

from ...core.arrays import Array, eased
from ...core.texture import to_bytes, to_srgb
from ...scene.materials import toon_ramp
from ..common.characters.map_settings import MapSettings
from .colors import edge_tints, shadow_tints

WIDTH = 256
ACROSS = (np.arange(WIDTH) + 0.5) / WIDTH
BOUNCE = 0.14
"""How much the far side brightens again, as if lit from the ground."""


def ramp_pixels(materials: list[Any], colors: Array, settings: MapSettings) -> Array:
    """sRGB bytes, from each part's material and colour."""
    rows = [
        np.array([ramp.evaluate(at)[:3] for at in ACROSS.tolist()]) if ramp else _derived(color, settings)
        for ramp, color in zip(map(toon_ramp, materials), colors, strict=True)
    ]
    return to_bytes(to_srgb(np.array(rows)))


def _derived(color: Array, settings: MapSettings) -> Array:
    facing, half = (ACROSS * 2 - 1)[:, None], settings.shadow_softness / 2 + 1 / WIDTH
    shade = shadow_tints(color, settings.shadow_depth)
    shaded = shade + (1 - shade) * BOUNCE * eased((-facing - 0.35) / 0.6)
    lit = eased((facing + half) / (2 * half))
    band = (1 - eased(abs(facing - half / 2) / (3 * half))) * 0.55
    plain = shaded + (1 - shaded) * lit
    return np.maximum(plain * (1 + (edge_tints(color) - 1) * band * lit), shaded)
