"""An image that a baker makes, and the types that its texels can have."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from .arrays import Array
from .targets import Target

OVERSHOOT = 0.01
"""Lossy EXR compression leaves values this far outside 0-1."""

LUMINANCE = (0.2126, 0.7152, 0.0722)
"""Of linear red, green and blue."""


class Content(Enum):
    COLOR = "sRGB colour"
    DATA = "plain values"
    MESH_NORMAL = "a mesh-space direction in RGB bytes, which follows the target's axes"
    TANGENT_NORMAL = "a normal map with green up, which is flipped for a target that wants it down"
    POSITION = "a point in RGB floats, which follows the target's axes and unit, and is stored as halves"
    VECTOR = "a vector in RGB, signed in floats and about the middle in whole numbers, which follows the target's axes"


@dataclass(frozen=True)
class Sampling:
    """How an engine must set a texture up."""

    wrap: bool = False
    mipmaps: bool = True
    filtered: bool = True
    exact: bool = False
    """Lossy compression would break it."""


TABLE = Sampling(mipmaps=False, filtered=False, exact=True)


@dataclass(frozen=True)
class Texture:
    pixels: Array
    """(Rows from the top, columns, channels), with straight alpha. Whole numbers make a PNG, and floats an EXR."""
    content: Content = Content.DATA
    sampling: Sampling = Sampling()
    is_noisy: bool = False
    """Its texels do not repeat, so a PNG is smaller and three times as quick with no search for repeats."""


def deep_type(target: Target, half: bool) -> Any:
    """The type for data deeper than 8 bits. `half` says that 16-bit floats hold it well enough."""
    return np.uint16 if target.conventions.reads_deep_png else np.float16 if half else np.float32


def to_type(values: Array, dtype: Any) -> Array:
    """Floats as texels of a type, rounded to the nearest. Whole numbers hold 0-1."""
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    return (np.clip(values, 0.0, 1.0) * np.iinfo(dtype).max + 0.5).astype(dtype)


def to_bytes(values: Array) -> Array:
    return to_type(values, np.uint8)


def to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def from_srgb(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


_LINEAR_OF_BYTE = from_srgb(np.arange(256, dtype=np.float32) / 255)


def full_scale(pixels: Array) -> int:
    """The texel value that stands for 1."""
    return 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max


def to_floats(pixels: Array) -> Array:
    """Texels of any type as float32, with no colour conversion."""
    return np.multiply(pixels, np.float32(1 / full_scale(pixels)), dtype=np.float32)


def range_of(texels: Array) -> tuple[float, float]:
    """0 to 1, unless they are floats that really go beyond: then their least and their greatest."""
    if texels.dtype.kind != "f":
        return 0.0, 1.0
    values = to_floats(texels)
    low, high = float(values.min()), float(values.max())
    return (low, high) if low < -OVERSHOOT or high > 1 + OVERSHOOT else (0.0, 1.0)


def to_linear(pixels: Array, srgb: bool) -> Array:
    """RGB or RGBA texels as the floats that a shader reads."""
    if not srgb:
        return to_floats(pixels)
    values = _LINEAR_OF_BYTE.take(pixels) if pixels.dtype == np.uint8 else from_srgb(to_floats(pixels))
    values[..., 3:] = to_floats(pixels[..., 3:])
    return values


def to_rgba(pixels: Array) -> Array:
    """As a GPU gives any texture: grey fills RGB, and a missing alpha is 1."""
    channels = pixels.shape[2]
    color = pixels if channels > 2 else pixels[..., [0, 0, 0, 1][: channels + 2]]
    if color.shape[2] == 4:
        return color
    return np.pad(color, ((0, 0), (0, 0), (0, 1)), constant_values=full_scale(pixels))


def green_flipped(pixels: Array) -> Array:
    """A normal map in the other convention."""
    flipped = pixels.copy()
    flipped[..., 1] = full_scale(pixels) - pixels[..., 1]
    return flipped
