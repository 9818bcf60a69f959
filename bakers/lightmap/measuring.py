"""Holds a light meter against points of a mesh."""

import numpy as np

from ...core.arrays import normalized
from ...core.mesh import Mesh, area_vectors
from ...core.rays import Rays
from ...scene.light_meter import Meter, Setup
from ...scene.model import Lighting, Model
from .texels import Texels

HEIGHT = 0.2
"""In texels: from how far above the surface a ray starts."""


class Surface:
    """`width` is that of a texel. The receivers hover, so that a face is not shaded by its double."""

    def __init__(self, model: Model, mesh: Mesh, width: float) -> None:
        self.model, self.width, corners = model, width, mesh.positions[mesh.triangles]
        farthest = float(np.abs(model.to_world(mesh.positions)).max()) * model.scale
        self.lift, self.faces = max(0.01 * width, 2e-6 * farthest), normalized(area_vectors(corners))
        lifted = (corners + self.faces[:, None] * self.lift).reshape(-1, 3)
        self.receivers = Mesh(lifted, np.arange(len(lifted)).reshape(-1, 3), normals=mesh.corner_normals())

    def meter(self, lighting: Lighting, setup: Setup, seed: int) -> Meter:
        return Meter(self.model, lighting, self.receivers, 4 * HEIGHT * self.width + 2 * self.lift, setup, seed)

    def rays(self, texels: Texels) -> Rays:
        """Each bundle fills its texel, which softens the steps of a shadow's edge. A sliver gets a single ray."""
        sides = normalized(texels.steps[:, 0]) * np.linalg.norm(texels.steps, axis=2).min(axis=1, keepdims=True)
        normals, across = (each.take(texels.points.triangle, axis=0) for each in (self.faces.astype(np.float32), sides))
        origins = texels.positions + normals * (HEIGHT * self.width + 2 * self.lift)
        return Rays(origins, -normals, across * texels.is_whole[:, None])
