"""From each kind of source to the files, and the check on them."""

import shutil

import bpy
import numpy as np
import pytest
from build import ROOT, cube, edit_map, edit_record, image, node_material, principled, save, snapshot, wall
from test_cone_step_cones import assert_rounded_down, landscape, least_of_nine, stored, true_ratios

from bakehouse import api
from bakehouse.bakers.common.wang_layout import WangLayout
from bakehouse.bakers.cone_step import checks, preview
from bakehouse.bakers.cone_step.cones import cone_roots
from bakehouse.bakers.cone_step.settings import Method
from bakehouse.bakers.cone_step.wang_cones import wang_roots
from bakehouse.core import oiio
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.core.texture import to_floats, to_srgb
from bakehouse.pipeline.sources import load_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.nodes import Nodes

HILLS = landscape("rough waves", (24, 40), np.random.default_rng(1)).clip(0, 1)
BYTES, WORDS = stored(HILLS, "uint8"), stored(HILLS, "uint16")


@pytest.fixture(autouse=True)
def quick_check(monkeypatch):
    monkeypatch.setattr(checks, "MOST_CONES", 150)
    monkeypatch.setattr(checks, "RAYS", 1 << 14)


def written(path, pixels):
    picture = oiio.library().ImageBuf(np.ascontiguousarray(np.atleast_3d(pixels)))
    picture.specmod().attribute("oiio:UnassociatedAlpha", 1)
    assert picture.write(str(path))
    return path


def bake(source, tmp_path, **settings):
    return api.bake("cone-step", source, out=tmp_path / "baked", **{"name": "relief", "steps": 32, **settings})


def cone_of(baked):
    return read_image(baked.files["cone"].path)


def failed(baked):
    return {finding.name for finding in api.check(baked).findings if not finding.passed}


@pytest.mark.parametrize(
    ("name", "pixels", "settings"),
    [
        ("depth.png", 255 - BYTES, {"invert": True}),
        ("packed.png", np.dstack([BYTES // 2] * 3 + [BYTES]), {"channel": "alpha"}),
        ("grey and alpha.png", np.dstack([BYTES // 2, BYTES]), {"channel": "alpha"}),
        ("orh.tif", np.dstack([BYTES // 2, BYTES // 3, BYTES]), {"channel": "blue"}),
    ],
)
def test_depths_and_packed_heights_take_one_setting_each(name, pixels, settings, tmp_path):
    cone = cone_of(bake(written(tmp_path / name, pixels), tmp_path, **settings))
    np.testing.assert_array_equal(cone[..., 0], BYTES, strict=True)
    np.testing.assert_array_equal(cone[..., 1], cone_roots(BYTES, Method.RELAXED, True))


@pytest.mark.parametrize(
    ("name", "pixels", "target", "method", "wrap"),
    [
        ("deep.png", WORDS, "unity", Method.RELAXED, False),
        ("deep.exr", to_floats(WORDS), "unreal", Method.CONSERVATIVE, True),
        ("deep.tif", WORDS, "godot", Method.CONSERVATIVE, False),
        ("deep.exr", to_floats(WORDS), "gltf", Method.RELAXED, True),
    ],
)
def test_deep_heights_stay_deep_and_the_cones_are_those_of_what_is_stored(name, pixels, target, method, wrap, tmp_path):
    baked = bake(written(tmp_path / name, pixels), tmp_path, target=target, method=method, wrap=wrap)
    heights, roots = np.moveaxis(cone_of(baked)[..., :2], -1, 0)
    wanted = WORDS if target in ("unity", "unreal") else to_floats(WORDS).astype(np.float16)
    np.testing.assert_array_equal(heights, wanted, strict=True)
    assert_rounded_down(roots, least_of_nine(true_ratios(heights, method, wrap), wrap))
    wanted = {"srgb": False, "mipmaps": False, "compress": False, "wrap": "repeat" if wrap else "clamp"}
    assert wanted.items() <= baked.files["cone"].import_settings.items()
    assert not failed(baked)


def test_floats_outside_0_to_1_are_mapped_and_the_range_recorded(tmp_path):
    metres = np.float32(HILLS * 700 - 200)
    baked = bake(written(tmp_path / "terrain.exr", metres), tmp_path, target="unity")
    low, high = baked.shader["height_range"]
    np.testing.assert_allclose((low, high), (metres.min(), metres.max()), rtol=1e-6)
    np.testing.assert_allclose(low + to_floats(cone_of(baked)[..., 0]) * (high - low), metres, atol=0.01)


def test_a_negative_zero_is_no_peak(tmp_path):
    heights = np.full((40, 40), -0.0, np.float32)
    heights[3, 4] = 1
    assert not failed(bake(written(tmp_path / "spike.exr", heights), tmp_path))


@pytest.mark.parametrize("pixels", [np.uint8([[9]]), np.zeros((7, 1), np.uint8), np.full((5, 9), 40, np.float32)])
def test_a_flat_map_has_the_widest_cones(pixels, tmp_path):
    baked = bake(written(tmp_path / "flat.tif", pixels), tmp_path, steps=0)
    assert (to_floats(cone_of(baked)[..., 1]) == 1).all() and baked.shader["steps"] == 12 and not failed(baked)


def test_the_height_map_of_a_set_is_found_whatever_the_others_sizes(tmp_path):
    (folder := tmp_path / "set").mkdir()
    written(folder / "rock_disp_1k.png", BYTES)
    written(folder / "rock_diff_4k.png", np.zeros((48, 80, 3), np.uint8))
    assert bake(folder, tmp_path).shader["normal_from_height"] == 1
    written(folder / "rock_NormalDX.png", np.zeros((12, 20, 3), np.uint8))
    baked = bake(folder, tmp_path)
    assert baked.shader["normal_from_height"] == 0 and baked.shader["stretch"] == pytest.approx([1, 40 / 24])
    np.testing.assert_array_equal(cone_of(baked)[..., 0], BYTES)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a_color.png", "a_rough.png"], "None of a_color.png, a_rough.png is a height map"),
        (["a_color.png", "--channel", "alpha"], "a_color.png has no alpha channel"),
        (["a_color.png", "--steps", 2], "--steps 2 is too few"),
        (["huge.tga"], "the limit is 16384"),
    ],
)
def test_unusable_maps_are_refused(words, message, run, tmp_path):
    for name in ("a_color.png", "a_rough.png"):
        written(tmp_path / name, BYTES)
    header = bytes([0, 0, 3, *[0] * 9]) + np.uint16([16_385, 4]).tobytes() + bytes([8, 0])
    (tmp_path / "huge.tga").write_bytes(header + bytes(64))  # Decoding it would fail, and say so.
    code, _, error = run("cone-step", *words)
    assert code == 2 and message in error and len(error.splitlines()) <= 2


def test_rougher_and_deeper_reliefs_are_given_more_steps(tmp_path):
    noise = written(tmp_path / "noise.png", stored(landscape("noise", (64, 64), np.random.default_rng(0)), "uint8"))
    smooth, rough, deep = (
        bake(source, tmp_path, steps=0, depth=depth)
        for source, depth in ((written(tmp_path / "hills.png", BYTES), 0.05), (noise, 0.1), (noise, 0.6))
    )
    assert smooth.shader["steps"] < rough.shader["steps"] < deep.shader["steps"] <= 64
    assert deep.metrics["recommended_steps"] == deep.shader["steps"] and not failed(deep)
    edit_record(deep.folder, lambda record: record["shader"].update(steps=8))
    assert failed(deep) == {"steps"}
    edit_record(deep.folder, lambda record: record["shader"].update(steps="many"))
    assert failed(deep) == {"inputs"}


def scaled(channel, factor):
    def change(pixels):
        pixels[..., channel] = np.minimum(pixels[..., channel] * factor, 255)
        return pixels

    return change


@pytest.mark.parametrize(
    ("change", "findings"),
    [
        (scaled(1, (4 / 3) ** 0.5), {"safe cones"}),
        (scaled(1, 255.0), {"safe cones", "rays", "steps"}),
        (scaled(1, 0.95), {"tight cones"}),
        (lambda pixels: np.roll(pixels, 1, axis=1), {"heights"}),
        (lambda pixels: pixels[..., :1], {"inputs"}),
    ],
    ids=["widened by a third", "all the widest", "narrowed", "shifted", "grey"],
)
def test_the_check_fails_on(change, findings, tmp_path):
    rough = stored(HILLS * 0.7 + np.random.default_rng(0).random(HILLS.shape) * 0.3, "uint8")
    baked = bake(written(tmp_path / "rough.png", rough), tmp_path, depth=0.1)
    edit_map(baked, "cone", change)
    assert findings <= failed(baked) <= findings | {"rays", "steps"}


def test_relaxed_cones_do_not_pass_for_conservative_ones(tmp_path):
    baked = bake(written(tmp_path / "hills.png", BYTES), tmp_path)
    edit_record(baked.folder, lambda record: record["settings"].update(method="conservative"))
    assert failed(baked) == {"safe cones"}


def sculpted_tile():
    """A grey slab of 4 by 2 far from the origin, with a red ball of radius 0.5 sunk half way in, towards +X and +Y."""
    slab = cube("Slab", principled((0.2, 0.2, 0.2)), location=(50, 0, -0.5), scale=(-4, 2, 1))
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48, radius=0.5, location=(51, 0.25, 0))
    bpy.context.object.data.materials.append(principled((0.8, 0.0, 0.0), metallic=1.0))
    return [slab, bpy.context.object]


def test_a_sculpted_tile_gives_heights_colour_and_normals(tmp_path):
    tile = sculpted_tile()
    save(tmp_path / "tile.blend")
    baked = bake(tile, tmp_path, size=96, target="unreal")
    cone, color, normal = (to_floats(read_image(baked.files[role].path)) for role in ("cone", "color", "normal"))
    y, x = (np.indices((48, 96)) + 0.5) / 24
    x, y = x - 3, 0.75 - y
    z, on, off = np.sqrt(np.maximum(0.25 - x * x - y * y, 0)), np.hypot(x, y) < 0.42, np.hypot(x, y) > 0.54
    np.testing.assert_allclose(cone[on | off, 0], z[on | off] * 2, atol=0.02)
    assert abs(color[on] - to_srgb(np.array([0.8, 0, 0]))).max() < 0.01
    assert abs(color[off] - to_srgb(np.array(0.2))).max() < 0.01
    np.testing.assert_allclose(normal[on], np.dstack([x, -y, z])[on] + 0.5, atol=0.03)
    assert abs(normal[off] - (0.5, 0.5, 1)).max() < 0.01
    assert baked.shader["depth"] == pytest.approx(0.5 / 4, rel=0.01) and baked.shader["tile_metres"] == [4, 2]
    assert not failed(baked)
    edit_map(baked, "color", np.flipud)
    edit_map(baked, "normal", lambda pixels: pixels[..., [1, 0, 2]])
    edit_map(baked, "cone", np.fliplr)
    assert failed(baked) == {"heights", "colour", "normals"}


def test_the_extent_frames_the_tile_and_gaps_are_the_bottom(tmp_path):
    baked = bake(cube("Block", principled((0.0, 0.5, 0.0))), tmp_path, size=16, extent=2)
    np.testing.assert_array_equal(cone_of(baked)[..., 0], np.pad(np.ones((8, 8)), 4))
    assert np.ptp(read_image(baked.files["color"].path), axis=(0, 1)).max() <= 1


def test_models_that_are_no_tiles_are_refused(tmp_path):
    with pytest.raises(api.InputError, match="no area as seen from above"):
        bake(wall(), tmp_path)
    with pytest.raises(api.InputError, match="--invert is for depth maps"):
        bake(cube(), tmp_path, invert=True)
    with pytest.raises(api.InputError, match="Nothing shows from above"):
        bake(cube("Glass", node_material(lambda nodes: nodes.value("BsdfTransparent"))), tmp_path, size=8)
    with pytest.raises(api.InputError, match="times as deep as it is wide"):
        bake(cube("Pole", rotation=(0.1, 0, 0), scale=(1, 0.1, 9)), tmp_path, size=16)


def spiky_tiles(layout, side, random):
    """Heights that agree for two texels beside each border, with one tall spike a tile."""
    tiles = random.integers(0, 40, (layout.count, side, side), np.uint8)
    tiles[np.arange(layout.count), *random.integers(2, side - 2, (2, layout.count))] = 255
    across, down = random.integers(0, 60, (2, layout.side, side, 4), np.uint8)
    west, east, north, south = layout.edge_colors.T
    tiles[:, :, :2], tiles[:, :, -2:] = across[west, :, 2:], across[east, :, :2]
    tiles[:, :2], tiles[:, -2:] = down[north, :, 2:].swapaxes(1, 2), down[south, :, :2].swapaxes(1, 2)
    for colors, (rows, columns) in zip(layout.corner_colors.T, np.ndindex(2, 2), strict=True):
        tiles[:, rows * (side - 2) :, columns * (side - 2) :][:, :2, :2] = 10 + 20 * colors[:, None, None]
    return tiles


@pytest.mark.parametrize(("corners", "method"), [(False, Method.RELAXED), (True, Method.CONSERVATIVE)])
def test_a_wang_tiles_cones_are_the_least_over_all_tilings(corners, method):
    layout, side, cells, random = WangLayout(2, corners), 12, 64, np.random.default_rng(0)
    tiles = spiky_tiles(layout, side, random)
    roots = layout.split(wang_roots(layout.lay(tiles), layout, method, Progress()))
    tiling = layout.random_tiling(cells, cells, random)
    laid = cone_roots(layout.lay(tiles.astype(np.uint16) * 257, tiling), method, True) / 65535
    # As one map, the tiling has its own unit of UV. The atlas's is a sixteenth of it, and its cones end at a tile.
    laid = np.minimum(laid * (cells / layout.side) ** 0.5, layout.side**-0.5) * 255
    laid = laid.reshape(cells, side, cells, side).swapaxes(1, 2)
    least = np.array([laid[tiling == tile].min(axis=0) for tile in range(layout.count)])
    assert (roots <= least + 0.02).all()
    assert (roots > least - 1)[:, 2:-2, 2:-2].all()
    in_the_atlas = layout.split(cone_roots(layout.lay(tiles), method, True))
    assert (np.minimum(in_the_atlas, 127) > least + 1).any()


def test_a_wang_bake_goes_in_and_is_checked_on_a_random_tiling(tmp_path):
    random = np.random.default_rng(0)
    studs = landscape("faint", (64, 64), random) * 0.3 + (random.random((64, 64)) < 0.004) * 0.8
    tiles = api.bake(
        "wang-tiles", written(tmp_path / "a_height.png", stored(studs, "uint8")), out=tmp_path, tile_size=16
    )
    baked = bake(tiles, tmp_path, depth=0.2)
    assert baked.shader["tile_uv"] == tiles.shader["tile_uv"] and not failed(baked)
    assert "wang_tile(" in baked.files["shader"].path.read_text()

    def as_a_plain_map(cone):
        cone[..., 1] = np.minimum(cone_roots(cone[..., 0], Method.RELAXED, True), 127)
        return cone

    edit_map(baked, "cone", as_a_plain_map)
    assert "safe cones" in failed(baked)
    with pytest.raises(api.InputError, match="Wang tiles always tile"):
        bake(tiles, tmp_path, wrap=False)


def test_the_panel_bakes_a_materials_height_texture_as_the_command_does(enabled, run, tmp_path):
    heights = image(np.dstack([BYTES[::-1] / 255] * 3 + [np.ones_like(HILLS)]), "Untitled", is_data=True)
    material = principled((0.5, 0.5, 0.5))
    nodes = Nodes(material.node_tree)
    output = next(node for node in nodes.tree.nodes if node.type == "OUTPUT_MATERIAL")
    nodes.feed(output.inputs["Displacement"], nodes.value("Displacement", nodes.value("TexImage", image=heights)))
    wall(material)
    bpy.ops.bakehouse.add_job(kind="cone-step")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.name, job.cone_step.method = "wall", "conservative"
    save(tmp_path / "wall.blend")
    assert bpy.ops.bakehouse.bake() == {"FINISHED"} == bpy.ops.bakehouse.preview()
    assert sorted(each.name for each in bpy.data.collections["wall preview"].objects if each.type == "MESH") == [
        *("wall cone step", "wall displaced", "wall flat", "wall parallax occlusion")
    ]
    np.testing.assert_array_equal(cone_of(api.load(tmp_path / "baked/wall"))[..., 0], BYTES)
    flags = ("--material", "Material", "--method", "conservative", "--name", "wall", "--out", "flags")
    assert run("cone-step", "wall.blend", *flags)[0] == 0
    assert snapshot(tmp_path / "baked") == snapshot(tmp_path / "flags")


@pytest.mark.slow
def test_the_samples_jobs_bake_and_pass_the_check(enabled, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(ROOT / "sample_blends/relief.blend", tmp_path)))
    jobs = bpy.context.scene.bakehouse.jobs
    jobs["cobbles_relief"].cone_step.size, jobs["pebble_tiles"].wang_tiles.tile_size = 64, 32
    for index in range(len(jobs)):
        bpy.context.scene.bakehouse.active = index
        assert bpy.ops.bakehouse.bake() == {"FINISHED"}
    assert not failed(tmp_path / "baked/cobbles_relief") and not failed(tmp_path / "baked/pebble_relief")
    bpy.context.scene.bakehouse.active = 0
    assert bpy.ops.bakehouse.preview() == {"FINISHED"}
    bpy.context.view_layer.update()
    floor = bpy.data.objects["cobbles_relief flat"]
    assert floor.dimensions.x == pytest.approx(1.6) and 1.6 < floor.location.length < 1.9


def test_the_preview_has_equal_reads_a_true_floor_and_a_heat_map(tmp_path):
    baked = bake(written(tmp_path / "hills.png", BYTES), tmp_path, steps=12, depth=0.1)
    floors = preview.Floors(read_files(baked), load_source(baked.job))
    reads = floors.trial.march(floors.rays, floors.budget.layers, floors.parallax)["reads"].mean()
    assert reads == pytest.approx(floors.budget.reads, rel=0.1)
    sunk = np.array([vertex.co.z for vertex in floors.meshes()["Displaced"].vertices]).reshape(25, 41)
    corners = sum(np.roll(BYTES / 255, shift, (0, 1)) for shift in np.ndindex(2, 2)) / 4
    np.testing.assert_allclose(sunk[:-1, :-1], (corners - 1) * 0.1, atol=1e-4)
    parallax, cone = np.array_split(floors.heat_maps()[: preview.PANEL[1]], 2, axis=1)
    assert cone.mean() < parallax.mean() < 255
