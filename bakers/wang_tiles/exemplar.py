"""The maps of a material as one stack of channels, so that whatever is done to one is done to all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array
from ...core.texture import Content, Texture, full_scale, to_floats, to_type
from .scaling import reduced, resized

COLOR_WEIGHT = 2.0
"""A mismatch shows more in the colour than in any other map."""
FAINT, FAINT_STEP = 0.02, 0.004
"""A map that varies less than this holds little but noise, and is not amplified further."""
SAMPLED_LINES = 64


@dataclass(frozen=True)
class Exemplar:
    """Pairs of numbers are (down, across). Planes are floats, as (channels of all maps, rows, columns)."""

    maps: dict[str, Texture]
    """All of one size."""
    wraps: tuple[bool, bool]
    """Whether the source tiles, so that a patch may run over its border."""

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns, _ = next(iter(self.maps.values())).pixels.shape
        return rows, columns

    @cached_property
    def channels(self) -> dict[str, slice]:
        """Where each map lies among the planes."""
        ends = np.cumsum([0, *(each.pixels.shape[2] for each in self.maps.values())])
        return {role: slice(start, end) for role, start, end in zip(self.maps, ends, ends[1:], strict=False)}

    @cached_property
    def colors(self) -> list[slice]:
        """Each triple of planes that may be a colour."""
        return [
            slice(self.channels[role].start, self.channels[role].start + 3)
            for role, each in self.maps.items()
            if each.pixels.shape[2] > 2 and each.content != Content.TANGENT_NORMAL
        ]

    @cached_property
    def weights(self) -> Array:
        """A factor for each plane that gives every map an equal say, whatever its contrast."""
        return self._equalising(self._variances, FAINT)

    @cached_property
    def step_weights(self) -> Array:
        """The same for steps between neighbouring texels."""
        steps = np.array([self._sample(0, 1), self._sample(1, 0)]) - self._sample(0, 0)
        return self._equalising(np.square(steps).sum(axis=0).mean(axis=(1, 2)), FAINT_STEP)

    def contrast(self, role: str) -> float:
        """A map's standard deviation."""
        return float(np.sqrt(self._variances[self.channels[role]].mean()))

    def blank(self, shape: tuple[int, int]) -> Array:
        return np.zeros((len(self.weights), *shape), np.float32)

    def at(self, rows: Array, columns: Array) -> Array:
        """The planes' values at some texels."""
        index = rows % self.shape[0] * self.shape[1] + columns % self.shape[1]
        taken = (each.pixels.reshape(-1, each.pixels.shape[2]).take(index, axis=0) for each in self.maps.values())
        return np.concatenate([np.moveaxis(to_floats(each), -1, 0) for each in taken])

    def patch(self, start: Array, shape: tuple[int, int]) -> Array:
        """The planes of a rectangle."""
        planes = self.blank(shape)
        for role, channels in self.channels.items():
            pixels = window(self.maps[role].pixels, start, shape)
            scale = np.float32(1 / full_scale(pixels))
            np.multiply(pixels.transpose(2, 0, 1).copy(), scale, out=planes[channels], dtype=np.float32)
        return planes

    def reduced(self, factor: int) -> Array:
        return np.concatenate([reduced(each.pixels, factor) for each in self.maps.values()])

    def resized(self, shape: tuple[int, int]) -> "Exemplar":
        maps = {role: replace(each, pixels=resized(each.pixels, shape, self.wraps)) for role, each in self.maps.items()}
        return Exemplar(maps, self.wraps)

    def middle(self, most: int) -> "Exemplar":
        """At most so many texels a side."""
        down, across = (slice(max(size - most, 0) // 2, (size + most) // 2) for size in self.shape)
        maps = {
            role: replace(each, pixels=np.ascontiguousarray(each.pixels[down, across]))
            for role, each in self.maps.items()
        }
        return Exemplar(maps, (self.wraps[0] and self.shape[0] <= most, self.wraps[1] and self.shape[1] <= most))

    def store(self, planes: Array, into: dict[str, Array]) -> None:
        """Write planes into an array for each map. Normals get unit length, and floats keep to the source's range."""
        for role, channels in self.channels.items():
            for channel, plane in enumerate(self._mended(role, planes[channels])):
                into[role][..., channel] = to_type(plane, into[role].dtype)

    def _mended(self, role: str, planes: Array) -> Array:
        if self.maps[role].content == Content.TANGENT_NORMAL:
            return np.concatenate([_unit_normals(planes[:3]), planes[3:]])
        return planes.clip(*self._float_ranges[role]) if role in self._float_ranges else planes

    @cached_property
    def _variances(self) -> Array:
        return self._sample(0, 0).var(axis=(1, 2))

    def _sample(self, down: int, across: int) -> Array:
        rows, columns = (spread(SAMPLED_LINES, size - 1) for size in self.shape)
        return self.at(rows[:, None] + down, columns + across)

    def _equalising(self, variances: Array, least: float) -> Array:
        weights = np.empty(len(variances), np.float32)
        for role, channels in self.channels.items():
            say = COLOR_WEIGHT if self.maps[role].content == Content.COLOR else 1.0
            weights[channels] = (say / max(float(variances[channels].sum()), least**2)) ** 0.5
        return weights

    @cached_property
    def _float_ranges(self) -> dict[str, tuple[float, float]]:
        floats = ((role, to_floats(each.pixels)) for role, each in self.maps.items() if each.pixels.dtype.kind == "f")
        return {role: (float(values.min()), float(values.max())) for role, values in floats}


def spread(count: int, size: int) -> Array:
    """Places all along a side. Steps of the golden ratio fall in with no pattern."""
    return (np.arange(1, count + 1) * 0.6180339887 % 1 * size).astype(int)


def window(pixels: Array, start: Array, shape: tuple[int, int]) -> Array:
    """A rectangle of (rows, columns, ...), which goes on from the far side where it passes a border."""
    top, left = start[0] % pixels.shape[0], start[1] % pixels.shape[1]
    inside = pixels[top : top + shape[0], left : left + shape[1]]
    if inside.shape[1] < shape[1]:
        inside = np.hstack([inside, pixels[top : top + shape[0], : shape[1] - inside.shape[1]]])
    if len(inside) < shape[0]:
        inside = np.vstack([inside, window(pixels, np.array([0, left]), (shape[0] - len(inside), shape[1]))])
    return inside


def _unit_normals(encoded: Array) -> Array:
    vectors = encoded - np.float32(0.5)
    vectors[2] += np.float32(1e-7)  # So that a blank texel points straight out.
    vectors *= 0.5 / np.sqrt(np.square(vectors).sum(axis=0))
    return vectors + np.float32(0.5)
