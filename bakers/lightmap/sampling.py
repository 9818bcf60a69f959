"""Measures every fourth texel, and then only those others that their neighbours cannot stand for."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...core.rays import Rays
from ...scene.light_meter import Meter
from .links import neighbours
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
        rays, found = self.rays[self.lattice], self.blank()
        _measure(found, self.lattice, meter, replace(rays, across=2 * rays.across), samples, progress)
        for values in found:
            for filled, (before, after) in self.fills:
                values[filled] = (values.take(before, axis=0) + values.take(after, axis=0)) / 2
        return found

    def refine(self, found: Measured, is_wanted: Array, meter: Meter, samples: int, progress: Progress) -> None:
        which = np.flatnonzero(is_wanted)
        _measure(found, which, meter, self.rays[which], samples, progress)

    def grown(self, is_chosen: Array) -> Array:
        return is_chosen | is_chosen[self.others].any(axis=0)

    def steps(self, values: Array) -> Array:
        """The largest difference between each texel and a neighbour."""
        return np.max([abs(values.take(each) - values) for each in self.others], axis=0)


def _measure(found: Measured, which: Array, meter: Meter, rays: Rays, samples: int, progress: Progress) -> None:
    first, second = (meter.read(rays, -(-samples // 2), progress.step(at, at + 0.5)) for at in (0.0, 0.5))
    # At a rim, all of one half's rays may miss.
    for own, other, values in ((first, second, found.first), (second, first, found.second)):
        values[which] = np.where(own.coverage[:, None] > 0, own.light, other.light)
    coverage = (first.coverage + second.coverage)[:, None]
    seen = first.seen * first.coverage[:, None] + second.seen * second.coverage[:, None]
    found.seen[which], found.coverage[which] = seen / np.maximum(coverage, 1e-6), coverage / 2
