"""What the volume's two textures hold."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Array
from ...core.flipbook import SAMPLING, Flipbook
from ...core.noise import cellular_noise
from ...core.texture import Texture, to_bytes
from ...core.voxels import distances_within, half_as_fine, smoothed, twice_as_fine
from ..common.clouds.pictures import direction_of
from .grid import Grid, as_slices
from .light import cloud_light, sun_beam
from .march import BRIGHTEST_SUN, CLEARANCE, WISP_MEAN
from .settings import Settings

WISPS = Flipbook(32, 32, slices=32, wraps=True)
SCATTERED, BEAM = 0.92, 0.52
"""The weights of the sun's two parts. A white wall that faces the sun has 1."""
DENSEST = 2.5
"""Per voxel. In a denser cloud the lit skin would be thinner than a voxel, and come out dark."""
BEAM_EXTINCTION = 0.5
"""The share of a droplet's scattering that is not diffraction, and so turns light out of the beam."""


def to_sun(settings: Settings) -> Array:
    return direction_of(settings.sun_bearing, settings.sun_elevation)


def extinction_of(density: Array, grid: Grid, settings: Settings) -> Array:
    """Per voxel, of the cloud as the shader's drifting noise leaves it on average. Light is baked for this."""
    eaten = np.float32(WISP_MEAN * settings.wisps)
    kept = np.maximum((density - eaten) / (1 - eaten), 0)
    return kept * (1 + (kept - 1) * np.float32(settings.wisps)) * np.float32(min(settings.density / grid.span, DENSEST))


def volume_texture(density: Array, grid: Grid, settings: Settings) -> Texture:
    extinction = extinction_of(density, grid, settings)
    light = cloud_light(extinction, to_sun(settings))
    beam = sun_beam(extinction * np.float32(BEAM_EXTINCTION), to_sun(settings))
    sun = light.scattered * np.float32(SCATTERED / BRIGHTEST_SUN) + beam * np.float32(BEAM / BRIGHTEST_SUN)
    return packed(density, np.sqrt(sun), light.sky * _open_above(extinction), grid)


def packed(density: Array, green: Array, blue: Array, grid: Grid) -> Texture:
    """With each voxel's distance to the cloud, which is rounded down."""
    red = to_bytes(density)
    clearance = (distances_within(red > 0, CLEARANCE) * np.float32(255 / CLEARANCE)).astype(np.uint8)
    pixels = grid.book.blank(4, np.uint8)
    grid.book.put(pixels, 0, as_slices(np.stack([red, to_bytes(green), to_bytes(blue), clearance], axis=-1)))
    return Texture(pixels, sampling=SAMPLING)


def _open_above(extinction: Array) -> Array:
    """The shade of the smallest billows on each other, which the solver's coarse voxels blur away."""
    near = smoothed(half_as_fine(np.minimum(extinction, 1)))
    return twice_as_fine(1 - np.float32(0.22) * np.roll(near, -1, axis=2))


@lru_cache(1)
def wisps_texture(seed: int) -> Texture:
    """It never reaches 1, so that the shader can divide by what is left."""
    random = np.random.default_rng([seed, 4])
    cells = np.sum(
        [cellular_noise(WISPS.width, count, 3, random) * weight for count, weight in ((4, 0.6), (8, 0.5), (16, 0.25))],
        axis=0,
    )
    pixels = WISPS.blank(1, np.uint8)
    WISPS.put(pixels, 0, to_bytes(np.minimum((cells - cells.mean()) / (4.5 * cells.std()) + WISP_MEAN, 0.95)))
    return Texture(pixels, sampling=SAMPLING)
