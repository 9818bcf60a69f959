"""Measures every fourth texel, and then only those others that their neighbours cannot stand for."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...core.rays import Rays
from ...scene.light_meter import Meter
from ..common.light.links import neighbours
from .texels import Texels

FLAT = 0.97
"""The cosine between the normals of a texel and one that it may take its light from."""


class Measured(NamedTuple):
    first: Array
    second: Array
    """The light of each half of the samples. Their difference tells the noise."""
    seen: Array
    coverage: Array
    """(texels, 1)."""

    @property
    def light(self) -> Array:
        return (self.first + self.second) / 2


class Sampler:
    def __init__(self, texels: Texels, rays: Rays, links: Array) -> None:
        self.rays, self.others, self.count = rays, neighbours(links), len(texels.places)
        row, column = np.divmod(texels.places, texels.size)
        is_known = ((row | column) & 1 == 0) & texels.is_whole
        self.lattice, self.fills = np.flatnonzero(is_known), list[tuple[Array, Array]]()
        for pair in (self.others[:2], self.others[2:], self.others[:2]):
            waiting = np.flatnonzero(~is_known)
            lenders = pair[:, waiting]
            lends = is_known[lenders] & (
                np.einsum("wni,ni->wn", texels.normals[lenders], texels.normals[waiting]) > FLAT
            )
            filled = lends.any(axis=0)
            self.fills.append((waiting[filled], np.where(lends, lenders, lenders[::-1])[:, filled]))
            is_known[waiting[filled]] = True
        self.is_alone = ~is_known

    def pinned(self, is_pinned: Array) -> "Sampler":
        """The same, but with a single ray through the middle of those texels."""
        pinned = copy(self)
        pinned.rays = replace(self.rays, across=self.rays.across * ~is_pinned[:, None])
        return pinned

    def blank(self) -> Measured:
        return Measured(*(np.zeros((self.count, width), np.float32) for width in (3, 3, 3, 1)))

    def roughly(self, meter: Meter, samples: int, progress: Progress) -> Measured:
        """The bundles are two texels wide, so that no thin shadow passes between them."""
        found = self.blank()
        self.add_roughly(found, np.ones(self.count, bool), 1.0, meter, samples, progress)
        return found

    def add_roughly(
        self, found: Measured, is_wanted: Array, share: float, meter: Meter, samples: int, progress: Progress
    ) -> None:
        """Further samples for some of the lattice, which make up that share of all theirs."""
        which = self.lattice[is_wanted[self.lattice]]
        rays = self.rays[which]
        more = _measured(meter, replace(rays, across=2 * rays.across), samples, progress)
        # What has missed before counts for nothing now, and the other way round.
        hits, earlier = share * more.coverage, (1 - share) * found.coverage[which]
        weights = hits / np.maximum(hits + earlier, 1e-6)
        for values, new, weight in zip(found, more, (weights, weights, weights, share), strict=True):
            values[which] += (new - values[which]) * weight
            for filled, (before, after) in self.fills:
                values[filled] = (values.take(before, axis=0) + values.take(after, axis=0)) / 2

    def refine(self, found: Measured, is_wanted: Array, meter: Meter, samples: int, progress: Progress) -> None:
        which = np.flatnonzero(is_wanted)
        for values, new in zip(found, _measured(meter, self.rays[which], samples, progress), strict=True):
            values[which] = new

    def grown(self, is_chosen: Array) -> Array:
        return is_chosen | is_chosen[self.others].any(axis=0)

    def steps(self, values: Array) -> Array:
        """The largest difference between each texel and a neighbour."""
        return np.max([abs(values.take(each) - values) for each in self.others], axis=0)


def _measured(meter: Meter, rays: Rays, samples: int, progress: Progress) -> Measured:
    first, second = (meter.read(rays, -(-samples // 2), progress.step(at, at + 0.5)) for at in (0.0, 0.5))
    one, other = first.coverage[:, None], second.coverage[:, None]
    # At a rim, all of one half's rays may miss.
    halves = np.where(one > 0, first.light, second.light), np.where(other > 0, second.light, first.light)
    return Measured(
        *halves, (first.seen * one + second.seen * other) / np.maximum(one + other, 1e-6), (one + other) / 2
    )
