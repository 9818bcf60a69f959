"""Height maps against terrains that are known as formulas, and the blend against what it promises."""

import bpy
import numpy as np
import pytest
from build import cube, edit_map, empty, glowing, linked, node_material, principled, save, scatter_tree, snapshot, wall
from grounds import QUICK_GROUND, Shaded, hill, terrain, tint, tinted

from bakehouse import api
from bakehouse.bakers.height_map import preview
from bakehouse.bakers.height_map.shader import grounded_rock
from bakehouse.core.arrays import normalized
from bakehouse.core.errors import InputError
from bakehouse.core.images import read_image
from bakehouse.core.mips import MipChain
from bakehouse.core.progress import Progress
from bakehouse.pipeline.tasks import preview_task

X, Y = np.random.default_rng(0).uniform((-2.7, -0.7), (4.7, 2.7), (200, 2)).T


def baked(source, out, **settings):
    return api.bake("height-map", source, out=out, **QUICK_GROUND | settings)


def failures(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


def hill_normals():
    slopes = (hill(X + 1e-4, Y) - hill(X, Y)) / 1e-4, (hill(X, Y + 1e-4) - hill(X, Y)) / 1e-4
    return normalized(np.column_stack([-slopes[0], -slopes[1], np.ones(len(X))]))


@pytest.mark.parametrize(
    ("target", "dtype"), [("gltf", "float32"), ("godot", "float32"), ("unity", "uint16"), ("unreal", "uint16")]
)
def test_every_target_reads_the_formulas_heights_and_slopes(target, dtype, tmp_path):
    bake = baked(terrain(), tmp_path, target=target)
    shaded, pixels = Shaded(bake), read_image(bake.files["height"].path)
    assert (pixels.shape, pixels.dtype) == ((32, 64, 1), dtype)
    np.testing.assert_allclose(shaded.height(X, Y), hill(X, Y), atol=0.01)
    normals = shaded.look_up("BakehouseGroundNormal", np.column_stack([X, Y, X])) @ shaded.to_blender * shaded.unit
    np.testing.assert_allclose(normals, hill_normals(), atol=0.03)
    lowest = hill(-3, np.linspace(-1, 3, 99)).min()
    assert np.array(bake.shader["bounds_corner"]) @ shaded.to_blender == pytest.approx((-3, -1, lowest), abs=0.05)
    assert np.array(bake.shader["bounds_extent"]) / shaded.unit == pytest.approx((8, 4))


def test_a_ramps_slope_is_its_angle_up_to_the_rim_of_a_hole(tmp_path):
    ramp = terrain(lambda x, y: x * np.tan(np.radians(30)), keep=lambda x, y: np.hypot(x - 1, y - 1) > 1)
    bake = baked(ramp, tmp_path)
    slope = read_image(bake.files["slope"].path)
    assert abs(slope[..., :3] - (64.5, 128, 85)).max() <= 0.5 and bake.metrics["steepest"] == pytest.approx(30)
    assert np.mean(slope[..., 3] == 0) == pytest.approx(np.pi / 32, abs=0.01)
    at = [(1, 1, 0), (3, 1, 0), (9, 1, 0)]
    assert Shaded(bake).look_up("BakehouseGroundBlend", at, directions={"facing": (0, 0, 1)}) == pytest.approx(
        (0, 1, 0)
    )
    assert not failures(bake)


def test_the_precision_can_be_chosen_and_no_shader_gets_a_png_that_its_loader_cuts(tmp_path):
    ground = terrain()
    assert baked(ground, tmp_path, target="unity", precision="float").files["height"].path.suffix == ".exr"
    files = baked(ground, tmp_path, precision="16-bit").files
    whole, floats = (read_image(files[role].path) for role in ("height_png", "height"))
    assert whole.dtype == np.uint16 and (whole.min(), whole.max()) == (0, 65535)
    np.testing.assert_allclose(whole / 65535, floats, atol=1e-5)


@pytest.mark.parametrize("target", ["gltf", "unity", "unreal"])
def test_a_rock_is_the_ground_at_its_foot_and_itself_higher_up(target, tmp_path):
    """On a mesh that is turned, stretched, mirrored and moved."""
    shaded = Shaded(baked(terrain(material=tinted()), tmp_path, target=target, color_size=64))
    turn = np.array([(0, -2, 0), (-1.5, 0, 0), (0, 0, 0.7)])
    placed, origin = np.linalg.inv(shaded.to_target) @ turn @ shaded.to_target, np.array([3.0, 1, 2])
    given = dict(zip(("placement_x", "placement_y", "placement_z"), placed, strict=True))
    given |= {
        "color_map": MipChain(np.float32([[(0.9, 0.0, 0.9)]])),
        "normal_map": MipChain(np.float32([[(0.5, 0.5, 1)]])),
    }
    given |= dict.fromkeys(("uv", "uv_dx", "uv_dy"), (0.0, 0.0)) | {"pixel_size": 0.0}
    given["detail_map"] = MipChain(np.float32([[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (0, 0, 0)]]), wrap=True)

    def surface(lift, **controls):
        points = (np.column_stack([X, Y, hill(X, Y) + lift]) - origin) @ np.linalg.inv(turn)
        frame = {"normal": (1, 0, 0), "tangent": (0, 1, 0), "bitangent": (0, 0, 1)}
        found = shaded.run(grounded_rock, {"position": points, "placement_origin": origin}, frame, **given | controls)
        return (
            found["color"],
            normalized(found["normal"] @ shaded.to_blender @ np.linalg.inv(turn).T),
            found["roughness"],
        )

    for found, wanted in zip(surface(0), (tint(X, Y), hill_normals(), 0.95), strict=True):
        np.testing.assert_allclose(found, wanted, atol=0.03)
    bottom_left = (abs(X % 2 - 0.5) < 0.2) & (abs(Y % 2 - 0.5) < 0.2)
    assert surface(0, ground_tile=2.0)[0][bottom_left, 2].min() > 0.6
    for own in (surface(1.5), surface(0, blend_height=0.0)):
        for found, wanted in zip(own, ((0.9, 0, 0.9), (0, -1, 0), 0.8), strict=True):
            assert abs(found - wanted).max() < 1e-3
    shares = np.array([1 - surface(lift)[0][:, 2] / 0.9 for lift in np.linspace(0, 0.8, 9)])
    assert (np.diff(shares.mean(axis=1)) <= 1e-6).all()
    assert shares[2].std() > 2 * surface(0.2, blend_ragged=0.0, blend_settle=0.0)[0][:, 2].std()


def test_the_highest_surface_counts_and_rocks_are_left_out(run, tmp_path):
    terrain(lambda x, y: 0), cube("Rock", location=(3, 1, 0))
    cube("Shed", location=(0.0625, 1.0625, 1), size=1.25)  # Its walls pass through texels' centres.
    level = save(tmp_path / "수준 'a'.blend")
    assert run("height-map", level, "--rocks", "Rock", "--size", 64, "--color-size", 16, "--name", "h")[0] == 0
    bake = api.load(tmp_path / "baked" / "h")
    assert Shaded(bake).height(np.array([0, 3]), 1) == pytest.approx((1.625, 0), abs=1e-4)
    assert bake.metrics["height_range"] == pytest.approx(1.625) and run("check", bake.folder)[0] == 0


def test_the_check_tells_a_roughness_from_the_normals_z(tmp_path):
    gentle = terrain(lambda x, y: 0.2 * x, cells=2, material=tinted())
    bake = api.bake("height-map", gentle, out=tmp_path, target="unreal", **QUICK_GROUND)
    assert api.check(bake).passed
    edit_map(bake, "ground_normal", lambda pixels: pixels[..., [0, 1, 3, 2]])
    assert [each.name for each in api.check(bake).findings if not each.passed] == ["roughness"]


def mirrored_under_a_scaled_parent():
    ground = terrain(lambda x, y: hill(-2 * x, y) / 2, (-2.5, -1), (1.5, 3))
    ground.scale, ground.parent = (-1, 1, 2), empty(scale=(2, 1, 1))
    return ground.parent


def in_centimetres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    return terrain(lambda x, y: 100 * hill(x / 100, y / 100), (-300, -100), (500, 300))


def as_an_instance():
    tile, points = terrain(lambda x, y: hill(x + 1, y) - 2, (-4, -1), (4, 3)), bpy.data.meshes.new("Points")
    points.from_pydata([(1, 0, 2)], [], [])
    level = linked("Level", points)
    level.modifiers.new("Scatter", "NODES").node_group = scatter_tree(tile)
    return level


def upside_down():
    (ground := terrain()).data.flip_normals()
    return ground


@pytest.mark.parametrize("source", [mirrored_under_a_scaled_parent, in_centimetres, as_an_instance, upside_down])
def test_what_users_bring_gives_the_same_ground(source, tmp_path):
    bake = baked(source(), tmp_path)
    np.testing.assert_allclose(Shaded(bake).height(X, Y), hill(X, Y), atol=0.01)
    assert (read_image(bake.files["ground_normal"].path)[..., 1] > 200).all()


def test_far_from_the_origin_it_keeps_its_place_or_takes_the_origin_that_is_asked_for(tmp_path):
    ground, far = terrain(), np.array([8000.0, -5000, 900])
    ground.location = far
    bake = baked(ground, tmp_path, target="unreal")
    np.testing.assert_allclose(Shaded(bake).height(X + far[0], Y + far[1]), hill(X, Y) + far[2], atol=0.012)
    assert not failures(bake)
    bake = baked(ground, tmp_path, origin="center", rocks=[cube(location=far + 1)])
    np.testing.assert_allclose(bake.origin, far + 1)
    np.testing.assert_allclose(Shaded(bake).height(X - 1, Y - 1), hill(X, Y) - 1, atol=0.01)


def test_flat_metal_and_a_thin_strip_bake_and_pass(tmp_path):
    bake = baked(terrain(lambda x, y: 2, (0, 0), (50, 0.9), 2, principled((0.5, 0.2, 0.1), metallic=1.0)), tmp_path)
    assert Shaded(bake).height(20, 0.4) == pytest.approx(2) and not failures(bake)
    assert abs(read_image(bake.files["ground_color"].path) - np.array([188, 124, 89])).max() <= 1


def test_what_is_no_ground_is_refused_and_leaves_the_earlier_bake(tmp_path):
    folder = baked(terrain(), tmp_path, name="h").folder
    before = snapshot(folder)
    clear = terrain(material=node_material(lambda nodes: nodes.value("BsdfTransparent")))
    for source, settings, message in (
        (wall(), {}, "covers no texel"),
        (clear, {}, "Nothing of it shows from above"),
        (empty(), {}, "no faces"),
        (clear, {"size": 8193}, "16 to 8192"),
    ):
        with pytest.raises(InputError, match=message):
            baked(source, tmp_path, name="h", **settings)
    assert snapshot(folder) == before


def test_rays_find_a_map_that_the_bake_itself_got_wrong(tmp_path, monkeypatch):
    """Making the map again would only repeat the mistake."""
    from bakehouse.bakers.height_map import bake as module

    right = module.heights_over
    monkeypatch.setattr(module, "heights_over", lambda *given: np.roll(right(*given), 1, axis=1))
    assert failures(baked(terrain(), tmp_path))[:1] == ["height"]


def test_one_wrong_texel_fails_and_the_bytes_repeat(tmp_path):
    ground = terrain()
    bake = baked(ground, tmp_path / "a")
    assert snapshot(bake.folder) == snapshot(baked(ground, tmp_path / "b").folder)
    edit_map(bake, "height", lambda pixels: pixels + np.float32(1e-3) * (pixels == 0))
    assert failures(bake) == ["texels"]


@pytest.mark.parametrize("has_rocks", [False, True])
def test_the_sidebar_previews_the_users_rocks_or_boulders(enabled, has_rocks, tmp_path):
    from bakehouse.addon.sources import set_objects
    from bakehouse.scene.controls import shown_controls
    from bakehouse.scene.previews import preview_of

    ground, rock = terrain(), cube("Rock", principled((0.5, 0.5, 0.5)), location=(1, 1, 2))
    rock.select_set(False), ground.select_set(True)
    save(tmp_path / "level.blend")
    bpy.ops.bakehouse.add_job(kind="height-map")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.height_map.size = job.height_map.color_size = 16
    if has_rocks:
        set_objects(job.height_map.rocks, [rock])
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    shown = preview_of(job.name)
    assert len(list(shown_controls(shown.objects))) == 4 and len(rock.data.materials[0].node_tree.nodes) == 2
    boulders = np.array([each.location for each in shown.objects if "Boulder" in each.name]).reshape(-1, 3)
    assert len(boulders) == (0 if has_rocks else 3) and (abs(boulders[:, 2] - hill(*boulders.T[:2])) < 0.3).all()


@pytest.mark.parametrize(
    "name", ["kit_dungeon/stairs.glb", "props/fantasy_house_quaternius.glb", "trees/tree_ustal.glb"]
)
def test_real_models_pass_their_check(name, assets, run):
    code, out, _ = run("height-map", assets / name, "--size", 256, "--color-size", 128, "--check")
    assert code == 0, out


def test_a_finely_tiled_photograph_passes_its_check(assets, tmp_path):
    photo = bpy.data.images.load(str(next((assets / "textures" / "brown_mud_leaves_01").glob("*diff*"))))
    tiled = glowing(lambda nodes: nodes.value("TexImage", nodes.value("NewGeometry"), image=photo))
    assert not failures(baked(terrain(low=(-90, -70), high=(90, 70), material=tiled), tmp_path, color_size=128))


@pytest.mark.slow
def test_in_eevee_the_foot_of_the_users_rock_takes_the_grounds_colour(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "PICTURE", (48, 48))
    ground = terrain(lambda x, y: 4 + 0.1 * x, material=principled((0.02, 0.4, 0.02)), cells=2)
    rock = cube("Rock", principled((0.5, 0.02, 0.02)), location=(1, 1, 4.2))
    level = save(tmp_path / "level.blend")
    bake = baked(ground, tmp_path, rocks=[rock], target="unity")
    both, relief, _ = preview_task(bake, tmp_path / "preview", level, Progress())
    plain, blended = (np.flatnonzero(each[:, 24, 0] > each[:, 24, 1]) for each in np.hsplit(read_image(both), 2))
    assert plain[0] == blended[0] and 3 < plain[-1] - blended[-1] < 0.7 * len(plain)
    assert read_image(relief).shape == (32, 64, 4)
