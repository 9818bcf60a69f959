"""Fitting, unwrapping, packing and map baking on arrays, against analytic shapes and Blender's own tools."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import BLUE, RED, cube, principled
from generated_kit import block, lathe, pieces, rock, turned, wall
from mathutils.bvhtree import BVHTree

from bakehouse.bakers.common.fitting.fit import Fitter, ladder
from bakehouse.bakers.common.fitting.gauge import Gauge
from bakehouse.bakers.common.fitting.low import UV, welded
from bakehouse.bakers.common.fitting.maps import baked_maps
from bakehouse.bakers.common.fitting.packing import packed
from bakehouse.bakers.common.fitting.unwrap import unwrapped
from bakehouse.bakers.declaration import Run
from bakehouse.core.blas import one_thread
from bakehouse.core.errors import InputError
from bakehouse.core.mesh import area_vectors
from bakehouse.core.padding import grown
from bakehouse.core.placement import Placement
from bakehouse.core.progress import Progress
from bakehouse.core.raster import covered_texels
from bakehouse.core.tangents import exported_vertices, tangents, uv_areas
from bakehouse.core.targets import Target
from bakehouse.core.texture import to_srgb
from bakehouse.scene import meshes
from bakehouse.scene.extract import extract
from bakehouse.scene.scratch import scratch_data

WINDOW, DOOR = (-0.5, 0.5, 1.0, 2.0), (-0.5, 0.5, 0.0, 2.0)
CARD = np.array([[(0, 0, 0), (2, 0, 0), (2, 0, 1)], [(0, 0, 0), (2, 0, 1), (0, 0, 1.0)]])


@one_thread()
def fit(triangles, vertices=0, error=0.0):
    fitter = Fitter(triangles)
    return fitter.low(fitter.finalists(vertices, error)[0])


def hit(low, origin, direction):
    """How far a ray goes, or None."""
    return BVHTree.FromPolygons(low.mesh.positions.tolist(), low.mesh.triangles.tolist()).ray_cast(origin, direction)[3]


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def corners_of(low):
    return low.mesh.positions[low.mesh.triangles]


def test_a_turned_wall_with_bricks_is_a_box_of_18_vertices_whose_large_faces_shade_flat():
    bricks = [block((x, -0.19, z), (x + 0.3, 0.19, z + 0.15)) for x, z in ((-1, 0.4), (0.5, 1.1), (-0.3, 1.9))]
    low = fit(turned(np.concatenate([wall(), *bricks]), 0.7))
    assert (len(low.mesh.triangles), low.vertices, low.charts.max() + 1) == (12, 18, 3)
    assert volume(corners_of(low)) == pytest.approx(3 * 2.5 * 0.3, rel=0.15)
    vectors = area_vectors(corners_of(low))
    for vector, normals in zip(vectors, low.mesh.normals, strict=True):
        if np.linalg.norm(vector) > 3:
            assert abs(normals @ turned(np.array([0, 1.0, 0]), 0.7)) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(("opening", "cap"), [(WINDOW, 0), (DOOR, 30)])
def test_an_opening_stays_open_where_the_budget_allows(opening, cap):
    low = fit(wall(opening), cap)
    assert low.vertices <= (cap or 36) and hit(low, (0, -5, 1.5), (0, 1, 0)) is None
    assert hit(low, (1, -5, 1.5), (0, 1, 0)) == pytest.approx(4.85, abs=0.02)


def test_a_window_is_cut_through_a_profile():
    ledges = [block((-1.5, -0.4, z), (1.5, 0.4, z + 0.4)) for z in (0, 2.1)]
    low = fit(np.concatenate([wall(WINDOW), *ledges]), 72)
    assert hit(low, (0, -5, 1.5), (0, 1, 0)) is None
    assert [hit(low, (1, -5, z), (0, 1, 0)) for z in (0.15, 1.2, 2.35)] == pytest.approx([4.6, 4.85, 4.6], abs=0.04)


def test_a_floor_still_meets_its_neighbours_though_a_narrower_shape_would_look_more_like_it():
    low = fit(np.concatenate([block((-2, -2, -0.15), (2, 2, 0)), block((-1.3, -1.3, -1.2), (1.3, 1.3, -0.1))]), 18)
    for along in np.linspace(-1.7, 1.7, 5):
        for sign in (-1, 1):
            assert hit(low, (3 * sign, along, -0.04), (-sign, 0, 0)) == pytest.approx(1, abs=1e-5)
            assert hit(low, (along, 3 * sign, -0.04), (0, -sign, 0)) == pytest.approx(1, abs=1e-5)


def test_a_table_keeps_its_legs_as_a_union():
    table = pieces()["table"]
    # Unwelded and crossing faces leave edge collapse no surface of the source's own to work on.
    low = fit(table + np.random.default_rng(0).normal(0, 1e-4, table.shape), 72)
    feet = table[table[..., 2].max(axis=1) == 0].reshape(4, -1, 3).mean(axis=1)
    assert all(hit(low, foot - (0, 0, 1), (0, 0, 1)) < 1.15 for foot in feet)
    assert volume(corners_of(low)) == pytest.approx(volume(table), rel=0.25)


@pytest.mark.parametrize(("name", "cap"), [("barrel", 13), ("hut", 25), ("pipe bend", 47)])
def test_no_cap_is_exceeded_and_blender_makes_the_same_tangents(name, cap):
    (mesh,) = packed([low := fit(pieces(1)[name], cap)], 128)
    data = meshes.to_blender(mesh, "Low")
    data.calc_tangents()
    theirs = np.hstack([meshes.read(data.loops, "tangent", 3), meshes.read(data.loops, "bitangent_sign")])
    assert tangents(mesh).reshape(-1, 4) == pytest.approx(theirs, abs=2e-3)
    rows = np.hstack([mesh.triangles.reshape(-1, 1), mesh.normals.reshape(-1, 3), mesh.uvs[UV].reshape(-1, 2), theirs])
    assert len(np.unique(rows, axis=0)) == low.vertices == exported_vertices(mesh) <= cap
    assert (uv_areas(mesh.uvs[UV]) > 0).all()


def test_mirrored_uvs_split_a_vertex_only_once_tangents_are_exported():
    card = unwrapped(*welded(CARD)).mesh
    folded = replace(card, uvs={UV: np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (1, 0.0)]])})
    assert (exported_vertices(replace(folded, has_tangents=False)), exported_vertices(folded)) == (4, 6)


@pytest.mark.slow
def test_an_error_is_met_with_fewer_vertices_the_larger_it_is():
    stone = rock(1, 3)
    fine, coarse = fit(stone, error=0.12), fit(stone, error=0.4)
    assert fine.error <= 0.12 < coarse.error <= 0.4 and coarse.vertices < fine.vertices
    tree = BVHTree.FromPolygons(fine.mesh.positions.tolist(), fine.mesh.triangles.tolist())
    assert np.quantile([tree.find_nearest(point)[3] for point in stone[:, 0].tolist()], 0.9) < 0.12


def test_the_error_of_a_box_round_a_box_is_their_gap():
    assert Gauge(block((0, 0, 0), (1, 1, 1))).error(block((0, -0.1, 0), (1, 1.1, 1))) == pytest.approx(0.1, abs=1e-4)


def test_a_cap_that_is_too_small_is_refused_with_the_smallest_that_works():
    with pytest.raises(InputError, match="smallest cap that works is --vertices 3"):
        fit(CARD, 2)
    assert fit(CARD, 3).vertices == 3


@pytest.mark.parametrize(
    ("triangles", "most"),
    [
        (CARD @ np.linalg.qr(np.arange(9).reshape(3, 3) ** 2)[0], 4),
        (np.vstack([CARD, turned(CARD, 1.0)]), 8),
        (block((0, 0, 0), (0.02, 0.02, 5)), 24),
        (np.vstack([wall(), wall()[:, ::-1], wall()[:, [0, 0, 1]]]) * 1e-3 + 7, 18),
        (wall()[:, ::-1], 18),
    ],
    ids=["slanted card", "folded sheet", "pole", "doubled, degenerate, small and far", "inside out"],
)
def test_awkward_shapes_are_matched_closely(triangles, most):
    low, size = fit(triangles), np.linalg.norm(np.ptp(triangles, axis=(0, 1)))
    assert low.vertices <= most and low.error < 0.003 * size
    assert np.ptp(low.mesh.positions, axis=0) == pytest.approx(np.ptp(triangles, axis=(0, 1)), abs=0.01 * size)
    assert volume(corners_of(low) - low.mesh.positions.mean(axis=0)) >= 0 or most < 18


def test_two_boxes_askew_are_not_given_more_triangles_than_they_have():
    low = fit(np.vstack([wall(), turned(block((0, 0, 0), (1, 1.9, 0.6)), 1.0) + (3, 0, 0.4)]))
    assert len(low.mesh.triangles) <= 24


def test_a_ladder_gains_with_every_rung():
    lows = ladder(pieces()["dome"], 60)
    counts, losses = [len(low.mesh.triangles) for low in lows], [low.unlikeness for low in lows]
    assert len(lows) >= 3 and counts == sorted({*counts}) and losses == sorted(losses, reverse=True)
    assert max(low.vertices for low in lows) <= 60


def test_many_meshes_are_packed_at_one_density_with_gutters():
    shapes = [wall(), 3 * block((0, 0, 0), (1, 1, 1)), lathe([(0, 0), (1, 0), (0, 2)], 7), rock(2, 3)]
    lows = [unwrapped(*welded(each)) for each in shapes]
    owners, densities = np.zeros((sum(low.charts.max() + 1 for low in lows), 256, 256), bool), []
    for low, mesh, first in zip(
        lows, packed(lows, 256), np.cumsum([0, *(low.charts.max() + 1 for low in lows)]), strict=False
    ):
        triangle, row, column = covered_texels(mesh.uvs[UV], 256, 256)
        assert len({*(row * 256 + column).tolist()}) == len(row) and abs(mesh.uvs[UV] - 0.5).max() < 0.5
        owners[first + low.charts[triangle], row, column] = True
        densities.append(len(row) / np.linalg.norm(area_vectors(corners_of(low)), axis=1).sum())
    assert grown(owners).sum(axis=0).max() == 1
    assert max(densities) < 1.15 * min(densities) and owners.sum() > 0.45 * 256**2
    with pytest.raises(InputError, match="Raise --size"):
        packed(lows * 2, 16)


def test_each_mesh_of_an_atlas_sees_only_its_own_source():
    """The red cube lies inside the blue one, and its low mesh overhangs it."""
    objects = [cube("Small", principled(RED)), cube("Large", principled(BLUE), size=3)]
    lows = [unwrapped(*welded(block((-half,) * 3, (half,) * 3))) for half in (0.8, 1.5)]
    with scratch_data():
        model = extract(bpy.context.scene, objects, Placement())
        models = [
            replace(model, parts=[part], origin=np.zeros(3))
            for part in sorted(model.parts, key=lambda part: part.name, reverse=True)
        ]
        placed = packed(lows, 64)
        maps = baked_maps(list(zip(placed, models, strict=True)), 64, Run(0, Target.GLTF, Progress()))
    for mesh, color in zip(placed, (RED, BLUE), strict=True):
        _, row, column = covered_texels(mesh.uvs[UV], 64, 64)
        assert abs(maps["color"].pixels[row, column] - 255 * to_srgb(np.array(color))).max() < 2
