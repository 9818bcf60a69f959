"""The map of painted masks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.height_grid import between_texels
from ...core.texture import to_floats, to_type
from .blending import blended, keeping_masks, soft_of
from .masks import Series

if TYPE_CHECKING:  # Masks alone need no Blender.
    from .layout import Layout

COARSE = 256
MOST_MENDED, SLIP = 0.2, 0.02
"""Of one mask: the share of the shadow's path that may be mended; and the share of the face that always may."""


@dataclass(frozen=True)
class Side:
    series: Series
    levels: Array
    """Outside the head's islands, if those are known, each texel has the level of the nearest inside."""
    counts: Array | None
    """The texels that the face covers."""
    is_from_left: bool

    def mended(self) -> list[Array]:
        """For each mask, the texels that had to change."""
        changed = [lit != (self.levels > index) for index, lit in enumerate(self.series.lit)]
        return changed if self.counts is None else [each & self.counts for each in changed]

    def channels(self, dtype: Any) -> list[Array]:
        angles = blended(self.levels, self.series.degrees)
        return [keeping_masks(angles, self.levels, self.series.degrees, dtype), to_type(soft_of(angles), dtype)]


def sides_of(series: list[Series], layout: Layout | None) -> list[Side]:
    """With two, that for light from the character's left comes first."""
    texels = layout and layout.texels(*series[0].lit[0].shape)
    sides = [Side(each, each.levels(), None, True) for each in series]
    if texels:
        sides = [
            replace(each, levels=each.levels.take(texels.nearest).reshape(texels.shape), counts=texels.is_covered)
            for each in sides
        ]
    for side in sides:
        _require_order(side)
    places = (texels.index_of(layout.scan.between(layout.uvs)[layout.scan.is_front])) if layout and texels else None
    leftward = layout.scan.points[layout.scan.is_front, 0] if layout else None
    sides = [replace(each, is_from_left=_is_from_left(each, places, leftward)) for each in sides]
    if len(sides) == 2 and sides[0].is_from_left == sides[1].is_from_left:
        first, second = (each.series.names[0] for each in sides)
        raise InputError(f"the shadow sweeps the same way from {first} as from {second}. Paint one for the other side.")
    return sorted(sides, key=lambda each: not each.is_from_left)


def _require_order(side: Side) -> None:
    """A slip of the brush is mended. To mend masks that are out of order would be to throw them away."""
    series, counts = side.series, np.ones(side.levels.shape, bool) if side.counts is None else side.counts
    changes = [int(np.count_nonzero(each)) for each in side.mended()]
    if max(changes) <= SLIP * np.count_nonzero(counts):
        return
    path = np.count_nonzero(np.logical_or.reduce([each != series.lit[0] for each in series.lit[1:]]) & counts)
    if max(changes) > MOST_MENDED * path:
        order = ", ".join(f"{name} ({degrees:g}°)" for name, degrees in zip(series.names, series.degrees, strict=True))
        raise InputError(
            f"the masks are far from nested: {series.names[changes.index(max(changes))]} goes against the others over "
            f"{max(changes) / path:.0%} of the shadow's path. They were taken as {order}. "
            "Rename them, give --angles, or leave out what is no mask of this sweep."
        )


def _is_from_left(side: Side, places: Array | None, leftward: Array | None) -> bool:
    """The side that stays lit is the light's. With no head, the face is taken to look out of its picture."""
    if places is None or leftward is None:
        step = max(side.levels.shape) // COARSE + 1
        levels = side.levels[::step, ::step]
        found, leftward = levels.ravel(), np.indices(levels.shape)[1].ravel()
    else:
        found = side.levels.take(places)
    weights = (found > 0) + 1e-6  # What is never lit is mostly the background.
    return bool((weights * found) @ (leftward - np.average(leftward, weights=weights)) >= 0)


def other_side(channels: list[Array], layout: Layout) -> list[Array]:
    """Where no line mirrors the UVs, each point takes the angles of its twin, by way of UVs that are symmetric."""
    even, shape = layout.unwrapped(), channels[0].shape
    painted = [to_floats(each) for each in channels]
    between = even.texels(*shape).painted(layout.uvs, lambda uvs: _read(painted, uvs))
    planes = [np.ascontiguousarray(between[:, ::-1, at]) for at in range(2)]
    twins = layout.texels(*shape).painted(even.uvs, lambda uvs: _read(planes, uvs))
    return [to_type(twins[..., at], channels[0].dtype) for at in range(2)]


def _read(planes: list[Array], uvs: Array) -> Array:
    rows, columns = planes[0].shape
    return np.stack(
        [between_texels(each, (1 - uvs[:, 1]) * rows - 0.5, uvs[:, 0] * columns - 0.5) for each in planes], 1
    )


def record_of(sides: list[Side]) -> tuple[list[dict[str, Any]], float]:
    """Each mask's angle and the share of it that was mended, and the share of all texels that any mending touched."""
    entries, touched = [], np.zeros(sides[0].levels.shape, bool)
    total = touched.size if sides[0].counts is None else max(np.count_nonzero(sides[0].counts), 1)
    for side in sides:
        for name, degrees, changed in zip(side.series.names, side.series.degrees, side.mended(), strict=True):
            light, share = "left" if side.is_from_left else "right", np.count_nonzero(changed) / total
            entries.append({"name": name, "light": light, "degrees": round(degrees, 4), "mended": round(share, 8)})
            touched |= changed
    return entries, np.count_nonzero(touched) / total
