"""Shapes from edge collapse: of the subject's convex hull, of its solid, and of its own surface."""

from collections.abc import Iterator
from typing import Any

import bpy  # noqa: F401 (bmesh exists only after it)

# isort: split
import bmesh
import numpy as np

from ....core.arrays import Array
from ....core.mesh import Mesh
from ....core.views import CUBE_DIRECTIONS, spread_directions
from ....scene.decimate import decimations
from .low import Shape, welded
from .solid import surface
from .subject import Subject

HULL_DIRECTIONS = np.vstack([CUBE_DIRECTIONS, spread_directions(100)])
MOST_OWN_TRIANGLES = 4000


def decimated(subject: Subject, solid: Array, counts: list[int]) -> Iterator[tuple[str, Shape]]:
    """With about these counts of vertices, from the most down, each after the name of its family."""
    starts = {"hull": _hull(subject), "solid": surface(solid, subject) if solid.any() else None, "own": _own(subject)}
    for family, start in starts.items():
        if start is None or not len(start.triangles):
            continue
        # By Euler's formula, with whatever handles and shells it has.
        triangles = [len(start.triangles) - 2 * (len(start.positions) - count) for count in counts]
        sizes = set()
        for mesh in decimations(Mesh(start.positions, start.triangles), triangles):
            shape = Shape(mesh.positions.astype(np.float64), mesh.triangles)
            if len(mesh.positions) <= counts[0] and len(mesh.triangles) not in sizes and shape.is_closed:
                sizes.add(len(mesh.triangles))
                yield family, shape


def _hull(subject: Subject) -> Shape:
    points = welded(subject.triangles).positions
    made = bmesh.new()
    for point in points[np.unique((HULL_DIRECTIONS / subject.half @ points.T).argmax(axis=1))]:
        made.verts.new(point)
    bmesh.ops.convex_hull(made, input=list(made.verts))
    return _closed_shape(made)


def _own(subject: Subject) -> Shape | None:
    """A source that is one tidy surface already has its corners in the right places."""
    if len(subject.triangles) > MOST_OWN_TRIANGLES:
        return None
    positions, triangles, _ = welded(np.round(subject.triangles, 5))
    made = bmesh.new()
    vertices = [made.verts.new(point) for point in positions.tolist()]
    for triangle in triangles[np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)[1]].tolist():
        made.faces.new([vertices[index] for index in triangle])
    bmesh.ops.triangulate(made, faces=bmesh.ops.holes_fill(made, edges=list(made.edges))["faces"])
    shape = _closed_shape(made)
    return shape if shape.is_closed else None


def _closed_shape(made: Any) -> Shape:
    """With its faces turned outwards. Frees the BMesh."""
    bmesh.ops.recalc_face_normals(made, faces=list(made.faces))
    corners = np.array([[vertex.co[:] for vertex in face.verts[:3]] for face in made.faces])
    made.free()
    return welded(corners) if len(corners) else Shape(np.zeros((0, 3)), np.zeros((0, 3), int))
