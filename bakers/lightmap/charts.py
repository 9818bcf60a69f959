"""Cuts a mesh into charts that lie flat without overlap: patches that face one side of their object's box."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.edges import following, patches, twins_of
from ...core.groups import group_max, group_min, group_sums
from ...core.mesh import Mesh, area_vectors, edge_vectors
from ...core.raster import runs, spans
from ...core.views import axes_toward
from .welding import by_owner, corner_numbers

SIDES = np.vstack([np.eye(3), -np.eye(3)])
FAVOUR = np.array([0.0, 0.001, 0.002] * 2)
"""So that rounding does not scatter a face at 45° between two sides."""
LEAST_FACING = 0.45
"""The cosine at which a triangle may still be seen from its chart's side."""
HARD = np.cos(np.radians(15))
NARROW = 2.0
"""In texels. A narrower patch is not worth a chart's padding."""
SPLITS = 8


class Charts(NamedTuple):
    labels: Array
    """Of the triangles."""
    flat: Array
    """(triangles, 3), complex, in metres. Each chart lies along the real axis, and starts at 0."""
    extents: Array


def charted(mesh: Mesh, owners: Array, turns: Array, texel: float) -> Charts:
    """`turns` are the rotations of the objects that own the triangles, and `texel` is about a texel's width."""
    corners = mesh.positions[mesh.triangles].astype(np.float64)
    twins = twins_of(corner_numbers(mesh, by_owner(owners)))
    own = _Shape((corners - corners[:, :1].mean(axis=0)) @ turns[owners], twins)
    sides = own.sides(texel)
    joined = (sides[own.across] == sides[:, None]).ravel() & ~own.creases(mesh.corner_normals(), texel)
    cuts = np.full(len(sides), np.nan)
    for _ in range(SPLITS):
        labels = patches(twins, joined)
        charts, depths = own.projected(labels, sides)
        cuts = _depths_between_layers(charts, depths, texel)[labels]
        if np.isnan(cuts).all():
            return charts
        is_above = depths.mean(axis=1) > cuts
        joined &= (is_above[own.across] == is_above[:, None]).ravel()
    return own.projected(patches(twins, joined & np.isnan(cuts).repeat(3)), sides)[0]


class _Shape:
    """Triangles in their objects' axes."""

    def __init__(self, corners: Array, twins: Array) -> None:
        self.corners, self.twins, self.vectors = corners, twins, area_vectors(corners)
        self.areas, self.normals = np.linalg.norm(self.vectors, axis=1), normalized(self.vectors)
        self.lengths = np.linalg.norm(edge_vectors(corners), axis=2)
        self.has_area = self.areas > 1e-7 * self.lengths.max(axis=1) ** 2
        self.across = (np.where(twins < 0, np.arange(len(twins)), twins) // 3).reshape(-1, 3)

    def sides(self, texel: float) -> Array:
        """Bevels and slivers go with their largest neighbour, if they can be seen from its side."""
        facing = np.where(self.has_area[:, None], self.normals @ SIDES.T, 1.0)
        sides, rows = (facing + FAVOUR).argmax(axis=1), np.arange(len(facing))[:, None]
        for _ in range(3):
            labels = patches(self.twins, (sides[self.across] == sides[:, None]).ravel())
            sizes = np.bincount(labels, self.areas)[labels]
            offers = np.where(facing[rows, sides[self.across]] > LEAST_FACING, sizes[self.across], 0)
            moves = (offers.max(axis=1) > sizes) & (self._widths(labels) < NARROW * texel)
            if not moves.any():
                break
            sides = np.where(moves, sides[self.across[rows[:, 0], offers.argmax(axis=1)]], sides)
        return sides

    def creases(self, normals: Array, texel: float) -> Array:
        """Hard edges between two wide faces, such as a roof's ridge, where the light jumps."""
        normals = normals.reshape(-1, 3)
        is_hard = (self.twins >= 0) & (dots(normals, normals[following(self.twins)]) < HARD)
        is_wide = self._widths(patches(self.twins, ~is_hard)) > NARROW * texel
        return is_hard & (is_wide[self.across] & is_wide[:, None]).ravel()

    def projected(self, labels: Array, sides: Array) -> tuple[Charts, Array]:
        """Along each chart's mean normal if that shows all of it, or else along its side. Also the corners' depths."""
        count = int(labels.max()) + 1
        towards = normalized(group_sums(labels, self.vectors, count))
        facing = np.where(self.has_area, dots(self.normals, towards[labels]), 1.0)
        is_steep = (group_min(labels, facing, count) < LEAST_FACING) | ~towards.any(axis=1)
        towards[labels[is_steep[labels]]] = SIDES[sides[is_steep[labels]]]
        seen = self.corners @ axes_toward(towards)[labels].transpose(0, 2, 1)
        shown = np.bincount(labels, dots(self.vectors, towards[labels]))
        enlarged = np.sqrt(np.clip(np.bincount(labels, self.areas) / np.maximum(shown, 1e-30), 1, 4))
        flat = (seen[..., 0] + 1j * seen[..., 1]) * enlarged[labels, None]
        return _squared(labels, flat, self._is_border(labels)), seen[..., 2]

    def _is_border(self, labels: Array) -> Array:
        return (labels[self.across] != labels[:, None]) | (self.twins.reshape(-1, 3) < 0)

    def _widths(self, labels: Array) -> Array:
        """Of each triangle's patch, if it is a strip."""
        borders = np.bincount(labels, (self.lengths * self._is_border(labels)).sum(axis=1))
        return (2 * np.bincount(labels, self.areas) / np.maximum(borders, 1e-30))[labels]


def _squared(labels: Array, flat: Array, is_border: Array) -> Charts:
    """Turned so that the longer borders run along the axes. A fourth power makes the four ways of a square one."""
    count, edges = int(labels.max()) + 1, (flat[:, [1, 2, 0]] - flat) * is_border
    ways = (edges**4).sum(axis=1)
    sums = np.bincount(labels, ways.real) + 1j * np.bincount(labels, ways.imag)
    turned = flat * np.exp(-0.25j * np.angle(sums))[labels, None]
    (x, width), (y, height) = (_from_zero(labels, each, count) for each in (turned.real, turned.imag))
    is_tall = height > width
    lying = np.where(is_tall[labels, None], y + 1j * (width[labels, None] - x), x + 1j * y)
    return Charts(labels, lying, np.maximum(width, height) + 1j * np.minimum(width, height))


def _from_zero(labels: Array, values: Array, count: int) -> tuple[Array, Array]:
    moved = values - group_min(labels, values.min(axis=1), count)[labels, None]
    return moved, group_max(labels, moved.max(axis=1), count)


def _depths_between_layers(charts: Charts, depths: Array, texel: float) -> Array:
    """For a chart that covers itself, as a winding ramp does: a depth between two of its layers. Otherwise NaN."""
    labels, count, side = charts.labels, len(charts.extents), 1 << 20
    is_deep = _from_zero(labels, depths, count)[1] > 1e-3 * texel
    some = np.flatnonzero((is_deep & (np.bincount(labels) > 2))[labels])
    places = charts.flat[some] / (0.7 * texel) - (0.4871 + 0.5113j)
    found = spans(places.real.T, places.imag.T, side, side)
    which, column = runs(found.start, found.length)
    triangles = some[found.triangle[which]]
    keys = (labels[triangles].astype(np.int64) * side + found.row[which]) * side + column
    order = np.argsort(keys)
    twice = np.flatnonzero(np.diff(keys[order]) == 0)
    first, second, middles = triangles[order[twice]], triangles[order[twice + 1]], depths.mean(axis=1)
    ranked = np.argsort(between := (middles[first] + middles[second]) / 2)
    ranked = ranked[np.argsort(labels[first][ranked], kind="stable")]
    layered, starts, counts = np.unique(labels[first][ranked], return_index=True, return_counts=True)
    cuts = np.full(count, np.nan)
    cuts[layered] = between[ranked[starts + counts // 2]]
    return cuts
