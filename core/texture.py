"""An image that a baker makes, and its file."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from . import oiio
from .arrays import Array
from .errors import InputError


class Content(Enum):
    COLOR = "sRGB colour"
    DATA = "plain values"
    MESH_NORMAL = "a mesh-space normal in RGB, which follows the target's axes"


@dataclass(frozen=True)
class Texture:
    pixels: Array
    """Bytes, as (rows from the top, columns, channels). Alpha is not premultiplied."""
    content: Content = Content.DATA


def to_bytes(values: Array) -> Array:
    return (np.clip(values, 0.0, 1.0) * 255 + 0.5).astype(np.uint8)


def to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def from_srgb(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


_LINEAR_OF_BYTE = from_srgb(np.arange(256, dtype=np.float32) / 255)


def to_linear(pixels: Array, srgb: bool) -> Array:
    """Bytes as the floats that a shader reads."""
    if not srgb:
        return pixels * np.float32(1 / 255)
    values = _LINEAR_OF_BYTE.take(pixels)
    values[..., 3:] = pixels[..., 3:] * np.float32(1 / 255)
    return values


def write_png(path: Path, pixels: Array) -> None:
    """With no colour tag, since some loaders would act on one."""
    library = oiio.library()
    spec = library.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], "uint8")
    spec.attribute("oiio:UnassociatedAlpha", 1)
    spec.attribute("DateTime", "")
    spec.attribute("png:compressionLevel", 3)
    spec.attribute("png:filter", 0x20)  # "Up" alone. Trying every filter on every row doubles the time.
    file = library.ImageOutput.create("png")
    if not (file.open(str(path), spec) and file.write_image(np.ascontiguousarray(pixels)) and file.close()):
        raise OSError(file.geterror().strip())
    # The writer does not notice when its last buffer meets a full disk.
    with path.open("rb") as written:
        written.seek(max(path.stat().st_size - 8, 0))
        if written.read(4) != b"IEND":
            raise OSError("the disk is full")


def read_png(path: Path) -> Array:
    library = oiio.library()
    config = library.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    file = library.ImageInput.open(str(path), config)
    pixels = file and file.read_image("uint8")
    if pixels is None:
        reason = (file.geterror() if file else library.geterror()).strip().splitlines()[0]
        raise InputError(f"{path} cannot be read as an image: {reason}")
    file.close()
    return pixels
