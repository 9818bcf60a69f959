"""Small sRGB pictures of 0-1, and their JPEGs."""

import tempfile
from pathlib import Path

import numpy as np

from ...core import oiio
from ...core.arrays import Array
from ...core.texture import to_bytes, to_floats, to_rgba, to_srgb
from ...core.thumbnails import exposed, is_light
from .drawing import Drawn

VIEW, TEXTURE, ICON = 176, 84, 46
"""The sides at which the page shows them."""
BACKDROP = (0.90, 0.91, 0.93), (0.76, 0.78, 0.81)
"""At the top and at the bottom."""
CHECKER = 6


def lit(drawn: Drawn, toward: Array, light: Array) -> Array:
    """By a sun and a sky. A face is lit on the side that is seen."""
    normals = drawn.normal * np.where(drawn.normal @ toward < 0, -1, 1)[..., None]
    brightness = 0.36 + 0.1 * normals[..., 2] + 0.62 * np.maximum(normals @ light, 0)
    color, coverage = to_srgb(np.nan_to_num(drawn.color * brightness[..., None]).clip(0, 1)), drawn.coverage[..., None]
    return shrunk(color * coverage + np.linspace(*BACKDROP, len(color))[:, None] * (1 - coverage), VIEW)


def thumbnail(pixels: Array, side: int = TEXTURE) -> Array:
    """Values as they are stored. Floats past 0-1 are exposed or spread over it, and a table's texels stay sharp."""
    stride = max(max(pixels.shape[:2]) // (4 * side), 1)
    values = np.nan_to_num(to_floats(to_rgba(pixels[::stride, ::stride])))
    color, alpha = values[..., :3], values[..., 3:]
    if is_light(color):
        color = exposed(color)
    elif color.min() < -0.01 or color.max() > 1.01:
        color = (color - color.min()) / (np.ptp(color) or 1)
    # Only an alpha that cuts something out is shown as one. Others hold depths, lengths and indices.
    if pixels.dtype == np.uint8 and np.mean(alpha == 0) > 0.02:
        checks = (np.indices(alpha.shape[:2]) * side // max(alpha.shape) // CHECKER).sum(axis=0) % 2
        color = color * alpha + (0.82 + 0.08 * checks[..., None]) * (1 - alpha)
    return shrunk(color, side)


def shrunk(picture: Array, side: int) -> Array:
    """To that longer side: by means where it is larger, and by repeats where it is smaller."""
    longer = max(picture.shape[:2])
    for axis, size in enumerate(picture.shape[:2]):
        count = max(size * side // longer, 1)
        starts = np.arange(count) * size // count
        widths = np.maximum(np.diff(starts, append=size), 1)
        picture = np.add.reduceat(picture, starts, axis) / widths.reshape(-1, *[1] * (2 - axis))
    return picture


def jpeg(picture: Array) -> bytes:
    library = oiio.library()
    spec = library.ImageSpec(picture.shape[1], picture.shape[0], 3, "uint8")
    spec.attribute("compression", "jpeg:82")
    with tempfile.TemporaryDirectory() as folder:
        file, path = library.ImageOutput.create("jpeg"), Path(folder) / "picture.jpg"
        if not (
            file.open(str(path), spec) and file.write_image(np.ascontiguousarray(to_bytes(picture))) and file.close()
        ):
            raise OSError(file.geterror().strip())
        return path.read_bytes()
