"""Ambient occlusion from depth maps all round the model. Cycles' own AO node would treat cut-outs as solid."""

import numpy as np

from ...core.arrays import Array
from ...core.channels import Channel
from ...core.occlusion import openness
from ...core.sphere import Sphere
from ...core.views import Views, spread_directions
from ...scene.view_capture import ViewCapture
from .atlas import view_axes
from .frames import Texels

DIRECTIONS = 48
SIDE = 80
RISES = (2, 4, 8, 16)
"""How far a buried point is moved towards the camera, in the depth maps' pixels, until it is out."""


class Occlusion:
    def __init__(self, capture: ViewCapture, sphere: Sphere) -> None:
        self.views = views = Views.filling(sphere, view_axes(spread_directions(DIRECTIONS)), SIDE)
        pictures = capture.pinpoints(views)
        offsets = pictures.dense(Channel.POSITION) - sphere.center.astype(np.float32)
        depths = np.einsum("vyxi,vi->vyx", offsets, views.axes[:, 2].astype(np.float32))
        self.depths = np.where(pictures.coverage > 0, depths, -np.inf).astype(np.float32)

    def openness(self, texels: Texels) -> Array:
        """The share of each point's hemisphere that is open, weighted by the cosine."""
        points = texels.values[Channel.POSITION]
        # Foliage has edited normals, which on a card's back can point away from the side that is seen.
        normals = texels.normal - 2 * np.minimum(texels.normal @ texels.axes[2], 0)[:, None] * texels.axes[2]
        found = openness(self.views, self.depths, points, normals)
        # Across a step in depth, a texel's mean place can lie inside a solid, where nothing that is seen can be.
        for pixels in RISES:
            buried = np.flatnonzero(found == 0)
            risen = points[buried] + texels.axes[2] * (pixels * self.views.pixel)
            found[buried] = openness(self.views, self.depths, risen, normals[buried])
        return found
