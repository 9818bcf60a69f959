"""A texture as a GPU holds and filters it."""

import numpy as np

from .arrays import Array
from .texture import to_linear, to_rgba


class MipChain:
    """Plain 2x2 averages, as an engine builds from a PNG. Reads give linear RGBA."""

    def __init__(self, pixels: Array, srgb: bool = False, wrap: bool = False) -> None:
        self.stored, self.srgb, self.wrap = to_rgba(pixels), srgb, wrap
        self.height, self.width = pixels.shape[:2]
        self.reduced: dict[int, Array] = {}

    def texel(self, column: Array, row: Array, level: int = 0) -> Array:
        """Stops at the edges, wrapping or not."""
        pixels = self._level(level)
        height, width = pixels.shape[:2]
        index = np.clip(row, 0, height - 1).astype(np.intp) * width + np.clip(column, 0, width - 1).astype(np.intp)
        return self._decoded(pixels.reshape(-1, 4).take(index, axis=0), level)

    def sample(self, u: Array, v: Array, level: Array) -> Array:
        """Trilinear."""
        level = np.clip(level, 0, min(self.width, self.height).bit_length() - 1)
        levels = range(int(level.min()), int(np.ceil(level.max())) + 1) if level.size else [0]
        if len(levels) == 1:
            return self._bilinear(u, v, levels[0])
        shares = (np.maximum(1 - abs(level - whole), 0)[..., None] for whole in levels)
        return np.sum(
            [self._bilinear(u, v, whole) * share for whole, share in zip(levels, shares, strict=True)], axis=0
        )

    def level_for(self, along_x: tuple[Array, ...], along_y: tuple[Array, ...]) -> Array:
        """The mip that a GPU picks, from how far UV moves over a pixel in each direction."""
        spans = (np.hypot(u * self.width, v * self.height) for u, v in (along_x, along_y))
        return np.log2(np.maximum(np.maximum(*spans), np.float32(1)))

    def _bilinear(self, u: Array, v: Array, level: int) -> Array:
        width, height = self.width >> level, self.height >> level
        (left, right, across), (top, bottom, down) = self._between(u, width), self._between(v, height)
        upper, lower = (
            _mixed(self.texel(left, row, level), self.texel(right, row, level), across) for row in (top, bottom)
        )
        return _mixed(upper, lower, down)

    def _between(self, share: Array, size: int) -> tuple[Array, Array, Array]:
        """The two texels on either side of a place along one axis, and how far it is from the first."""
        at = share * size - np.float32(0.5)
        first = np.floor(at)
        second, past = first + 1, (at - first)[..., None]
        return (first % size, second % size, past) if self.wrap else (first, second, past)

    def _level(self, level: int) -> Array:
        """Level 0 stays as stored, which saves most of the memory."""
        if level and level not in self.reduced:
            above = self._level(level - 1)
            height, width = above.shape[0] // 2 * 2, above.shape[1] // 2 * 2
            quarters = (self._decoded(above[y:height:2, x:width:2], level - 1) for y in (0, 1) for x in (0, 1))
            self.reduced[level] = sum(quarters, np.float32(0)) * np.float32(0.25)  # pyright: ignore
        return self.reduced[level] if level else self.stored

    def _decoded(self, pixels: Array, level: int) -> Array:
        return pixels if level else to_linear(pixels, self.srgb)


def _mixed(first: Array, second: Array, share: Array) -> Array:
    return first + (second - first) * share
