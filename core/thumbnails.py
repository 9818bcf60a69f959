"""Any texture as a small picture that a person can make out."""

import numpy as np

from .arrays import Array
from .texture import to_bytes, to_floats, to_rgba, to_srgb

SAMPLES = 4
"""Along each side of a thumbnail's pixel."""
MOST_STRETCH = 4
"""A table of one row would be a hairline."""


def thumbnail(pixels: Array, side: int, is_color: bool) -> Array:
    """Square, premultiplied RGBA bytes, with the bottom row first. The alpha of data is left out."""
    longest = max(pixels.shape[:2])
    shape = [max(round(side * each / longest), side // MOST_STRETCH) for each in pixels.shape[:2]]
    places = [
        ((np.arange(count * SAMPLES) + 0.5) * each / (count * SAMPLES)).astype(int)
        for count, each in zip(shape, pixels.shape[:2], strict=True)
    ]
    values = np.nan_to_num(to_floats(to_rgba(pixels[np.ix_(*places)])))
    if is_color:
        values[..., :3] *= values[..., 3:]
    else:
        values[..., :3], values[..., 3] = _within_range(values[..., :3]), 1.0
    values = values.reshape(shape[0], SAMPLES, shape[1], SAMPLES, 4).mean(axis=(1, 3))
    margins = [((side - each) // 2, (side - each + 1) // 2) for each in shape]
    return np.pad(to_bytes(values[::-1]), [*margins, (0, 0)])


def is_light(values: Array) -> bool:
    """RGB with a few texels far above the rest, as in a sky. Spread over 0-1, it would be black."""
    return bool(values.min() > -0.01 * values.max() and values.max() > max(1.01, 4 * np.median(values)))


def exposed(light: Array) -> Array:
    return to_srgb(np.clip(light / max(float(np.quantile(light, 0.9)), 1.0), 0, 1))


def _within_range(values: Array) -> Array:
    if is_light(values):
        return exposed(values)
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 1.0)
    return (values - low) / (high - low)
