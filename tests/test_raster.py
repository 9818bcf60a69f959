"""The numpy rasteriser, against Blender's ray casts."""

import bpy  # noqa: F401
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from bakehouse.core import raster
from bakehouse.core.views import CUBE_DIRECTIONS, Views


def cast(triangles, views):
    tree = BVHTree.FromPolygons(
        triangles.reshape(-1, 3).tolist(), np.arange(triangles.size // 3).reshape(-1, 3).tolist()
    )
    rays = views.rays(*np.indices(views.shape).reshape(3, -1))
    hits = [
        tree.ray_cast(origin, direction)[2:] for origin, direction in zip(rays.origins, rays.directions, strict=True)
    ]
    nearest, distance = np.array([(-1, np.inf) if index is None else (index, far) for index, far in hits]).T
    return (1.01 * views.sphere.radius - distance).reshape(views.shape), nearest.reshape(views.shape)


@pytest.mark.parametrize("framing", [Views.around, Views.tight])
def test_pictures_match_ray_casts(framing, monkeypatch):
    monkeypatch.setattr(raster, "TRIANGLES_AT_ONCE", 25)
    monkeypatch.setattr(raster, "PIXELS_AT_ONCE", 200)
    random = np.random.default_rng(0)
    triangles = random.normal(size=(30, 1, 3)) * (2, 1, 0.5) + random.normal(size=(30, 3, 3)) + 40
    triangles[0, 1] = triangles[0, 0]
    views = framing(triangles[:20].reshape(-1, 3), CUBE_DIRECTIONS, 24)  # The rest may leave the picture.
    triangles = triangles[
        np.linalg.norm(triangles - views.sphere.center, axis=2).max(axis=1) < views.sphere.radius * 1.005
    ]
    truth, true_nearest = cast(triangles, views)
    depths, nearest = raster.nearest_triangles(triangles, views)
    assert (nearest == true_nearest).mean() > 0.999
    assert abs(depths[nearest >= 0] - truth[nearest >= 0]).mean() < 1e-3
    assert np.array_equal(raster.depth_maps(triangles, views), depths)
    assert np.array_equal(raster.silhouettes(triangles, views), nearest >= 0)


def test_a_shared_edge_is_drawn_once_and_what_is_outside_is_clipped():
    square = np.array([[(-1, -1), (2, -1), (2, 2)], [(-1, -1), (2, 2), (-1, 2)]], float)
    _, rows, columns = raster.covered_texels(square, 8, 8)
    assert sorted(rows * 8 + columns) == list(range(64))
