"""Baking and checking Wang tiles."""

import itertools
import shutil

import bpy
import numpy as np
import pytest
from build import ROOT, edit_map, edit_record, snapshot
from wang_sources import atlas, bake_maps, ground, laid, noise, wall, write_maps

from bakehouse import api
from bakehouse.bakers.wang_tiles.cuts import Side, cheapest_paths, kept_by_cuts
from bakehouse.bakers.wang_tiles.exemplar import Exemplar
from bakehouse.core.texture import Content, Texture, green_flipped, to_bytes, to_floats, to_type


def failures(bake):
    return {finding.name for finding in api.check(bake.folder).findings if not finding.passed}


def border_step(image, tile):
    """Over the mean step."""
    steps = [abs(image - np.roll(image, 1, axis)).mean(axis=(1 - axis, 2)) for axis in (0, 1)]
    return np.mean([each[::tile] for each in steps]) / np.mean(steps)


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    return bake_maps(tmp_path_factory.mktemp("wang"), ground())


@pytest.mark.parametrize(("tiling", "colors"), list(itertools.product(("edge", "corner"), (2, 3, 4))))
def test_every_tiling_is_seamless(tiling, colors, tmp_path):
    size = 64 // colors // 4 * 4
    bake = bake_maps(tmp_path, {"color": ground()["color"]}, tiling=tiling, colors=colors, tile_size=size)
    assert atlas(bake, "color").shape == (colors**2 * size, colors**2 * size, 3)
    assert bake.shader["tile_uv"] == pytest.approx([size / 240, size / 200]) and bake.shader["source_size"] == [
        240,
        200,
    ]
    assert border_step(laid(bake, "color", 12), size) < 1.1 > border_step(to_floats(atlas(bake, "color")), size)
    assert not failures(bake)


def test_no_lattice_no_cut_and_no_mip_shows(tmp_path):
    source = to_bytes(noise((700, 800), 6))
    bake = bake_maps(tmp_path, {"color": source}, tile_size=256)
    image = laid(bake, "color", 8)
    assert np.mean([correlation(image, np.roll(image, 256, axis)) for axis in (0, 1)]) < 0.15
    assert 0.05 < bake.metrics["lattice_correlation"] < 0.12
    # A cut that showed would be among the largest steps, and blurring one would lose contrast.
    largest = [np.quantile(abs(np.diff(each, axis=0)), 0.999) for each in (image, to_floats(source))]
    assert largest[0] < 1.1 * largest[1] and image.std() == pytest.approx(to_floats(source).std(), rel=0.05)
    for tile in (128, 64, 32, 16, 8):
        image = image.reshape(8 * tile, 2, 8 * tile, 2, 1).mean(axis=(1, 3))
        assert border_step(image, tile) < 1.2


def test_one_set_of_cuts_serves_every_map_and_unblended_texels_are_the_sources(tmp_path):
    maps = ground()
    places = np.dstack([*np.indices((200, 240)), np.zeros((200, 240))]).astype(np.uint8)
    bake = bake_maps(tmp_path, {**maps, "places": places}, blend=False, target="unity")
    rows, columns, _ = atlas(bake, "places").transpose(2, 0, 1)
    assert all((atlas(bake, role) == maps[role][rows, columns]).all() for role in ("color", "height"))
    # The source does not tile, so no patch may run over its border.
    assert abs(np.diff(rows.astype(int), axis=0)).max() < 199 and abs(np.diff(columns.astype(int))).max() < 239
    assert len({(rows[y, x], columns[y, x]) for y in range(32, 256, 64) for x in range(32, 256, 64)}) == 16


def test_blended_maps_still_agree(baked):
    down, across = np.gradient(atlas(baked, "height")[..., 0])
    normal = to_floats(atlas(baked, "normal")) * 2 - 1
    assert correlation(normal[..., 0], -across) > 0.85 < correlation(normal[..., 1], down)
    assert abs(np.linalg.norm(normal, axis=2) - 1).max() < 0.008


@pytest.mark.parametrize("telling", [0, 1])
def test_every_map_has_a_say_in_the_cuts_whatever_its_contrast(telling):
    """One map mismatches alike everywhere, and the other has a lane where it matches."""
    maps = {"color": Texture(noise((64, 64), 2), Content.COLOR), "height": Texture(noise((64, 64), 2) / 4)}
    mismatch = np.float32([0.1, 0.025])[:, None, None] * np.ones((2, 30, 30), np.float32)
    mismatch[telling, :, 6:8] = 0
    kept = kept_by_cuts(mismatch, mismatch * 0, Exemplar(maps, (False, False)), {Side.WEST: 0.1}, slice(1, 12))
    assert (kept == (np.arange(30) >= 7)).all()


def test_cuts_are_the_cheapest_paths():
    costs = np.random.default_rng(0).random((5, 6, 4))
    paths = np.array([path for path in itertools.product(range(4), repeat=6) if abs(np.diff(path)).max() <= 1])
    assert (cheapest_paths(costs) == paths[costs[:, np.arange(6), paths].sum(axis=2).argmin(axis=1)]).all()


BONDS = {
    "running": ((330, 400), 21.3, 47.6, (0, 0.5), 2),
    "thirds": ((300, 360), 20, 60, (0, 1 / 3, 2 / 3), 3),
    "floor tiles": ((310, 290), 55.5, 55.5, (0,), 1),
}


@pytest.mark.parametrize("bond", BONDS)
@pytest.mark.parametrize("upright", [False, True])
def test_courses_and_joints_stay_whole(bond, upright, tmp_path):
    shape, course, brick, shifts, courses = BONDS[bond]
    maps = {role: each.swapaxes(0, int(upright)) for role, each in wall(shape, course, brick, shifts).items()}
    bake = bake_maps(tmp_path, maps, tile_size=96, tiling="corner" if upright else "edge")
    heights = laid(bake, "height", 4)[..., 0].swapaxes(0, int(upright))
    spans = np.array(bake.shader["tile_uv"])[:: 1 if upright else -1] * shape
    periods = spans / (course * courses, brick)
    assert periods == pytest.approx(periods.round(), abs=0.02)
    # An endless wall at the tiles' scale, moved to where it fits best.
    ideal = wall((384, 384), 96 / round(periods[0]) / courses, 96 / round(periods[1]), shifts)["height"][..., 0] / 255
    fits = np.fft.irfft2(np.fft.rfft2(heights) * np.fft.rfft2(ideal).conj())
    ideal = np.roll(ideal, np.unravel_index(fits.argmax(), fits.shape), (0, 1))
    near = np.array([np.roll(ideal, shift, (0, 1)) for shift in itertools.product((-1, 0, 1), repeat=2)])
    assert (
        not ((heights < 0.3) & (near.min(axis=0) == 1)).any() and not ((heights > 0.7) & (near.max(axis=0) == 0)).any()
    )
    assert not failures(bake)


def test_an_irregular_bond_keeps_its_courses_and_gets_no_half_joints(tmp_path):
    maps = wall((400, 440), 64, 90, np.random.default_rng(2).random(20))
    bake = bake_maps(tmp_path, maps, tile_size=128)
    is_joint, course = laid(bake, "height", 4)[..., 0] < 0.5, 64 * 128 / (400 * bake.shader["tile_uv"][1])
    beds = np.flatnonzero((is_joint.mean(axis=1) == 1) & (np.roll(is_joint, 1, 0).mean(axis=1) < 1))
    assert abs(np.diff(beds) - course).max() <= 1.5 and len(beds) == round(512 / course)
    upper, lower = is_joint[beds[:-1] + round(course * 0.4)], is_joint[beds[1:] - round(course * 0.3)]
    assert (upper & lower).sum() > 0.95 * (upper | lower).sum()


def test_a_period_can_be_given_or_refused_and_a_cloned_patch_is_none(tmp_path):
    maps = wall((300, 360), 20, 60, (0, 0.5))
    assert bake_maps(tmp_path, maps, period=False).shader["tile_periods"] == [0, 0]
    given = bake_maps(tmp_path, maps, repeats_across=3, repeats_down=2.5)
    assert given.shader["tile_uv"] == pytest.approx([1 / 3, 1 / 2.5], rel=0.01)
    photo = to_bytes(noise((300, 360), 5))
    photo[:130, 170:340] = photo[:130, :170]
    assert bake_maps(tmp_path, {"color": photo, "height": photo}).shader["tile_periods"] == [0, 0]


def test_evening_out_removes_slow_brightness_and_keeps_grain_and_heights(tmp_path):
    grain = noise((260, 260), 2)
    lit = to_bytes(grain * (1 + 0.3 * np.sin(np.arange(260) / 14)[:, None, None]) * (1, 0.8, 0.5))
    slow = {}
    for strength in (0.0, 1.0):
        bake = bake_maps(tmp_path, {"color": lit, "height": lit[..., :1]}, even_out=strength, period=False)
        color, height = laid(bake, "color", 4), laid(bake, "height", 4)
        slow[strength] = [each[..., 0].reshape(16, 16, 16, 16).mean(axis=(1, 3)).std() for each in (color, height)]
        assert color.mean(axis=(0, 1)) == pytest.approx([0.5, 0.4, 0.25], abs=0.03)
        assert abs(np.diff(color[..., 0])).mean() == pytest.approx(abs(np.diff(grain[..., 0])).mean(), rel=0.1)
    assert slow[1][0] < 0.55 * slow[0][0] and slow[1][1] > 0.8 * slow[0][1]


@pytest.mark.parametrize(
    ("target", "height", "rough"),
    [("gltf", "f4", "f2"), ("godot", "f4", "f2"), ("unity", "u2", "u2"), ("unreal", "u2", "u2")],
)
def test_each_map_keeps_its_depth_and_colour_space(target, height, rough, tmp_path):
    maps = ground((100, 120))
    maps["color"] = to_type(np.dstack([to_floats(maps["color"]), noise((100, 120), 3)]), np.uint16)
    maps |= {"roughness": noise((100, 120), 5).astype(np.float16), "glow": noise((100, 120), 5) * 40}
    bake = bake_maps(tmp_path, maps, target=target, tile_size=32)
    types = {"color": "u2", "height": height, "normal": "u1", "roughness": rough, "glow": "f4"}
    assert {role: atlas(bake, role).dtype.str[1:] for role in maps} == types
    assert [role for role in maps if bake.files[role].import_settings["srgb"]] == ["color"]
    assert atlas(bake, "color").shape[2] == 4 and len(np.unique(atlas(bake, "height"))) > 4000
    assert atlas(bake, "glow").mean() == pytest.approx(20, abs=2)
    down = np.gradient(to_floats(atlas(bake, "height"))[..., 0], axis=0)
    assert correlation(atlas(bake, "normal")[..., 1], -down if target == "unreal" else down) > 0.7
    assert not failures(bake)


def test_float_heights_and_signed_normals_are_brought_to_range(tmp_path):
    maps = ground((100, 120))
    metres = to_floats(maps["height"]) * 30 - 10
    bake = bake_maps(tmp_path, {"height": metres, "normal": to_floats(maps["normal"]) * 2 - 1}, tile_size=32)
    assert bake.shader["height_range"] == pytest.approx([metres.min(), metres.max()])
    assert 0 <= atlas(bake, "height").min() < 0.2 < 0.8 < atlas(bake, "height").max() <= 1
    assert atlas(bake, "normal").mean(axis=(0, 1)) == pytest.approx(
        to_floats(maps["normal"]).mean(axis=(0, 1)), abs=0.02
    )


def test_maps_of_different_sizes_are_aligned(tmp_path):
    large = noise((200, 240), 14)
    small = large.reshape(100, 2, 120, 2, 1).mean(axis=(1, 3))
    bake = bake_maps(tmp_path, {"Rock_Color": to_bytes(large), "Rock_rough_1k": to_bytes(small)})
    assert abs(to_floats(atlas(bake, "color")) - to_floats(atlas(bake, "roughness"))).mean() < 0.004


@pytest.mark.parametrize(
    "pixels",
    [np.zeros((32, 32, 1)), np.full((50, 33, 3), 0.5), noise((70, 90), 3) / 60, np.indices((64, 64, 2))[1] / 64],
    ids=["black", "flat", "faint", "ramp"],
)
def test_dull_and_tiny_sources_bake_with_the_defaults(pixels, tmp_path):
    bake = bake_maps(tmp_path, {"height": to_bytes(pixels)}, tile_size=0, even_out=1.0)
    assert atlas(bake, "height").shape == (64, 64, pixels.shape[2]) and not failures(bake)
    assert to_floats(atlas(bake, "height")).mean() == pytest.approx(pixels.mean(), abs=float(pixels.std()) / 5 + 0.004)


def test_a_flat_atlas_is_a_small_file(tmp_path):
    """Photographs are written with no search for repeats, which would take a bit for every byte of this."""
    bake = bake_maps(tmp_path, {"color": np.full((128, 128, 3), 90, np.uint8)})
    assert bake.files["color"].path.stat().st_size < atlas(bake, "color").size / 50


def test_a_stem_is_a_role_but_never_code(tmp_path):
    stem = '자갈 "x" <b>; #define'
    bake = bake_maps(tmp_path, {stem: ground()["color"]}, target="godot")
    code = bake.files["shader"].path.read_text("utf-8")
    assert set(bake.files) == {stem, "shader", "scene", "material"}
    assert "자갈" not in code and "color_map : source_color" in code
    assert not failures(bake)


@pytest.mark.parametrize(
    ("shapes", "flags", "words"),
    [
        ([(200, 240)], ["--tile-size", 256], ["240x200", "256x256", "384x384", "--tile-size 128"]),
        ([(1, 1)], [], ["1x1", "32x32", "larger source"]),
        ([(200, 240), (100, 100)], [], ["color.png is 240x200", "height.png is 100x100"]),
        ([(64, 64)], ["--tile-size", 8], ["16 or more"]),
        ([(64, 64)], ["--tile-size", 2048, "--colors", 4], ["32768", "--tile-size 1024"]),
        ([(64, 64)], ["--repeats-down", 1], ["at least twice"]),
        ([(64, 64)], ["--repeats-across", 40], ["40 in 64 pixels"]),
        ([(64, 64)], ["--repeats-down", 4, "--no-period"], ["Leave one out"]),
    ],
)
def test_refusals_name_the_sizes_and_the_mend(shapes, flags, words, run, tmp_path):
    maps = {role: np.zeros((*shape, 1), np.uint8) for role, shape in zip(("color", "height"), shapes, strict=False)}
    code, _, error = run("wang-tiles", write_maps(tmp_path / "maps", maps), *flags)
    assert code == 2 and all(word in error for word in words) and len(error.splitlines()) <= 2, error


def test_the_seed_alone_decides(baked, tmp_path):
    assert (atlas(bake_maps(tmp_path, ground()), "color") == atlas(baked, "color")).all()
    assert (atlas(bake_maps(tmp_path, ground(), seed=1), "color") != atlas(baked, "color")).mean() > 0.5


def in_tile(change, inset=0):
    def edit(pixels):
        part = pixels[64 + inset : 128 - inset, 128 + inset : 192 - inset]
        part[:] = change(part.copy())
        return pixels

    return edit


def one_corner(pixels):
    pixels[64, 128] ^= 1
    return pixels


DAMAGE = {
    "a rotated tile": ("color", in_tile(np.rot90), {"borders", "centres"}),
    "a rotated tile of heights": ("height", in_tile(np.rot90), {"borders", "seams", "centres"}),
    "a rotated centre": ("normal", in_tile(np.rot90, 20), {"centres"}),
    "one corner texel": ("color", one_corner, {"borders"}),
    "one patch everywhere": ("height", lambda pixels: np.tile(pixels[32:96, 32:96], (4, 4, 1)), {"seams", "centres"}),
    "green flipped": ("normal", green_flipped, {"centres"}),
    "short normals": ("normal", lambda pixels: np.minimum(pixels, 245), {"normals"}),
    "another depth": ("color", lambda pixels: pixels.astype(np.uint16) * 257, {"formats"}),
    "another size": ("color", lambda pixels: pixels[:128, :128], {"inputs"}),
}


@pytest.fixture
def copy(baked, tmp_path):
    shutil.copytree(baked.folder.parent, tmp_path / "copy")
    return api.load(tmp_path / "copy" / "tiles")


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_check_fails_on(damage, copy):
    role, change, expected = DAMAGE[damage]
    edit_map(copy, role, change)
    assert expected <= failures(copy) <= expected | {"seams", "mips"}


def test_the_check_sees_a_seam_that_only_mips_have(copy):
    """Each tile gets a slope, which stops short of the texels that tiles share."""
    along = np.arange(256) % 64
    edit_map(copy, "height", lambda p: p + np.float32((along - 32) / 50 * (abs(along - 31.5) < 30))[:, None])
    assert "mips" in failures(copy) and not {"seams", "borders"} & failures(copy)


@pytest.mark.parametrize(
    ("name", "value", "finding"),
    [("wang_corners", 1, "look-up"), ("tile_uv", [0.25, 0.25], "scale"), ("tile_origins", [1], "inputs")],
)
def test_the_check_fails_on_a_wrong_parameter(name, value, finding, copy):
    edit_record(copy.folder, lambda record: record["shader"].update({name: value}))
    assert failures(copy) == {finding}


def test_the_sample_bakes_alike_from_the_panel_and_the_command(enabled, run, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(ROOT / "sample_blends" / "ground.blend", tmp_path)))
    stored = bpy.context.scene.bakehouse
    assert [job.name for job in stored.jobs] == ["ground_tiles", "wall_tiles"]
    stored.active, stored.jobs[1].wang_tiles.tile_size = 1, 64
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    grounds = [each for each in bpy.data.collections["wall_tiles preview"].objects if each.type == "MESH"]
    assert [each.name for each in grounds] == [f"wall_tiles {x}" for x in ("plain tiling", "wang tiles", "bombing")]
    flags = "--material", "Bricks", "--tiling", "corner", "--tile-size", 64, "--name", "wall_tiles", "--out", "flags"
    assert run("wang-tiles", "ground.blend", *flags, "--check")[0] == 0
    assert snapshot(tmp_path / "flags") == snapshot(tmp_path / "baked")
    bake = api.load(tmp_path / "baked" / "wall_tiles")
    assert set(bake.files) == {"color", "normal", "roughness", "ao", "height", "shader"}
    assert bake.shader["tile_uv"] == pytest.approx([1 / 8, 1 / 10])


@pytest.mark.parametrize(("name", "tile_uv"), [("Bricks066", [1 / 3, 1 / 3]), ("Rock058", [1 / 8, 1 / 8])])
def test_real_materials(name, tile_uv, assets, tmp_path):
    bake = api.bake("wang-tiles", assets / "textures" / name, out=tmp_path, tile_size=128)
    assert bake.shader["tile_uv"] == pytest.approx(tile_uv) and not failures(bake)
    assert border_step(laid(bake, "color", 8), 128) < 1.1
