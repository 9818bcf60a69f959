"""Where a patch gives way to what lies under it: the cut of Efros and Freeman's image quilting (2001)."""

from collections.abc import Mapping
from enum import Enum

import numpy as np

from ...core.arrays import Array
from .exemplar import Exemplar


class Side(Enum):
    WEST = 0
    EAST = 1
    NORTH = 2
    SOUTH = 3

    @property
    def axis(self) -> int:
        """The one that leads inward."""
        return int(self in (Side.WEST, Side.EAST))

    def of(self, image: Array) -> Array:
        """A view of (..., rows, columns) as (..., along this side, inward from it)."""
        turned = image if self.axis else image.swapaxes(-1, -2)
        return turned[..., ::-1] if self in (Side.EAST, Side.SOUTH) else turned


def kept_by_cuts(patch: Array, under: Array, exemplar: Exemplar, sides: Mapping[Side, float], zone: slice) -> Array:
    """Over a patch: where it is kept, inside the cheapest cut along each side. Cuts stay at the zone's depths.

    The planes are those of all the maps, so that they choose the cuts together. Each side comes with what its
    deepest cut costs over its shallowest, in mean mismatches.
    """
    bands = np.array([side.of(patch)[..., zone] - side.of(under)[..., zone] for side in sides])
    costs = _costs(bands, exemplar, np.array(list(sides.values())))
    kept = np.ones(patch.shape[1:], bool)
    for side, depths in zip(sides, cheapest_paths(costs), strict=True):
        _trim(side.of(kept)[:, : zone.stop], depths + zone.start)
    return kept


def _costs(bands: Array, exemplar: Exemplar, depth_costs: Array) -> Array:
    """Of a cut between each two depths, from the mismatch as (sides, planes, along, inward)."""
    # Blending can mend a difference of value, but not one of slope.
    along, inward = np.diff(bands, axis=2, prepend=bands[:, :, :1]), np.diff(bands, axis=3)
    at_texels = _squares(bands, exemplar.weights) + _squares(along, exemplar.step_weights)
    between = (at_texels[..., 1:] + at_texels[..., :-1]) / 2 + _squares(inward, exemplar.step_weights)
    return between + (between.mean() + 1e-9) * depth_costs[:, None, None] * np.linspace(0, 1, between.shape[2])


def _squares(bands: Array, weights: Array) -> Array:
    return np.einsum("c,scij,scij->sij", weights * weights, bands, bands)


def _trim(kept: Array, depths: Array) -> None:
    kept &= np.arange(kept.shape[1]) > depths[:, None]


def cheapest_paths(costs: Array) -> Array:
    """For each table of (tables, rows, columns), a column in every row, at most one from the last row's."""
    tables, rows, columns = costs.shape
    # The tables lie side by side with walls between them, so that a row of all of them is one flat step.
    totals: Array = np.pad(costs.swapaxes(0, 1), ((0, 0), (0, 0), (1, 1)), constant_values=np.inf).reshape(rows, -1)
    for above, row in zip(totals, totals[1:, 1:-1], strict=False):
        _add_cheapest(row, above)
    left, middle, right = totals[:, :-2], totals[:, 1:-1], totals[:, 2:]
    moves = ((middle > left) | (middle > right)) * (2 * (left > right) - 1)
    origins: Array = np.pad(moves, ((0, 0), (1, 1))) + np.arange(totals.shape[1])
    starts = np.arange(tables) * (columns + 2)
    paths = np.empty((rows, tables), int)
    paths[-1] = starts + totals[-1].reshape(tables, -1).argmin(axis=1)
    for row in range(rows - 2, -1, -1):
        paths[row] = origins[row].take(paths[row + 1])
    return (paths - starts - 1).T


def _add_cheapest(row: Array, above: Array) -> None:
    sideways = np.minimum(above[:-2], above[2:])
    row += np.minimum(sideways, above[1:-1])
