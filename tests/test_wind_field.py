"""The global wind: its seams, its gusts, what is placed in it, and the hills under it."""

import bpy
import numpy as np
import pytest
from build import cube, edit_map, empty, save, snapshot
from moving import frames, keyed
from winds import ALONG_X, Blown, bake_field, failed, force, ground, hill

from bakehouse import api
from bakehouse.bakers.common.plants.decoding import vertex_data
from bakehouse.bakers.common.winds.storing import Layout
from bakehouse.bakers.wind_field.settings import Settings
from bakehouse.bakers.wind_field.shader import falling_leaves
from bakehouse.bakers.wind_field.vorticles import Vorticles
from bakehouse.core.baked import blender_matrix
from bakehouse.core.flipbook import Flipbook
from bakehouse.core.images import read_image
from bakehouse.core.texture import to_floats

STEADY = {"gustiness": 0.0, "vorticles": 0, "fine": 0.0}
STILL = STEADY | {"speed": 0.001, "size": 64, "extent": 32.0}


def steps(values, axis):
    """The first is that across the seam."""
    change = np.moveaxis(values - np.roll(values, 1, axis), axis, 0)
    return np.sqrt(np.square(change).reshape(len(change), -1).mean(axis=1))


@pytest.mark.parametrize(
    ("target", "expected"),
    [("gltf", (6, 0, -10.39)), ("godot", (6, 0, -10.39)), ("unity", (-6, 0, -10.39)), ("unreal", (600, -1039, 0))],
)
def test_the_file_holds_the_wind_in_the_targets_axes_and_unit(tmp_path, target, expected):
    bake = bake_field(tmp_path, target=target, strength="strong", direction=60)
    pixels = read_image(bake.files["field"].path)
    assert pixels.dtype == (np.uint16 if target in ("unity", "unreal") else np.float16)
    mean = (to_floats(pixels).mean(axis=(0, 1), dtype=float) - bake.shader["field_zero"]) * bake.shader["field_scale"]
    assert np.allclose(mean, expected, atol=0.02 * np.linalg.norm(expected))
    assert not failed(bake)


def test_random_settings_pass_their_check(tmp_path):
    random = np.random.default_rng(4)
    for seed in range(8):
        settings = {
            "size": int(random.integers(16, 48)),
            "frames": int(random.integers(16, 30)),
            "speed": float(10 ** random.uniform(-1, 1.7)),
            "direction": float(random.uniform(-360, 360)),
            "duration": float(10 ** random.uniform(0, 2)),
            "extent": float(10 ** random.uniform(0.3, 3)),
            "gustiness": float(random.random()),
            "vorticles": int(random.choice([0, 3, 48, 500])),
        }
        assert not failed(bake_field(tmp_path, seed=seed, **settings)), settings


def test_it_tiles_and_loops_with_no_more_strength_at_the_borders(tmp_path):
    wind = Blown(bake_field(tmp_path, size=64, frames=32, gustiness=0.0, vorticles=1500, direction=33))
    frames = wind.frames[:, 0]
    assert all(steps(frames, axis)[0] <= steps(frames, axis)[1:].max() for axis in range(3))
    bends = np.square(frames - frames.mean(axis=(0, 1, 2))).sum(axis=-1)
    is_border = np.pad(np.zeros((56, 56), bool), 4, constant_values=True)
    assert bends[:, is_border].mean() / bends[:, ~is_border].mean() == pytest.approx(1, abs=0.15)
    points = np.random.default_rng(0).uniform(-20, 20, (200, 3))
    assert np.allclose(wind.at(points, 1.3), wind.at(points + np.array([64, -32, 5]), 1.3 + 12), atol=0.03)


@pytest.mark.parametrize("direction", [0, 125])
def test_gusts_travel_with_the_wind(tmp_path, direction):
    wind = Blown(bake_field(tmp_path, size=64, frames=48, direction=direction))
    speeds = np.linalg.norm(wind.frames[:, 0], axis=-1)
    waves = np.fft.fft2(speeds - speeds.mean())
    likeness = np.fft.fftshift(np.fft.ifft2((np.roll(waves, -6, axis=0) * waves.conj()).sum(axis=0)).real)
    down, across = np.subtract(np.unravel_index(likeness.argmax(), likeness.shape), 32) * wind.layout.texel / 0.75
    assert abs(complex(across, -down) - 6 * np.exp(1j * np.radians(direction))) < 1
    assert 0.25 < speeds.std() / speeds.mean() < 0.6


def test_a_vorticle_fades_in_and_out_eases_into_the_main_wind_and_wraps():
    layout, main = Layout(Flipbook(64, 64, 64), np.zeros(3), 8.0, 64 / 6), np.array([6.0, 0.0])
    one = Vorticles(Settings(vorticles=1), layout, 4.0, main, np.random.default_rng(1))
    ages = np.linspace(0.001, 0.999, 201)
    _, places, fades = map(
        np.concatenate, zip(*(one.at(one.births[0] + age * one.lives[0]) for age in ages), strict=True)
    )
    assert np.allclose(fades, 1 - abs(2 * ages - 1)) and not len(one.at(one.births[0] - 0.01)[0])
    assert places.min() >= 0 and places.max() < 8 and np.abs(np.diff(places[:, 0])).max() > 7
    lags = np.linalg.norm(
        np.diff(np.unwrap(places, period=8, axis=0), axis=0) / (0.00499 * one.lives[0]) - main, axis=1
    )
    assert (np.diff(lags) < 0).all() and lags[-1] < 0.1 * lags[0]


def test_fine_noise_moves_a_few_blades_together_and_not_a_patch(tmp_path):
    wind = Blown(bake_field(tmp_path, gustiness=0.0, vorticles=0))
    points = np.random.default_rng(0).uniform(-16, 16, (4000, 3))

    def likeness(distance):
        return np.corrcoef(*(wind.at(points + np.array([each, 0, 0]), 0.7)[:, 0] for each in (0, distance)))[0, 1]

    blades_apart = 4 / np.sqrt(16_000)  # In a default patch of grass.
    assert likeness(blades_apart) > 0.5 and abs(likeness(3 * blades_apart)) < 0.3 and abs(likeness(0.5)) < 0.1
    for time in (0.0, 0.11, 2.5):
        assert wind.at(points, time)[:, 0].std() == pytest.approx(0.3 * 6, rel=0.2)


def test_a_gust_blows_along_its_arrow(tmp_path):
    gust = empty("Big gust.001", location=(5, -7, 0), rotation_euler=(-np.pi / 2, 0, 0), scale=(3, 3, 3))
    gust["bakehouse_speed"] = 9.0
    wind = Blown(bake_field(tmp_path, gust, **STILL))
    felt = np.array([wind.at([(5, -7, 0), (-8, 4, 0)], time) for time in np.arange(16) * 6 / 16])
    assert felt[:, 0, 1].max() == pytest.approx(9, rel=0.1) and 2 < felt[:, 0, 1].min() < 5
    assert np.abs(felt[:, 0, [0, 2]]).max() < 0.01 and np.abs(felt[:, 1]).max() < 0.01


@pytest.mark.parametrize("speed", [10.0, -10.0])
def test_a_vortex_spins_draws_in_and_lifts(tmp_path, speed):
    vortex = empty("BigVortex", location=(3, 4, 0), empty_display_size=2.0)
    vortex["bakehouse_speed"] = speed
    east, north = Blown(bake_field(tmp_path, vortex, **STILL | {"speed": 6.0})).at([(5, 4, 0), (3, 6, 0)])
    assert east[1] == pytest.approx(speed, rel=0.05) and north[0] == pytest.approx(-speed, rel=0.05)
    assert east[0] < -2 and north[1] < -2 and east[2] > 2


def test_a_blast_runs_outward_from_its_time_and_round_the_loops_end(tmp_path):
    blast = empty("Bomb", empty_display_size=8.0)
    blast["bakehouse_wind"], blast["bakehouse_time"] = "Blast", 5.5
    bake = bake_field(tmp_path, blast, **STILL | {"frames": 64})
    wind, ray = Blown(bake), np.outer(np.linspace(0, 12, 121), (0, -1, 0))
    rings = [-wind.at(ray, wind.layout.start + 5.5 + age)[:, 1] for age in (-0.2, 0.3, 0.6, 0.9, 1.4)]
    assert [each.argmax() / 10 for each in rings[1:4]] == pytest.approx([2, 3.7, 5.5], abs=0.4)
    assert rings[1].max() > 10 and max(np.abs(rings[0]).max(), np.abs(rings[4]).max()) < 0.01
    assert not failed(bake)


def test_what_lies_on_the_border_is_whole_and_no_stronger(tmp_path):
    terrain, tornado = ground(lambda x, y: 0), empty("Tornado", empty_display_size=2.0)
    middle = Blown(bake_field(tmp_path, tornado, terrain=terrain, **STILL)).frames
    tornado.location = (16, 16, 0)
    bake = bake_field(tmp_path, tornado, terrain=terrain, **STILL)
    assert np.allclose(Blown(bake).frames, np.roll(middle, 32, (2, 3)), atol=0.02) and not failed(bake)


def test_an_empty_is_followed_and_fades_if_it_does_not_come_back(tmp_path):
    def center_and_speed(path, frame):
        bpy.context.scene.frame_set(77)
        tornado = keyed(empty("Tornado", empty_display_size=2.0), "location", path)
        bake = bake_field(tmp_path, tornado, **STILL | {"frames": 32})
        assert bpy.context.scene.frame_current == 77 and not failed(bake)
        wind = Blown(bake)
        lift = wind.frames[:, 0, ..., 2]
        center = np.average(wind.places[0].reshape(-1, 3), axis=0, weights=lift[frame].ravel())
        return center[0], lift[0].max() / lift[frame].max()

    assert center_and_speed({1: (-6, 0, 0), 145: (6, 0, 0)}, 24) == pytest.approx((3, 0), abs=0.05)
    assert center_and_speed({1: (-6, 0, 0), 73: (6, 0, 0), 145: (-6, 0, 0)}, 16) == pytest.approx((6, 1), abs=0.05)


def test_the_vertical_wind_is_the_slope_times_the_level_wind(tmp_path):
    bake = bake_field(tmp_path, terrain=ground(lambda x, y: 0.2 * x - 0.5 * y), direction=40, size=64)
    frames = Blown(bake).frames[:, 0, 5:-5, 5:-5]
    assert np.allclose(frames[..., 2], frames[..., :2] @ (0.2, -0.5), atol=0.02) and not failed(bake)


def test_a_terrain_whose_edges_do_not_match_leaves_no_seam(tmp_path):
    bake = bake_field(tmp_path, terrain=ground(lambda x, y: (x**2 + y**2) / 40), direction=40, size=64, **STEADY)
    frames = Blown(bake).frames[:, 0]
    assert all(steps(frames, axis)[0] < steps(frames, axis)[1:].max() / 2 for axis in (1, 2)) and not failed(bake)


def test_leaves_rise_over_a_hill_that_they_would_otherwise_enter(tmp_path):
    def clearances(bake, lift):
        wind = Blown(bake)
        data = vertex_data(wind.stored)
        pivots = data["pivot"][:, 0] @ blender_matrix(wind.stored.target)
        pivots[:, 2] += lift * hill(*pivots[:, :2].T)
        given = {"pivot": pivots, "position": pivots}
        places = wind.running.first_result(falling_leaves, given, random=data["random"][:, 0], time=2.0)
        return places[:, 2] - hill(*places[:, :2].T)

    over = bake_field(tmp_path, terrain=ground(hill), size=64, leaves=500, target="unreal")
    assert clearances(over, 0).min() > -0.3 and (clearances(over, 0) < 0).mean() < 0.01 and not failed(over)
    assert clearances(bake_field(tmp_path, size=64, leaves=500), 1).min() < -1.5


def test_a_level_keeps_its_place_whatever_its_unit_and_transforms(tmp_path):
    terrain, gust = (
        ground(hill, location=(500, -300, 20)),
        empty("Gust", location=(505, -300, 20), rotation_euler=ALONG_X),
    )
    plain = Blown(bake := bake_field(tmp_path, gust, terrain=terrain))
    assert bake.origin == [0, 0, 0] and np.allclose(plain.layout.corner[:2], (481.04, -318.96), atol=0.01)
    bpy.context.scene.unit_settings.scale_length = 0.01
    parent = empty(scale=(100, 100, 100))
    mirrored = ground(lambda x, y: hill(-x, y) / 2, location=(500, -300, 20), scale=(-1, 1, 2), parent=parent)
    gust.parent = parent
    assert np.allclose(Blown(bake_field(tmp_path, gust, terrain=mirrored)).frames, plain.frames, atol=0.15)


def test_terrain_with_holes_cliffs_and_an_odd_outline_gives_a_bounded_wind(tmp_path):
    bake = bake_field(tmp_path, terrain=ground(lambda x, y: 60.0 * (x > 0), scale=(1, 0.4, 1)), size=64)
    frames = Blown(bake).frames
    assert (
        np.abs(frames[..., 2]).max() > 6
        and (np.abs(frames[..., 2]) <= 2.01 * np.linalg.norm(frames[..., :2], axis=-1)).all()
    )
    assert not failed(bake)


def test_the_same_seed_gives_the_same_bytes_and_another_another_wind(tmp_path):
    first, same, other = (
        snapshot(bake_field(tmp_path / each, seed=seed).folder) for each, seed in zip("abc", (3, 3, 4), strict=True)
    )
    assert first == same and first["field_field.exr"] != other["field_field.exr"]


def test_only_the_empties_and_the_terrain_make_it_stale(run, tmp_path):
    frames(1, 5)
    ground(hill, name="땅")
    gust, prop = empty('Gust "<ä>"').name, cube().name
    flags = "--terrain", "땅", "--size", 32, "--frames", 16, "--name", "w"
    assert run("wind-field", save(tmp_path / "레벨.blend"), *flags)[0] == 0
    for name, code in ((prop, 0), (gust, 1)):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "레벨.blend"))
        bpy.data.objects[name].location.x += 1
        save(tmp_path / "레벨.blend")
        assert api.check(tmp_path / "baked" / "w").passed == (not code)


def test_renaming_an_empty_makes_it_stale(tmp_path):
    bake = bake_field(tmp_path, placed := empty("Gust"))
    gust = bake.digest
    placed.name = "Tornado"
    assert bake_field(tmp_path, placed).digest != gust


def test_what_cannot_be_baked_is_refused_with_the_mend(tmp_path):
    before, odd = snapshot(bake_field(tmp_path).folder), empty("Odd")
    odd["bakehouse_wind"] = "hurricane"
    lost, wild = empty("Gust"), empty("Gust")
    lost["bakehouse_speed"], wild["bakehouse_speed"] = float("nan"), 1e5
    for source, settings, message in (
        (None, {"size": 1024, "frames": 64}, r"64 frames of 1024x1024 need a texture of 8208x8208.* Lower --size"),
        (None, {"terrain": ground(hill), "extent": 10.0}, "less than the terrain's 32 m"),
        (None, {"terrain": cube(size=0.001)}, "covers no texel"),
        (None, {"extent": 0.5}, "too small"),
        ([empty("August"), force("VORTEX")], {}, "no plain empty with Gust"),
        (odd, {}, "'Odd' has bakehouse_wind set to 'hurricane'"),
        (lost, {}, "not a number"),
        (wild, {}, "the limit is 1,000"),
    ):
        with pytest.raises(api.InputError, match=message):
            bake_field(tmp_path, source, **settings)
    assert snapshot(tmp_path / "field") == before


def spliced(pixels, change):
    """Changes the frames, and keeps their borders right."""
    book, out = Flipbook(32, 32, 16, wraps=True), pixels.copy()
    for index, frame in enumerate(change(np.array([book.take(pixels, each)[0] for each in range(16)], np.float32))):
        book.put(out, index, frame)
    return out


@pytest.mark.parametrize(
    ("finding", "change"),
    [
        ("tile", lambda frames: frames + np.linspace(-3, 3, 32)[:, None]),
        ("loop", lambda frames: frames + np.linspace(-6, 6, 16)[:, None, None, None]),
        ("mean", lambda frames: frames * 1.07),
        ("rise", lambda frames: frames * (1, -1, 1)),
        ("frames", lambda frames: frames[::-1]),
    ],
)
def test_each_finding_can_fail(tmp_path, finding, change):
    bake = bake_field(tmp_path, terrain=ground(hill))
    edit_map(bake, "field", lambda pixels: spliced(pixels, change))
    assert finding in failed(bake)


def test_a_wrong_border_or_size_fails(tmp_path):
    bake = bake_field(tmp_path)
    edit_map(bake, "field", lambda pixels: np.vstack([pixels[1:2], pixels[1:]]))
    assert list(failed(bake)) == ["borders"]
    edit_map(bake, "field", lambda pixels: pixels[:-1])
    assert "not the RGB flipbook" in failed(bake)["inputs"]


def test_another_origin_keeps_the_empties_over_their_terrain(tmp_path):
    given = {"source": [empty("Tornado", location=(6, -4, 0))], "terrain": ground(hill, location=(3, 1, 2))}
    world, moved = (Blown(bake_field(tmp_path, origin=each, **given)).frames for each in ("world", "center"))
    np.testing.assert_allclose(moved, world, atol=0.05)
