"""The maps of a stony ground that tiles, at any size."""

from pathlib import Path

import numpy as np

from bakehouse.core.arrays import Array, normalized
from bakehouse.core.images import write_image
from bakehouse.core.noise import cellular_noise, tiling_noise
from bakehouse.core.texture import to_bytes, to_type

STONES = 16
"""Along a side."""


def stony_heights(side: int) -> Array:
    """From 0 to 1. The same stones at any side that STONES divides, with grain down to the texel."""
    random = np.random.default_rng(5)
    stones = np.sqrt(1.6 - cellular_noise(side, STONES, 2, random).clip(0, 1.6))
    heights = stones + 0.05 * tiling_noise((side, side), side / 6, random, octaves=12, roughness=0.55)
    return (heights - heights.min()) / np.ptp(heights)


def stony_maps(side: int) -> dict[str, Array]:
    """Five maps, as a library ships them: the heights have 16 bits."""
    heights = stony_heights(side)
    grain = np.random.default_rng(6).random((side, side), np.float32) * 0.06
    down, across = np.gradient(heights * (0.03 * side))
    return {
        "color": to_bytes((0.25 + 0.5 * heights + grain)[..., None] * np.float32([1, 0.9, 0.75])),
        "normal": to_bytes(normalized(np.dstack([-across, down, np.ones_like(down)])) / 2 + 0.5),
        "roughness": to_bytes(0.9 - 0.4 * heights + grain)[..., None],
        "ao": to_bytes(np.sqrt(heights))[..., None],
        "height": to_type(heights, np.uint16)[..., None],
    }


def written(maps: dict[str, Array], folder: Path) -> list[Path]:
    paths = [folder / f"stones_{role}.png" for role in maps]
    for path, pixels in zip(paths, maps.values(), strict=True):
        write_image(path, pixels, is_noisy=True)
    return paths
