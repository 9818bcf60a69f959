"""From a solid to a cloud: billows on top, a flat and frayed base, and a soft edge."""

from functools import lru_cache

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
    corners = (triangles - grid.corner) / grid.voxel
    coarse = 2 * depths(corners / 2, tuple(each // 2 for each in grid.shape), int(0.3 * billow + edge) + 4)
    heights = np.arange(grid.shape[2], dtype=np.float32) + np.float32(0.5 - corners[..., 2].min())
    plain, under = twice_as_fine(coarse), _undersides(coarse, heights / np.float32(grid.span))
    strength = _stoutness(coarse, billow) * np.float32(settings.erosion)
    depth = budded(plain, 1.25 * strength * (1 - under), billow, np.random.default_rng([seed, 3]))
    depth = np.maximum(depth, np.minimum(plain, _spine(coarse)))
    # No billow hangs through a flat base, or below the source.
    depth = np.minimum(depth, np.minimum(plain + (1 - under) * np.float32(billow), np.maximum(plain, heights + 1)))
    density, near = (depth > 0).astype(np.float32), np.flatnonzero(np.abs(depth) < band)
    noise = _noise(seed)

    def carve(some: slice) -> None:
        at = near[some]
        x, y, z = np.unravel_index(at, grid.shape)
        places, below = np.array([x, y, z], np.float32) / np.float32(billow), under.take(at)
        lowness = np.maximum(1 - heights[z] / np.float32(0.3 * grid.span), 0)
        frayed = np.clip(0.4 * noise.patches(places) + lowness + np.float32(1.5 * settings.softness - 0.42), 0, 1)
        scale, frays = strength.take(at) * np.float32(billow), noise.frays(places)
        change = noise.lumps(places, 2 / billow) * (1 - 0.75 * below) + 0.09 * frays * frayed * (1 - 0.6 * below)
        inside = depth.take(at) + change * scale
        density.ravel()[at] = _edged(inside, edge + 0.25 * frayed * scale, frayed * scale * (1 - 0.6 * below), frays)
        density.ravel()[at] *= np.minimum((depth.take(at) + np.float32(band)) * np.float32(0.5), 1)

    in_threads(carve, blocks(len(near), VOXELS_AT_ONCE))
    return _emptied_rim(density)


def _edged(depth: Array, width: Array, fraying: Array, frays: Array) -> Array:
    """A ramp across the surface, and outside it tatters that reach a share of `fraying` voxels."""
    reach = fraying * np.clip(0.16 + 0.36 * frays, 0, 1) + np.float32(1e-3)
    veil = np.float32(VEIL) * np.sqrt(np.clip(1 + depth / reach, 0, 1)) * np.minimum(reach * np.float32(0.4), 1)
    return np.clip(np.maximum(depth / width + 0.5, veil), 0, 1)


def _undersides(depth: Array, heights: Array) -> Array:
    """1 where the surface faces straight down, low on the cloud. Air rises into it there, and makes no billows."""
    down = np.clip(np.gradient(smoothed(depth, 2), axis=2) * 1.1 - 0.9, 0, 1)
    return twice_as_fine(smoothed(down * np.clip(1.4 - 6 * heights[::2], 0.15, 1)))


def _spine(depth: Array) -> Array:
    """The depth in a core along the middle of every limb and wall. It is never worn away, so that they stay whole."""
    is_middle = (depth > 0) & (depth > highest_within(depth, 1) - 1.3)
    core = 3.8 - 2 * distances_within(is_middle, 4)
    return twice_as_fine(np.where(core > -3, core, np.float32(-100)))


def _stoutness(depth: Array, billow: float) -> Array:
    """Less than 1 round a limb that the full erosion would cut through."""
    thickness = highest_within(depth, int(0.2 * billow) + 1)
    return twice_as_fine(smoothed(np.clip(thickness / np.float32(0.36 * billow), 0.15, 1), 2))


class _Noise:
    """Each has a mean of 0. Places are (3, count), in billows."""

    def __init__(self, random: np.random.Generator) -> None:
        cells = cellular_noise(TILE, CELLS, 3, random)
        self.domes, self.wisps = cells.mean() - cells, tiling_noise((TILE,) * 3, TILE / CELLS * 2, random, 2.5, 0.65)
        self.turns = np.linalg.qr(random.normal(size=(len(LUMPS), 3, 3)))[0].astype(np.float32)

    def lumps(self, places: Array, finest: float) -> Array:
        """In billows."""
        each = (
            read_tile(self.domes, *np.einsum("ij,jn->in", turn * np.float32(TILE / CELLS / cell), places))
            * (depth * cell)
            for (cell, depth), turn in zip(LUMPS, self.turns, strict=True)
            if cell > finest
        )
        return sum(each, np.zeros(places.shape[1], np.float32))

    def patches(self, places: Array) -> Array:
        return read_tile(self.wisps, *(places * np.float32(TILE / CELLS * 0.7) + 31))

    def frays(self, places: Array) -> Array:
        """Drawn out level, as the wind leaves them."""
        return read_tile(self.wisps, *(places * np.array([[3], [3], [4.8]], np.float32) * np.float32(TILE / CELLS)))


@lru_cache(1)
def _noise(seed: int) -> _Noise:
    return _Noise(np.random.default_rng([seed, 2]))


def _emptied_rim(density: Array) -> Array:
    """In place. What the noise has pushed as far as the box fades out, so that no side shows as a cut."""
    for axis, count in enumerate(density.shape):
        from_rim = np.minimum(np.arange(count), np.arange(count)[::-1])
        np.moveaxis(density, axis, -1)[...] *= np.minimum(from_rim / 2, 1).astype(np.float32)
    return density
