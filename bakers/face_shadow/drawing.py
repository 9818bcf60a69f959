"""The face under the runtime shader as the light goes round, drawn in numpy."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.channels import Channel
from ...core.mips import MipChain
from ...core.raster import nearest_triangles, projection
from ...core.sphere import Sphere, smallest_sphere
from ...core.texture import to_bytes, to_srgb
from ...core.views import Views
from ...scene.view_capture import ViewCapture
from ...shading.studio import BACKDROP
from ...shading.sun_turn import HEIGHT
from ..common.fitting.texels import Points, barycentric
from ..stored import Stored
from .lighting import Lighting
from .shader import face_and_body
from .sitter import SKIN, Sitter

FINER = 2
"""Pixels that are drawn along each one that is shown."""


class Portrait:
    """From the front, or from `turn` degrees to its left. Colours are found once, and lit anew for each picture."""

    def __init__(self, stored: Stored, sitter: Sitter, side: int, turn: float = 0.0) -> None:
        self.lighting, self.side, mesh = Lighting(stored, sitter.frame), side, sitter.mesh
        toward = np.array([np.sin(np.radians(turn)), np.cos(np.radians(turn)), 0]) @ sitter.frame
        axes, up = np.empty((1, 3, 3)), sitter.frame[2]
        axes[0] = np.cross(up, toward), up, toward
        reach = float(np.linalg.norm(mesh.positions - sitter.center, axis=1).max())
        whole = Views.filling(Sphere(sitter.center, reach), axes, side * FINER)
        view = replace(whole, xs=whole.xs * sitter.span / 2 / reach, ys=whole.ys * sitter.span / 2 / reach)
        corners = mesh.positions[mesh.triangles]
        nearest, (matrices, offsets) = nearest_triangles(corners, view)[1][0], projection(view)
        self.is_shown = nearest >= 0
        flat, own = (corners @ matrices[0].T + offsets[0])[..., :2], nearest[self.is_shown]
        points = Points(mesh, own, barycentric(flat, own, np.argwhere(self.is_shown)[:, ::-1]).astype(np.float32))
        self.inputs = {
            "face_uv": points.between(sitter.data["face_uv"]),
            "face_share": sitter.data["face_share"][own, 0],
            "normal": normalized(points.between(mesh.corner_normals())) @ self.lighting.to_target,
            "tint": self._colors(sitter, view),
            "color_map": MipChain(np.ones((1, 1, 3), np.float32)),
            "vertex_color": (1.0, 1.0, 1.0),
            **dict.fromkeys(("uv", "uv_dx", "uv_dy"), (0.0, 0.0)),
        }

    def lit_from(self, bearing: float) -> Array:
        """sRGB bytes."""
        color = self.lighting.run(face_and_body, bearing, float(np.max(HEIGHT.default)), **self.inputs)["color"]
        picture = np.full((*self.is_shown.shape, 3), BACKDROP, np.float32)
        picture[self.is_shown] = to_srgb(color.clip(0, 1))
        return to_bytes(picture.reshape(self.side, FINER, self.side, FINER, 3).mean(axis=(1, 3)))

    def _colors(self, sitter: Sitter, view: Views) -> Array:
        if not sitter.model:
            return np.array(SKIN)
        channels = (Channel.COLOR, Channel.EMISSION)
        found = ViewCapture(sitter.model, smallest_sphere(sitter.model.points()), channels).pinpoints(view)
        return (found.dense(Channel.COLOR) + found.dense(Channel.EMISSION))[0, self.is_shown].clip(0, 1)
