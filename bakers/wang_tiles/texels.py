"""The range and the type of each map's texels, on the way in and on the way out."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.maps import Map
from ...core.targets import Target
from ...core.texture import Content, Sampling, Texture, deep_type, range_of, to_floats


def value_range(texture: Texture | Map) -> tuple[float, float]:
    """0 to 1, unless the map holds floats that go beyond. Alpha does not count."""
    return range_of(texture.pixels[..., : 3 if texture.pixels.shape[2] > 2 else 1])


def taken_in(role: str, source: Map) -> Texture:
    """Float heights, and normals that are stored with their signs, are brought to 0-1."""
    texture = Texture(source.pixels, source.content, Sampling(wrap=True))
    if role != "height" and source.content != Content.TANGENT_NORMAL:
        return texture
    low, high = value_range(source)
    if role == "height" and (low, high) != (0, 1):
        return replace(texture, pixels=(to_floats(source.pixels) - low) / max(high - low, 1e-30))
    return replace(texture, pixels=to_floats(source.pixels) / 2 + 0.5) if low < -0.1 else texture


def stored_type(role: str, source: Texture, target: Target) -> Any:
    """Deep data takes the type that the target can load. Colour keeps its own, and with it its colour space."""
    dtype = source.pixels.dtype
    if dtype == np.uint8 or role == "color" or source.content == Content.COLOR:
        return dtype
    wanted = deep_type(target, half=dtype == np.float16 and role != "height")
    would_clip = wanted == np.uint16 and source.content == Content.DATA and value_range(source) != (0, 1)
    return dtype if would_clip else wanted
