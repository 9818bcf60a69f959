"""The points of a shape that a fit can take hold of: along its outlines in some views, and over its faces."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, normalized
from ....core.edges import following, twins_of
from ....core.mesh import area_vectors
from ....core.raster import projection, runs
from ....core.views import Views
from .low import Shape


class Pulls(NamedTuple):
    """Points of the shape that should each move some way along a direction."""

    vertices: Array
    shares: Array
    """(points, 3), as `vertices` is: the point's barycentric coordinates."""
    directions: Array
    distances: Array
    weights: Array
    """About the error that a unit of distance adds."""


class OutlinePoints(NamedTuple):
    view: Array
    vertices: Array
    shares: Array
    places: Array
    """Columns and rows."""
    outward: Array
    """In the picture."""
    lengths: Array
    """How many pixels of outline each stands for."""

    def probed(self, masks: Array, distances: Array) -> Array:
        """(points, distances): what the views' pictures hold so many pixels outwards."""
        side = masks.shape[1]
        x, y = (
            (self.places[:, at, None] + self.outward[:, at, None] * distances + 0.5).clip(0, side - 1).astype(np.intp)
            for at in range(2)
        )
        return masks.take((self.view[:, None] * side + y) * side + x)

    def pulls(self, views: Views, pixels: Array, by_view: Array) -> Pulls:
        """Outwards by so many pixels each. `by_view` is the error that one pixel of area makes."""
        directions = np.einsum("ni,nij->nj", self.outward, projection(views)[0][self.view, :2])
        per_unit = np.maximum(np.linalg.norm(directions, axis=1), 1e-9)
        weights = self.lengths * per_unit * by_view[self.view]
        return Pulls(self.vertices, self.shares, directions / per_unit[:, None], pixels / per_unit, weights)


def outline_points(shape: Shape, views: Views, masks: Array, spacing: float) -> OutlinePoints:
    """About `spacing` pixels apart, on the edges of a closed shape that bound `masks`, its silhouettes."""
    (positions, triangles), (matrices, offsets) = shape, projection(views)
    # Faces along a view's line count as turned away, so that a box has its outline from an axis too.
    faces = views.axes[:, 2] @ normalized(area_vectors(shape.corners)).T > 1e-6
    view, edge = np.nonzero(np.repeat(faces, 3, axis=1) & ~faces[:, twins_of(triangles) // 3])
    flat = positions @ matrices[:, :2].transpose(0, 2, 1) + offsets[:, None, :2]
    ends = triangles.ravel()[np.stack([edge, following(edge), edge], axis=1)]
    starts, along = flat[view, ends[:, 0]], flat[view, ends[:, 1]] - flat[view, ends[:, 0]]
    lengths = np.hypot(*along.T)
    counts = np.ceil(lengths / spacing).astype(int) + 1
    which, place = runs(np.zeros_like(counts), counts)
    share = (place + 0.5) / counts[which]
    points = OutlinePoints(
        view[which],
        ends[which],
        np.stack([1 - share, share, 0 * share], axis=1),
        starts[which] + along[which] * share[:, None],
        normalized(along[:, ::-1] * (-1, 1))[which],
        (lengths / counts)[which],
    )
    is_outer = ~points.probed(masks, np.ones(1))[:, 0]
    return OutlinePoints(*(each[is_outer] for each in points))


def surface_points(shape: Shape, count: int) -> tuple[Array, Pulls]:
    """About so many, and some on every triangle. Their pulls are along the normal, and weigh as their area."""
    corners = shape.corners
    vectors = area_vectors(corners)
    areas = np.linalg.norm(vectors, axis=1)
    counts = np.ceil(areas / areas.sum() * count).astype(int) + 1
    triangle, place = runs(np.zeros_like(counts), counts)
    far, across = np.sqrt((place + 0.5) / counts[triangle]), (place * 0.618034 + 0.5) % 1
    shares = np.stack([1 - far, far * across, far * (1 - across)], axis=1)
    pulls = Pulls(shape.triangles[triangle], shares, normalized(vectors)[triangle], 0 * far, (areas / counts)[triangle])
    return np.einsum("ni,nij->nj", shares, corners[triangle]), pulls
