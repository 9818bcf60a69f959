"""The solid faces of a lit scene, for a few rays at a time."""

from dataclasses import replace

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array, dots
from ....scene.matte import is_sheet
from ....scene.merge import merged
from ....scene.model import Lighting, Model


class Obstacles:
    """In bake space. What casts no shadow is none, and neither are leaves and panes."""

    def __init__(self, model: Model, lighting: Lighting) -> None:
        parts = [part for unseen_by, some in lighting.parts.items() if "shadow" not in unseen_by for part in some]
        self.tree = BVHTree.FromPolygons([], [])
        if parts:
            mesh = merged(replace(model, parts=parts)).mesh
            is_solid = np.array([not is_sheet(each, model.engine) for each in mesh.materials])[mesh.slots]
            self.tree = BVHTree.FromPolygons(mesh.positions.tolist(), mesh.triangles[is_solid].tolist())

    def facing(self, origins: Array, directions: Array, distances: Array) -> Array:
        """For each ray: 1 where it meets a face's front, -1 its back, and 0 where it meets none."""
        hits = map(self.tree.ray_cast, origins.tolist(), directions.tolist(), distances.tolist())
        normals = np.array([normal[:] if normal else (0, 0, 0) for _, normal, _, _ in hits]).reshape(-1, 3)
        return -np.sign(dots(normals, directions))

    def nearest(self, points: Array, distances: Array) -> tuple[Array, Array]:
        """The nearest point of a face within each distance, and its normal. That is 0 where there is none."""
        hits = map(self.tree.find_nearest, points.tolist(), distances.tolist())
        found = np.array(
            [(*point, *normal) if point and normal else (0,) * 6 for point, normal, _, _ in hits], np.float64
        )
        nearest, normals = found.reshape(-1, 2, 3).swapaxes(0, 1)
        return nearest, normals
