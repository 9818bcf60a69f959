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

    @property
    def brightness(self) -> Array:
        return self.light @ np.ones(3, np.float32)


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

    def wholly(self, meter: Meter, samples: int, progress: Progress) -> Measured:
        return _measured(meter, self.rays, samples, progress)

    def roughly(self, meter: Meter, samples: int, progress: Progress) -> Measured:
        found = self.blank()
        self.on_lattice(found, np.ones(self.count, bool), meter, samples, progress)
        return found

    def on_lattice(
        self, found: Measured, is_wanted: Array, meter: Meter, samples: int, progress: Progress, earlier: int = 0
    ) -> None:
        """As `refine`, for those of the lattice, from which all the others are then filled.

        The bundles are two texels wide, so that no thin shadow passes between them.
        """
        which = self.lattice[is_wanted[self.lattice]]
        rays = self.rays[which]
        _measure(found, which, meter, replace(rays, across=2 * rays.across), samples, earlier, progress)
        for values in found:
            for filled, (before, after) in self.fills:
                values[filled] = (values.take(before, axis=0) + values.take(after, axis=0)) / 2

    def refine(
        self, found: Measured, is_wanted: Array, meter: Meter, samples: int, progress: Progress, earlier: int = 0
    ) -> None:
        """Measures some texels in place. What they hold counts as `earlier` samples."""
        which = np.flatnonzero(is_wanted)
        _measure(found, which, meter, self.rays[which], samples, earlier, progress)

    def grown(self, is_chosen: Array) -> Array:
        return is_chosen | is_chosen[self.others].any(axis=0)

    def steps(self, values: Array) -> Array:
        """The largest difference between each texel and a neighbour."""
        return np.max([abs(values.take(each) - values) for each in self.others], axis=0)


def _measure(
    found: Measured, which: Array, meter: Meter, rays: Rays, samples: int, earlier: int, progress: Progress
) -> None:
    more, share = _measured(meter, rays, samples, progress), samples / (samples + earlier)
    # Rays that have missed count for nothing.
    kept: Array = (1 - share) * found.coverage[which]
    weights: Array = 1 - kept / np.maximum(kept + share * more.coverage, 1e-6)
    for values, new, weight in zip(found, more, (weights, weights, weights, share), strict=True):
        values[which] = values[which] * (1 - weight) + new * weight


def _measured(meter: Meter, rays: Rays, samples: int, progress: Progress) -> Measured:
    first, second = (meter.read(rays, -(-samples // 2), progress.step(at, at + 0.5)) for at in (0.0, 0.5))
    one, other = first.coverage[:, None], second.coverage[:, None]
    # At a rim, all of one half's rays may miss.
    halves = np.where(one > 0, first.light, second.light), np.where(other > 0, second.light, first.light)
    return Measured(
        *halves, (first.seen * one + second.seen * other) / np.maximum(one + other, 1e-6), (one + other) / 2
    )
