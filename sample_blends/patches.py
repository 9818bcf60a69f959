"""Grids of quads from which the sample character is sewn, and their places in one UV map."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bakehouse.core.arrays import Array, normalized

MIRROR = np.array([-1.0, 1.0, 1.0])
GUTTER = 0.008


@dataclass(frozen=True)
class Patch:
    """Seen from outside, rows run down and columns to the right. Points that coincide are welded."""

    material: str
    points: Array
    """(Rows, columns, 3)."""
    bones: dict[str, Array | float] = field(default_factory=lambda: {"Head": 1.0})
    """Weights, for all of it or for each row."""
    place: tuple[float, float, float, float] | None = None
    """In the UV map: left, top, width and height. With none, it is packed."""
    blink: Array | None = None
    """Its points with the eyes shut."""

    def mirrored(self) -> "Patch":
        bones = {name.replace(".L", ".R"): weights for name, weights in self.bones.items()}
        blink = None if self.blink is None else self.blink[:, ::-1] * MIRROR
        return replace(self, points=self.points[:, ::-1] * MIRROR, bones=bones, blink=blink)

    def quads(self) -> Array:
        index = np.arange(self.points[..., 0].size).reshape(self.points.shape[:2])
        return np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1).reshape(-1, 4)

    def uvs(self) -> Array:
        assert self.place
        (left, top, width, height), (rows, columns, _) = self.place, self.points.shape
        across, down = np.meshgrid(np.linspace(0, width, columns), np.linspace(0, height, rows))
        return np.stack([left + across, top - down], axis=-1).reshape(-1, 2)

    def sides(self) -> Array:
        """Its width and height in metres."""
        return np.array([np.linalg.norm(np.diff(self.points, axis=at), axis=2).sum(axis=at).max() for at in (1, 0)])


def both_sides(*patches: Patch) -> list[Patch]:
    return [*patches, *(patch.mirrored() for patch in patches)]


def spline(keys: Any, at: int | Array) -> Array:
    """Catmull-Rom through evenly spaced keys: at shares of the way, or at so many even steps."""
    keys = np.array(keys, float)
    along = (np.linspace(0, 1, at) if isinstance(at, int) else at) * (len(keys) - 1)
    first = np.minimum(along.astype(int), len(keys) - 2)
    share, slopes = (along - first).reshape(*along.shape, *[1] * (keys.ndim - 1)), np.gradient(keys, axis=0)
    bend = slopes[first] * (1 - share) - slopes[first + 1] * share
    return keys[first] + (keys[first + 1] - keys[first]) * share**2 * (3 - 2 * share) + bend * share * (1 - share)


def tube(spine: Array, widths: Array, depths: Array, outward: Any, sides: int) -> Array:
    """Ellipses along a spine, with their depth towards `outward`, and the seam behind."""
    along = normalized(np.gradient(spine, axis=0))
    across = normalized(np.cross(outward, along))
    turn = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    wide, deep = across * widths[:, None], np.cross(along, across) * depths[:, None]
    return spine[:, None] + np.sin(turn) * wide[:, None] + np.cos(turn) * deep[:, None]


def lathe(profile: Any, sides: int, depth: float = 1.0) -> Array:
    """From radii and heights, top first, round Z."""
    radius, height = np.array(profile, float).T[..., None]
    turn = np.linspace(-np.pi, np.pi, sides + 1)
    return np.stack(np.broadcast_arrays(radius * np.sin(turn), -radius * np.cos(turn) * depth, height), axis=-1)


def ball(center: Any, radii: Any, sides: int = 10) -> Array:
    down = np.linspace(0, np.pi, sides * 2 // 3 + 1)
    return lathe(np.column_stack([np.sin(down), np.cos(down)]), sides) * radii + center


def packed(patches: Sequence[Patch], top: float) -> list[Patch]:
    """Those that have no place are put on shelves below `top`, as large as will fit."""
    sides = {index: patch.sides() for index, patch in enumerate(patches) if not patch.place}
    places = next(filter(None, (_shelved(sides, scale, top) for scale in np.arange(0.6, 0, -0.005))))
    return [replace(patch, place=places.get(index, patch.place)) for index, patch in enumerate(patches)]


def _shelved(sides: dict[int, Array], scale: float, top: float) -> dict[int, Any] | None:
    places, left, floor = {}, 1.0, top
    for index in sorted(sides, key=lambda index: -round(sides[index][1], 6)):
        width, height = np.maximum(sides[index] * scale, GUTTER)
        if left + width > 1 - GUTTER:
            left, top, floor = GUTTER, floor - GUTTER, floor - GUTTER - height
        places[index], left = (left, top, width, height), left + width + GUTTER
    return places if floor > GUTTER else None
