"""Voronoi cells on a square that wraps round, and what the blades in each have in common."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ..common.point_grid import nearest_sites
from ..common.ranking import even_order, ranks_of
from .scatter import scattered

MOST_CLUMPS = 500_000
MOST_EVENED = 2500
"""A tile with more clumps than this is too wide for its repeats to be seen."""


class Traits(NamedTuple):
    """Of blades or of clumps. Each runs from 0 to 1."""

    height: Array
    lean: Array
    facing: Array
    """In turns from +X."""
    color: Array
    wind: Array


@dataclass(frozen=True)
class Clumps:
    corner: Array
    """The square's lowest X and Y."""
    side: float
    sites: Array
    """From the corner."""
    traits: Traits
    """No two clumps have the same `wind`, so it also names them."""

    @property
    def spacing(self) -> float:
        return self.side / len(self.sites) ** 0.5

    def nearest(self, places: Array) -> tuple[Array, Array]:
        """For (count, 2) places: each one's clump, and the way from there to its site."""
        inside = places - self.corner
        labels, _ = nearest_sites(inside, self.sites, self.side, self.spacing)
        return labels, (self.sites[labels] - inside + self.side / 2) % self.side - self.side / 2


def clumps_on(center: Array, side: float, size: float, seed: int) -> Clumps:
    """They depend on nothing else, so patches with different blades or counts can lie side by side."""
    count, random = max(round((side / size) ** 2), 1), np.random.default_rng([seed, 1])
    if count > MOST_CLUMPS:
        raise InputError(
            f"Clumps of {size:g} m over {side:,.0f} m would be {count:,}, and the limit is {MOST_CLUMPS:,}. "
            "Raise --clump-size, or bake a smaller area."
        )
    # A cell far larger than the rest would show as a bare spot in every tile.
    candidates = scattered(2 * count, random) * side
    sites = candidates[even_order(candidates, seed, period=side)[:count]]
    height, lean, facing, color, wind = (ranks_of(random.permutation(count)) for _ in Traits._fields)
    if count <= MOST_EVENED:
        # Neighbours that happen to be alike would make a blotch, and a blotch in every tile makes a grid.
        height, color = (ranks_of(even_order(sites, seed + turn, period=side)) for turn in (0, 1))
    return Clumps(center - side / 2, side, sites, Traits(1 - height, lean, facing, 1 - color, wind))
