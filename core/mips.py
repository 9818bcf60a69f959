"""A texture as a GPU holds and filters it."""

import math

import numpy as np

from .arrays import Array, mixed
from .texture import to_linear, to_rgba


class MipChain:
    """Plain 2x2 averages, as an engine builds from a PNG. Reads give linear RGBA."""

    def __init__(self, pixels: Array, srgb: bool = False, wrap: bool = False) -> None:
        self.stored, self.srgb, self.wrap = to_rgba(pixels), srgb, wrap
        self.height, self.width = pixels.shape[:2]
        self.reduced: dict[int, Array] = {}

    def texel(self, column: Array, row: Array, level: int = 0) -> Array:
        """Stops at the edges, wrapping or not."""
        height, width = self._level(level).shape[:2]
        return self._taken(_within(row, height) * width, _within(column, width), level)

    def sample(self, u: Array, v: Array, level: Array) -> Array:
        """Trilinear."""
        held: Array = np.clip(level, 0, min(self.width, self.height).bit_length() - 1)
        levels = range(int(held.min()), math.ceil(float(held.max())) + 1) if held.size else range(1)
        if len(levels) == 1:
            return self._bilinear(u, v, levels[0])
        return np.sum([_weighted(self._bilinear(u, v, whole), held, whole) for whole in levels], axis=0)

    def level_for(self, along_x: tuple[Array, ...], along_y: tuple[Array, ...]) -> Array:
        """The mip that a GPU picks, from how far UV moves over a pixel in each direction."""
        longer: Array = np.maximum(self._span(*along_x), self._span(*along_y))
        return np.log2(np.maximum(longer, np.float32(1)))

    def _span(self, u: Array, v: Array) -> Array:
        return np.hypot(u * self.width, v * self.height)

    def _bilinear(self, u: Array, v: Array, level: int) -> Array:
        width, height = self.width >> level, self.height >> level
        left, right, across = self._between(u, width)
        top, bottom, down = self._between(v, height)

        def along(start: Array) -> Array:
            return mixed(self._taken(start, left, level), self._taken(start, right, level), across)

        return mixed(along(top * width), along(bottom * width), down)

    def _between(self, share: Array, size: int) -> tuple[Array, Array, Array]:
        """The two texels on either side of a place along one axis, and how far it is from the first."""
        at: Array = share * size - np.float32(0.5)
        first: Array = np.floor(at)
        past: Array = at - first
        return self._index(first, size), self._index(first + 1, size), past[..., None]

    def _index(self, place: Array, size: int) -> Array:
        return _within(place % size if self.wrap else place, size)

    def _taken(self, row_start: Array, column: Array, level: int) -> Array:
        return self._decoded(self._level(level).reshape(-1, 4).take(row_start + column, axis=0), level)

    def _level(self, level: int) -> Array:
        """Level 0 stays as stored, which saves most of the memory."""
        if level and level not in self.reduced:
            self.reduced[level] = self._halved(level - 1)
        return self.reduced[level] if level else self.stored

    def _halved(self, level: int) -> Array:
        above = self._level(level)
        height, width = above.shape[0] // 2, above.shape[1] // 2
        total: Array = np.zeros((height, width, 4), np.float32)
        for y, x in ((0, 0), (0, 1), (1, 0), (1, 1)):
            np.add(total, self._decoded(above[y : 2 * height : 2, x : 2 * width : 2], level), out=total)
        return total * np.float32(0.25)

    def _decoded(self, pixels: Array, level: int) -> Array:
        return pixels if level else to_linear(pixels, self.srgb)


def _within(place: Array, size: int) -> Array:
    return np.clip(place, 0, size - 1).astype(np.intp)


def _weighted(values: Array, level: Array, whole: int) -> Array:
    """By how near the level that is asked for is to this one."""
    gap: Array = np.abs(level - whole)
    share: Array = np.maximum(1 - gap, 0)
    return values * share[..., None]
