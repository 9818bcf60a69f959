"""Light as half floats, or as two 8-bit maps. `shader.py` reads both."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.texture import LUMINANCE, Content, Sampling, Texture, to_bytes, to_srgb
from ..common.light.scenarios import role_in
from .settings import Storage

ROLES = {Storage.EXR: ("light",), Storage.BYTES: ("light_color", "light_luminance")}
SAMPLING = Sampling(mipmaps=False)
"""A mip would mix charts."""
EXACT = Sampling(mipmaps=False, exact=True)
LEAST_STOPS, MOST_STOPS = 1.0, 14.0


def encoded(
    images: Sequence[Array], is_seen: Sequence[Array], storage: Storage
) -> tuple[dict[str, Texture], dict[str, Any]]:
    """The textures, and the shader's values. All scenarios share one curve, so that a game can swap their maps."""
    if storage == Storage.EXR:
        halves = (Texture(image.astype(np.float16), sampling=EXACT) for image in images)
        return {role_in("light", index): each for index, each in enumerate(halves)}, {}
    luminances = [image @ np.float32(LUMINANCE) for image in images]
    top = max(float(each.max()) for each in luminances)
    lit = (each[seen & (each > 0)] for each, seen in zip(luminances, is_seen, strict=True))
    dim = min((float(np.quantile(each, 0.05)) for each in lit if len(each)), default=top)
    stops = float(np.clip(np.log2(top / dim + 1), LEAST_STOPS, MOST_STOPS))
    knee, textures = top / (2**stops - 1), {}
    for index, (image, luminance) in enumerate(zip(images, luminances, strict=True)):
        hue = (image + 1e-3 * knee) / (image.max(axis=2, keepdims=True) + 1e-3 * knee)
        textures[role_in("light_color", index)] = Texture(to_bytes(to_srgb(hue)), Content.COLOR, SAMPLING)
        steps = to_bytes(np.log2(luminance / knee + 1) / stops + _dither(len(image)))
        textures[role_in("light_luminance", index)] = Texture(steps[..., None], sampling=EXACT)
    return textures, {"light_knee": knee, "light_stops": stops}


def _dither(size: int) -> Array:
    """Under half a step either way, which breaks up bands and leaves black as it is."""
    rows, columns = np.indices((size, size), sparse=True)
    return (((0.7548777 * columns + 0.5698403 * rows) % 1 - 0.5) * (0.9 / 255)).astype(np.float32)
