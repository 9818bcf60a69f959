"""A texture as a GPU holds and filters it."""

import numpy as np

from .arrays import Array
from .texture import to_linear


class MipChain:
    """Plain 2x2 averages, as an engine builds from a PNG. Reads give linear RGBA, and stop at the edges."""

    def __init__(self, pixels: Array, srgb: bool = False) -> None:
        missing = 4 - pixels.shape[2]
        self.bytes = np.pad(pixels, ((0, 0), (0, 0), (0, missing)), constant_values=255) if missing else pixels
        self.srgb = srgb
        self.height, self.width = pixels.shape[:2]
        self.reduced: dict[int, Array] = {}

    def texel(self, column: Array, row: Array, level: int = 0) -> Array:
        pixels = self._level(level)
        height, width = pixels.shape[:2]
        index = np.clip(row, 0, height - 1).astype(np.intp) * width + np.clip(column, 0, width - 1).astype(np.intp)
        return self._decoded(pixels.reshape(-1, 4).take(index, axis=0))

    def sample(self, u: Array, v: Array, level: Array) -> Array:
        """Trilinear."""
        level = np.clip(level, 0, min(self.width, self.height).bit_length() - 1)
        levels = range(int(level.min()), int(np.ceil(level.max())) + 1)
        if len(levels) == 1:
            return self._bilinear(u, v, levels[0])
        shares = (np.maximum(1 - abs(level - whole), 0)[..., None] for whole in levels)
        return np.sum(
            [self._bilinear(u, v, whole) * share for whole, share in zip(levels, shares, strict=True)], axis=0
        )

    def _bilinear(self, u: Array, v: Array, level: int) -> Array:
        x, y = u * (self.width >> level) - np.float32(0.5), v * (self.height >> level) - np.float32(0.5)
        left, top = np.floor(x), np.floor(y)
        across, down = (x - left)[..., None], (y - top)[..., None]
        rows = []
        for row in (top, top + 1):
            first = self.texel(left, row, level)
            rows.append(first + (self.texel(left + 1, row, level) - first) * across)
        return rows[0] + (rows[1] - rows[0]) * down

    def _level(self, level: int) -> Array:
        """Level 0 stays in bytes, which saves most of the memory."""
        if level and level not in self.reduced:
            above = self._level(level - 1)
            height, width = above.shape[0] // 2 * 2, above.shape[1] // 2 * 2
            quarters = (self._decoded(above[y:height:2, x:width:2]) for y in (0, 1) for x in (0, 1))
            self.reduced[level] = sum(quarters, np.float32(0)) * np.float32(0.25)  # pyright: ignore
        return self.reduced[level] if level else self.bytes

    def _decoded(self, pixels: Array) -> Array:
        return to_linear(pixels, self.srgb) if pixels.dtype == np.uint8 else pixels
