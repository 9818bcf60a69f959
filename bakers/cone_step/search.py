"""Finds the steepest obstacle of every texel in a block, exactly, by branch and bound.

Each tile goes down the pyramid with a list of cells, and its patches shrink with them until they are texels. A
cell's summit is a real obstacle, so it narrows the tile's cones; a cell that cannot narrow any of them is dropped.
Arrays hold the pairs of a tile and a cell on their last axis, so that numpy's inner loops are long.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks
from .nearby import steepest_nearby
from .patches import TILE, Ground, ground, least_in_patches, untiled
from .pyramid import LEAF, NOWHERE, Cells, Level, Pyramid, to_last
from .rounding import SLACK, widen
from .terrain import QUADRANTS, Terrain, of_nine

LARGEST_PATCH = 8
PATCHES_A_CELL = 8
"""Along a side. With fewer, the patches' bounds are too loose to drop cells."""
CLOSE = 0.75
"""In cells. A cell that is nearer to a tile than this is hardly ever dropped, so it is split untested."""
PAIRS_AT_ONCE = 16_384
WITHIN: Array = np.arange(TILE, dtype=np.float32)[:, None]


class Viewers(NamedTuple):
    """Tiles that each look into one quadrant of one periodic copy of the map."""

    tiles: Array
    signs: Array
    """(axis, viewer): the quadrant."""
    corners: Array
    """(axis, viewer): the tile's first row and column in the mirrored map."""


class Pairs(NamedTuple):
    viewers: Array
    cells: Array

    def at(self, chosen: Array | slice) -> "Pairs":
        return Pairs(self.viewers[chosen], self.cells[chosen])


class Sight(NamedTuple):
    """Some pairs, unpacked."""

    viewers: Viewers
    cells: Cells
    places: Array
    """(axis, 4, pair): the centres of the tile's rows and columns of patches, in the mirrored map."""
    ground: Array
    slopes: Array


class Search:
    spacing: Array
    peak: np.float32
    heights: Array
    patch: int
    """Its side, in texels."""
    ground: Array
    texel_slopes: Array
    slopes: Array
    """The least of each patch."""
    viewers: Viewers

    def __init__(self, terrain: Terrain, pyramid: Pyramid, rows: slice, columns: slice) -> None:
        self.terrain, self.pyramid, self.near = terrain, pyramid, np.float32(terrain.near)
        self.spacing = np.array(terrain.spacing, np.float32)[:, None]
        self.peak = Cells(*pyramid.levels[0].cells).top.max()
        self.shape = rows.stop - rows.start, columns.stop - columns.start
        self.origin = np.array([[rows.start], [columns.start]]) + terrain.margin
        self.heights = _padded(terrain.heights[rows, columns].astype(np.float32), self.peak)
        self._settle(steepest_nearby(terrain, rows, columns))

    def run(self) -> Array:
        """Slopes whose 3x3 maxima are stored as those of the true slopes would be."""
        pairs = self._start()
        for level in self.pyramid.levels[1:]:
            if self.patch > max(level.side // PATCHES_A_CELL, 1):
                pairs = self._halve_patches(pairs)
            pairs = self._split(pairs, level)
            if level.side > LEAF:
                pairs = self._prune(pairs, level)
        for batch in blocks(len(pairs.cells), PAIRS_AT_ONCE):
            self._try_leaves(pairs.at(batch))
        return self._gathered_slopes()[: self.shape[0], : self.shape[1]]

    def _settle(self, slopes: Array) -> None:
        """Raise each slope as far as changes neither its rounding nor any 3x3 maximum.

        Only an obstacle that is steeper still can matter. That spares the costly search from each little peak.
        """
        limits = np.pad(self.terrain.limits(slopes), 2)
        self.texel_slopes = _padded(of_nine(of_nine(limits, np.maximum), np.minimum), NOWHERE)

    def _start(self) -> Pairs:
        self._use_patches(min(max(self.pyramid.levels[0].side // PATCHES_A_CELL, 1), LARGEST_PATCH))
        copies = np.array([(0, 0), (0, 1), (1, 0), (1, 1)] if self.terrain.wrap else [(0, 0)]).T
        quadrants, copy, tiles = np.indices((len(QUADRANTS), copies.shape[1], self.slopes.shape[2])).reshape(3, -1)
        size, signs = np.array(self.terrain.obstacles.shape[1:])[:, None], _pick(np.array(QUADRANTS).T, quadrants)
        corners = self._tile_places(tiles) * TILE * self.patch + self.origin
        corners = np.where(signs > 0, corners, size - TILE * self.patch - corners) - _pick(copies, copy) * size
        self.viewers = Viewers(tiles, signs.astype(np.float32), corners.astype(np.float32))
        return Pairs(np.arange(len(tiles)), quadrants)

    def _use_patches(self, side: int) -> None:
        self.patch = side
        self.ground, self.slopes = ground(self.heights, side), least_in_patches(self.texel_slopes, side)

    def _tile_places(self, tiles: Array) -> Array:
        return np.array(np.divmod(tiles, self.heights.shape[1] // (TILE * self.patch)))

    def _gathered_slopes(self) -> Array:
        return np.maximum(self.texel_slopes, untiled(self.slopes, self.patch, self.heights.shape))

    def _halve_patches(self, pairs: Pairs) -> Pairs:
        """Each viewer that still has cells becomes four."""
        is_used = np.zeros(len(self.viewers.tiles), bool)
        is_used[pairs.viewers] = True
        tiles, signs, corners = (_pick(each, np.flatnonzero(is_used))[..., None, :] for each in self.viewers)
        quarters = np.indices((2, 2)).reshape(2, 4, 1)
        row, column = 2 * self._tile_places(tiles) + (quarters ^ (signs < 0))
        self.texel_slopes = self._gathered_slopes()
        self._use_patches(self.patch // 2)
        self.viewers = Viewers(
            (row * (self.heights.shape[1] // (TILE * self.patch)) + column).ravel(),
            np.tile(signs[:, 0], 4),
            (corners + (quarters * TILE * self.patch).astype(np.float32)).reshape(2, -1),
        )
        viewers = _pick(np.cumsum(is_used) - 1, pairs.viewers) + np.arange(4)[:, None] * tiles.size
        return Pairs(viewers.ravel(), np.tile(pairs.cells, 4))

    def _split(self, pairs: Pairs, level: Level) -> Pairs:
        """The parts of each cell that lie ahead of the tile, past what was tried, and high enough to matter.

        The lowest of a tile's cones is concave in the distance. So one chord of it tests a whole tile at once.
        """
        foot = (self.ground[0] + self.slopes * self.near).min(axis=(0, 1))
        reach = ((self.peak - self.ground[0]) / self.slopes).max(axis=(0, 1))
        climb = np.maximum(self.peak - foot, 0) / np.maximum(reach - self.near, 1) * np.float32(1 - SLACK)
        foot -= self.peak * SLACK
        kept = [self._parts(pairs.at(batch), level, foot, climb) for batch in blocks(len(pairs.cells), PAIRS_AT_ONCE)]
        return Pairs(*map(np.concatenate, zip(*kept, strict=True))) if kept else pairs

    def _parts(self, pairs: Pairs, level: Level, foot: Array, climb: Array) -> Pairs:
        viewers, parents = pairs
        cells, tiles = _pick(level.children, parents).astype(np.intp), _pick(self.viewers.tiles, viewers)
        found = _pick(level.cells[:3], cells)
        steps: Array = found[1:] - _pick(self.viewers.corners, viewers)[:, None]
        spans: Array = steps + to_last(found[1:], level.side)
        last = TILE * self.patch - 1
        gaps = (steps - last) * (steps > last)
        distance = _length(gaps * self.spacing[..., None])
        beyond = np.maximum(distance - self.near, 0)
        chord: Array = _pick(foot, tiles) + _pick(climb, tiles) * beyond
        alive: Array = (
            (found[0] > chord) & (spans >= 0).all(axis=0) & (_length(spans * self.spacing[..., None]) >= self.near)
        )
        chosen = np.flatnonzero(alive)
        return Pairs(_pick(np.tile(viewers, 4), chosen), _pick(cells.ravel(), chosen))

    def _prune(self, pairs: Pairs, level: Level) -> Pairs:
        """Try each cell's summit, and keep the cells that may hold a steeper obstacle for some patch."""
        gaps = _pick(level.cells[1:3], pairs.cells) - _pick(self.viewers.corners, pairs.viewers)
        alive = gaps.max(axis=0) < CLOSE * level.side
        apart = np.flatnonzero(~alive)
        for batch in blocks(len(apart), PAIRS_AT_ONCE):
            sight = self._sight(pairs.at(apart[batch]), level)
            self._try_summits(sight)
            alive[apart[batch]] = self._may_narrow(sight, level.side).any(axis=(0, 1))
        if self.patch == 1 and len(apart):
            self._settle(self._gathered_slopes()[: self.shape[0], : self.shape[1]])
            self.slopes = least_in_patches(self.texel_slopes, 1)
        return pairs.at(np.flatnonzero(alive))

    def _sight(self, pairs: Pairs, level: Level) -> Sight:
        viewers = Viewers(*(_pick(each, pairs.viewers) for each in self.viewers))
        middles = viewers.corners + (TILE * self.patch - 1) / 2
        places = middles[:, None] + viewers.signs[:, None] * ((WITHIN - (TILE - 1) / 2) * self.patch)
        cells = Cells(*_pick(level.cells, pairs.cells))
        return Sight(viewers, cells, places, _pick(self.ground, viewers.tiles), _pick(self.slopes, viewers.tiles))

    def _try_summits(self, sight: Sight) -> None:
        """As the texel of each patch that is worst placed would see them."""
        half = (self.patch - 1) / 2
        summits = np.stack([sight.cells.summit_row, sight.cells.summit_column])[:, None]
        slopes = self._distances(summits + half - sight.places, 2 * half)
        np.divide(sight.cells.top - sight.ground[min(self.patch - 1, 1)], slopes, out=slopes)
        steeper = np.flatnonzero(slopes > sight.slopes)
        found = _pick(slopes.ravel(), steeper) * np.float32(1 - SLACK)
        np.maximum.at(self.slopes.ravel(), self._locate(steeper, sight.viewers.tiles)[2], found)

    def _may_narrow(self, sight: Sight, side: int) -> Array:
        """(row, column, pair): whether both the cell's top and its roof reach into that patch's cone.

        The roof is what keeps smooth slopes quick, where thousands of obstacles are nearly the steepest. It is
        held against a plane that touches the cone from below, along the bearing where the roof comes closest.
        """
        cells, half = sight.cells, (self.patch - 1) / 2
        firsts: Array = np.stack([cells.first_row, cells.first_column])
        steps: Array = firsts[:, None] - sight.places
        rise: Array = cells.top - sight.ground[0]
        gaps = (steps - half) * (steps > half) * self.spacing[..., None]
        squares = gaps * gaps
        cone: Array = squares[0][:, None] + squares[1]
        np.multiply(np.sqrt(cone, out=cone), sight.slopes, out=cone)
        return (rise > cone) & self._roof_reaches(sight, firsts, to_last(firsts, side), steps, rise)

    def _roof_reaches(self, sight: Sight, firsts: Array, extent: Array, steps: Array, rise: Array) -> Array:
        """Overwrites `rise`."""
        cells, corners, slopes = sight.cells, sight.viewers.corners, sight.slopes
        gradient: Array = np.stack([cells.per_row, cells.per_column])
        bearing = self._bearing(gradient, firsts - corners - (TILE * self.patch - 1), firsts + extent - corners)
        along: Array = steps * bearing[:, None]
        plane: Array = along[0][:, None] + along[1]
        np.multiply(plane, slopes, out=plane)
        np.subtract(plane, self._rise_from_floor(sight, bearing) if self.patch > 1 else rise, out=plane)
        across_roof: Array = gradient * extent
        for of_plane, of_roof in zip(bearing * extent, across_roof, strict=True):
            np.multiply(slopes, of_plane, out=rise)
            np.minimum(rise, of_roof, out=rise)
            np.add(plane, rise, out=plane)
        return plane < cells.roof + across_roof[0] + across_roof[1]

    def _rise_from_floor(self, sight: Sight, bearing: Array) -> Array:
        """To the cell's top, from the corner of each patch's floor that is worst placed."""
        below, signs = Ground(*sight.ground), sight.viewers.signs
        down: Array = np.abs(below.per_row * signs[0] - sight.slopes * bearing[0])
        across: Array = np.abs(below.per_column * signs[1] - sight.slopes * bearing[1])
        return sight.cells.top - below.floor + (down + across) * ((self.patch - 1) / 2)

    def _bearing(self, gradient: Array, low: Array, high: Array) -> Array:
        """Of the steps between two corners, the one that points most nearly uphill: as distance per texel."""
        low, high = low * (low > 0) * self.spacing, high * self.spacing
        uphill = gradient * (gradient > 0) / self.spacing + np.float32(1e-9)
        distance = _length(low + high) / 2
        ideal = uphill * (distance / _length(uphill))
        past_low = np.maximum(ideal, low)
        step = np.minimum(past_low, high)
        return step * self.spacing / (_length(step) + np.float32(1e-9))

    def _try_leaves(self, pairs: Pairs) -> None:
        """Try every obstacle of these cells, for just the texels that they may narrow."""
        sight = self._sight(pairs, self.pyramid.levels[-1])
        firsts = np.stack([sight.cells.first_row, sight.cells.first_column])
        to_far = (firsts + to_last(firsts, LEAF))[:, None] - sight.places
        squares = (to_far * self.spacing[..., None]) ** 2 - (to_far < 0) * NOWHERE
        found = np.flatnonzero(self._may_narrow(sight, LEAF) & (squares[0][:, None] + squares[1] >= self.near**2))
        for batch in blocks(len(found), PAIRS_AT_ONCE):
            self._try_texels(found[batch], pairs.cells, sight.viewers.tiles, to_far)

    def _try_texels(self, found: Array, cells: Array, tiles: Array, to_far: Array) -> None:
        texel, pair, at = self._locate(found, tiles)
        lines: Array = np.stack([texel >> 2, (texel & 3) + TILE]) * len(cells)
        steps: Array = _pick(to_far.ravel(), lines + pair)[:, None] - WITHIN[::-1]
        leaves: Array = self.pyramid.leaves.reshape(-1, LEAF, LEAF).take(_pick(cells, pair), axis=0)
        rise: Array = np.empty((LEAF, LEAF, len(leaves)), np.float32)
        widen(leaves.transpose(1, 2, 0), rise)
        np.subtract(rise, _pick(self.ground.ravel(), at), out=rise)
        steeper = np.flatnonzero(_steepest(rise, self._distances(steps)) > _pick(self.slopes.ravel(), at))
        # The few that count are measured again in doubles, which settles how they are rounded.
        exact = _steepest(_pick(rise, steeper), self._distances(_pick(steps, steeper).astype(np.float64)))
        np.maximum.at(self.slopes.ravel(), at[steeper], self.terrain.limits(exact))

    def _locate(self, found: Array, tiles: Array) -> tuple[Array, Array, Array]:
        """From places in a flat (row, column, pair) array to their patches, their pairs, and places in `slopes`."""
        patch = found // len(tiles)
        pair = found - patch * len(tiles)
        return patch, pair, patch * self.slopes.shape[2] + _pick(tiles, pair)

    def _distances(self, steps: Array, least: float = 0.0) -> Array:
        """From (axis, 4, pair) to (row, column, pair). A step under `least` leaves the quadrant: all but infinite."""
        squares = steps * np.array(self.terrain.spacing, steps.dtype)[:, None, None]
        squares *= squares
        squares += (steps < least) * np.float32(1e30) + np.float32(1e-30)
        distances = squares[0][:, None] + squares[1]
        return np.sqrt(distances, out=distances)


def _pick(values: Array, chosen: Array) -> Array:
    """Along the last axis. No index is out of range; "wrap" is just numpy's quickest mode."""
    return values.take(chosen, axis=-1, mode="wrap")


def _steepest(rise: Array, distances: Array) -> Array:
    return (rise / distances).max(axis=(0, 1))


def _length(vectors: Array) -> Array:
    return np.sqrt(vectors[0] ** 2 + vectors[1] ** 2)


def _padded(values: Array, outside: np.float32) -> Array:
    return np.pad(values, [(0, -side % (TILE * LARGEST_PATCH)) for side in values.shape], constant_values=outside)
