"""The rasteriser's fragments, with the texture coordinates that each one reads."""

from collections.abc import Iterator

import numpy as np

from .arrays import Array
from .raster import fragments
from .views import Views


def mapped_fragments(
    triangles: Array, coordinates: Array, views: Views
) -> Iterator[tuple[Array, Array, Array, Array, Array]]:
    """Batches as `fragments` gives them, and then the two `coordinates`, which are (triangles, 3, 2)."""
    _, rows, columns = views.shape
    maps = _picture_maps(triangles, coordinates, views)
    xs, ys = views.xs.astype(np.float32).ravel(), views.ys.astype(np.float32).ravel()
    for triangle, pixel, depth in fragments(triangles, views):
        row, column = np.divmod(pixel, columns)
        view = row // rows
        own, x, y = maps.take(view * len(triangles) + triangle, axis=1), xs[view * columns + column], ys[row]
        yield triangle, pixel, depth, own[0] * x + own[1] * y + own[2], own[3] * x + own[4] * y + own[5]


def _picture_maps(triangles: Array, coordinates: Array, views: Views) -> Array:
    """(6, views * triangles): each coordinate as a x + b y + c in a picture."""
    flat = np.einsum("vaj,tcj->acvt", views.axes[:, :2], (triangles - views.sphere.center) / views.sphere.radius)
    (x0, x1, x2), (y0, y1, y2) = flat
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    area = np.where(abs(area) < 1e-20, np.inf, area)
    second = np.stack([y2 - y0, x0 - x2, x2 * y0 - x0 * y2]) / area
    third = np.stack([y0 - y1, x1 - x0, x0 * y1 - x1 * y0]) / area
    start, to_second, to_third = (
        each[:, None, None] for each in np.diff(coordinates, axis=1, prepend=0).transpose(1, 2, 0)
    )
    maps = second * to_second + third * (to_second + to_third)
    maps[:, 2:] += start
    return maps.reshape(6, -1).astype(np.float32)
