"""The mesh that is the top of the snow or sand, and the texture of its grain."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh, halved
from ...core.noise import tiling_noise
from ...core.texture import Sampling, Texture, to_bytes
from .stage import Stage

GRAIN_SIDE = 256
GRAIN_GAIN = 3.0
"""A slope's byte over the change of the height's from texel to texel."""


def ground_mesh(stage: Stage) -> Mesh:
    """The terrain. Where that is the endless plane, as much of it as lies round the map."""
    if stage.terrain:
        return stage.terrain
    bounds = stage.grid.bounds
    (west, south), (east, north) = bounds + np.array([[-0.25], [0.25]]) * np.ptp(bounds, axis=0).max()
    corners = np.array([(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)])
    return Mesh(corners, halved(np.arange(4)[None]), normals=np.tile((0.0, 0.0, 1.0), (2, 3, 1)))


def sheet_mesh(stage: Stage) -> Mesh:
    """It covers all the terrain, so that it has no edge where the map ends."""
    ground = ground_mesh(stage)
    return replace(
        ground, positions=ground.positions + np.array([0, 0, stage.settings.metres_deep - stage.settings.sinking])
    )


def grain_slopes(heights: Array) -> Array:
    """To the right and up the image, about 1/2."""
    rises = [np.roll(heights, -step, axis) - np.roll(heights, step, axis) for step, axis in ((1, 1), (-1, 0))]
    return np.stack(rises, axis=-1) * (GRAIN_GAIN / 2) + 0.5


def grain_texture(random: np.random.Generator) -> Texture:
    """It tiles. Blue is a height, and red and green are its slopes."""
    heights = to_bytes(0.5 + 0.15 * tiling_noise((GRAIN_SIDE, GRAIN_SIDE), 64, random, octaves=5, roughness=0.62))
    return Texture(
        np.dstack([to_bytes(grain_slopes(heights / 255)), heights]), sampling=Sampling(wrap=True, exact=True)
    )
