"""From a solid to a cloud: billows on top, a flat and frayed base, and a soft edge."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.noise import cellular_noise, read_tile, tiling_noise
from ...core.voxels import distances_within, highest_within, smoothed, twice_as_fine
from .billows import budded
from .grid import Grid
from .settings import Settings
from .solid import depths

TILE, CELLS = 48, 6
LUMPS = ((0.6, 0.35), (0.11, 0.7))
"""Cellular noise that keeps the balls from being round: its cell as a share of a billow, and its depth in cells."""
EDGE = 3.5
"""The least width of the edge, in voxels. The shader's drifting noise eats into it."""
VEIL = 0.58
"""The most density of the tatters that hang about a frayed edge. The drifting noise leaves little of it."""
VOXELS_AT_ONCE = 1 << 15


def edge_width(grid: Grid, settings: Settings) -> float:
    return EDGE + 0.1 * settings.softness**2 * grid.span


def cloud_density(triangles: Array, grid: Grid, settings: Settings, seed: int) -> Array:
    """From 0 to 1, for triangles in metres."""
    billow, edge = settings.billow_size * grid.span, edge_width(grid, settings)
    band = 0.45 * settings.erosion * billow + edge
    corners: Array = (triangles - grid.corner) / grid.voxel
    coarse: Array = 2 * depths(corners / 2, tuple(each // 2 for each in grid.shape), int(0.3 * billow + edge) + 4)
    heights: Array = np.arange(grid.shape[2], dtype=np.float32) + (0.5 - float(corners[..., 2].min()))
    under: Array = _undersides(coarse, heights / grid.span)
    strength: Array = _stoutness(coarse, billow) * settings.erosion
    depth = _billowed(coarse, strength, under, heights, billow, seed)
    density: Array = (depth > 0).astype(np.float32)
    near: Array = np.flatnonzero(abs(depth) < band)
    lowness: Array = (1 - heights / (0.3 * grid.span)).clip(0)
    noise = _noise(seed)

    def carve(some: slice) -> None:
        at: Array = near[some]
        x, y, z = np.unravel_index(at, grid.shape)
        places: Array = np.array([x, y, z], np.float32) / billow
        frayed = _fraying(noise.patches(places), lowness[z], settings.softness)
        spot = _Spots(depth.take(at), under.take(at), strength.take(at) * billow, frayed)
        density.put(at, _carved(spot, noise.lumps(places, 2 / billow), noise.frays(places), edge, band))

    in_threads(carve, blocks(len(near), VOXELS_AT_ONCE))
    return _emptied_rim(density)


def _billowed(coarse: Array, strength: Array, under: Array, heights: Array, billow: float, seed: int) -> Array:
    """The depth at full resolution. The spine stays, and no billow hangs through a flat base, or below the source."""
    plain, rising = twice_as_fine(coarse), 1 - under
    grown = budded(plain, 1.25 * strength * rising, billow, np.random.default_rng([seed, 3]))
    least: Array = np.minimum(plain, _spine(coarse))
    over_floor: Array = np.maximum(plain, heights + 1)
    over_base: Array = plain + rising * billow
    return grown.clip(least, np.minimum(over_floor, over_base))


def _fraying(patches: Array, lowness: Array, softness: float) -> Array:
    """From 0 to 1. It comes in patches, and most near the base."""
    return (0.4 * patches + lowness + (1.5 * softness - 0.42)).clip(0, 1)


class _Spots(NamedTuple):
    """Voxels near the surface."""

    depth: Array
    under: Array
    scale: Array
    """Of the noise, in voxels."""
    frayed: Array


def _carved(spot: _Spots, lumps: Array, frays: Array, edge: float, band: float) -> Array:
    """A ramp across the roughened surface, and tatters outside it. All fades out by the band's outer end."""
    fraying: Array = spot.frayed * spot.scale * (1 - 0.6 * spot.under)
    lumpy: Array = lumps * spot.scale * (1 - 0.75 * spot.under)
    depth: Array = spot.depth + lumpy + 0.09 * frays * fraying
    width: Array = edge + 0.25 * spot.frayed * spot.scale
    ramp: Array = (depth / width + 0.5).clip(_tatters(depth, fraying, frays), 1)
    return ramp * ((spot.depth + band) * 0.5).clip(0, 1)


def _tatters(depth: Array, fraying: Array, frays: Array) -> Array:
    reach: Array = fraying * (0.16 + 0.36 * frays).clip(0, 1) + 1e-3
    nearness: Array = (1 + depth / reach).clip(0, 1)
    return VEIL * nearness**0.5 * (reach * 0.4).clip(0, 1)


def _undersides(depth: Array, heights: Array) -> Array:
    """1 where the surface faces straight down, low on the cloud. Air rises into it there, and makes no billows."""
    rise: Array = np.gradient(smoothed(depth, 2), axis=2)
    down: Array = (rise * 1.1 - 0.9).clip(0, 1) * (1.4 - 6 * heights[::2]).clip(0.15, 1)
    return twice_as_fine(smoothed(down))


def _spine(depth: Array) -> Array:
    """The depth in a core along the middle of every limb and wall. It is never worn away, so that they stay whole."""
    is_middle: Array = (depth > 0) & (depth > highest_within(depth, 1) - 1.3)
    core: Array = 3.8 - 2 * distances_within(is_middle, 4)
    core[core <= -3] = -100
    return twice_as_fine(core)


def _stoutness(depth: Array, billow: float) -> Array:
    """Less than 1 round a limb that the full erosion would cut through."""
    thickness: Array = highest_within(depth, int(0.2 * billow) + 1) / (0.36 * billow)
    return twice_as_fine(smoothed(thickness.clip(0.15, 1), 2))


class _Noise:
    """Each has a mean of 0. Places are (3, count), in billows."""

    def __init__(self, random: np.random.Generator) -> None:
        cells = cellular_noise(TILE, CELLS, 3, random)
        self.domes, self.wisps = cells.mean() - cells, tiling_noise((TILE,) * 3, TILE / CELLS * 2, random, 2.5, 0.65)
        self.turns = np.linalg.qr(random.normal(size=(len(LUMPS), 3, 3)))[0].astype(np.float32)

    def lumps(self, places: Array, finest: float) -> Array:
        """In billows."""
        total: Array = np.zeros(places.shape[1], np.float32)
        for (cell, depth), turn in zip(LUMPS, self.turns, strict=True):
            if cell > finest:
                np.add(total, self._domes(places, turn, cell) * (depth * cell), out=total)
        return total

    def _domes(self, places: Array, turn: Array, cell: float) -> Array:
        turned: Array = np.einsum("ij,jn->in", turn, places)
        return read_tile(self.domes, *(turned * (TILE / CELLS / cell)))

    def patches(self, places: Array) -> Array:
        return read_tile(self.wisps, *(places * (TILE / CELLS * 0.7) + 31))

    def frays(self, places: Array) -> Array:
        """Drawn out level, as the wind leaves them."""
        x, y, z = places * (3 * TILE / CELLS)
        return read_tile(self.wisps, x, y, z * 1.6)


@lru_cache(1)
def _noise(seed: int) -> _Noise:
    return _Noise(np.random.default_rng([seed, 2]))


def _emptied_rim(density: Array) -> Array:
    """In place. What the noise has pushed as far as the box fades out, so that no side shows as a cut."""
    for axis, count in enumerate(density.shape):
        fade = np.array([min(each, count - 1 - each, 2) / 2 for each in range(count)], np.float32)
        along: Array = np.moveaxis(density, axis, -1)
        np.multiply(along, fade, out=along)
    return density
