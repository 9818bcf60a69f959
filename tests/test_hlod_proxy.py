"""The far proxy, on kits that are open, overlapping and not manifold."""

from itertools import product

import bpy
import numpy as np
import pytest
from build import linked
from buildings import box, mesh_of

from bakehouse.bakers.hlod.kit import modules_of
from bakehouse.bakers.hlod.proxy import proxy_of
from bakehouse.core.edges import twins_of
from bakehouse.core.mesh import area_vectors
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.progress import Progress
from bakehouse.core.raster import silhouette_iou, silhouettes
from bakehouse.core.views import Views, spread_directions
from bakehouse.scene.extract import extract
from bakehouse.scene.selection import pick_objects


def proxy_for(triangles, most):
    """Its triangles, which must be those of a closed surface within the count."""
    linked("Building", mesh_of(triangles))
    model = extract(bpy.context.scene, pick_objects(bpy.context.scene), Placement(Origin.WORLD))
    bounds = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    mesh = proxy_of(modules_of(model), bounds, most, Progress()).mesh
    assert 4 <= len(mesh.triangles) <= most and (twins_of(mesh.triangles) >= 0).all()
    assert np.isfinite(mesh.positions).all()
    return mesh.positions[mesh.triangles]


def likeness(first, second, directions=None):
    directions = spread_directions(9, 0.1, 0.9, turn=2.0) if directions is None else directions
    views = Views.around(np.vstack([first, second]).reshape(-1, 3), directions, 128)
    return silhouette_iou(silhouettes(first, views), silhouettes(second, views))


def volume(triangles):
    return np.einsum("ij,ij", triangles[:, 0], area_vectors(triangles)) / 3


def sheet(corner, across, up):
    a, b, c, d = np.array(corner) + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) @ np.array([across, up], float)
    return np.array([(a, b, c), (a, c, d)])


def test_a_house_of_loose_sheets_with_rooms_and_no_floor_becomes_one_solid():
    """Its walls have gaps and a window, face either way, and run through each other."""
    walls = [sheet((x, y, z), (0.97, 0, 0), (0, 0, 0.97)) for x, y, z in product(range(8), (0, 3, 6), range(4))]
    walls += [sheet((x, -0.05, 0), (0, 6.1, 0), (0, 0, 4)) for x in (0, 4, 4, 8)]
    del walls[26]
    floors = [sheet((0, 0, z), (8, 0, 0), (0, 6, 0)) for z in (2, 4)]
    tower = box((1, 1, 3), (3, 3, 7))
    proxy = proxy_for(np.vstack([*walls, *floors, tower]), 60)
    assert volume(proxy) == pytest.approx(8 * 6 * 4 + 2 * 2 * 3, rel=0.05)
    assert np.linalg.norm(area_vectors(proxy), axis=1).sum() == pytest.approx(2 * (48 + 32 + 24) + 24, rel=0.07)
    assert likeness(proxy, np.vstack([box((0, 0, 0), (8, 6, 4)), tower])) > 0.96


def test_a_court_stays_open():
    ranges = [((0, 0, 0), (10, 2, 5)), ((0, 8, 0), (10, 10, 5)), ((0, 0, 0), (2, 10, 5)), ((8, 0, 0), (10, 10, 5))]
    source = np.vstack([box(*each) for each in ranges])
    assert likeness(proxy_for(source, 60), source, np.array([(0, 0, 1.0)])) > 0.92


@pytest.mark.parametrize(
    ("source", "most", "least"),
    [
        (sheet((0, 0, 0), (4, 0, 0), (0, 3, 0)), 12, 0.9),
        (box((0, 0, 0), (60, 1, 2)) + 5000, 12, 0.8),
        (np.vstack([box((x, y, 0), (x + 1, y + 1, 3)) for x, y in product((0, 6), repeat=2)]), 60, 0.85),
        (np.vstack([box((x, y, 0), (x + 1, y + 1, 1)) for x, y in product(np.arange(6) * 1.4, repeat=2)]), 12, 0.75),
    ],
    ids=["flat", "long and far", "apart", "more bodies than triangles"],
)
def test_awkward_shapes_get_a_proxy(source, most, least):
    assert likeness(proxy_for(source, most), source) > least
