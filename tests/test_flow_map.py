"""Flow maps against flows that are known in closed form, and the sources that can steer or block them."""

import bpy
import numpy as np
import pytest
from build import cube, empty, linked, save, snapshot, wall
from grounds import Shaded, brook, curve, pillar, terrain

from bakehouse import api
from bakehouse.core.errors import InputError
from bakehouse.core.images import read_image
from bakehouse.core.targets import Target
from bakehouse.scene.nodes import Nodes

PLAIN = {"wake": 0.0, "drag": 0.0, "speed": 1.0, "pattern_size": 64}
RING = np.exp(2j * np.pi * np.arange(64) / 64)


def baked(source, out, **settings):
    return api.bake("flow-map", source, out=out, **{"size": 64, **PLAIN, **settings})


def flow(source, out, **settings):
    """A function from X + iY to the velocity there."""
    shaded = Shaded(baked(source, out, **settings))
    return lambda places: shaded.flow(np.real(places), np.imag(places))


def failures(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


def test_wind_parts_round_a_pillar_as_potential_theory_says(tmp_path):
    """A waterline blocks every texel that it touches, which adds half a texel to the radius."""
    wind, square = np.exp(1j * np.radians(30)), (1 + 12 / 256) ** 2
    at = flow(pillar(), tmp_path, extent=24.0, size=256, direction=30.0)
    for radius, slack in ((1.4, 0.1), (2.0, 0.06), (4.0, 0.035)):
        places = radius * RING
        assert abs(at(places) - (wind - wind.conjugate() * square / places.conj() ** 2)).max() < slack


@pytest.mark.parametrize("target", list(Target))
def test_a_closed_curve_turns_the_water_the_same_in_every_target(target, tmp_path):
    ring = curve(np.column_stack([3 + 5 * RING.real, 1 + 5 * RING.imag]), is_closed=True)
    bake = baked(ring, tmp_path, target=target, width=2.0, speed=2.5, size=96)
    places = 3 + 1j + np.outer((4.3, 5, 5.7), RING)
    assert abs(Shaded(bake).flow(places.real, places.imag) - 2.5j * RING).max() < 0.15
    assert tuple(read_image(bake.files["flow"].path)[48, 48, :2]) == (128, 128) and not failures(bake)


def test_curves_have_their_own_speeds_widths_and_radii_and_the_wind_has_the_rest(tmp_path):
    river = curve([(-16, -4), (0, -4), (16, -4)], speed=2.0, width=4.0)
    river.data.splines[0].points[0].radius = river.data.splines[0].points[1].radius = 2.0
    at = flow([river, curve([(-16, 8), (16, 8)], speed=-0.5)], tmp_path, width=1.5, wind=0.3, direction=90.0, size=128)
    places, wanted = [-10 - 4j, -10 - 7.5j, 10 + 4j, 8j, 12j], [2, 2, 0.3j, -0.5, 0.3j]
    np.testing.assert_allclose(at(np.array(places)), wanted, atol=0.04)


def test_water_quickens_in_a_narrows_and_as_much_passes_there(tmp_path):
    def half_width(x):
        return 2 - np.exp(-((x / 2) ** 2))

    bed = terrain(lambda x, y: abs(y) - half_width(x), (-20, -3), (20, 3), 100)
    at, shares = flow(None, tmp_path, terrain=bed, size=320), np.linspace(-0.98, 0.98, 50)
    wide, narrow = (at(x + 1j * shares * half_width(x)).real.mean() for x in (-4, 0))
    assert narrow / wide == pytest.approx(2, rel=0.12)


def test_a_field_of_stones_does_not_hold_the_river_back(tmp_path):
    stones = [cube(location=(x, y + x % 4 / 2, 0)) for x in range(-6, 7, 2) for y in range(-8, 8, 2)]
    at = flow(stones, tmp_path, extent=12.0, size=96)
    x, y = np.random.default_rng(0).uniform(-4, 4, (2, 2000))
    is_open = np.all([np.maximum(abs(x - each.location.x), abs(y - each.location.y)) > 0.65 for each in stones], axis=0)
    assert abs(at(x + 1j * y))[is_open].mean() == pytest.approx(1, abs=0.1)


def test_a_large_map_is_solved_coarsely_to_the_same_flow(tmp_path, monkeypatch):
    fine = flow(stone := pillar(), tmp_path, extent=12.0, size=127)(2 * RING)
    monkeypatch.setattr("bakehouse.bakers.flow_map.field.LARGEST_SOLVE", 64)
    assert abs(flow(stone, tmp_path, extent=12.0, size=127)(2 * RING) - fine).max() < 0.08


def test_a_channel_with_closed_ends_still_runs(tmp_path):
    bed = terrain(lambda x, y: np.maximum(abs(y) - 1, abs(x) - 9), (-10, -2), (10, 2))
    assert flow(None, tmp_path, terrain=bed)(0j).real > 0.7


def test_a_wake_is_slack_and_white_behind_a_stone_and_banks_drag(tmp_path):
    bake = baked(stone := pillar(), tmp_path, extent=16.0, wake=4.0, size=128)
    foam, speeds = read_image(bake.files["mask"].path)[..., 0], abs(Shaded(bake).flow(np.array([-3, 3]), 0))
    assert speeds[1] < 0.75 * speeds[0] and foam[64, 88] > 80 > foam[64, 120] and not foam[:, :32].any()
    assert not foam[:40].any()
    free, dragged = (abs(flow(stone, tmp_path, extent=16.0, drag=drag)(np.array([1.3j, 6j]))) for drag in (0.0, 1.0))
    assert dragged[0] < 0.6 * free[0] and dragged[1] > 0.98 * free[1]


def blocked_area(obstacles, out, **settings):
    return baked(obstacles, out, extent=8.0, size=128, **settings).metrics["blocked"] * 64


def test_only_what_stands_in_the_water_blocks_it(tmp_path):
    stone = pillar()
    alone = blocked_area(stone, tmp_path)
    assert alone == pytest.approx(np.pi, rel=0.1)
    bridge, sunk = cube(location=(0, 0, 2), scale=(1, 7, 0.2)), cube(location=(0, 0, -2), scale=(6, 6, 1))
    crown, surface = (terrain(lambda x, y, z=z: z, (-3, -3), (3, 3), 1) for z in (3, 0))
    assert blocked_area([stone, bridge, sunk, crown, surface], tmp_path) == alone
    stone.scale.x, stone.location.z = -1, 1  # Mirrored, and resting on the plane.
    assert blocked_area(stone, tmp_path) == alone
    assert blocked_area(stone, tmp_path, level=2.5) == 0


def test_a_wall_with_no_thickness_turns_the_flow(tmp_path):
    (fence := wall()).rotation_euler.z = np.pi / 2
    before, beside = flow(fence, tmp_path, extent=8.0)(np.array([-0.2, 1.4j]))
    assert abs(before) < 0.35 and abs(beside) > 1.25


def test_the_water_lies_at_the_curves_height_or_at_its_own_meshs(tmp_path):
    stream, inputs = brook()
    bake = baked(stream, tmp_path, **inputs)
    x, y, z = Shaded(bake).stored.mesh_in_blender("mesh").positions.T
    assert abs(z - (0.3 - 0.03 * x))[abs(y - 1 - 0.3 * x) < 0.5].max() < 0.02 and abs(y - 1 - 0.3 * x).max() < 3.5
    depths = (read_image(bake.files["mask"].path)[..., 2] / 255) ** 2 * 8
    assert depths.max() == pytest.approx(0.58, abs=0.04) and not failures(bake)
    bake = baked(stream, tmp_path, water=terrain(lambda x, y: 0.1, (0, 0), (4, 3), 1), **inputs)
    assert bake.shader["bounds_extent"] == pytest.approx((4, 3))
    assert Shaded(bake).stored.mesh_in_blender("mesh").positions[:, 2] == pytest.approx(0.1)


def test_a_hollow_that_the_river_does_not_reach_stays_dry(tmp_path):
    hillside = terrain(lambda x, y: np.interp(y, (-4, -2, 0, 2, 4), (-3, 1, -1, 1, 2)), (-4, -4), (4, 4), 8)
    bake = baked(curve([(-4, 0), (4, 0)]), tmp_path, terrain=hillside)
    assert abs(Shaded(bake).stored.mesh_in_blender("mesh").positions[:, 1]).max() < 1.5


def bevelled():
    (stream := curve([(-4, -2), (4, 2)])).data.bevel_depth = 0.5
    return stream


def nurbs_mirrored_under_a_scaled_parent():
    stream = curve([(2, -2), (1, -1), (-1, 1), (-2, 2)], kind="NURBS")
    stream.scale.x, stream.parent = -1, empty(scale=(2, 1, 1))
    return stream.parent


def hidden_in_centimetres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    (stream := curve([(-400, -200), (400, 200)])).hide_render = True
    return stream


def in_a_collection_instance():
    collection = bpy.data.collections.new("Streams")
    collection.objects.link(curve([(-5, -2), (3, 2)]))
    return empty(instance_type="COLLECTION", instance_collection=collection, location=(1, 0, 0))


def made_by_nodes():
    tree = bpy.data.node_groups.new("Line", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    nodes, holder = Nodes(tree), linked("Line", bpy.data.meshes.new("Line"))
    nodes.add("NodeGroupOutput", nodes.value("GeometryNodeCurvePrimitiveLine", (-4, -2, 0), (4, 2, 0)))
    holder.modifiers.new("Line", "NODES").node_group = tree
    return holder


def drawn_as_hair():
    hair = bpy.data.hair_curves.new("Hair")
    hair.add_curves([2])
    hair.attributes["position"].data.foreach_set("vector", (-4, -2, 0, 4, 2, 0))
    return linked("Hair", hair)


@pytest.mark.parametrize(
    "source",
    [
        bevelled,
        nurbs_mirrored_under_a_scaled_parent,
        hidden_in_centimetres,
        in_a_collection_instance,
        made_by_nodes,
        drawn_as_hair,
    ],
)
def test_every_sort_of_curve_steers_alike(source, tmp_path):
    stream = source()
    before = len(bpy.data.objects), len(bpy.data.curves), len(bpy.data.node_groups)
    bake = baked(stream, tmp_path, size=32)
    assert bake.shader["bounds_extent"] == pytest.approx((12, 9)) and not bake.metrics["blocked"]
    assert abs(Shaded(bake).flow(np.array([-2, 2]), np.array([-1, 1])) - (2 + 1j) / 5**0.5).max() < 0.02
    assert before == (len(bpy.data.objects), len(bpy.data.curves), len(bpy.data.node_groups))


def test_far_from_the_origin_and_about_another_origin_it_is_the_same_river(tmp_path):
    stream, inputs = brook()
    near = read_image(baked(stream, tmp_path, **inputs).files["flow"].path).astype(int)
    for item in bpy.data.objects:
        item.location = np.add(item.location, (8192, -4096, 512))
    for origin in ("auto", "center"):
        bake = baked(stream, tmp_path, origin=origin, **inputs)
        assert abs(read_image(bake.files["flow"].path) - near).mean() < 0.3 and not failures(bake)


def test_on_a_dome_a_curve_steers_the_clouds_that_are_seen_behind_it(tmp_path):
    overhead = curve([(30, -200, 50), (30, 200, 50)], speed=3.0)
    tower = cube(location=(-50, 0, 40), scale=(16, 16, 16))
    bake = baked([overhead, tower, terrain(lambda x, y: 0)], tmp_path, shape="dome", width=25.0, size=192)
    shaded = Shaded(bake)
    np.testing.assert_allclose(shaded.flow(np.array([3, 0]), np.array([0, -9]), np.array([5, 1])), [3j, 1], atol=0.12)
    assert abs(shaded.flow(-50, 0, 40)) == 0 and abs(shaded.flow(-50, 17, 40)) > 1.1
    assert 0 < bake.metrics["blocked"] < 0.01 and not failures(bake)


def test_what_cannot_flow_is_refused_and_leaves_the_earlier_bake(tmp_path):
    folder = baked(None, tmp_path, name="f").folder
    before, stream, ground = snapshot(folder), curve([(0, 0), (5, 0)]), terrain()
    for source, settings, message in (
        (empty(), {}, "no curves and no faces"),
        (None, {"wind": 0.0}, "Nothing flows"),
        (curve([(0, 0, 0), (0, 0, 3)]), {}, "have no length"),
        (curve([(0, 0), (np.nan, 3)]), {}, "not numbers"),
        (curve([(0, 0), (1, 3)], speed=np.inf), {}, "bakehouse_speed"),
        (stream, {"terrain": ground}, "nowhere under the water"),
        (stream, {"water": wall()}, "covers no texel"),
        (stream, {"shape": "dome"}, "No curve is in the sky"),
        (None, {"shape": "dome", "water": ground}, "no water"),
        (cube(size=4), {"shape": "dome"}, "hide the whole sky"),
        (cube(size=1.99), {"extent": 2.0}, "fill the whole map"),
        (None, {"size": 2049}, "16 to 2048"),
    ):
        with pytest.raises(InputError, match=message):
            baked(source, tmp_path, name="f", **settings)
    assert snapshot(folder) == before


def test_a_level_gives_its_curves_and_an_edit_to_one_makes_it_stale(run, tmp_path):
    stream, _ = brook()
    words = (
        "flow-map",
        save(tmp_path / "강 <1>.blend"),
        "--terrain",
        "Bed",
        "--size",
        48,
        "--pattern-size",
        64,
        "--name",
        "f",
    )
    assert run(*words)[0] == 0
    bake = api.load(tmp_path / "baked" / "f")
    assert abs(Shaded(bake).flow(1, 1.6)) < 0.3 and Shaded(bake).flow(5, 2.5).imag > 0.15 and not failures(bake)
    stream = bpy.data.objects["Stream"]
    stream.name = "Renamed"
    assert not failures(bake)
    stream["bakehouse_speed"] = 2.0
    assert failures(bake) == ["source"]
    del stream["bakehouse_speed"]
    stream.data.splines[0].points[3].co.y += 0.1
    assert failures(bake) == ["source"]


@pytest.mark.parametrize(
    ("mistake", "finding"), [(lambda drawn: drawn, "obstacles"), (lambda drawn: -drawn, "heading")]
)
def test_the_check_finds_a_flow_that_the_bake_itself_got_wrong(mistake, finding, tmp_path, monkeypatch):
    from bakehouse.bakers.flow_map.field import Field

    monkeypatch.setattr("bakehouse.bakers.flow_map.bake.field_of", lambda on, _: Field(mistake(on.drawn), on.level))
    assert failures(baked(pillar(), tmp_path))[0] == finding


@pytest.mark.parametrize("shape", ["plane", "dome"])
def test_the_sidebar_sorts_a_selection_into_curves_and_terrain_and_previews_it(shape, enabled, tmp_path):
    from bakehouse.addon.suggesting import suited_kinds
    from bakehouse.scene.previews import PLAYS, previews

    stream, bed = curve([(0, 0, 3), (5, 1, 3)]), terrain(lambda x, y: -1)
    stream.select_set(True)
    assert suited_kinds(bpy.context)[0].kind == "flow-map"
    bed.select_set(True)
    save(tmp_path / "level.blend")
    bpy.ops.bakehouse.add_job(kind="flow-map")
    job = bpy.context.scene.bakehouse.jobs[0]
    assert [each.object for each in job.objects] == [stream] and job.flow_map.terrain == bed
    job.flow_map.size, job.flow_map.pattern_size, job.flow_map.shape = 16, 64, shape
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    assert next(previews())[PLAYS]


@pytest.mark.parametrize(
    "name", ["kit_dungeon/wall_doorway.glb", "props/fantasy_house_quaternius.glb", "trees/tree_ustal.glb"]
)
def test_real_models_part_the_wind_and_pass_their_check(name, assets, run, tmp_path):
    code, out, _ = run("flow-map", assets / name, "--size", 256, "--level", 0.05, "--name", "f", "--check")
    assert code == 0, out
    assert 0 < api.load(tmp_path / "baked" / "f").metrics["blocked"] < 0.3
