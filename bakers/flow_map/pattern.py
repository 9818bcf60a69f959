"""The tiling noise that the shaders let flow: ripples and foam, or cloud.

Every channel is Gaussian. Two reads of it that are blended as `flow_blend` does are then noise of the very same kind,
so that whatever a shader cuts out of it afterwards covers as much at every phase.
"""

import numpy as np

from ...core.arrays import Array
from ...core.noise import blurred_tile, tiling_noise
from ...core.texture import Sampling, Texture, to_bytes
from .settings import Shape
from .shader import SPAN


def pattern_texture(shape: Shape, size: int, random: np.random.Generator) -> Texture:
    """Red and green are a slope along X and Y, blue is fine noise, and alpha broad noise."""

    def noise(waves: float, octaves: float, roughness: float) -> Array:
        return tiling_noise((size, size), size / waves, random, octaves, roughness)

    if shape == Shape.DOME:
        broad, fine = noise(7, 5, 0.62), noise(56, 1.5, 0.8)
        heights = blurred_tile(broad, size / 200)
    else:
        heights, fine, broad = noise(8, 3, 0.4), noise(25, 2.8, 0.75), noise(9, 4, 0.75)
    across, up = (np.roll(heights, -step, axis) - np.roll(heights, step, axis) for axis, step in ((1, 1), (0, -1)))
    channels = np.dstack([each / each.std() for each in (across, up, fine, broad)])
    return Texture(to_bytes(channels / SPAN + 0.5), sampling=Sampling(wrap=True), is_noisy=True)
