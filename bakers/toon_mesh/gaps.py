"""Draws an outline in numpy, and finds where it is open."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.mesh import Mesh, area_vectors
from ...core.raster import silhouettes
from ...core.views import Views, spread_directions
from ...shading.backends.arrays import evaluate
from ...shading.library.outline import PICTURE_ROWS, outline_vertex

VIEWS, SIDE, LINE = 4, 384, 6
"""The line is this many pixels wide, so that a crack shows."""


class Gaps(NamedTuple):
    open: int
    whole: int
    """In pixels."""


class Hull:
    """A mesh with a direction at each corner. Corners that are alike go through the shader once."""

    def __init__(self, mesh: Mesh, directions: Array) -> None:
        vertices, ways = mesh.triangles.ravel(), directions.reshape(-1, 3).astype(np.float32)
        first, corners = distinct_rows(np.column_stack([vertices.astype(np.int32), ways.view(np.int32)]))
        self.inputs = {"position": mesh.positions[vertices[first]], "normal": ways[first], "vertex_alpha": 1}
        self.triangles = corners.reshape(-1, 3)

    def pixels(self, view: Views, width: float) -> Array:
        """What its back faces cover in one orthographic view, at the full width in pixels."""
        right, up, back = view.axes[0]
        camera = {"eye": (*back, 0), "view_x": right, "view_y": up, "view_z": back, "lens": (0.5, 0.5, 0, 0)}
        line = {"outline_width": width * view.pixel * PICTURE_ROWS, "outline_range": (1, 1), "outline_height": 1}
        frame = {"tangent": (0, 0, 0), "bitangent": (0, 0, 0), "outline_normal": (0, 0, 1), "outline_depth": 0}
        moved = evaluate(outline_vertex, camera | line | frame | self.inputs)["result"].take(self.triangles, axis=0)
        return silhouettes(moved[area_vectors(moved) @ back < 0], view)[0]


def gaps_in(mesh: Mesh, directions: Array, welded: Mesh) -> Gaps:
    """`welded` is the same shape with one normal at each place. The inner half of its line must be covered."""
    views, gaps = Views.around(welded.positions, spread_directions(VIEWS, -0.6, 0.8), SIDE), Gaps(0, 0)
    found, wanted = Hull(mesh, directions), Hull(welded, welded.corner_normals())
    for at, body in enumerate(silhouettes(mesh.positions[mesh.triangles], views)):
        view = views[at : at + 1]
        line = wanted.pixels(view, LINE / 2) & wanted.pixels(view, LINE) & ~body
        missed = line & ~found.pixels(view, LINE)
        gaps = Gaps(gaps.open + int(missed.sum()), gaps.whole + int(line.sum()))
    return gaps
