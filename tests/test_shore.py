"""The shore: its maps against a round island, the terrains that users bring, and waves that stay off the land."""

import bpy
import numpy as np
import pytest
from build import cube, linked, save, snapshot
from waters import CENTER, RADIUS, SHORE, SLOPE, Played, cove, failed, land, round_island

from bakehouse import api
from bakehouse.bakers.common.sounding import Sounder
from bakehouse.bakers.shore import bake as baking
from bakehouse.bakers.shore.bake import area_of
from bakehouse.bakers.shore.coast import Coast, coast_of
from bakehouse.bakers.shore.preview import _best_beach
from bakehouse.bakers.shore.profile import COLUMNS, PLUNGES, ROWS, wave_profile
from bakehouse.bakers.shore.waves import LOOP
from bakehouse.core.arrays import normalized
from bakehouse.core.errors import InputError
from bakehouse.core.targets import Target
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files

RANDOM = np.random.default_rng(0)
OUTWARD = normalized(RANDOM.normal(size=(1500, 3)) * (1, 1, 0))
RADII = RANDOM.uniform(5, 45, 1500)


def about(radii, outward=OUTWARD):
    return np.append(CENTER, 0) + outward * np.asarray(radii)[..., None]


def shore(folder, source, **settings):
    return api.bake("shore", source, out=folder, **SHORE | settings)


def coast(bake, *places):
    """The depths and the distances at some X and Y."""
    played = Played(bake)
    return played.look_up("BakehouseCoast", np.pad(np.float32(places), ((0, 0), (0, 1))))[:, :2].T / played.unit


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return Played(shore(tmp_path_factory.mktemp("island"), round_island(), size=256))


@pytest.mark.parametrize("target", list(Target))
def test_a_round_island_has_its_analytic_depth_distance_and_direction(tmp_path, target):
    bake = shore(tmp_path, round_island(level=3.0), sea_level=3.0, target=target, size=128)
    played, texel = Played(bake), bake.metrics["texel"]
    depths, distances = played.look_up("BakehouseCoast", about(RADII))[:, :2].T / played.unit
    assert abs(depths - (RADII - RADIUS) * SLOPE).max() < 0.01
    assert abs(distances - (RADII - RADIUS)).max() < 0.15 * texel
    ways = played.look_up("BakehouseCoastDirection", about(RADII)) @ played.back * played.unit
    cosines = (ways * OUTWARD).sum(axis=1) * np.sign(RADIUS - RADII)
    angles, is_clear = np.degrees(np.arccos(cosines.clip(-1, 1))), abs(RADII - RADIUS) > 1.5 * texel
    assert angles[is_clear & (RADII > RADIUS)].max() < 5 and angles[is_clear].mean() < 1.5
    assert bake.metrics["coast_length"] == pytest.approx(2 * np.pi * RADIUS, rel=0.03)
    assert played.stored.mesh_in_blender("mesh").positions[:, 2] == pytest.approx(3.0) and not failed(bake)


def test_distances_to_a_ragged_coast_are_those_of_brute_force():
    def depth(rows, columns):
        return np.sin(rows / 5) + np.cos(columns / 7 + np.sin(rows / 9)) + 0.4

    fine, (rows, columns) = depth(*np.indices((472, 632)) / 10) > 0, np.indices((48, 64))
    edge = np.argwhere((fine[1:, 1:] != fine[:-1, 1:]) | (fine[1:, 1:] != fine[1:, :-1])) @ (0.1j, 0.1)
    wanted = abs((columns + 1j * rows)[::3, ::3, None] - edge).min(axis=2) * np.sign(depth(rows, columns))[::3, ::3]
    assert abs(coast_of(depth(rows, columns)).distances[::3, ::3] - wanted)[3:-3, 1:-1].max() < 0.35


def test_crests_run_to_the_beach_slow_down_and_loop(island):
    period, radii = island.stored.settings.wave_period, np.linspace(RADIUS + 2.5, RADIUS + 16, 40)
    times = np.arange(96)[:, None, None] / 96 * period
    points = about(radii[:, None], OUTWARD[:6])
    rises = island.look_up("BakehouseShoreOffset", points, spacing=0.0, noise=0.0, time=times[..., 0, None])[..., 1]
    arrivals = np.unwrap(rises.argmax(axis=0), period=96, axis=0) / 96 * period
    near, far = ((radii[12] - radii[0]) / (arrivals[at] - arrivals[at + 12]) for at in (0, 27))
    assert near == pytest.approx(np.sqrt(9.81 * SLOPE * (radii[6] - RADIUS)), rel=0.25) and (far > 1.2 * near).all()
    assert np.ptp(rises, axis=0).max() == pytest.approx(0.5, rel=0.2)
    times = np.array([0.3, 0.3 + period, 0.3 + LOOP * period])[:, None]
    first, second, looped = island.look_up("BakehouseShoreOffset", about(RADII), spacing=0.0, time=times)
    assert np.quantile(abs(first - looped), 0.99) < 0.005 < 0.03 < np.quantile(abs(first - second), 0.99)


def test_noise_makes_a_wave_differ_along_the_beach(island):
    ring, times = about(np.full(len(OUTWARD), RADIUS + 9)), np.linspace(0, 3, 7)[:, None]
    plain, noisy = (
        island.look_up("BakehouseShoreOffset", ring, spacing=0.0, noise=noise, time=times)[..., 1].std(axis=1).mean()
        for noise in (0.0, 1.0)
    )
    assert noisy > 0.04 and noisy > 4 * plain


def test_no_triangle_rises_over_the_land_from_any_camera(tmp_path):
    """Low, flat land would show it first."""
    terrain = land(lambda x, y: np.minimum(cove(x, y), 0.01), cells=48)
    bake = shore(tmp_path, terrain, grid=40, size=160, wave_height=1.0)
    played, random, highest = Played(bake), np.random.default_rng(2), 0.0
    with loaded_source(bake.job) as model:
        ground = Sounder(model.triangles())
    for time in random.uniform(0, 40, 10):
        eye = np.append(random.uniform(-40, 40, 2), random.uniform(1, 25))
        camera = played.camera(eye, np.append(random.uniform(-20, 20, 2), 0) - eye)[0]
        corners = played.vertices(camera, time, surge=2.0, noise=2.0)
        points = np.einsum("sc,tcx->stx", random.dirichlet([0.4] * 3, 4), corners[corners[..., 2].max(axis=1) > 1e-4])
        points, highest = points.reshape(-1, 3), max(highest, corners[..., 2].max())
        assert not (ground.heights(points[points[:, 2] > 1e-4]) > 0).any()
    assert highest > 1


def test_water_washes_the_sand_whitens_where_it_breaks_and_is_not_drawn_on_land(island):
    times = np.linspace(0, 2 * island.stored.settings.wave_period, 24)[:, None]
    inland, swash, surf, out = (
        island.from_above(about(np.full(40, RADIUS + step), OUTWARD[:40]), times) for step in (-0.3, 1.2, 5.0, 70.0)
    )
    assert inland["alpha"].max() == 0 and out["alpha"].min() > 0.99 and out["color"].max() < 0.1
    assert 0.15 < (surf["color"][..., 0] > 0.4).mean() < 0.6
    assert (swash["color"][..., 0].max(axis=0) > 0.3).mean() > 0.8 and swash["alpha"].min(axis=0).max() < 0.6


def test_the_profile_steepens_overhangs_and_dies_away():
    along = (np.arange(COLUMNS) + 0.5) / COLUMNS
    plunging, spilling = wave_profile(1.0), wave_profile(0.0)
    overhangs = [(np.diff(each[..., 0] - along) > 0).any(axis=1) for each in (plunging, spilling)]
    assert overhangs[0][int(PLUNGES * ROWS)] and not overhangs[0][: ROWS // 3].any() and not overhangs[1].any()
    heights = np.ptp(plunging[..., 1], axis=1)
    assert heights.max() == pytest.approx(1, abs=0.12) and heights[0] < 0.5 and heights[-1] < 0.15
    assert plunging[: ROWS // 3, :, 2].max() == 0 and plunging[2 * ROWS // 3, :, 2].max() == pytest.approx(1)
    assert abs(plunging[:, 0] - plunging[:, -1]).max() < 0.01 and abs(plunging).max() <= 1


def test_a_hollow_behind_the_land_stays_dry_unless_it_is_a_lake(tmp_path):
    atoll = land(lambda x, y: 1 - abs(np.hypot(x, y) - 25) / 8)
    dry, full = (coast(shore(tmp_path, atoll, lakes=lakes), (0, 5), (0, 45))[0] for lakes in (False, True))
    assert dry[0] < 0 < dry[1] and (full > 0).all()
    basin = shore(tmp_path, land(lambda x, y: np.hypot(x, y) / 10 - 3))
    assert np.sign(coast(basin, (0, 0), (45, 45), (0, 500))[0]).tolist() == [1, -1, -1] and not failed(basin)


def test_a_beach_that_is_cut_from_a_level_has_no_coast_along_its_cuts(tmp_path):
    bake = shore(tmp_path, land(lambda x, y: x / 15))
    assert coast(bake, (48, 0), (20, 49), (-30, -49))[1] == pytest.approx([-48, -20, 30], abs=1.5) and not failed(bake)


@pytest.mark.parametrize(
    ("build", "distance"),
    [
        (lambda: cube(size=20, location=(*CENTER, 2)), 20.0),
        (lambda: round_island(outer=RADIUS), 10.0),
    ],
)
def test_land_with_no_floor_round_it_stands_in_the_sea(tmp_path, build, distance):
    bake = shore(tmp_path, build())
    depths, distances = coast(bake, CENTER + (30, 0))
    assert depths[0] > 1 and distances[0] == pytest.approx(distance, abs=bake.metrics["texel"]) and not failed(bake)


def test_mirrored_scaled_instanced_and_hidden_objects_count_as_they_render(tmp_path):
    plain = shore(tmp_path / "plain", land(cove))
    bpy.data.objects["Land"].hide_render = True
    odd = land(cove, name="Odd")
    odd.data.transform(np.diag([-0.5, 0.5, 4, 1]).tolist())
    bpy.context.scene.collection.objects.unlink(odd)
    (collection := bpy.data.collections.new("Odd")).objects.link(odd)
    far = np.array([9000.0, -7000.0])
    linked(
        "Holder",
        None,
        instance_type="COLLECTION",
        instance_collection=collection,
        scale=(-2, 2, 0.25),
        location=(*far, 0),
    )
    moved, places = shore(tmp_path / "moved", bpy.context.scene.collection), RANDOM.uniform(-45, 45, (200, 2))
    errors = abs(coast(plain, *places) - coast(moved, *places + far)).mean(axis=1)
    assert errors.max() < 0.01 and not failed(moved)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"sea_level": 30},
            r"no coast: at a sea level of 30 m, it is all under water. Its heights run from -2.333 to 1.667",
        ),
        ({"sea_level": -30}, "no coast.*it is all dry"),
        ({"period": 0.5}, "Raise --period"),
        ({"size": 5000}, "out of range"),
    ],
)
def test_what_has_no_shore_is_refused_and_the_earlier_bake_stays(tmp_path, settings, message):
    source = round_island()
    before = snapshot(shore(tmp_path, source, size=32).folder)
    with pytest.raises(InputError, match=message):
        shore(tmp_path, source, **settings)
    assert snapshot(tmp_path / "Island_shore") == before


def test_a_terrain_too_small_for_its_waves_is_refused(tmp_path):
    with pytest.raises(InputError, match="covers none of the maps' texels"):
        shore(tmp_path, cube(size=0.01))


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda made: Coast(made.distances, -made.ways, 1.0), "ways"),
        (lambda made: Coast(made.distances + 8, made.ways, 1.0), "dry land"),
    ],
)
def test_the_check_finds_a_fault_that_a_new_bake_would_share(tmp_path, monkeypatch, change, finding):
    monkeypatch.setattr(baking, "coast_of", lambda depths: change(coast_of(depths)))
    assert finding in failed(shore(tmp_path, round_island()))


def test_the_check_finds_a_terrain_that_was_read_wrongly(tmp_path, monkeypatch):
    from bakehouse.bakers.shore import floor

    right = floor._tops_and_bottoms
    monkeypatch.setattr(floor, "_tops_and_bottoms", lambda *given: np.multiply(right(*given), 1.2))
    assert failed(shore(tmp_path, round_island())) == ["depths"]


@pytest.mark.slow
def test_the_command_and_the_sidebar_bake_it(enabled, run, tmp_path):
    source, scene = round_island(), bpy.context.scene
    source.select_set(True)
    assert bpy.ops.bakehouse.add_job(kind="shore") == {"FINISHED"}
    scene.bakehouse.folder, job = str(tmp_path / "panel"), scene.bakehouse.jobs[0]
    job.shore.size, job.shore.grid = 48, 8
    path = save(tmp_path / "섬.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.check() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    assert {"surge", "clarity"} < set(scene.objects["Controls"].keys())
    assert run("shore", path, "--objects", "Island", "--size", 48, "--grid", 8, "--check")[0] == 0


def test_rays_find_the_highest_surface_among_only_the_triangles_near_them():
    """Each triangle is level and lies over the ones before it."""
    random = np.random.default_rng(0)
    corners = random.uniform(0, 50, (300, 1, 2)) + random.uniform(0.1, 9, (300, 1, 1)) * [(0, 0), (1, 0), (0, 1)]
    points = random.uniform(-5, 60, (500, 2))
    offsets, sides = points[:, None] - corners[:, 0], corners[:, 1, 0] - corners[:, 0, 0]
    wanted = np.where((offsets.min(axis=2) > 0) & (offsets.sum(axis=2) < sides), np.arange(300), -1).max(axis=1)
    sounder = Sounder([np.dstack([corners + 1e5, np.arange(300).repeat(3).reshape(-1, 3)])])
    np.testing.assert_allclose(np.nan_to_num(sounder.heights(points + 1e5), nan=-1), wanted, atol=0.01)
    assert np.isnan(sounder.heights(np.zeros((1, 2)))).all()


def test_the_preview_looks_at_a_beach_that_is_there(tmp_path):
    """The land is low and the sea shallow only along one cut edge, past which the maps continue both."""
    stored = read_files(bake := shore(tmp_path, land(lambda x, y: x * (0.03 + (y + 50) / 400))))
    with loaded_source(bake.job) as terrain:
        beach = _best_beach(stored, area_of(terrain, stored.settings), 10.0)[0]
    assert abs(beach[0]) < 3 and abs(beach[1]) < 40
