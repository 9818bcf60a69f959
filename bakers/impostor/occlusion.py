"""Ambient occlusion from depth maps all round the model. Cycles' own AO node would treat cut-outs as solid."""

import numpy as np

from ...core.arrays import Array, blocks
from ...core.channels import Channel
from ...core.sphere import Sphere
from ...core.views import Views, spread_directions
from ...scene.view_capture import ViewCapture
from .atlas import view_axes
from .frames import Texels

DIRECTIONS = 48
SIDE = 80
LIFT = 1.2
"""How far a point is lifted along its normal, in the maps' pixels, so that its own surface does not shade it."""


class Occlusion:
    def __init__(self, capture: ViewCapture, sphere: Sphere) -> None:
        views = Views.filling(sphere, view_axes(spread_directions(DIRECTIONS)), SIDE)
        pictures = capture.pinpoints(views)
        self.center, self.pixel = sphere.center.astype(np.float32), views.pixel
        self.right, self.up, self.toward = views.axes.astype(np.float32).transpose(1, 2, 0)
        depths = np.einsum("vyxi,iv->vyx", pictures.dense(Channel.POSITION) - self.center, self.toward) / self.pixel
        self.depths = np.where(pictures.coverage > 0, depths, -np.inf).astype(np.float32)

    def openness(self, texels: Texels) -> Array:
        """The share of each point's hemisphere that is open, weighted by the cosine."""
        points = texels.values[Channel.POSITION]
        # Foliage has edited normals, which on a card's back can point away from the side that is seen.
        normals = texels.normal - 2 * np.minimum(texels.normal @ texels.axes[2], 0)[:, None] * texels.axes[2]
        result = np.empty(len(points), np.float32)
        first_pixels = np.arange(DIRECTIONS, dtype=np.int32) * SIDE**2
        for block in blocks(len(points), 1024):
            lifted = (points[block] - self.center) / self.pixel + normals[block] * LIFT
            columns = np.clip((SIDE / 2 + lifted @ self.right).astype(np.int32), 0, SIDE - 1)
            rows = np.clip((SIDE / 2 - lifted @ self.up).astype(np.int32), 0, SIDE - 1)
            is_open = lifted @ self.toward >= self.depths.take(first_pixels + rows * SIDE + columns)
            cosines = np.maximum(normals[block] @ self.toward, 0)
            result[block] = np.einsum("ij,ij->i", cosines, is_open) / cosines.sum(axis=1)
        return result
