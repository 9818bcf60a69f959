"""Frames of wind as a flipbook with its shader's values, and the way back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....core.arrays import Array, blocks, dots
from ....core.baked import Length, Point, blender_matrix
from ....core.errors import InputError
from ....core.flipbook import SAMPLING, Flipbook
from ....core.progress import Progress
from ....core.targets import Target
from ....core.texture import Content, Texture, deep_type, to_floats
from ....core.vector_texels import FULL, vector_code
from ...stored import Stored

FASTEST = 1000.0
"""In metres a second. Anything faster comes of a wrong scale."""


@dataclass(frozen=True)
class Layout:
    """Where a flipbook of wind lies in the world, and how fast it plays."""

    book: Flipbook
    corner: Array
    extent: float
    rate: float
    start: float = 0.0
    """The time of the first frame, in seconds: that of the source's."""

    @property
    def texel(self) -> float:
        return self.extent / self.book.width

    def values(self, role: str) -> dict[str, Any]:
        """For `Baked.shader`, where a shader's parameter of the role's name is a `WindMap`."""
        own = {"corner": Point(self.corner), "extent": Length(self.extent), "start": self.start, "rate": self.rate}
        return {f"{role}_{name}": value for name, value in (own | self.book.values("book")).items()}

    def centers(self) -> tuple[Array, Array]:
        """The X of each column and the Y of each row, from the corner."""
        steps = (np.arange(self.book.width, dtype=np.float32) + 0.5) * np.float32(self.texel)
        return steps, steps[::-1]


@dataclass(frozen=True)
class StoredWind:
    texture: Texture
    shader: dict[str, Any]
    top_speed: float


def stored_wind(
    role: str, layout: Layout, frames: Iterable[tuple[int, Array]], target: Target, progress: Progress
) -> StoredWind:
    """Each comes after its index, as ([slices,] rows, columns, 3) in m/s. Only the texture is ever held whole."""
    book, top_speed = layout.book, 0.0
    pixels = book.blank(3, np.float16)
    for done, (index, frame) in enumerate(frames, 1):
        speed = float(np.sqrt(dots(frame, frame).max()))
        if not speed <= FASTEST:
            raise InputError(
                f"The wind reaches {speed:,.0f} m/s, and the limit is {FASTEST:,.0f}. "
                "Weaken what drives it, or bring the source to its real size with --scale."
            )
        top_speed = max(top_speed, speed)
        book.put(pixels, index, frame)
        progress.report(done / book.frames)
    code = vector_code(target, top_speed * 1.001)
    texels = pixels.view(code.dtype)
    if texels.dtype != pixels.dtype:
        for rows in blocks(len(pixels), 64):
            texels[rows] = code.texels(pixels[rows].astype(np.float32))
    shader = layout.values(role) | {f"{role}_zero": code.zero, f"{role}_scale": Length(code.scale)}
    return StoredWind(Texture(texels, Content.VECTOR, SAMPLING), shader, top_speed)


class WindFile:
    """A stored flipbook, read by the format's rules and not by the shader, in Blender's axes and in metres."""

    def __init__(self, stored: Stored, role: str) -> None:
        values, self.pixels = stored.baked.shader, stored.baked.textures[role].pixels
        book, to_metres = Flipbook.recorded(values, f"{role}_book"), blender_matrix(stored.target)
        wanted = np.dtype(deep_type(stored.target, half=True))
        is_whole = min(book.width, book.height, book.frames, book.slices) > 0
        if not is_whole or (self.pixels.shape, self.pixels.dtype) != ((*book.size[::-1], 3), wanted):
            raise InputError(f"{stored.paths[role]} is not the RGB flipbook of {wanted} that was recorded. Bake again.")
        extent = values[f"{role}_extent"] / stored.target.conventions.units_per_metre
        corner = np.array(values[f"{role}_corner"]) @ to_metres
        self.layout = Layout(book, corner, extent, values[f"{role}_rate"], values[f"{role}_start"])
        self.zero = np.float32(values[f"{role}_zero"])
        self.matrix = (to_metres * values[f"{role}_scale"]).astype(np.float32)
        self.quantum = float(np.abs(self.matrix).max()) / FULL if wanted == np.uint16 else 0.0
        """The step between whole numbers, in m/s. They were half floats first."""

    def frame(self, index: int, borders: bool = False) -> Array:
        """(slices from the floor, rows from the most Y, columns, 3)."""
        return (to_floats(self.layout.book.take(self.pixels, index, borders)) - self.zero) @ self.matrix
