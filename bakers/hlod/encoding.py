"""An ID as a vertex colour, and as a texel of the state texture."""

import numpy as np

from ...core.arrays import Array
from ...core.texture import TABLE, Texture

WIDTH = 256
"""Of every state texture, so that an ID's two bytes are its column and its row, and stay so as the building grows."""
WITNESS = 128
"""In blue. Any colour conversion moves it."""


def id_colors(ids: Array) -> Array:
    """RGBA. A quarter of a step above each byte, so that engines that truncate get what those that round do."""
    values = np.stack([ids % WIDTH, ids // WIDTH, np.full_like(ids, WITNESS), np.full_like(ids, 255)], axis=-1)
    return np.minimum((values + 0.25) / 255, 1).astype(np.float32)


def color_bytes(colors: Array, rounding: float = 0.5) -> Array:
    """As an importer stores them. One that truncates has no `rounding`."""
    return np.floor(colors[..., :3].astype(np.float64) * 255 + rounding).astype(np.int64)


def ids_in(colors: Array, rounding: float = 0.5) -> Array:
    return color_bytes(colors, rounding) @ (1, WIDTH, 0)


def state_texture(highest_id: int) -> Texture:
    rows = 1 << (highest_id // WIDTH).bit_length()
    return Texture(np.full((rows, WIDTH, 3), 255, np.uint8), sampling=TABLE)
