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
    pixels, mended = pixels[..., : 3 if pixels.shape[2] > 2 else 1], 0
    if is_float := pixels.dtype.kind == "f":
        pixels, mended = mended_texels(pixels, image.name)
    panorama = resized(pixels, width, width // 2, lambda rows: _as_light(rows, srgb=not is_float))
    return Radiance(panorama if panorama.shape[2] == 3 else panorama.repeat(3, axis=2), mended)


def mended_texels(pixels: Array, name: str) -> tuple[Array, int]:
    """Also counts them. What is no number takes its neighbours' light. What is endless is a sun that overflowed."""
    bands = [rows for rows in blocks(len(pixels), ROWS_AT_ONCE) if not _is_light(pixels[rows])]
    if not bands:
        return pixels, 0
    unknown = sum(np.count_nonzero(np.isnan(pixels[rows]).any(axis=2)) for rows in bands)
    if unknown > MOST_UNKNOWN * pixels[..., 0].size:
        raise InputError(f"{name} has {unknown:,} texels that are not numbers, too many to fill. Export it again.")
    pixels, count, negative = pixels.copy(), 0, 0.0
    for rows in bands:
        band = pixels[rows].astype(np.float32)
        count += np.count_nonzero(~(np.isfinite(band) & (band >= 0)).all(axis=2))
        is_known = ~np.isnan(band).any(axis=2)
        band = np.nan_to_num(band, nan=0.0, posinf=LARGEST_HALF, neginf=0.0)
        negative -= float(np.minimum(band, 0).sum(dtype=np.float64))
        pixels[rows] = np.maximum(band if is_known.all() else padded(band, is_known), 0)
    if negative > MOST_NEGATIVE * pixels.sum(dtype=np.float64):
        raise InputError(f"{name} is largely negative, so it is no picture of light. Give an HDR panorama.")
    return pixels, int(count)


def _is_light(rows: Array) -> bool:
    values = rows.astype(np.float32, copy=False)
    return bool(values.min() >= 0 and values.max() < np.inf)


def _as_light(rows: Array, srgb: bool) -> Array:
    return to_linear(rows, srgb=True) if srgb else rows.astype(np.float32, copy=False)
