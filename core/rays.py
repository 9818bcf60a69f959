"""The question that the surface capture answers, and its answer."""

from dataclasses import dataclass

from .arrays import Array
from .channels import Channel


@dataclass(frozen=True)
class Rays:
    """Square bundles of parallel rays, in bake space. Each array is (count, 3)."""

    origins: Array
    directions: Array
    """Of unit length."""
    across: Array
    """One side of the square, at right angles to the direction. Zero gives a single ray."""

    def __getitem__(self, chosen: slice | Array) -> "Rays":
        return Rays(self.origins[chosen], self.directions[chosen], self.across[chosen])


@dataclass(frozen=True)
class Hits:
    coverage: Array
    """The share of each bundle that hit a surface."""
    values: dict[Channel, Array]
    """Means over the rays that hit, as (count, width). Where none did, they mean nothing."""
