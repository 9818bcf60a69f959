"""Image files. Values are read and written as they are: no colour tag is written or acted on, and alpha is straight."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from . import oiio
from .arrays import Array
from .errors import InputError

LARGEST_SIDE = 16_384
OIIO_TYPES = {"uint8": "uint8", "uint16": "uint16", "float16": "half", "float32": "float"}


def suffix_for(pixels: Array) -> str:
    return ".exr" if pixels.dtype.kind == "f" else ".png"


def write_image(path: Path, pixels: Array, is_noisy: bool = False) -> None:
    """From (rows from the top, columns, channels), in the pixels' own type."""
    library = oiio.library()
    spec = library.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], OIIO_TYPES[pixels.dtype.name])
    spec.attribute("DateTime", "")
    suffix = suffix_for(pixels)
    if suffix == ".png":
        spec.attribute("oiio:UnassociatedAlpha", 1)
        spec.attribute("png:compressionLevel", 3)
        spec.attribute("png:filter", 0x20)  # "Up" alone. Trying every filter on every row doubles the time.
        if is_noisy:
            spec.attribute("compression", "huffman")
    else:
        spec.attribute("compression", "zip:1")
    file = library.ImageOutput.create(suffix[1:])
    if not (file.open(str(path), spec) and file.write_image(np.ascontiguousarray(pixels)) and file.close()):
        raise OSError(file.geterror().strip())
    # The writers do not notice when their last buffer meets a full disk.
    if not _is_whole(path, suffix):
        raise OSError("the disk is full")


def _is_whole(path: Path, suffix: str) -> bool:
    if suffix == ".png":
        with path.open("rb") as written:
            written.seek(max(path.stat().st_size - 8, 0))
            return written.read(4) == b"IEND"
    file = oiio.library().ImageInput.open(str(path))
    return bool(file) and file.read_scanline(file.spec().height - 1, 0) is not None and file.close()


def image_size(path: Path) -> tuple[int, int]:
    """Width and height, from the header alone."""
    with _opened(path) as file:
        return file.spec().width, file.spec().height


def read_image(path: Path) -> Array:
    """(Rows from the top, columns, at most 4 channels), as uint8, uint16, float16 or else float32."""
    with _opened(path) as file:
        stored = str(file.spec().format)
        kind = stored if stored in OIIO_TYPES.values() else "float"
        pixels = file.read_image(0, 0, 0, min(file.spec().nchannels, 4), kind)
        if pixels is None or file.has_error:
            raise _unreadable(path, file.geterror())
    return pixels


def decode_image(content: bytes) -> Array:
    """The same from a file's bytes, such as a .glb embeds."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "image").write_bytes(content)
        return read_image(path)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    library = oiio.library()
    config = library.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    file = library.ImageInput.open(str(path), config)
    if not file:
        raise _unreadable(path, library.geterror())
    try:
        width, height = file.spec().width, file.spec().height
        if max(width, height) > LARGEST_SIDE:
            raise InputError(f"{path} is {width}x{height}, and the limit is {LARGEST_SIDE} a side. Scale it down.")
        yield file
    finally:
        file.close()


def _unreadable(path: Path, error: str) -> InputError:
    return InputError(f"{path} cannot be read as an image: {next(iter(error.strip().splitlines()), 'it is damaged')}")
