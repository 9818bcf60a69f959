"""The local wind: its solver against closed forms, what drives it, and what it flows round."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import cube, edit_map, empty, linked, save, snapshot
from mathutils import Matrix
from moving import frames, keyed, skinned_cube
from trails import walking_godette
from winds import Blown, bake_volume, box, failed, fan, force, ground

from bakehouse import api
from bakehouse.bakers.common.winds.staggered import at_centers, outflow
from bakehouse.bakers.wind_volume.air import Air
from bakehouse.bakers.wind_volume.checks import check
from bakehouse.bakers.wind_volume.force_fields import ForceField
from bakehouse.bakers.wind_volume.obstacles import open_faces
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files


def open_air(shape=(24, 12, 10), diffusion=0.0, fade=0.0):
    return Air(open_faces(np.zeros((0, 3, 3)), shape, np.zeros((0, 3)))[0], 0.5, diffusion, fade)


def moments(weights):
    places = np.arange(len(weights)) * 0.5
    mean = np.average(places, weights=weights)
    return mean, np.average((places - mean) ** 2, weights=weights)


def test_advection_carries_a_disturbance_at_the_airs_speed():
    air = open_air()
    air.faces[0][:], air.faces[1][6] = 3.0, 1e-3
    for _ in range(24):
        air.drift(1 / 24)
    assert moments(air.faces[1][:, 6, 5])[0] == pytest.approx(3 + 3, abs=0.01)


def test_diffusion_and_fading_follow_their_closed_forms():
    air = open_air(diffusion=0.8, fade=0.5)
    air.faces[1][12] = 1e-3
    for _ in range(4):
        air.drift(1 / 4)
    assert moments(air.faces[1][:, 6, 5])[1] == pytest.approx(2 * 0.8, rel=0.01)
    assert air.faces[1][:, 6, 5].sum() == pytest.approx(1e-3 * np.exp(-0.5), rel=0.01)


def test_pressure_gives_the_flow_round_a_ball_of_potential_theory():
    shape, radius = (40, 40, 40), 5.0
    is_air = np.pad(np.linalg.norm(np.indices(shape) - 19.5, axis=0) > radius, 1, constant_values=True)
    is_open = [
        (is_air & np.roll(is_air, 1, axis))[tuple(slice(1, None if each == axis else -1) for each in range(3))]
        for axis in range(3)
    ]
    is_open[2][..., 0] = False
    air = Air(is_open, 1.0, 0.0, 0.0)
    air.faces[0][:] = 1.0
    air.project()
    along = at_centers(air.faces)[0]
    beside, ahead = 2 * (along[19, 27, 19] - 1), 1 - along[12, 19, 19]
    assert 7.5 * np.cbrt([beside, ahead]) == pytest.approx([radius] * 2, abs=0.5)  # Each is (radius / distance)³.


def test_pressure_converges_in_a_maze_with_sealed_rooms():
    random, shape = np.random.default_rng(0), (14, 14, 9)
    is_open = [random.random(np.add(shape, np.arange(3) == axis)) > 0.6 for axis in range(3)]
    air = Air(is_open, 1.0, 0.0, 0.0)
    air.faces = [np.float32(random.normal(size=each.shape) * each) for each in is_open]
    before = outflow(air.faces).std()
    air.project()
    assert outflow(air.faces).std() < 1e-3 * before


@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_a_fans_air_parts_round_a_pillar_with_no_divergence(tmp_path, target):
    pillar = cube(location=(0, 1, 4), scale=(2, 2, 10))
    bake = bake_volume(tmp_path, fan(location=(-4, 1, 2)), obstacles=pillar, bounds=box(), target=target)
    wind = Blown(bake)
    ahead, left, right, inside = wind.at([(-4, 1, 2), (-1.2, 2.6, 2), (-1.2, -0.6, 2), (0, 1, 2)])
    assert ahead[0] > 2 and left[1] > 0.3 and right[1] < -0.3 and np.abs(inside).max() < 1e-3
    left_over = next(each for each in api.check(bake).findings if each.name == "divergence").detail
    assert float(left_over.split()[0]) < 0.01 * bake.metrics["divergence_before"]
    assert not failed(bake) and bake.metrics["solid_cells"] == 2 * 2 * 8


def test_an_unlimited_wind_reaches_its_strength_and_the_volume_fades_at_its_border(tmp_path):
    bake = bake_volume(tmp_path, force(strength=-5.0), bounds=box(), warm_up=2.5)
    wind = Blown(bake)
    middle, floor, edge, *outside = wind.at(
        [(0, 0, 3), (0, 0, 0), (7, 0, 3), (8.1, 0, 3), (0, -9, 3), (0, 0, 8), (0, 0, -2)]
    )
    assert np.allclose([middle, floor, 2 * edge], (-5, 0, 0), atol=0.03) and not np.any(outside)
    assert not failed(bake)


def test_the_shader_reads_each_cell_at_its_place_height_and_time(tmp_path):
    wind = Blown(bake_volume(tmp_path, fan(location=(-3, 2, 4)), bounds=box(), start=3, warm_up=0.0, target="unity"))
    inner = np.s_[:-2, 2:-2, 2:-2]
    places, frames = wind.places[inner], wind.frames[(slice(None), *inner)]
    assert np.allclose(wind.at(places, 4.5 / 24), frames[1:3].mean(axis=0), atol=1e-3) and frames[1].max() > 0.5
    assert np.allclose(wind.at(places, 8 / 24), frames[1], atol=1e-3)
    assert np.allclose(wind.at(places, 99.0, playback_repeat=0.0), frames[-1], atol=1e-3)


FIELDS = [
    ("WIND", {"falloff_power": 1.0}),
    ("WIND", {"shape": "POINT", "falloff_power": 2.0, "use_min_distance": True, "distance_min": 1.0}),
    ("WIND", {"falloff_type": "TUBE", "radial_falloff": 1.5, "z_direction": "POSITIVE"}),
    ("WIND", {"falloff_type": "CONE", "use_radial_max": True, "radial_max": 50.0, "falloff_power": 0.5}),
    ("WIND", {"shape": "LINE", "use_max_distance": True, "distance_max": 2.0}),
    ("VORTEX", {"shape": "POINT", "falloff_power": 1.0}),
]


@pytest.mark.parametrize(("kind", "settings"), FIELDS)
def test_a_field_pushes_as_it_pushes_blenders_own_particles(tmp_path, kind, settings):
    points = np.random.default_rng(0).uniform(-3, 3, (60, 3))
    field = force(kind, 3.0, (0.3, -0.2, 0.5), (0.4, 0.9, 0.2), flow=0.0, **settings)
    with loaded_source(bake_volume(tmp_path, field, count=3, size=8, layers=4, extent=4.0, warm_up=0.0).job) as sources:
        speeds, ways = ForceField(sources.main.markers[0], 1.0).wanted(np.float32(points.T[..., None, None]), 1e-3, 0)
    mesh = bpy.data.meshes.new("Points")
    mesh.from_pydata(points.tolist(), [], [])
    emitter = linked("Points", mesh)
    particles = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    particles.count, particles.frame_end, particles.emit_from, particles.use_emit_random = len(points), 1, "VERT", False
    particles.normal_factor, particles.effector_weights.gravity, particles.integrator = 0, 0, "EULER"
    for frame in (1, 2):
        bpy.context.scene.frame_set(frame)
    moved = emitter.evaluated_get(bpy.context.evaluated_depsgraph_get()).particle_systems[0].particles
    theirs, ours = np.array([each.velocity for each in moved]), (speeds * ways)[..., 0, 0].T
    if kind == "VORTEX":  # Blender's grows with the distance, which a speed in m/s cannot.
        theirs /= np.linalg.norm(points - (0.3, -0.2, 0.5), axis=1, keepdims=True)
    assert np.allclose(theirs / np.abs(theirs).max(), ours / np.abs(ours).max(), atol=0.02)


def test_a_vortex_field_turns_the_air_about_its_axis(tmp_path):
    bake = bake_volume(tmp_path, force("VORTEX", 4.0, (1, 1, 1), (0, 0, 0), use_max_distance=True, distance_max=4.0))
    east, north = Blown(bake).at([(3.5, 1, 2), (1, 3.5, 2)])
    assert east[1] > 2 and north[0] < -2 and abs(east[0]) < 0.5 and not failed(bake)


@pytest.mark.parametrize("tilt", [0.0, np.pi / 2])
def test_the_suction_of_an_unlimited_vortex_does_not_run_away(tmp_path, tilt):
    bake = bake_volume(tmp_path, force("VORTEX", 10.0, (0, 0, 2), (tilt, 0, 0)), count=1, warm_up=6.0)
    assert 9 < bake.metrics["top_speed"] < 20


def test_a_keyed_field_blows_only_from_its_key(tmp_path):
    blower = fan()
    keyed(blower.field, "strength", {1: 0.0, 4: 6.0}, "CONSTANT")
    bake = bake_volume(tmp_path, blower)
    assert list(Blown(bake).frames.any(axis=(1, 2, 3, 4))) == [False] * 3 + [True] * 3 and not failed(bake)


@pytest.mark.parametrize("how", ["keys", "bone", "obstacle"])
def test_a_moving_object_drags_air_along_and_leaves_a_wake(tmp_path, how):
    body, moved = skinned_cube() if how == "bone" else (cube(),) * 2
    keyed(moved, "location", {1: (0, -2, 1.5), 13: (0, 2, 1.5)})
    source, further = (empty(), {"obstacles": body}) if how == "obstacle" else (body, {})
    bake = bake_volume(tmp_path, source, count=13, bounds=box(4), **further)
    at_it, behind, beside = Blown(bake).at([(0, 1.9, 1.5), (0, 0.5, 1.5), (1.3, 1.7, 1.5)])
    assert 4 < at_it[1] < 10 and behind[1] > 1 and abs(beside[1]) < 1 and not failed(bake)


def test_a_jump_moves_no_air(tmp_path):
    body = keyed(cube(), "location", {1: (-4, 0, 1), 3: (-3.9, 0, 1), 4: (4, 0, 1)})
    assert bake_volume(tmp_path, body).metrics["top_speed"] < 1.5


def test_a_loop_has_no_jump_and_still_no_divergence(tmp_path):
    body = keyed(cube(), "location", {1: (-3, 0, 1), 25: (3, 0, 1)})

    def lead(loop):
        bake = bake_volume(tmp_path, body, count=24, loop=loop)
        frames = Blown(bake).frames
        steps = np.linalg.norm((frames - np.roll(frames, 1, axis=0)).reshape(24, -1), axis=1)
        assert not failed(bake)
        return steps[0] / steps[1:].max()

    assert lead(True) <= 1 < 2 < lead(False)


def faces_of(item, keep):
    """The cube with only the faces whose normals `keep` takes, each turned round where it gives -1."""
    mesh = bpy.data.meshes.new("Faces")
    faces = [each.vertices[:][:: keep(each.normal)] for each in item.data.polygons if keep(each.normal)]
    mesh.from_pydata([each.co for each in item.data.vertices], [], faces)
    item.data = mesh
    return item


@pytest.mark.parametrize(
    ("keep", "scale", "solid"),
    [
        (lambda normal: 1, (-4, 4, 4), 64),
        (lambda normal: -1, (4, 4, 4), 64),
        (lambda normal: int(normal.z > -0.5), (4, 4, 4), 64),
        (lambda normal: int(normal.z > 0.5), (4, 4, 4), 0),
    ],
    ids=["mirrored", "inside out", "no bottom", "awning"],
)
def test_what_is_shut_off_is_solid(tmp_path, keep, scale, solid):
    obstacle = faces_of(cube(location=(1, 0, 2), scale=scale), keep)
    bake = bake_volume(tmp_path, [fan(), obstacle], count=2, bounds=box())
    assert bake.metrics["solid_cells"] == solid and Blown(bake).at([(1, 0, 2)]).any() != bool(solid)
    assert not failed(bake)


def test_a_thin_wall_lets_nothing_through_and_a_room_keeps_its_own_air(tmp_path):
    room = faces_of(cube(location=(-4, 0, 3), scale=(6, 8, 6)), lambda normal: -1)
    wind = Blown(
        bake_volume(tmp_path, [fan(1.5, location=(-4, 0, 2), distance_max=1.5), room], bounds=box(), diffusion=1.0)
    )
    is_inside = (np.abs(wind.places - (-4, 0, 3)) < (3, 4, 3)).all(axis=-1)
    assert wind.frames[-1][is_inside].max() > 1 and np.abs(wind.frames[-1][~is_inside]).max() < 0.01


def test_it_stands_on_the_ground_of_a_far_level_in_any_unit(tmp_path):
    root = empty(location=(900, -400, 50))
    ground(lambda x, y: np.maximum(x, 0) * 0.3, side=200, count=20, parent=root)
    fan().parent = root
    plain = Blown(bake := bake_volume(tmp_path, root))
    assert np.allclose(plain.layout.corner, (888, -408, 50)) and bake.metrics["solid_cells"] and not failed(bake)
    assert plain.at([(895, -400, 50.2)])[0, 0] > 1
    bpy.context.scene.unit_settings.scale_length = 0.01
    root.location, root.scale, field = root.location * 100, (100, 100, 100), bpy.data.objects["Wind"].field
    field.radial_max = field.distance_max = 200
    assert np.allclose(Blown(bake_volume(tmp_path, root)).frames, plain.frames, atol=0.02)


def test_the_command_takes_a_collection_of_obstacles_and_repeats_its_bytes(run, tmp_path):
    frames(1, 3)
    walls = bpy.data.collections.new("벽")
    bpy.context.scene.collection.children.link(walls)
    walls.objects.link(cube(location=(-1, 0, 1), size=2))
    fan(), force("TURBULENCE")
    words = "wind-volume", save(tmp_path / "level.blend"), "--obstacles-collection", "벽", "--size", 16, "--warm-up", 0
    assert run(*words, "--out", "a")[0] == 0 and run(*words, "--out", "b")[0] == 0
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")
    bake = api.load(tmp_path / "a" / "level_wind-volume")
    assert (bake.metrics["solid_cells"], bake.metrics["ignored_fields"]) == (8, 1) and not failed(bake)


def test_what_cannot_be_baked_is_refused_with_the_mend(tmp_path, monkeypatch):
    blower = fan()
    before = snapshot(bake_volume(tmp_path, blower, count=2).folder)
    for source, settings, message in (
        (cube(), {}, "nothing moves the air in frames 1 to 6"),
        (fan(strength=0.0), {}, "The air stays still"),
        (fan(location=(90, 0, 0)), {"bounds": box()}, "outside the volume"),
        ([blower, cube(size=100)], {}, "Obstacles fill"),
        (blower, {"size": 256, "layers": 64}, "the limit is 2,097,152"),
        (blower, {"bounds": empty(scale=(0, 0, 0))}, "--bounds has no size"),
    ):
        with pytest.raises(api.InputError, match=message):
            bake_volume(tmp_path, source, **settings)
    monkeypatch.delattr(Air, "__init__")
    with pytest.raises(api.InputError, match=r"100 frames of 128x128x64 need a texture of 10240x10240.* --end"):
        bake_volume(tmp_path, blower, count=100, size=128, layers=64)
    assert snapshot(tmp_path / "volume") == before


@pytest.mark.parametrize(
    ("finding", "change"),
    [
        ("divergence", lambda pixels: pixels * np.float16([1.03, 1, 1])),
        ("obstacles", lambda pixels: pixels + np.float16([0.01, 0, 0])),
        ("frames", lambda pixels: pixels * np.float16(0.9)),
    ],
)
def test_each_finding_can_fail(tmp_path, finding, change):
    bake = bake_volume(tmp_path, [fan(), cube(location=(-1, 0, 1), size=3)])
    edit_map(bake, "volume", change)
    assert finding in failed(bake)


def test_air_goes_through_a_real_walls_window_and_not_through_a_closed_one(assets, tmp_path):
    def behind(name):
        blower = fan(0.8, location=(0, -1.6, 2), rotation=(-np.pi / 2, 0, 0), distance_max=0.8)
        wall = assets / "kit_dungeon" / f"wall_window_{name}.glb"
        bake = bake_volume(tmp_path, blower, obstacles=wall, bounds=box(4), size=32, layers=16, warm_up=1.0)
        assert not failed(bake)
        return Blown(bake).at([(0, 0.9, 2)])[0, 1]

    assert behind("open") > 1 and abs(behind("closed")) < 0.2


def test_another_origin_keeps_the_obstacles_where_they_are(tmp_path):
    given = {"source": [fan()], "obstacles": cube(location=(-2, 1, 2), size=3), "bounds": box()}
    world, moved = (Blown(bake_volume(tmp_path, origin=each, **given)).frames for each in ("world", "center"))
    np.testing.assert_allclose(moved, world, atol=0.05)


@pytest.mark.parametrize(("version", "finding"), [(1, "meshes"), (2, "values")])
def test_a_record_that_moves_the_volume_a_little_fails(tmp_path, version, finding):
    bake = bake_volume(tmp_path, [fan()])
    stored = replace(read_files(bake), version=version)
    stored.baked.shader["volume_corner"][0] += 0.1
    with loaded_source(bake.job) as sources:
        assert finding in [each.name for each in check(stored, sources) if not each.passed]


def test_obstacles_with_no_faces_are_refused(tmp_path):
    with pytest.raises(api.InputError, match="--obstacles has no faces"):
        bake_volume(tmp_path, [fan()], obstacles=empty("Nothing"))


def test_an_unapplied_rotation_does_not_move_the_volume(tmp_path):
    ball = keyed(cube(size=4), "location", {1: (0, 0, 3), 6: (14, 0, 3)})
    applied = Blown(bake_volume(tmp_path, [ball])).layout
    ball.data.transform(Matrix.Rotation(-0.7, 4, "Z"))
    ball.rotation_euler.z = 0.7
    assert Blown(bake_volume(tmp_path, [ball])).layout.extent == pytest.approx(applied.extent)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_a_real_character_drags_air_the_way_she_walks(assets, monkeypatch, tmp_path, target):
    walking_godette(assets, monkeypatch, frames=12, turns=0.03)
    bake = bake_volume(tmp_path, list(bpy.context.scene.objects), count=12, target=target, extent=4.0)
    air = Blown(bake).frames[-1].reshape(-1, 3)
    x, y, _ = air[np.argsort(np.linalg.norm(air, axis=1))[-12:]].mean(axis=0)
    assert y > max(0.2, 2 * abs(x)) and not failed(bake)
