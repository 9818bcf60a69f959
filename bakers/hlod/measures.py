"""What a bake records about its pieces and its proxy, and what the check measures again."""

from typing import Any

import numpy as np

from ...core.arrays import Array, blocks
from ...core.baked import target_matrix
from ...core.groups import group_max, group_means, group_min
from ...core.mesh import Mesh
from ...core.raster import silhouette_iou, silhouettes
from ...core.targets import Target
from ...core.views import Views, spread_directions
from ...scene import meshes
from ...scene.model import POINTS_AT_ONCE, Model
from ..common.fitting.maps import MAPS

PROXY_MAPS = tuple(f"proxy_{role}" for role in MAPS)


def piece_of_part(model: Model) -> Array:
    pieces = np.empty(len(model.parts), int)
    pieces[[part for piece in model.pieces for part in piece.parts]] = np.repeat(
        np.arange(len(model.pieces)), [len(piece.parts) for piece in model.pieces]
    )
    return pieces


def piece_bounds(model: Model) -> Array:
    """(pieces, 2, 3): the source's own, in bake space."""
    users, bounds = dict[Any, list[int]](), np.empty((len(model.parts), 2, 3))
    for index, part in enumerate(model.parts):
        users.setdefault(part.mesh, []).append(index)
    for mesh, parts in users.items():
        points = meshes.surface_points(mesh).T
        for some in blocks(len(parts), max(POINTS_AT_ONCE // points.shape[1], 1)):
            matrices = np.array([model.parts[part].matrix for part in parts[some]])
            turned = matrices[:, :3, :3] @ points
            bounds[parts[some]] = np.stack([turned.min(axis=2), turned.max(axis=2)], axis=1) + matrices[:, None, :3, 3]
    corners = ((bounds - model.origin) * model.scale).reshape(-1, 3)
    return bounds_by(np.repeat(piece_of_part(model), 2), corners, len(model.pieces))


def bounds_by(labels: Array, points: Array, count: int) -> Array:
    """(count, 2, 3). A label with no points has infinite bounds, the wrong way round."""
    return np.array([[end(labels, axis, count) for axis in points.T] for end in (group_min, group_max)]).transpose(
        2, 0, 1
    )


def centers_by(labels: Array, mesh: Mesh, count: int) -> Array:
    """The mean of the corners of each label's triangles."""
    return group_means(labels, mesh.positions[mesh.triangles].mean(axis=1, dtype=float), np.ones(len(labels)), count)


def table_columns(bounds: Array, mesh: Mesh, owners: Array, target: Target) -> list[dict[str, Any]]:
    """For each piece, in the target's axes and unit. `owners` is each triangle's piece."""
    matrix, count = target_matrix(target), len(bounds)
    boxes, centers = np.sort(bounds @ matrix, axis=1), centers_by(owners, mesh, count) @ matrix
    columns = ((boxes.round(5) + 0.0).tolist(), np.bincount(owners).tolist(), (centers.round(5) + 0.0).tolist())
    return [dict(zip(("bounds", "triangles", "center"), row, strict=True)) for row in zip(*columns, strict=True)]


def outline_likeness(proxy: Mesh, hlod: Mesh) -> float:
    """The silhouettes' intersection over union, from directions that the proxy was not fitted to."""
    ends = np.array([hlod.positions.min(axis=0), hlod.positions.max(axis=0)], np.float64)
    views = Views.around(ends, spread_directions(6, 0.05, 0.7, turn=1.0), 160)
    return silhouette_iou(*(silhouettes(mesh.positions[mesh.triangles], views) for mesh in (proxy, hlod)))
