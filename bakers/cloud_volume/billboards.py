"""Pictures from all round the cloud, and the card that shows them."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Point
from ...core.flipbook import Flipbook
from ...core.mesh import Mesh, halved
from ...core.padding import padded
from ...core.texture import to_bytes
from ...core.views import axes_toward
from ..common.clouds.pictures import direction_of
from .grid import Grid
from .march import BRIGHTEST_SUN
from .settings import Settings
from .viewing import Viewer

CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True)
class Ring:
    """Picture i is taken from the bearing 360 i / count, and all frame the same card."""

    center: Array
    half: Array
    book: Flipbook
    elevation: float
    voxel: float

    @classmethod
    def around(cls, density: Array, grid: Grid, settings: Settings) -> "Ring":
        places = (np.argwhere(density[::2, ::2, ::2] > 0) * 2 + 0.5) * grid.voxel + grid.corner
        center = (places.min(axis=0) + places.max(axis=0)) / 2
        radii, heights = np.hypot(*(places - center).T[:2]), np.abs(places - center)[:, 2]
        tilt = np.radians(abs(settings.billboard_elevation))
        half = np.array([radii.max(), (heights * np.cos(tilt) + radii * np.sin(tilt)).max()]) + 3 * grid.voxel
        width, height = np.maximum(np.rint(half / half.max() * settings.billboard_size), 4).astype(int).tolist()
        book = Flipbook(width, height, frames=settings.billboards, loops=True)
        return cls(center, half, book, settings.billboard_elevation, grid.voxel)

    def card(self) -> Baked:
        """All but the pictures."""
        flat, triangles = (2 * CORNERS - 1) * self.half, halved(np.arange(4)[None])
        corners = self.center + np.insert(flat, 1, 0, axis=1)
        normals = np.tile(np.array([0, -1, 0], np.float32), (2, 3, 1))
        mesh = Mesh(corners, triangles, {"UVMap": CORNERS[triangles]}, normals, reach=float(np.linalg.norm(self.half)))
        lean = np.sin(np.radians(self.elevation)) * self.half[0] / self.half[1]
        values = {"card_center": Point(self.center), "card_lean": lean} | self.book.values("pictures")
        return Baked(meshes={"billboard": mesh}, shader=values)

    def picture(self, viewer: Viewer, index: int) -> Array:
        """RGBA bytes: half the sun's light and the sky's, both times the coverage; the coverage; and the depth."""
        ((right, up, toward),) = axes_toward(direction_of(360 * index / self.book.frames, -self.elevation)[None])
        shape, behind = (self.book.height, self.book.width), 2 * float(self.half.max())
        shares: Array = (np.indices(shape).reshape(2, -1).T[:, ::-1] + 0.5) / shape[::-1] * 2 - 1
        ends = np.add((shares * self.half) @ np.array([right, -up]), self.center - toward * behind)
        sun, sky, along, alpha = viewer.from_afar(ends, toward).T.reshape(4, *shape)
        nearness = (-along * self.voxel - behind) / (2 * self.half[0]) + 0.5
        depth = padded(nearness[..., None].astype(np.float32), alpha * (alpha > 0.05))
        return to_bytes(np.dstack([sun / BRIGHTEST_SUN * alpha, sky * alpha, alpha, depth]))
