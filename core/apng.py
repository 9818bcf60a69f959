"""An animated PNG, which browsers play and other viewers show the first frame of."""

import struct
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from .arrays import Array
from .images import write_image


def write_animation(path: Path, frames: Sequence[Array], rate: int) -> None:
    """It loops. OpenImageIO encodes each frame, and their data is strung together."""
    height, width = frames[0].shape[:2]
    chunks, number = [], 0
    for index, frame in enumerate(frames):
        encoded = list(_chunks_of(frame))
        if not index:
            chunks += [encoded[0], (b"acTL", struct.pack(">II", len(frames), 0))]
        chunks.append((b"fcTL", struct.pack(">5I2H2B", number, width, height, 0, 0, 1, rate, 0, 0)))
        data = b"".join(body for kind, body in encoded if kind == b"IDAT")
        chunks.append((b"fdAT", struct.pack(">I", number + 1) + data) if index else (b"IDAT", data))
        number += 2 if index else 1
    framed = (
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in (*chunks, (b"IEND", b""))
    )
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def _chunks_of(frame: Array) -> Iterator[tuple[bytes, bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        write_image(path := Path(folder) / "frame.png", frame)
        content, start = path.read_bytes(), 8
    while start < len(content):
        size, kind = struct.unpack_from(">I4s", content, start)
        yield kind, content[start + 8 : start + 8 + size]
        start += size + 12
