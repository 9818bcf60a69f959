"""The ground of a trail: which objects it is, its top, and its heights."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import Mesh, area_vectors
from ...core.motion import Motion
from ...core.raster import depth_maps
from ...scene.model import Model
from .grid import Grid

NO_GROUND = -1e9
CARRIED = 0.2
"""The share of the way that must pass over an object for it to be the ground."""


def joint_bounds(boxes: Array) -> Array:
    """The least and the greatest X and Y of them all."""
    flat: Array = boxes.reshape(-1, 2, 3)[..., :2]
    return np.array([np.nanmin(flat[:, 0], axis=0), np.nanmax(flat[:, 1], axis=0)])


def ground_among(motion: Motion, boxes: Array) -> Model | None:
    """Still, flat objects under the way of the others, and not much smaller than one that carries it."""
    grounds = _flat_things_under(motion, boxes)
    centres: Array = boxes.mean(axis=2).reshape(-1, 3)[:, :2]
    enough = CARRIED * float(np.isfinite(centres[:, 0]).sum())
    areas = {index: float(np.ptp(bounds, axis=0).prod()) for index, bounds in grounds.items()}
    # A paving stone or a leaf is no terrain for a walk that mostly passes beside it. An island in a wide sea is.
    carrying = [areas[index] for index, bounds in grounds.items() if _count_over(centres, [bounds]) >= enough]
    usual = min(carrying, default=max(areas.values(), default=0.0))
    chosen = [index for index, area in areas.items() if area >= usual / 4]
    if _count_over(centres, [grounds[index] for index in chosen]) < enough:
        return None
    return replace(motion.model, parts=[motion.model.parts[index] for index in chosen])


def _flat_things_under(motion: Motion, boxes: Array) -> dict[int, Array]:
    """The least and the greatest X and Y of each, by its index among the bodies."""
    bottoms, tops = boxes[..., 0, 2], boxes[..., 1, 2]
    middle = min(float(np.nanmax(tops)), float(np.nanmax(bottoms + tops)) / 2)
    (west, south), (east, north) = joint_bounds(boxes).tolist()
    found: dict[int, Array] = {}
    for index, points in ((index, body.points(0)) for index, body in enumerate(motion.bodies) if body.is_still):
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        is_under = low[0] < east and low[1] < north and high[0] > west and high[1] > south and low[2] < middle
        if is_under and min(high[0] - low[0], high[1] - low[1]) > 1.5 * (high[2] - low[2]):
            found[index] = np.array([low[:2], high[:2]])
    return found


def _count_over(places: Array, rectangles: list[Array]) -> int:
    is_over = np.zeros(len(places), bool)
    for low, high in rectangles:
        is_over[np.logical_and(places >= low, places <= high).all(axis=1)] = True
    return int(is_over.sum())


def top_of(mesh: Mesh) -> Mesh:
    """The faces that look up, with their normals alone. Those of a sheet that was turned over look down."""
    areas = area_vectors(mesh.positions[mesh.triangles])
    rises: Array = areas[:, 2]
    is_level: Array = np.abs(rises) > 0.05 * np.linalg.norm(areas, axis=1)
    if not is_level.any():
        raise InputError("The --terrain has no area as seen from above. Turn it so that Z is up.")
    up, down = np.flatnonzero(is_level & (rises > 0)), np.flatnonzero(is_level & (rises < 0))
    facing_up, facing_down = float(rises[up].sum()), -float(rises[down].sum())
    if facing_up > 0.9 * facing_down > 0.8 * facing_up:  # It is a solid, and those that look down are its underside.
        return Mesh(mesh.positions, mesh.triangles, normals=mesh.corner_normals()).picked(up)
    triangles, normals = mesh.triangles.copy(), mesh.corner_normals().copy()
    triangles[down], normals[down] = triangles[down, ::-1], -normals[down, ::-1]
    return Mesh(mesh.positions, triangles, normals=normals).picked(np.flatnonzero(is_level))


def heights_of(terrain: Mesh | None, grid: Grid) -> Array:
    if terrain is None:
        return np.zeros((grid.rows, grid.columns))
    level = float(terrain.positions[:, 2].mean())
    seen: Array = depth_maps(terrain.positions[terrain.triangles], grid.view(level, 1.0))[0]
    return np.maximum(seen.astype(np.float64) + level, NO_GROUND)
