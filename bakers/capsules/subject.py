"""A model as the fit sees it: a bare shape on bones."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.deforming import bent_pose, posed_points
from ...core.errors import InputError
from ...core.groups import group_means
from ...core.mesh import Mesh, area_vectors
from ...core.skin import Skin
from ...scene.model import Model
from ...scene.skinned import skinned

CELLS, FEW_TRIANGLES = 128, 10_000
"""A mesh with more triangles has its vertices joined in the cells of a grid, with this many along its longest side."""


def bare_mesh(model: Model) -> Mesh:
    """With its shape keys as they are set. It always has a skin: a static model's has one bone with no name."""
    mesh = skinned(model).mesh
    if not area_vectors(mesh.positions[mesh.triangles]).any():
        raise InputError("its faces have no area, so it casts no shadow. Check its scale.")
    one = np.ones((len(mesh.positions), 1), int)
    still = Skin(("",), np.array([-1]), np.eye(4)[None], one - 1, one.astype(np.float32))
    skin = replace(mesh.skin, morphs=()) if mesh.skin and mesh.skin.names else still
    return Mesh(posed_points(mesh), mesh.triangles, skin=skin)


def skin_of(mesh: Mesh) -> Skin:
    assert mesh.skin
    return mesh.skin


def is_rigged(skin: Skin) -> bool:
    return skin.names != ("",)


def trial_poses(skin: Skin, degrees: float, seeds: range) -> list[Array]:
    """None for a static model."""
    if not (degrees and is_rigged(skin)):
        return []
    return [bent_pose(skin, np.radians(degrees), seed) for seed in seeds]


def coarsened(mesh: Mesh) -> Mesh:
    if len(mesh.triangles) <= FEW_TRIANGLES:
        return mesh
    skin, points = skin_of(mesh), mesh.positions
    cells = (points - points.min(axis=0)) * (CELLS / np.ptp(points, axis=0).max())
    # Vertices that face different ways stay apart, or a staff that is thinner than a cell would become a line.
    facing = np.zeros_like(points)
    facing[mesh.triangles] = np.rint(1.3 * mesh.corner_normals())
    kept, labels = distinct_rows(np.column_stack([cells, facing, skin.joints[:, 0]]).astype(np.int32))
    triangles = labels[mesh.triangles]
    triangles = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    coarse = replace(skin, joints=skin.joints[kept], weights=skin.weights[kept])
    made = Mesh(group_means(labels, points, np.ones(len(points)), len(kept)), triangles, skin=coarse)
    areas = [each.areas().sum() for each in (made, mesh)]
    return made if areas[0] > 0.7 * areas[1] else mesh  # What is thinner than a cell would be lost.
