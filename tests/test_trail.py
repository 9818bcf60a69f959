"""Trails against the analytic spring, the ball's shape and the source's own path."""

import bpy
import numpy as np
import pytest
from build import ROOT, cube, edit_map, empty, glowing, snapshot
from moving import frames, keyed, rigid, skinned_cube
from trails import RADIUS, UPHILL, Baked, block, rolling_ball, slope, uphill, walking_godette

from bakehouse import api
from bakehouse.bakers.trail import running
from bakehouse.core.errors import InputError

STEP = np.pi / 2 / 127
DEPTH = 0.12


def off_segment(baked, start, end):
    offsets, way = np.dstack([baked.x, baked.y]) - start, np.subtract(end, start)
    return np.linalg.norm(offsets - np.clip(offsets @ way / (way @ way), 0, 1)[..., None] * way, axis=-1)


@pytest.mark.parametrize("count", [24, 5], ids=["slow", "a diameter a frame"])
def test_a_rolling_balls_dent_has_its_shape_and_a_rim(tmp_path, count):
    way = (-1.0, -0.4), (1.0, 0.6)
    rolling_ball(*way, count)
    baked = Baked(tmp_path, cover="snow", size=192)
    off = off_segment(baked, *way)
    expected = np.maximum(DEPTH - RADIUS + np.sqrt(np.maximum(RADIUS**2 - off**2, 0)), 0)
    errors = np.abs(baked.dent[-1] * DEPTH - expected)
    assert errors[off < 0.21].max() < 0.003 and errors.max() < 0.008
    assert not baked.dent[0][baked.x > -0.7].any() and (np.diff(baked.dent, axis=0) >= 0).all()
    rim = baked.rim[-1]
    assert rim[(off > 0.245) & (off < 0.27)].min() > 0.4 and not rim[(off < 0.15) | (off > 0.43)].any()
    assert not baked.wet.any() and not baked.failed()


@pytest.mark.parametrize("cover", ["snow", "grass"])
@pytest.mark.parametrize("substeps", [1, 3])
def test_fast_motion_leaves_an_unbroken_track_and_a_jump_none(tmp_path, cover, substeps):
    block({1: (0, 0, 0), 4: (1.5, 0, 0), 5: (3.5, 0, 0), 8: (5, 0, 0)}, side=0.2)
    baked = Baked(tmp_path, cover=cover, size=160, substeps=substeps)
    marked = (baked.dent if cover == "snow" else np.linalg.norm(baked.leans[:, 0], axis=-1)).max(axis=0)
    line, x = marked[baked.at(0, 0)[0]], baked.x[0]
    assert line[((x > 0.15) & (x < 1.5)) | ((x > 3.65) & (x < 5))].min() > 0.95
    assert not marked[:, (x > 1.85) & (x < 3.15)].any()
    assert baked.bake.metrics["jumps"] == 1 and not baked.failed()


def test_jumps_in_a_row_and_hidden_frames_leave_no_track(tmp_path):
    block({1: (0, 0, 0), 4: (3, 0, 0)})
    keyed(block({1: (0, 1, 0), 4: (1.2, 1, 0)}, name="Shy"), "hide_render", {1: False, 2: True, 4: False})
    baked = Baked(tmp_path, cover="snow", jump=20.0, size=128)
    assert [baked.dent[-1][baked.at(x, 0)] for x in (0, 0.5, 1, 1.5, 2)] == [1, 0, 1, 0, 1]
    assert [baked.dent[-1][baked.at(x, 1)] for x in (0, 0.6, 1.2)] == [1, 0, 1]


def test_what_is_thinner_than_a_texel_leaves_a_line(tmp_path):
    block({1: (0, 0, 0), 10: (6, 0.9, 0)}, side=0.02)
    baked = Baked(tmp_path, cover="snow")
    assert baked.texel > 0.1 and (baked.dent[-1].max(axis=0)[(baked.x[0] > 0) & (baked.x[0] < 6)] > 0.2).all()
    assert not baked.failed()


def stomp(count=60):
    """It comes down at a slant, stands until frame 8, and is gone at frame 9."""
    return keyed(block({1: (-0.2, 0, 0.6), 4: (0, 0, 0)}, count=count), "hide_render", {1: False, 9: True})


@pytest.mark.parametrize(("fps", "frequency", "damping"), [(24, 0.6, 0.35), (10, 3.0, 0.1)])
def test_the_rebound_is_the_analytic_springs(tmp_path, fps, frequency, damping):
    stomp()
    bpy.context.scene.render.fps = fps
    baked = Baked(tmp_path, frequency=frequency, damping=damping, size=32)
    leans = baked.leans[:, 0, *baked.at(0, 0)]
    assert np.linalg.norm(leans[3:8], axis=1) == pytest.approx(np.radians(80), abs=STEP) and leans[7, 0] > 1.3
    pace, times = 2 * np.pi * frequency, np.arange(53) / fps
    swing = pace * np.sqrt(1 - damping**2)
    shares = np.exp(-damping * pace * times) * (np.cos(swing * times) + damping * pace / swing * np.sin(swing * times))
    assert np.abs(leans[7:] - shares[:, None] * leans[7]).max() < STEP and leans[:, 0].min() < -0.3
    assert baked.cells[:, 0, *baked.at(0, 0), 2].nonzero()[0][-1] == 7 and not baked.failed()


def test_layers_swing_as_a_chain_of_springs(tmp_path):
    stomp()
    baked = Baked(tmp_path, layers=3, frequency=0.8, damping=0.3, size=32)
    leans = baked.leans[7:, :, *baked.at(0, 0), 0]
    paces = 2 * np.pi * 0.8 * np.array([1, 1.5 * 3**0.5, 1.5 * 3**0.5])
    lean, speed, expected = leans[0].copy(), np.zeros(3), []
    for tick in range(len(leans) * 400):
        expected += [lean.copy()] * (tick % 400 == 0)
        speed -= (paces**2 * np.diff(lean, prepend=0) + 0.6 * paces * np.diff(speed, prepend=0)) / 9600
        lean += speed / 9600
    assert np.abs(leans - expected).max() < 3 * STEP
    assert (np.diff(leans.min(axis=0)) < -0.03).all() and (np.diff(leans[3]) > 0.03).all() and not baked.failed()


def test_what_passes_high_bends_only_the_upper_layers_and_just_enough(tmp_path):
    block({1: (0, 0, 0.3), 8: (0, 1, 0.3)})
    baked = Baked(tmp_path, layers=2)
    low, high = baked.leans[4, :, *baked.at(0, 4 / 7)]
    assert not baked.leans[:, 0].any() and not low.any()
    assert high == pytest.approx((0, np.arccos(0.3 / 0.45)), abs=0.03)


def test_only_what_is_fast_enough_treads_and_grass_parts_round_it(tmp_path):
    block({1: (0, 0, 0), 13: (0.09, 0, 0)}, name="Slow")
    block({1: (0, 1, 0), 13: (1, 1, 0)}, name="Fast")
    baked = Baked(tmp_path)
    assert not baked.leans[:, 0, baked.y < 0.5].any()
    left, middle, right = (baked.leans[6, 0, *baked.at(0.5, y)] for y in (1.22, 1, 0.78))
    assert middle[0] > 1.3 and left[1] > 0.2 and right[1] < -0.2
    assert Baked(tmp_path, threshold=0.1).leans[:, 0, baked.y < 0.5].any()


def test_sand_is_wet_under_an_object_and_then_dries_and_fills_up(tmp_path):
    stomp(40)
    baked = Baked(tmp_path, cover="sand", dry=1.0, refill=0.5, size=32)
    times = np.arange(33) / 24
    assert baked.wet[7:, *baked.at(0, 0)] == pytest.approx(np.maximum(1 - times, 0), abs=0.005)
    assert baked.dent[7:, *baked.at(0, 0)] == pytest.approx(0.25**times, abs=0.005)
    assert baked.wet[4, *baked.at(0, 0)] == 1 and not baked.failed()


def test_a_chosen_area_fades_at_its_border(tmp_path):
    block({1: (-2, 0, 0), 9: (2, 0, 0)})
    baked = Baked(tmp_path, cover="snow", area=(-1, -0.5, 1, 0.5), fade=0.125)
    line = baked.dent[-1, 16]
    assert baked.dent.shape == (9, 32, 64) and baked.corner == pytest.approx((-1, 0.5))
    assert (
        line[0] == 0 and (np.diff(line[:9]) > 0).all() and (line[8:-8] == 1).all() and np.array_equal(line, line[::-1])
    )
    assert not baked.failed()


@pytest.mark.parametrize("cover", ["snow", "grass"])
def test_frames_are_thinned_or_only_the_last_is_kept(tmp_path, cover):
    block({1: (0, 0, 0), 8: (1, 0.3, 0)})
    whole, thinned = Baked(tmp_path, cover=cover), Baked(tmp_path, cover=cover, every=3)
    assert len(thinned.cells) == 4 and np.array_equal(thinned.cells[:3, ..., :2], whole.cells[::3, ..., :2])
    assert thinned.bake.shader["trail_rate"] == 8 and not thinned.failed()
    last = Baked(tmp_path, cover=cover, last_only=True)
    assert np.array_equal(last.cells, whole.cells[-1:] if cover == "snow" else whole.cells) and not last.failed()


@pytest.mark.parametrize("how", ["found", "named", "upside down", "solid", "sunk"])
def test_dents_are_measured_against_the_terrain(tmp_path, how):
    ground = slope(location=(0, 0, 5))
    if how == "upside down":
        ground.data.flip_normals()
    if how == "solid":
        ground.modifiers.new("Thick", "SOLIDIFY").thickness = 0.5
    cube("Roof", location=(0, 0, 9), scale=(9, 9, 0.1)), cube("Rock", location=(0, 1, 5))
    sunk = DEPTH * (how == "sunk")
    block({1: (-1, 0, 4.86 - sunk), 9: (1, 0, 5.26 - sunk)})
    block({1: (-1, -0.5, 2), 9: (1, -0.5, 2)}, name="Mole")
    baked = Baked(tmp_path, cover="snow", sunk=bool(sunk), size=96, **({"terrain": ground} if how == "named" else {}))
    # The block's front edge cuts deepest, since the ground there is higher by 0.15 * 0.2.
    track = (np.abs(baked.x) < 0.8) & (np.abs(baked.y) < 0.1)
    shallower = DEPTH * (1 - baked.dent[-1][track]) - (0.03 - 0.1 * baked.y[track])
    assert shallower.min() > -0.001 and shallower.max() < 2 * 0.2 * baked.texel
    assert not baked.dent[-1][np.abs(baked.y) > 0.22].any() and not baked.failed()
    points = baked.stored.mesh_in_blender("mesh").positions
    above = points[:, 2] - (5 + points[:, :2] @ (0.2, 0.1) + DEPTH - sunk)
    # Two sides of the tilted slab look up too.
    assert above.max() < 1e-4 and (above > -1e-4).mean() >= (0.8 if how == "solid" else 1)


def test_skinned_scaled_mirrored_and_far_away_give_the_same_track(tmp_path):
    plain = block({1: (0, 0, 0.05), 6: (1.5, 0.5, 0.05)}, side=1.0)
    expected = Baked(tmp_path, [plain], cover="snow")
    body, bone = skinned_cube()
    keyed(bone, "location", {1: (0, 0, 0.55), 6: (-1.5, 0.5, 0.55)})
    body.parent.scale, body.parent.location = (-100, 100, 100), (50_000, -20_000, 0)
    bpy.context.scene.unit_settings.scale_length = 0.01
    far = Baked(tmp_path, [body.parent], cover="snow")
    assert far.corner - expected.corner == pytest.approx((500, -200), abs=1e-3)
    assert np.abs(far.dent - expected.dent).mean() < 0.002 and not far.failed()


def test_missing_images_and_hair_change_no_trail(tmp_path):
    moved = block({1: (0, 0, 0), 4: (1, 0, 0)})
    plain = Baked(tmp_path, cover="snow", size=32)
    lost = bpy.data.images.new("Lost", 1, 1)
    lost.source, lost.filepath = "FILE", "//lost.png"
    moved.data.materials.append(glowing(lambda nodes: nodes.value("TexImage", image=lost)))
    moved.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"
    assert not plain.failed() and np.array_equal(Baked(tmp_path, cover="snow", size=32).cells, plain.cells)


def test_a_rigid_body_dents_where_it_lands(tmp_path):
    frames(1, 16)
    rigid(cube("Floor", scale=(5, 5, 1), location=(0, 0, -0.5)), "PASSIVE")
    rigid(cube("Box", size=0.4, location=(1, 0.5, 1)))
    baked = Baked(tmp_path, cover="snow", size=32)
    dents = baked.dent[:, *baked.at(1, 0.5)]
    assert not dents[:8].any() and dents[-1] > 0.95 and not baked.failed()


def test_what_leaves_no_trail_is_refused_and_the_earlier_bake_stays(tmp_path, monkeypatch):
    moved, still = block({1: (0, 0, 0), 300: (1, 1, 0)}), cube("Still")
    bird = block({1: (0, 0, 3), 300: (1, 0, 3)}, name="Bird")
    Baked(tmp_path, [moved], end=3)
    before = snapshot(tmp_path)
    monkeypatch.setattr(running.Stamper, "at", None)
    for source, settings, message in (
        ([still], {}, "Nothing that has faces moves in frames 1 to 300"),
        ([empty()], {}, "Nothing that has faces moves"),
        ([bird], {}, "Nothing that moves touches the grass on a height of 0"),
        ([moved], {"terrain": slope(location=(40, 0, 0))}, "touches the grass on the terrain"),
        ([moved], {"area": (5, 5, 6, 6)}, "lies beside the tracks"),
        ([moved], {"area": (1, 0, 0, 1)}, "must be greater"),
        ([moved], {"size": 3}, "too small"),
        ([moved], {"size": 512}, "300 frames of 512x512 need .* limit is 8192 a side. Raise --every"),
    ):
        with pytest.raises(InputError, match=message):
            Baked(tmp_path, source, **settings)
    assert snapshot(tmp_path) == before


def curving(cover, tmp_path):
    baked = Baked(tmp_path, uphill(), cover=cover, **UPHILL)
    assert not baked.failed()
    return baked


def recoloured(channel, change):
    def changed(pixels):
        pixels[..., channel] = change(pixels[..., channel].astype(int))
        return pixels

    return changed


@pytest.mark.parametrize(
    ("cover", "damage", "failed"),
    [
        ("grass", recoloured(0, lambda red: np.maximum(red, 128)), "rebound"),
        ("grass", recoloured([0, 1], lambda leans: 128 + (leans - 128) // 2), "trodden"),
        ("grass", recoloured(1, lambda green: green + 1), "untouched"),
        ("sand", recoloured(0, lambda red: red * 0.9), "shape"),
        ("sand", recoloured(2, lambda blue: np.where(blue > 0, 255, 0)), "wetness"),
        ("sand", recoloured(1, lambda green: green + 1), "border"),
        ("sand", recoloured(1, lambda green: green // 2), "replay"),
    ],
)
def test_each_measure_can_fail(tmp_path, cover, damage, failed):
    baked = curving(cover, tmp_path)
    edit_map(baked.bake, baked.stored.settings.role, damage)
    assert failed in baked.failed()


def test_bakes_repeat_and_an_edited_key_makes_one_stale(tmp_path):
    baked = curving("grass", tmp_path)
    before = snapshot(tmp_path)
    bpy.context.scene.frame_set(7)
    assert not baked.failed()
    Baked(tmp_path, cover="grass", **UPHILL)
    assert snapshot(tmp_path) == before
    keyed(bpy.data.objects["Block"], "location", {3: (0.8, 0.3, 0.4)})
    assert baked.failed() == ["source"]


def test_the_command_bakes_the_sample(run, tmp_path):
    words = "--cover", "snow", "--terrain", "Ground", "--size", 48, "--end", 12, "--target", "unity", "--name", "눈 <a>"
    assert run("trail", ROOT / "sample_blends" / "tracks.blend", *words)[0] == 0
    assert api.load(tmp_path / "baked" / "눈 <a>").metrics["frames"] == 12 and run("check", "baked")[0] == 0


def test_an_island_in_a_wide_sea_is_the_terrain_and_its_shading_counts(tmp_path):
    bpy.ops.mesh.primitive_plane_add(size=100, location=(0, 0, -2.6))
    bpy.ops.mesh.primitive_grid_add(size=8)
    island = bpy.context.object.data
    for vertex in island.vertices:
        vertex.co.z = 0.1 * np.sin(3 * vertex.co.x)
    rolling_ball((-1, 0), (1, 0), 6)
    bake = api.bake("trail", bpy.context.scene.collection, out=tmp_path, cover="snow", size=32)
    assert api.check(bake).passed
    island.shade_smooth()
    assert [each.name for each in api.check(bake).findings if not each.passed] == ["source"]


@pytest.mark.parametrize("origin", ["bottom", "center"])
def test_another_origin_keeps_the_terrain_under_the_feet(tmp_path, origin):
    ground, feet = uphill()
    ground.location.x = -0.25
    world, moved = (Baked(tmp_path, [feet], terrain=ground, cover="snow", origin=each) for each in ("world", origin))
    assert any(moved.bake.origin) and np.abs(moved.cells.astype(int) - world.cells).max() <= 1
    np.testing.assert_allclose(moved.corner + moved.bake.origin[:2], world.corner, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cover", "target"), [("grass", "gltf"), ("snow", "godot"), ("sand", "unity"), ("grass", "unreal")]
)
def test_a_real_character_leaves_prints_where_she_stood(assets, monkeypatch, tmp_path, cover, target):
    stood = walking_godette(assets, monkeypatch, frames=30, turns=0.08)
    baked = Baked(tmp_path, cover=cover, target=target, size=96)
    is_marked = (baked.cells[..., 2] if cover == "grass" else baked.cells[..., 0]).max(axis=(0, 1)) > 127
    assert all(is_marked[baked.at(*place)] for place in stood) and is_marked.mean() < 0.7 and not baked.failed()
