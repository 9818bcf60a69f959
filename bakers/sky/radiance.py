"""An image's texels as light, with those mended that cannot be light."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, blocks
from ...core.baked import LARGEST_HALF
from ...core.errors import InputError
from ...core.maps import Map, Maps
from ...core.padding import padded
from ...core.panoramas import resized
from ...core.texture import to_linear

MOST_UNKNOWN = 0.05
"""The share of texels that may be no numbers."""
MOST_NEGATIVE = 0.25
"""Of the light, the share that may be below 0. Lossy compression and wide gamuts leave far less."""
ENDLESS = 1e12
"""Far above the sun in any unit. Some programs write their largest float for what overflowed."""
ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Radiance:
    panorama: Array
    """Linear RGB in Blender's panorama."""
    mended: int = 0
    """The source's texels that were negative, endless or no numbers."""
    walls: Array | None = None
    """Metres to a room's sides, in the order of the setting. Open ones are endless."""


def only_image(maps: Maps) -> Map:
    if maps.earlier and maps.earlier.kind == "sky":
        raise InputError("this sky is baked already, and has lost its sun. Give that bake's source.")
    if len(maps.by_role) != 1:
        listed = ", ".join(each.name for each in list(maps.by_role.values())[:4])
        raise InputError(f"a sky is one panorama, and this has {len(maps.by_role)} images: {listed}. Give one of them.")
    (image,) = maps.by_role.values()
    if max(image.size) == 6 * min(image.size):
        raise InputError(f"{image.name} is a row of cube faces, by its shape. Give an equirectangular panorama.")
    return image


def image_radiance(image: Map, width: int) -> Radiance:
    """Whole numbers are sRGB, and floats linear. Alpha is left out."""
    pixels = image.decode()
    pixels, is_float = pixels[..., : 3 if pixels.shape[2] > 2 else 1], pixels.dtype.kind == "f"
    mended = mend(pixels, image.name) if is_float else 0
    panorama = resized(pixels, width, width // 2, lambda rows: _as_light(rows, srgb=not is_float))
    return Radiance(panorama if panorama.shape[2] == 3 else panorama.repeat(3, axis=2), mended)


def mend(pixels: Array, name: str) -> int:
    """In place, and counts them. What is no number gets its neighbours' light. What is endless is an overflowed sun."""
    count, unknown, negative = 0, 0, 0.0
    for rows in blocks(len(pixels), ROWS_AT_ONCE):
        band = pixels[rows].astype(np.float32, copy=False)
        if band.min() >= 0 and band.max() < ENDLESS:
            continue
        is_light = (band >= 0) & (band < ENDLESS)
        count += np.count_nonzero(~np.logical_and.reduce(np.moveaxis(is_light, 2, 0)))
        bad, is_known = band[~is_light], np.ones(band.shape[:2], bool)
        negative -= float(bad[(bad < 0) & (bad > -ENDLESS)].sum(dtype=np.float64))
        if np.isnan(bad).any():
            is_known = ~np.isnan(band).any(axis=2)
            unknown += np.count_nonzero(~is_known)
        if unknown > MOST_UNKNOWN * pixels[..., 0].size or not is_known.any():
            raise InputError(f"{name} has too many texels that are not numbers to fill them. Export it again.")
        band[~is_light] = np.where(bad > 0, LARGEST_HALF, 0)
        pixels[rows] = band if is_known.all() else padded(band, is_known)
    if negative and negative > MOST_NEGATIVE * pixels.sum(dtype=np.float64):
        raise InputError(f"{name} is largely negative, so it is no picture of light. Give an HDR panorama.")
    return int(count)


def _as_light(rows: Array, srgb: bool) -> Array:
    return to_linear(rows, srgb=True) if srgb else rows.astype(np.float32, copy=False)
