"""Which of the texels that found no surface are holes, and which only overhang the source."""

from dataclasses import replace

import numpy as np

from ....core.arrays import Array, normalized
from ....core.groups import regions
from ....core.mesh import area_vectors
from ....core.padding import grown
from ....core.raster import projection, silhouettes
from ....core.sphere import smallest_sphere
from ....core.views import Views, axes_toward
from .pictures import enclosed
from .texels import Points

SIDE, MOST_VIEWS = 128, 16
KEPT_OPEN = 0.5
"""An opening of which the mesh leaves this much free is there already, and its rim stays whole."""
SLAB, FAR = 0.15, 9
"""A slab is thinner than this share of its diagonal. A far overhang reaches this many pixels from the source."""


def overhangs_of_slab(points: Points, source: Array) -> Array:
    """Where a thin mesh reaches far past its source, as round the pole of a sign. Its rim goes too."""
    corners = points.mesh.positions[points.mesh.triangles]
    vectors = area_vectors(corners)
    axis = np.linalg.eigh(normalized(vectors).T @ vectors)[1][:, 2:].T
    views = _views_of(corners, source, axis)
    if np.ptp(corners @ axis[0]) > SLAB * 2 * views.sphere.radius:
        return np.zeros(len(points.triangle), bool)
    filled = grown(enclosed(silhouettes(source, views), views))
    labels = regions(silhouettes(corners, views) & ~filled)
    is_far = np.bincount(labels.ravel(), ~grown(filled, FAR).ravel()) > 0
    cut = grown((labels > 0) & is_far[labels], 2) & ~filled
    return cut[_pixels(views, 0 * points.triangle, points.positions)]


def holes(points: Points, is_missed: Array, source: Array, texel: float) -> Array:
    """Those in a window, a doorway or a grate, and those where the source's own material cuts it out.

    Cutting the rest would leave slits, through which one sees that the mesh is hollow.
    """
    missed, is_hole = np.flatnonzero(is_missed), np.zeros(len(is_missed), bool)
    if not len(missed):
        return is_hole
    corners, normals = points.mesh.positions[points.mesh.triangles], points.face_normals[missed]
    keys = np.round(normals * 8).astype(int) @ (1, 32, 1024)
    _, firsts, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    directions = normalized(normals[firsts[np.argsort(-counts, kind="stable")[:MOST_VIEWS]]].astype(np.float64))
    view = (normals[firsts] @ directions.T).argmax(axis=1)[group]
    views = _views_of(corners, source, directions)
    solid, own = silhouettes(source, views), silhouettes(corners, views)
    filled = enclosed(solid, views)
    labels = regions(filled & ~solid)
    is_closed = np.bincount(labels.ravel(), own.ravel()) > KEPT_OPEN * np.bincount(labels.ravel())
    # At the outline, a miss says nothing of the material. A cut goes on to there from within.
    rim, pixels = 1 + int(texel / views.pixel), _pixels(views, view, points.positions[missed])
    is_cut = np.zeros_like(solid)
    is_cut[pixels] = ~grown(~solid, rim)[pixels]
    is_hole[missed] = (grown((labels > 0) & is_closed[labels]) | grown(is_cut, 2 * rim + 1))[pixels]
    return is_hole


def _views_of(corners: Array, source: Array, directions: Array) -> Views:
    """With an empty rim."""
    sphere = smallest_sphere(np.concatenate([corners, source]).reshape(-1, 3))
    return Views.filling(replace(sphere, radius=1.02 * sphere.radius), axes_toward(directions), SIDE)


def _pixels(views: Views, view: Array, positions: Array) -> tuple[Array, Array, Array]:
    matrices, offsets = projection(views)
    flat = np.einsum("nij,nj->ni", matrices[view, :2], positions) + offsets[view, :2]
    column, row = np.round(flat).astype(int).clip(0, SIDE - 1).T
    return view, row, column
