"""Closed shapes from Blender's mesh tools."""

from typing import Any

import bpy  # noqa: F401 (bmesh exists only after it)

# isort: split
import bmesh
import numpy as np

from ....core.arrays import Array
from .low import Shape, welded


def convex_hull(points: Array) -> Shape:
    made = bmesh.new()
    bmesh.ops.convex_hull(made, input=[made.verts.new(point) for point in points.tolist()])
    return _outward(made)


def holes_filled(shape: Shape) -> Shape:
    """Of doubled faces, one stays."""
    made = bmesh.new()
    vertices = [made.verts.new(point) for point in shape.positions.tolist()]
    for triangle in shape.triangles[np.unique(np.sort(shape.triangles), axis=0, return_index=True)[1]].tolist():
        made.faces.new([vertices[index] for index in triangle])
    bmesh.ops.holes_fill(made, edges=list(made.edges))
    return _outward(made)


def flat_faces_merged(mesh: Any) -> Shape:
    """Without the vertices that lie within a flat face, or along a straight edge."""
    made = bmesh.new()
    made.from_mesh(mesh)
    bmesh.ops.remove_doubles(made, verts=list(made.verts), dist=1e-4)
    bmesh.ops.dissolve_limit(made, angle_limit=0.02, verts=list(made.verts), edges=list(made.edges))
    return _outward(made)


def _outward(made: Any) -> Shape:
    """Frees the BMesh."""
    bmesh.ops.triangulate(made, faces=list(made.faces))
    bmesh.ops.recalc_face_normals(made, faces=list(made.faces))
    corners = np.array([[vertex.co[:] for vertex in face.verts] for face in made.faces])
    made.free()
    return welded(corners) if len(corners) else Shape(np.zeros((0, 3)), np.zeros((0, 3), int))
