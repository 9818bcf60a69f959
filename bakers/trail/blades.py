"""A plain patch of grass over the map, so that the bake shows its trail as it is."""

import numpy as np

from ...core.arrays import Array, normalized
from ...core.errors import InputError
from ...core.mesh import Mesh
from .stage import Stage
from .terrain import NO_GROUND

ALONG = np.array([0.0, 0.0, 0.3, 0.3, 0.65, 0.65, 1.0])
ACROSS = np.array([-0.4, 0.4, -0.5, 0.5, -0.38, 0.38, 0.0])
TRIANGLES = np.array([(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4), (4, 5, 6)])
ROOT, LUSH, DRY = np.array([(0.012, 0.03, 0.005), (0.15, 0.36, 0.03), (0.42, 0.46, 0.08)])


def grown_blades(stage: Stage, random: np.random.Generator) -> tuple[Mesh, Array]:
    """Also gives the root at each corner. Blades are wider where they must be few."""
    count, height = stage.settings.blades, stage.settings.metres_deep
    roots, area = _roots(stage, count, random)
    facing, (tall, tone, droop) = random.uniform(0, 2 * np.pi, (count, 1)), random.random((3, count, 1, 1))
    ahead = np.stack([np.cos(facing), np.sin(facing), 0 * facing], axis=-1)
    width = np.clip(2.5 * area / count / height, 0.02 * height, 0.12 * height)
    along, up = ALONG[:, None], np.array([0.0, 0.0, 1.0])
    spine = (up * along + ahead * (0.35 * droop * along**2)) * (height * (0.65 + 0.33 * tall))
    positions = roots[:, None] + spine + np.cross(up, ahead) * (ACROSS[:, None] * width)
    colors = ROOT + (LUSH + (DRY - LUSH) * tone**2 - ROOT) * along**1.4
    normals = np.broadcast_to(normalized(up + 0.5 * ahead), positions.shape)

    def at_corners(values: Array) -> Array:
        return values[:, TRIANGLES].reshape(-1, 3, values.shape[-1]).astype(np.float32)

    mesh = Mesh(
        positions.reshape(-1, 3),
        (TRIANGLES + np.arange(count)[:, None, None] * len(ALONG)).reshape(-1, 3),
        normals=at_corners(normals),
        colors={"Color": at_corners(np.dstack([colors, np.ones(colors.shape[:2])]))},
        reach=height,
    )
    return mesh, at_corners(np.broadcast_to(roots[:, None], positions.shape))


def _roots(stage: Stage, count: int, random: np.random.Generator) -> tuple[Array, float]:
    """Evenly over the texels that have ground, and the area of those."""
    grid, fertile = stage.grid, np.flatnonzero(stage.floor > NO_GROUND)
    if not len(fertile):
        raise InputError("The --area lies beside the terrain. Move it, or leave it out.")
    chosen = fertile[((np.arange(count) + random.random(count)) * (len(fertile) / count)).astype(np.intp)]
    row, column = np.divmod(chosen, grid.columns)
    places = grid.places(column, row) + random.uniform(-0.5, 0.5, (count, 2)) * grid.texel
    return np.column_stack([places, stage.floor[chosen]]), len(fertile) * grid.texel**2
