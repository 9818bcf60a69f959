"""Each texel's neighbours on the surface: across seams, and onto other objects that touch it."""

import itertools

import numpy as np

from ...core.arrays import Array, blocks, dots, in_threads
from ...core.groups import group_argmax
from ...core.raster import runs
from ..common.light.links import WAYS, turned_back
from .texels import Texels

ALIKE = 0.8
"""The cosine between the normals of two texels that are linked across a seam."""
CELL, MOST_IN_CELL = 1.3, 4
HASH = np.array([1, 1 << 21, 1 << 42])


def links_of(texels: Texels, grid: "Grid") -> Array:
    count, side = len(texels.places), texels.size + 2
    at = texels.places + 2 * (texels.places // texels.size) + side + 1
    numbers = np.full(side * side, -1, np.int32)
    numbers[at] = np.arange(count)
    beside = np.stack([numbers[at + x + y * side] for x, y in WAYS])
    ends = np.flatnonzero((beside < 0) | (texels.charts[beside] != texels.charts))
    links = (beside + np.arange(4, dtype=np.int32)[:, None] * count).ravel()
    some = blocks(len(ends), 1 << 14)
    for block, beyond in zip(some, in_threads(lambda block: grid.beyond(ends[block]), some), strict=True):
        links[ends[block]] = beyond
    return links


class Grid:
    """The texels, sorted into cells of space."""

    def __init__(self, texels: Texels) -> None:
        self.texels, self.cell = texels, CELL * texels.width
        self.corner = texels.positions.min(axis=0) - 2.37 * self.cell
        keys = ((texels.positions - self.corner) / self.cell).astype(np.int64) @ HASH
        self.order = np.argsort(keys, kind="stable")
        ordered = keys[self.order]
        self.starts = np.flatnonzero(np.diff(ordered, prepend=-1))
        self.keys, self.counts = ordered[self.starts], np.diff(self.starts, append=len(keys)).clip(0, MOST_IN_CELL)

    def beyond(self, links: Array) -> Array:
        """For links that leave their chart: to the texel that lies most nearly a step ahead."""
        texels, count = self.texels, len(self.texels.places)
        way, start = np.divmod(links, count)
        step = texels.steps[texels.points.triangle[start], way // 2] * (1 - 2 * (way % 2)).astype(np.float32)[:, None]
        step *= np.minimum(1, 1.5 * texels.width / np.linalg.norm(step, axis=1).clip(1e-30))[:, None]
        which, other = self.near(texels.positions[start] + step)
        normal = texels.normals[start[which]]
        alike = np.flatnonzero(dots(normal, texels.normals[other]) > ALIKE)
        which, other, normal = which[alike], other[alike], normal[alike]
        miss = (texels.positions[other] - texels.positions[start[which]] - step[which]) / texels.width
        costs = dots(miss, miss) + 4 * dots(miss, normal) ** 2
        good = np.flatnonzero((costs < 1) & (dots(miss * texels.width + step[which], step[which]) > 0))
        best = group_argmax(which[good], -costs[good], len(links))
        found, result = np.flatnonzero(best >= 0), turned_back(links, count)
        other = other[good[best[found]]]
        onward = np.einsum("nij,nj->ni", texels.steps[texels.points.triangle[other]], step[found])
        result[found] = np.stack([onward, -onward], axis=2).reshape(-1, 4).argmax(axis=1) * count + other
        return result

    def near(self, points: Array) -> tuple[Array, Array]:
        """Pairs of a point and a texel in one of the eight cells round it."""
        around = np.array(list(itertools.product((0, 1), repeat=3))) @ HASH
        keys = (np.floor((points - self.corner) / self.cell - 0.5).astype(np.int64) @ HASH)[:, None] + around
        cells = np.searchsorted(self.keys, keys.ravel()).clip(0, len(self.keys) - 1)
        which, place = runs(self.starts[cells], self.counts[cells] * (self.keys[cells] == keys.ravel()))
        return which // 8, self.order[place]
