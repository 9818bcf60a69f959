"""A surface's heights over a rectangle, as seen from above. Row 0 has the most Y, and NaN is no surface."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, blocks
from .baked import Length, Point
from .errors import InputError
from .mesh import area_vectors
from .padding import padded
from .raster import fragments
from .sphere import Sphere
from .views import Views

BLOCK = 4
"""Engines compress textures in blocks of this many texels."""
UPRIGHT = 1e-6
"""A wall that leans by less covers nothing. Its plane would give any height to a texel's centre that it touches."""
READS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class Area:
    """A rectangle of square texels, in Blender's axes and in metres."""

    corner: Array
    """X and Y of its outer edges, where they are least."""
    texel: float
    rows: int
    columns: int

    @property
    def extent(self) -> Array:
        return np.array([self.columns, self.rows]) * self.texel

    def centers(self) -> tuple[Array, Array]:
        """Each column's X as (1, columns), and each row's Y as (rows, 1)."""
        x, y = self.places(np.arange(self.rows), np.arange(self.columns))
        return x[None], y[:, None]

    def places(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """X and Y. A texel's centre has a whole row and column."""
        return self.corner[0] + (columns + 0.5) * self.texel, self.corner[1] + (self.rows - 0.5 - rows) * self.texel

    def cells(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The way back: rows and columns."""
        return self.rows - 0.5 - (y - self.corner[1]) / self.texel, (x - self.corner[0]) / self.texel - 0.5

    def views(self) -> Views:
        """For the rasteriser, whose depths are then heights."""
        (x, y), center, radius = self.centers(), np.append(self.corner + self.extent / 2, 0), self.extent.max() / 2
        return Views(Sphere(center, radius), np.eye(3)[None], (x - center[0]) / radius, (y.T - center[1]) / radius)

    def values(self, height: float = 0.0) -> dict[str, Any]:
        """For a bake's `shader`: what a parameter `bounds` of `shading/library/plan_maps.py` takes."""
        return {"bounds_corner": Point(np.append(self.corner, height)), "bounds_extent": Length(self.extent)}


def area_round(points: Array, size: int, margin: float = 0.0) -> Area:
    """With `size` texels along its longer side, and `margin` metres all round."""
    low, high = points[:, :2].min(axis=0) - margin, points[:, :2].max(axis=0) + margin
    texel = float((high - low).max()) / size
    if not texel > 0:
        raise InputError("Seen from above, it has no size. Check its scale, and that Z is up.")
    columns, rows = (min(BLOCK * max(math.ceil(side / texel / BLOCK - 1e-4), 1), size) for side in high - low)
    return Area((low + high - np.array([columns, rows]) * texel) / 2, texel, rows, columns)


def heights_over(triangles: Iterable[Array], area: Area) -> Array:
    """The highest surface at each texel's centre, from batches of (count, 3, 3)."""
    return _highest(map(without_walls, triangles), area.views())


def heights_from_above(triangles: Iterable[Array], corner: Array, side: float, size: int) -> Array:
    """The same over a square of size x size texels."""
    views = Views.filling(Sphere(np.append(corner[:2] + side / 2, 0), side / 2), np.eye(3)[None], size)
    return _highest(triangles, views)


def without_holes(values: Array) -> Array:
    """(rows, columns, channels), with what is NaN filled from its surroundings."""
    is_known = np.isfinite(values).all(axis=2)
    return values if is_known.all() else padded(np.nan_to_num(values), is_known)


def slopes_of(heights: Array, texel: float) -> Array:
    """(2, rows, columns): the rise over the run along X and along Y."""
    down, across = np.gradient(heights, np.float32(texel))
    return np.stack([across, -down])


def between_texels(values: Array, rows: Array, columns: Array) -> Array:
    """Bilinear reads of (rows, columns), which stop at the edges."""
    down, across = np.broadcast_arrays(rows, columns)
    flat, ys, xs = values.ravel(), down.ravel(), across.ravel()
    found = np.empty(len(ys), np.result_type(values, np.float32))
    for some in blocks(len(ys), READS_AT_ONCE):
        found[some] = _bilinear(flat, values.shape, ys[some], xs[some])
    return found.reshape(down.shape)


def resampled(values: Array, rows: Array, columns: Array) -> Array:
    """The same where each of some rows crosses each of some columns, which is several times quicker."""
    (top, down), (left, across) = _steps(rows, values.shape[0]), _steps(columns, values.shape[1])
    wide = values.take(left, axis=1) * (1 - across) + values.take(left + 1, axis=1) * across
    upper, found = wide[top], wide[top + 1]
    found -= upper
    found *= down[:, None]
    found += upper
    return found


def _bilinear(flat: Array, shape: tuple[int, ...], rows: Array, columns: Array) -> Array:
    (top, down), (left, across) = _steps(rows, shape[0]), _steps(columns, shape[1])
    first, rest = top * shape[1] + left, 1 - across
    upper, lower = (flat.take(at) * rest + flat.take(at + 1) * across for at in (first, first + shape[1]))
    return upper + (lower - upper) * down


def _steps(places: Array, count: int) -> tuple[Array, Array]:
    """The texel before each place, and the share of the way to the next."""
    inside = np.clip(places, 0, count - 1)
    before = np.minimum(np.floor(inside), count - 2)
    return before.astype(np.intp), (inside - before).astype(np.float32, copy=False)


def without_walls(triangles: Array) -> Array:
    x, y, z = np.abs(area_vectors(triangles)).T
    is_seen = z > UPRIGHT * (x + y)
    return triangles if is_seen.all() else triangles[is_seen]


def _highest(triangles: Iterable[Array], views: Views) -> Array:
    heights = np.full(views.shape[1:], -np.inf, np.float32)
    for batch in triangles:
        for _, pixel, depth in fragments(batch, views):
            np.maximum.at(heights.reshape(-1), pixel, depth)
    heights[~np.isfinite(heights)] = np.nan
    return heights
