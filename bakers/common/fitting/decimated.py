"""Shapes from edge collapse: of the subject's convex hull, of its solid, and of its own surface."""

from collections.abc import Iterator

import numpy as np

from ....core.arrays import Array
from ....core.mesh import Mesh
from ....core.views import CUBE_DIRECTIONS, spread_directions
from ....scene.decimate import decimations
from .low import Shape, welded
from .solid import surface
from .subject import Subject
from .tidy import convex_hull, holes_filled

HULL_DIRECTIONS = np.vstack([CUBE_DIRECTIONS, spread_directions(100)])
MOST_OWN_TRIANGLES = 2000


def decimated(subject: Subject, solid: Array, counts: list[int]) -> Iterator[tuple[str, Shape]]:
    """With about these counts of vertices, from the most down, each after the name of its family."""
    own = welded(np.round(subject.triangles, 6))
    extremes = np.unique((HULL_DIRECTIONS / subject.half @ own.positions.T).argmax(axis=1))
    starts = {"hull": convex_hull(own.positions[extremes])}
    if solid.any():
        starts["solid"] = surface(solid, subject)
    # A source that is one tidy surface already has its corners in the right places.
    if len(own.triangles) <= MOST_OWN_TRIANGLES:
        starts["own"] = holes_filled(own)
    starts = {family: start for family, start in starts.items() if start.is_closed}
    if subject.is_shell and not own.is_closed:
        starts["shell"] = own
    return ((family, shape) for family, start in starts.items() for shape in collapsed(start, counts))


def collapsed(start: Shape, counts: list[int]) -> list[Shape]:
    # By Euler's formula, with whatever handles and parts it has. An open surface has fewer triangles to a vertex.
    is_closed = start.is_closed
    triangles = [len(start.triangles) - 2 * (len(start.positions) - count) if is_closed else count for count in counts]
    shapes = [
        Shape(mesh.positions.astype(np.float64), mesh.triangles).picked(slice(None))
        for mesh in decimations(Mesh(*start), triangles)
    ]
    sound = [shape for shape in shapes if len(shape.triangles) and (shape.is_closed or not is_closed)]
    return list({len(shape.positions): shape for shape in sound if len(shape.positions) <= counts[0]}.values())
