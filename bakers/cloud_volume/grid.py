"""The box of voxels round a source."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.flipbook import Flipbook
from .settings import Settings

RIM = 4
"""Voxels beyond all that the noise can add: for the edge's own width, and then empty ones."""


@dataclass(frozen=True)
class Grid:
    """Arrays over it are indexed by Blender's X, Y and Z. Each side has an even count, so that it can be halved."""

    corner: Array
    voxel: float
    """In metres."""
    shape: tuple[int, int, int]
    span: float
    """The source's longest side, in voxels."""

    @classmethod
    def around(cls, triangles: Array, settings: Settings) -> "Grid":
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        longest = float((high - low).max())
        room = 0.02 + 0.4 * settings.erosion * settings.billow_size + 0.04 * settings.softness
        span = (settings.size // 2 * 2 - 2 * RIM) / (1 + 2 * room)
        voxel = longest / span
        x, y, z = (2 * np.ceil((high - low) / voxel / 2 + room * span + RIM - 1e-3)).astype(int).tolist()
        return cls((low + high - np.array([x, y, z]) * voxel) / 2, voxel, (x, y, z), span)

    @property
    def extent(self) -> Array:
        return np.array(self.shape) * self.voxel

    @property
    def book(self) -> Flipbook:
        return Flipbook(self.shape[0], self.shape[1], slices=self.shape[2])


def as_slices(voxels: Array) -> Array:
    """From (X, Y, Z, channels) to a flipbook's frame: slices from the bottom, each seen from above."""
    return voxels.transpose(2, 1, 0, 3)[:, ::-1]


def as_voxels(slices: Array) -> Array:
    return slices[:, ::-1].transpose(2, 1, 0, 3)
