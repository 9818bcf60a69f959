"""Flat triangles in perspective, drawn in numpy. EEVEE takes seconds a frame for as many where there is no GPU."""

from collections.abc import Callable, Iterable, Sequence

import bpy
import numpy as np

from ....core.arrays import MOST_THREADS, Array, blocks, in_threads, normalized
from ....core.mesh import Mesh, area_vectors
from ....core.raster import nearest_triangles
from ....core.sphere import Sphere
from ....core.texture import to_bytes, to_srgb
from ....core.views import Views, axes_toward
from ....scene import meshes
from ....shading.studio import diffuse_material

WIDTH, HEIGHT, SAMPLES = 800, 450, 2
TO_SUN = (-0.62, -0.3, 0.55)
SQUARE = np.array([[(0, 0, 1e-3), (1, 0, 1e-3), (1, 1, 1e-3)], [(0, 0, 1e-3), (1, 1, 1e-3), (0, 1, 1e-3)]])
"""A floor, a hair over the ground that may lie there too."""
Painted = tuple[Array, Array]
"""Triangles as (count, 3, 3), and a linear colour for each."""


class Camera:
    def __init__(self, at: Array, toward: tuple[float, ...], width: float, sky: tuple[Array, Array]) -> None:
        """The picture is `width` across at the point that it looks at. The sky's colours are its top and bottom."""
        (self.axes,) = axes_toward(normalized(np.array([toward], np.float64)))
        self.distance, self.zoom = 1.4 * width, 2.8
        self.eye, columns, rows = at + self.axes[2] * self.distance, WIDTH * SAMPLES, HEIGHT * SAMPLES
        xs, ys = ((2 * np.arange(count) + 1 - count)[None] / columns for count in (columns, rows))
        self.views = Views(Sphere(np.zeros(3), 1.0), np.eye(3)[None], xs, -ys)
        self.sky = np.linspace(*sky, rows, dtype=np.float32)

    def pictures(self, parts_at: Callable[[float], list[Painted]], times: Sequence[float]) -> list[Array]:
        """The parts are asked for in order, and a few moments are drawn at once."""
        batches = ([parts_at(time) for time in times[some]] for some in blocks(len(times), MOST_THREADS))
        return [each for batch in batches for each in in_threads(self.picture, batch)]

    def picture(self, parts: Iterable[Painted]) -> Array:
        """sRGB bytes."""
        corners, colors = (np.concatenate(each) for each in zip(*parts, strict=True))
        seen = (corners - self.eye) @ self.axes.T
        nearness = 1 / np.maximum(-seen[..., 2:], self.distance / 20)
        flat = np.concatenate([seen[..., :2] * nearness * self.zoom, nearness * self.distance], axis=-1)
        (nearest,) = nearest_triangles(flat, self.views)[1]
        skies = len(colors) + np.arange(len(self.sky), dtype=np.int32)[:, None]
        palette, index = np.concatenate([colors, self.sky], dtype=np.float32), np.where(nearest < 0, skies, nearest)
        total = np.zeros((HEIGHT, WIDTH, 3), np.float32)
        for y, x in np.ndindex(SAMPLES, SAMPLES):
            total += palette.take(index[y::SAMPLES, x::SAMPLES], axis=0)
        return to_bytes(to_srgb(total / SAMPLES**2))


def sunlight(normals: Array) -> Array:
    """How bright a surface is, as (count, 1)."""
    return 0.3 + 1.1 * np.maximum(normalized(normals) @ normalized(np.array(TO_SUN)), 0)[:, None]


def lit(corners: Array, color: Array | tuple[float, ...], toward: tuple[float, ...]) -> Painted:
    """On the side that faces the camera."""
    normals = area_vectors(corners)
    return corners, sunlight(normals * np.where(normals @ toward < 0, -1, 1)[:, None]) * color


def plain_mesh(corners: Array, color: tuple[float, ...]) -> bpy.types.Mesh:
    data = meshes.to_blender(Mesh(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)), "Level")
    data.materials.append(diffuse_material("Level", color))
    return data
