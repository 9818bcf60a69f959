"""Draws an outline in numpy, and finds where it is open."""

from typing import NamedTuple

from ...core.arrays import Array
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


def hull_pixels(mesh: Mesh, directions: Array, view: Views, width: float) -> Array:
    """What the shader's back faces cover in one orthographic view, at the full width in pixels."""
    right, up, back = view.axes[0]
    camera = {"eye": (*back, 0), "view_x": right, "view_y": up, "view_z": back, "lens": (0.5, 0.5, 0, 0)}
    line = {"outline_width": width * view.pixel * PICTURE_ROWS, "outline_range": (1, 1), "outline_height": 1}
    frame = {"tangent": (0, 0, 0), "bitangent": (0, 0, 0), "outline_normal": (0, 0, 1), "outline_depth": 0}
    corners = {"position": mesh.positions[mesh.triangles], "normal": directions, "vertex_alpha": 1}
    moved = evaluate(outline_vertex, camera | line | frame | corners)["result"]
    return silhouettes(moved[area_vectors(moved) @ back < 0], view)[0]


def gaps_in(mesh: Mesh, directions: Array, sealed: Mesh) -> Gaps:
    """`sealed` is the same shape with one normal at each place. The inner half of its line must be covered."""
    views, gaps = Views.around(sealed.positions, spread_directions(VIEWS, -0.6, 0.8), SIDE), Gaps(0, 0)
    for view in (views[at : at + 1] for at in range(VIEWS)):
        inner, outer = (hull_pixels(sealed, sealed.corner_normals(), view, width) for width in (LINE / 2, LINE))
        line = inner & outer & ~silhouettes(mesh.positions[mesh.triangles], view)[0]
        missed = line & ~hull_pixels(mesh, directions, view, LINE)
        gaps = Gaps(gaps.open + int(missed.sum()), gaps.whole + int(line.sum()))
    return gaps
