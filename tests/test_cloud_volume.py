"""The cloud's solid, its light and its march, each against an answer that is known."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import ROOT, cube, edit_map, empty, linked, snapshot
from clouds import random_walks

from bakehouse import api
from bakehouse.bakers.cloud_volume import light, solid, texels
from bakehouse.bakers.cloud_volume.bake import BOX_FACES
from bakehouse.bakers.cloud_volume.density import cloud_density
from bakehouse.bakers.cloud_volume.grid import Grid, as_voxels
from bakehouse.bakers.cloud_volume.march import spiral_noise
from bakehouse.bakers.cloud_volume.settings import Settings
from bakehouse.bakers.cloud_volume.shader import CHAINED_STEPS, cloud_billboard, cloud_card, marches
from bakehouse.bakers.cloud_volume.viewing import Viewer
from bakehouse.bakers.common.clouds.pictures import direction_of
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.flipbook import Flipbook
from bakehouse.core.mesh import Mesh, halved
from bakehouse.core.mips import MipChain
from bakehouse.core.views import axes_toward
from bakehouse.core.voxels import distances_within, half_as_fine, highest_within, smoothed, twice_as_fine
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.shading.backends.arrays import evaluate

SMOOTH = {"size": 32, "erosion": 0.0, "softness": 0.0}
CENTERS = np.moveaxis(np.indices((32, 32, 32)), 0, -1) + 0.5
BALL = (sphere := sphere_mesh(1.0, 24, 12)).positions[sphere.triangles]
BOX = (np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1)[halved(BOX_FACES)]
ASKEW = axes_toward(normalized(np.array([(0.5, 0.6, 0.6)])))[0]


def as_object(triangles, name="Shape", **properties):
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return linked(name, meshes.to_blender(Mesh(triangles.reshape(-1, 3), corners), name), **properties)


def voxels_of(bake):
    baked = read_files(bake).baked
    return as_voxels(Flipbook.recorded(baked.shader, "volume").take(baked.textures["volume"].pixels, 0))


def viewer_of(bake):
    stored = read_files(bake)
    return Viewer(stored.baked, stored.settings, stored.target)


def failed(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


def test_the_voxel_filters_agree_with_brute_force():
    values = np.random.default_rng(0).random((6, 8, 10), np.float32)
    places, mask = np.argwhere(values > -1), values > 0.99
    offsets = abs(places[:, None] - places)
    nearest = np.linalg.norm(offsets[:, mask.ravel()], axis=2).min(axis=1)
    assert np.allclose(distances_within(mask, 4).ravel(), np.minimum(nearest, 4))
    assert np.array_equal(highest_within(values, 2).ravel(), (values.ravel() * (offsets.max(axis=2) <= 2)).max(axis=1))
    ramp = CENTERS[:6, :8, :10] @ (1, 10, 100)
    for same in (smoothed(ramp), half_as_fine(twice_as_fine(ramp)), twice_as_fine(half_as_fine(ramp))):
        assert np.allclose(same[1:-1, 1:-1, 1:-1], ramp[1:-1, 1:-1, 1:-1])


BALLS = {
    "whole": BALL,
    "inside out": BALL[:, ::-1],
    "every other face turned": np.concatenate([BALL[::2], BALL[1::2, ::-1]]),
    "doubled, with a hole": np.tile(BALL[BALL[..., 2].min(axis=1) < 0.8], (2, 1, 1)) @ ASKEW,
    "full of holes": BALL[np.random.default_rng(0).random(len(BALL)) > 0.15],
    "with another inside": np.concatenate([BALL, BALL[:, ::-1] * 0.6]),
    "with faces of no area": np.concatenate([BALL, BALL[:, [0, 0, 1]], BALL[:, [0, 0, 0]]]),
}


@pytest.mark.parametrize("name", BALLS)
def test_any_ball_is_solid(name):
    found, wanted = solid.depths(BALLS[name] * 11 + 16, (32,) * 3, 8), 11 - np.linalg.norm(CENTERS - 16, axis=-1)
    errors = (found - wanted)[abs(wanted) < 2]
    assert (found[wanted > 2] > 0).all() and (found[wanted < -1.5] < 0).all()
    assert abs(np.median(errors)) < 0.35 and np.quantile(abs(errors), 0.9) < 0.9


def test_open_and_overlapping_shapes_are_filled_and_hollows_are_kept():
    def inside(triangles, point):
        return solid.depths(triangles + 16, (32,) * 3, 8)[tuple(np.add(point, 16).astype(int))] > 0

    assert inside(BOX[4:] * 8 @ ASKEW, (0, 0, 0)), "a tube"
    assert inside(BALL[BALL[..., 2].min(axis=1) > -0.01] * 12 @ ASKEW, 3 * ASKEW[2]), "a dome"
    assert inside(np.concatenate([BALL * 8 - (4, 0, 0), BALL[:, ::-1] * 8 + (4, 0, 0)]), (0, 0, 0)), "where two cancel"
    walls = BOX[2:] * np.where(np.ptp(BOX[2:], axis=1, keepdims=True), 11, 8)
    assert inside(walls, (0, 0, 0)), "five loose walls that cross"
    cup = np.concatenate(
        [
            np.where(np.ptp(pair, axis=(0, 1)), 10, 1.5) * BOX + pair.mean(axis=(0, 1)) * 9
            for pair in BOX[2:].reshape(-1, 2, 3, 3)
        ]
    )
    assert not inside(cup, (0, 0, 0)) and inside(cup, (9, 0, 0)), "a cup with thick walls"


@pytest.mark.parametrize(
    "shape", [BOX[:2] * (0, 1, 1), BOX * (0.01, 0.01, 1), BOX[:1, [0, 0, 1]]], ids=["sheet", "rod", "line"]
)
def test_what_has_no_volume_gets_some(shape, tmp_path):
    bake = api.bake("cloud-volume", as_object(shape), out=tmp_path, size=48, erosion=1.0)
    density = voxels_of(bake)[..., 0]
    assert not failed(bake) and np.count_nonzero(density.max(axis=int(np.argmin(density.shape))) > 150) > 25


def test_erosion_carves_the_surface_by_the_seed_and_keeps_the_bulk():
    settings = Settings(size=64)
    grid = Grid.around(BALL, settings)
    plain, first, again, other = (
        cloud_density(BALL, grid, each, seed)
        for each, seed in ((replace(settings, erosion=0.0), 0), (settings, 0), (settings, 0), (settings, 1))
    )
    assert plain.sum() * grid.voxel**3 == pytest.approx(4 / 3 * np.pi, rel=0.06)
    assert np.array_equal(first, again) and abs(first - other).sum() > 0.08 * plain.sum() < abs(first - plain).sum()
    assert first.sum() == pytest.approx(plain.sum(), rel=0.2) and first[24:40, 24:40, 24:40].min() == 1
    assert not any(first.take([0, -1], axis).any() for axis in range(3))


def test_scattered_sunlight_agrees_with_random_walks():
    extinction = np.float32(np.clip(12 - np.linalg.norm((CENTERS - 16) * (1, 1, 1.3), axis=-1), 0, 2) * 0.13)
    to_sun, starts = direction_of(160, 35), np.array([(7, 18, 21), (16, 16, 16), (24, 13, 12), (16, 25, 16)])
    solved = light.cloud_light(extinction / np.float32(light.SIMILARITY), to_sun).scattered[tuple(starts.T)]
    walked = random_walks(extinction, starts + 0.5, to_sun, light.ALBEDO, 1200)
    assert solved == pytest.approx(walked, rel=0.15, abs=0.01) and solved[0] > 2 * solved[2]


def test_a_white_cloud_vanishes_in_a_white_furnace(monkeypatch):
    monkeypatch.setattr(light, "ALBEDO", 1.0)
    monkeypatch.setattr(light, "GROUND", 1.0)
    extinction = np.float32(np.linalg.norm(CENTERS - 16, axis=-1) < 12) * 3
    assert abs(light.cloud_light(extinction, direction_of(0, 90)).sky - 1).max() < 0.04


@pytest.mark.parametrize("sun", [(0, 90), (20, 10), (200, -30), (100, 40), (280, 5)])
def test_the_beam_is_what_a_ball_lets_through(sun):
    offsets, to_sun = CENTERS - 16, direction_of(*sun)
    along, distances = offsets @ to_sun, np.linalg.norm(offsets, axis=-1)
    chords = np.sqrt(np.maximum(144 - distances**2 + along**2, 0)) - along
    beam = light.sun_beam(np.float32(np.clip(12.5 - distances, 0, 1) * 0.1), to_sun)
    assert abs(beam - np.exp(-0.1 * chords))[distances < 9].max() < 0.04


@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_a_camera_outside_or_inside_a_ball_sees_its_analytic_transmittance(target, tmp_path):
    ball = as_object(BALL * 5 + (3, -20, 8))
    bake = api.bake("cloud-volume", ball, out=tmp_path, target=target, density=2.0, wisps=0.0, **SMOOTH | {"size": 48})
    center, rays = np.array([3, -20, 8]), normalized(np.random.default_rng(0).normal(size=(100, 3)))
    for eye, ways in (
        (center + np.array([1, 2, -1.5]), rays),
        (center - 40 * ASKEW[2], normalized(ASKEW[2] + rays * 0.1)),
    ):
        along = ways @ (center - eye)
        half = np.sqrt(25 - np.sum((center - eye) ** 2) + along**2)
        alpha = viewer_of(bake).colors(eye + ways * 100, eye)[:, 3]
        assert abs(1 - alpha - np.exp(-0.2 * (along + half - np.maximum(along - half, 0)))).max() < 0.03
    # The look-up ends at the caller's point, so that what flies in the cloud is fogged as far as it is deep.
    assert 1 - viewer_of(bake).colors(center[None], center - 40 * ASKEW[2])[0, 3] == pytest.approx(np.exp(-1), abs=0.03)


def test_it_is_brightest_towards_the_sun_and_darkest_below(tmp_path):
    bake = api.bake(
        "cloud-volume", as_object(BALL), out=tmp_path, target="unity", sun_bearing=60, sun_elevation=10, **SMOOTH
    )
    sides = [direction_of(*each) for each in ((60, 10), (180, 0), (240, -10), (0, 90), (0, -90))]
    sun, sky = np.array([viewer_of(bake).from_afar(-3 * each[None], each)[0, :2] for each in sides]).T
    assert 0.5 < sun[0] < 1.2 and sun[0] > 1.5 * sun[1] > 2 * sun[2] and sky[3] > sky[1] > sky[4]


def test_the_noise_drifts_along_a_spiral():
    given = texels.WISPS.values("wisps") | {"wisps_map": MipChain(texels.wisps_texture(0).pixels), "size": (64, 64, 40)}
    radii, angles, heights = np.random.default_rng(0).random((3, 200)) * [[30], [7], [30]]

    def noise(angles, heights, turn=0.0, rise=0.0, twist=1.0):
        place = np.column_stack([32 + radii * np.cos(angles), 32 + radii * np.sin(angles), heights])
        drift = {"drift_strength": 1.0, "drift_turn": turn, "drift_rise": rise, "drift_twist": twist}
        return evaluate(spiral_noise, given | drift | {"place": place})["result"]

    still = noise(angles, heights)
    assert np.allclose(noise(angles + 0.7, heights + 9, turn=0.7, rise=0.5), still, atol=1e-3)
    assert np.allclose(noise(angles + radii / 32, heights, twist=0.0), still, atol=1e-3)
    assert abs(noise(angles, heights, turn=0.7, rise=0.5) - still).mean() > 0.1


def test_time_rolls_the_edge_and_the_card_looks_like_the_march(tmp_path):
    bake = api.bake(
        "cloud-volume", out=tmp_path, target="unreal", size=48, billboards=12, billboard_size=32, billboard_elevation=30
    )
    stored, viewer = read_files(bake), viewer_of(bake)
    uv, to_target = np.random.default_rng(0).random((600, 2)), target_matrix(stored.target)
    low, high = (each(stored.mesh_in_blender("billboard").positions, axis=0) for each in (np.min, np.max))
    flat = low + np.column_stack([uv[:, 0], uv[:, 0], 1 - uv[:, 1]]) * (high - low)
    for bearing, most in ((120, 0.025), (225, 0.04)):
        toward = direction_of(bearing, -30)
        given = viewer.inputs | {"eye": np.append(toward @ to_target, 0), "uv": uv, "position": flat @ to_target}
        ends = evaluate(cloud_card, given)["result"] @ blender_matrix(stored.target) - 200 * toward
        marched = viewer.from_afar(ends, toward)[:, 3]
        assert abs(evaluate(cloud_billboard, given)["alpha"] - marched).mean() < most < marched.mean() / 4
    assert np.count_nonzero(abs(viewer.from_afar(ends, toward, time=8.0)[:, 3] - marched) > 0.1) > 10
    assert not failed(bake)


def test_the_short_march_of_blender_4_sees_the_same_cloud(tmp_path):
    viewer, toward = viewer_of(api.bake("cloud-volume", out=tmp_path, size=48)), direction_of(260, -10)
    ends = np.random.default_rng(0).uniform((-70, 0, -20), (70, 0, 70), (500, 3)) - 200 * toward
    whole, viewer.marches = viewer.from_afar(ends, toward), marches(CHAINED_STEPS, is_chained=True)
    errors = abs(viewer.from_afar(ends, toward) - whole)
    assert errors[:, 3].mean() < 0.04 < whole[:, 3].mean() / 4 and errors[whole[:, 3] == 1, :2].mean() < 0.08


def test_scale_mirrors_instances_and_distance_change_nothing(tmp_path):
    lopsided = np.concatenate([BALL, BALL * (0.5, 0.75, 0.5) + (1.25, 0.25, 0.5)])
    plain = voxels_of(api.bake("cloud-volume", as_object(lopsided), out=tmp_path, name="plain", size=32))
    root = empty(location=(4096, -2048, 512), scale=(-2, 2, 2))
    first = as_object(BALL, parent=root, scale=(-0.5, 0.5, 0.5))
    linked("Twin", first.data, parent=root, scale=(-0.25, 0.375, 0.25), location=(-0.625, 0.125, 0.25))
    cube("Hidden", size=9).hide_render = True
    bpy.data.objects["Hidden"].parent = root
    placed = voxels_of(api.bake("cloud-volume", root, out=tmp_path, name="구름 1", size=32))
    assert abs(placed.astype(int) - plain).mean() < 0.2 and plain[..., 0].mean() > 10


def test_bad_input_names_its_cause_and_leaves_the_last_bake(tmp_path):
    given = {"out": tmp_path, "name": "cloud", "size": 32}
    api.bake("cloud-volume", **given)
    before = snapshot(tmp_path)
    for source, more, cause in (
        (as_object(BALL * 0), {}, "no size"),
        (as_object(BALL * (1, 1, np.nan)), {}, "not (a number|numbers|finite)|NaN"),
        (empty(), {}, "faces"),
        (None, {"size": 4096}, "32 to 320"),
        (None, {"billboards": 64, "billboard_size": 1024}, "limit is 16,777,216"),
    ):
        with pytest.raises(api.InputError, match=cause):
            api.bake("cloud-volume", source, **given | more)
    api.bake("cloud-volume", **given)
    assert snapshot(tmp_path) == before


@pytest.mark.slow
def test_the_independent_findings_catch_a_faulty_baker(tmp_path, monkeypatch):
    """A fault of the baker is in its second run too, so only these can show it."""
    given, depths = {"out": tmp_path, "size": 48, "erosion": 0.0}, solid.depths
    with monkeypatch.context() as patch:
        patch.setattr(
            "bakehouse.bakers.cloud_volume.density.depths", lambda corners, *rest: depths(corners * 0.6, *rest)
        )
        assert failed(api.bake("cloud-volume", cube(), **given)) == ["shape", "ball"]
    with monkeypatch.context() as patch:
        patch.setattr(texels, "distances_within", lambda mask, reach: np.where(mask, 0, np.float32(reach)))
        assert "march" in failed(api.bake("cloud-volume", **given))
    bake = api.bake("cloud-volume", **given)
    edit_map(bake, "volume", lambda pixels: pixels[:-1])
    assert failed(bake) == ["sizes"]


@pytest.mark.slow
def test_the_sample_bakes_and_passes(run):
    assert run("bake", ROOT / "sample_blends" / "clouds.blend", "--out", "baked", "--only", "whale")[0] == 0
    assert run("check", "baked")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["trees/tree_ustal", "kit_dungeon/wall_gated", "plants/grass_tuft_quaternius"])
def test_other_peoples_models_pass(name, assets, tmp_path):
    bpy.ops.import_scene.gltf(filepath=str(assets / f"{name}.glb"))
    bake = api.bake("cloud-volume", [each for each in bpy.data.objects if not each.parent], out=tmp_path, size=64)
    assert not failed(bake) and bake.metrics["filled"] > 0.03


def test_a_mesh_whose_material_is_only_a_volume_is_a_shape_too(tmp_path):
    nodes = Nodes(versions.empty_tree(fog := bpy.data.materials.new("Fog")))
    nodes.add("OutputMaterial", None, nodes.value("VolumeScatter"))
    bake = api.bake("cloud-volume", cube("Bank", fog, scale=(3, 1, 1)), out=tmp_path, size=32)
    assert bake.metrics["voxels_x"] == 32 > bake.metrics["voxels_y"] and api.check(bake).passed
