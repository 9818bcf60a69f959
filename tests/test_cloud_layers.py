"""The layers' noise, their dome, and how their shader covers, moves, paints and shades."""

from itertools import product

import numpy as np
import pytest
from build import image, snapshot

from bakehouse import api
from bakehouse.bakers.cloud_layers import dome, forms
from bakehouse.bakers.cloud_layers.settings import LAYERS, Form, Settings
from bakehouse.bakers.cloud_layers.shader import functions
from bakehouse.bakers.cloud_layers.viewing import Viewer
from bakehouse.bakers.common.clouds.pictures import direction_of
from bakehouse.core.arrays import normalized
from bakehouse.core.noise import cellular_noise, read_tile
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.functions import RUNS, callee

UP, SUN = np.array([0.0, 0, 1]), direction_of(200, 40)
RAYS = spread_directions(3000, 0.25, 1.0)
PLACES = np.random.default_rng(0).uniform(-3e4, 3e4, (3000, 3)) * (1, 1, 0)
LOW_ONLY = {"cover": (0.5, 0, 0), "backdrop": 0.0}


def baked(out, **settings):
    return api.bake("cloud-layers", out=out, **{"size": 128} | settings)


def failed(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


def likeness(first, second):
    return np.corrcoef(first, second)[0, 1]


@pytest.fixture(scope="module")
def fair(tmp_path_factory):
    return Viewer(read_files(baked(tmp_path_factory.mktemp("fair"), size=256, direction=120.0)))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_cells_hold_the_distance_to_the_nearest_point_of_a_torus(dimensions):
    jitter = np.random.default_rng(0).random((dimensions, *(4,) * dimensions), np.float32)
    points = (np.indices((4,) * dimensions) + jitter).reshape(dimensions, -1).T
    offsets = (np.indices((12,) * dimensions).reshape(dimensions, -1).T[:, None] + 0.5) / 3 - points
    wanted = np.square((offsets + 2) % 4 - 2).sum(axis=2).min(axis=1)
    assert np.allclose(cellular_noise(12, 4, dimensions, np.random.default_rng(0)).ravel(), wanted, atol=1e-5)


def test_a_tile_is_read_between_its_texels_and_round_its_edges():
    tile = np.arange(24.0).reshape(2, 3, 4).T
    found = read_tile(tile, *np.array([(1, 2, 0), (0.5, 0.25, 1), (-0.5, 3, 4)]).T)
    assert found.tolist() == [tile[1, 2, 0], 13.5, (tile[3, 0, 0] + tile[0, 0, 0]) / 2]


@pytest.mark.parametrize("form", Form)
def test_each_form_tiles_is_normally_spread_and_holds_its_own_slope(form):
    shape, east, north, plain = np.moveaxis(forms.form_texels(form, 256, np.random.default_rng(0)) / 255 - 0.5, -1, 0)
    for axis, slope, way in ((1, east, 1), (0, north, -1)):
        steps = abs(shape - np.roll(shape, 1, axis)).mean(axis=1 - axis)
        assert steps[0] < 1.15 * steps[1:].max()
        assert likeness(slope.ravel(), (np.roll(plain, -way, axis) - np.roll(plain, way, axis)).ravel()) > 0.6
    assert (
        np.mean(shape * forms.SPAN > 1) == pytest.approx(0.159, abs=0.01)
        and likeness(shape.ravel(), plain.ravel()) > 0.85
    )


def test_the_dome_takes_six_reads_and_a_flow_map_one_more():
    def reads(function):
        inner = (reads(callee(step)[0]) for step in function.steps if step.op in RUNS)
        return sum(inner) + sum(step.op in ("sample", "sample_grad", "texel") for step in function.steps)

    assert (reads(functions(False).sky), reads(functions(True).sky)) == (6, 7)


def test_all_targets_pass_and_show_the_same_sky(tmp_path):
    skies = []
    for target in ("gltf", "godot", "unity", "unreal"):
        bake = baked(tmp_path / target, target=target, size=64, direction=30.0)
        assert not failed(bake)
        channels = [bake.channels[f"{name}_uv"] for name in LAYERS]
        assert len({x[:3] for x, y in channels if (x[:3], x[-1], y[-1]) == (y[:3], "x", "y")}) == 3
        viewer = Viewer(read_files(bake))
        skies.append(viewer.sky(RAYS[::9], SUN, (900, -300, 2), time=40.0)["color"])
        skies[-1][:, 0] += viewer.sunlight(PLACES[::9] + 50 * UP, SUN, time=40.0)
    assert np.ptp(skies, axis=0).max() < 0.01 < skies[0].std()


def test_the_uvs_stay_true_between_the_vertices():
    for horizon in (2.0, 5.0, 100.0):
        settings = Settings(horizons=(horizon,) * 3)
        made = dome.dome(settings)
        middles = normalized(made.meshes["mesh"].positions[made.meshes["mesh"].triangles].mean(axis=1))
        exact, is_seen = dome.layer_uvs(middles, settings)["low_uv"], middles[:, 2] > 0.03
        errors = np.linalg.norm(made.vertex_data["mesh"]["low_uv"].uv.mean(axis=1) * (1, -1) + (0, 1) - exact, axis=1)
        assert (errors / np.maximum(np.linalg.norm(exact, axis=1), 0.05))[is_seen].max() < 0.02


@pytest.mark.parametrize("toon", [0.0, 1.0])
def test_cover_is_the_covered_share_from_none_to_all(fair, toon):
    for cover in (0.0, 0.2, 0.7, 1.0):
        seen = fair.sky(UP, SUN, PLACES, cover=(cover, 0, 0), backdrop=0.0, toon=toon)
        assert np.mean(seen["alpha"] > 0.216) == pytest.approx(cover, abs=0.04 if 0 < cover < 1 else 0)
        assert np.isfinite(seen["color"]).all()


def test_clouds_travel_with_the_wind_and_change_on_the_way(fair):
    start, travel = fair.sky(UP, SUN, PLACES, **LOW_ONLY)["alpha"], direction_of(120, 0) * 15 * 100
    carried, left = (fair.sky(UP, SUN, PLACES + each, time=100.0, **LOW_ONLY)["alpha"] for each in (travel, 0))
    assert likeness(start, left) < 0.5 and 0.85 < likeness(start, carried) < 0.995


def test_a_flow_map_steers_them_with_no_pulse(tmp_path):
    flow = api.bake("flow-map", out=tmp_path, shape="dome", direction=250.0, size=16, pattern_size=64, target="unreal")
    bake = baked(tmp_path, flow=flow, target="unity")
    viewer = Viewer(read_files(bake))
    start = viewer.sky(UP, SUN, PLACES, **LOW_ONLY)["alpha"]
    moved = [
        viewer.sky(UP, SUN, PLACES + direction_of(each, 0) * 90, time=6.0, **LOW_ONLY)["alpha"]
        for each in range(10, 370, 30)
    ]
    assert 10 + 30 * np.argmax([likeness(start, each) for each in moved]) == 250
    covers = [
        np.mean(viewer.sky(UP, SUN, PLACES, time=each, cover=(0.2, 0, 0), backdrop=0.0)["alpha"] > 0.216)
        for each in np.linspace(0, 72, 9)
    ]
    assert abs(np.array(covers) - 0.2).max() < 0.035 and not failed(bake)
    plane = api.bake("flow-map", out=tmp_path, name="plane", size=16, pattern_size=64)
    for wrong, cause in (
        (plane, "--shape dome"),
        (bake, "one of cloud-layers"),
        (image(np.ones((4, 4, 4))), "is none"),
    ):
        with pytest.raises(api.InputError, match=cause):
            baked(tmp_path, flow=wrong, name="wrong")


def test_toon_has_hard_edges_and_gaps_between_its_tones(fair):
    real, toon = (fair.sky(direction_of(90, 30), SUN, PLACES, toon=each, **LOW_ONLY) for each in (0.0, 1.0))
    soft = [np.mean((each["alpha"] > 0.02) & (each["alpha"] < 0.98)) for each in (real, toon)]
    reds = [each["color"][each["alpha"] > 0.98, 0] for each in (real, toon)]
    counts = [np.histogram(each, 12, np.quantile(each, (0.2, 0.9)))[0] for each in reds]
    real_gap, toon_gap = (each.min() / each.mean() for each in counts)
    assert soft[1] < soft[0] / 4 and toon_gap < 0.3 < real_gap


def test_the_side_towards_the_sun_is_lit_and_dusk_is_red(fair):
    ray, step = direction_of(90, 35), np.array([200.0, 0, 0])
    here, east = (fair.sky(ray, direction_of(0, 25), PLACES + each, **LOW_ONLY) for each in (0, step))
    from_west = fair.sky(ray, direction_of(180, 25), PLACES, **LOW_ONLY)["color"]
    east_edges = (here["alpha"] > 0.9) & (east["alpha"] < 0.1)
    assert here["color"][east_edges].mean() > 1.2 * from_west[east_edges].mean()
    noon, dusk, night = (
        fair.sky(RAYS, direction_of(0, each), cover=(0, 1, 0))["color"].mean(axis=0) for each in (50, 2, -30)
    )
    assert dusk[0] / dusk[2] > 1.4 * noon[0] / noon[2] and night.max() < 0.03


def test_every_direction_and_sun_gives_a_colour(fair):
    rays = np.vstack([np.eye(3), -np.eye(3), spread_directions(50)])
    for sun, cover in product((UP, -UP, np.array([1.0, 0, 0])), (0.0, 1.0)):
        assert (fair.sky(rays, sun, pixel_angle=0.002, cover=(cover,) * 3)["color"] >= 0).all()
        assert (abs(fair.sunlight(PLACES[:9], sun, cover=(cover,) * 3) - 0.5) <= 0.5).all()


def test_the_shadow_falls_along_the_suns_rays_from_the_cloud_that_hides_it(fair):
    light = fair.sunlight(PLACES, SUN, time=30.0)
    assert likeness(light, fair.sky(SUN, SUN, PLACES, time=30.0, backdrop=0.0)["alpha"]) < -0.95
    assert np.allclose(fair.sunlight(PLACES + SUN * 700, SUN, time=30.0), light, atol=0.01)


def test_bad_settings_name_their_cause_and_leave_the_last_bake(tmp_path):
    baked(tmp_path, size=64)
    before = snapshot(tmp_path)
    for wrong, cause in (
        ({"size": 1000}, "Use 1024"),
        ({"size": 8192}, "64 to 4096"),
        ({"altitudes": (9, 5, 7)}, "must rise"),
    ):
        with pytest.raises(api.InputError, match=cause):
            baked(tmp_path, **wrong)
    baked(tmp_path, size=64)
    assert snapshot(tmp_path) == before != snapshot(baked(tmp_path, size=64, seed=1).folder.parent)


@pytest.mark.parametrize("preset", Settings.PRESETS, ids=lambda each: each.name)
def test_each_preset_passes(preset, tmp_path):
    assert not failed(baked(tmp_path, size=64, seed=3, **preset.values))


def test_clouds_smaller_than_the_suns_disc_pass(tmp_path):
    assert not failed(baked(tmp_path, size=64, cloud_size=0.1, horizons=(100,) * 3))


@pytest.mark.slow
def test_the_independent_findings_catch_a_faulty_baker(tmp_path, monkeypatch):
    """A fault of the baker is in its second run too, so only these can show it."""
    texels, uvs = forms.form_texels, dome.layer_uvs
    for name, fault, findings in (
        ("bake.form_texels", lambda form, size, random: texels(form, 2 * size, random)[:size, :size], {"tile"}),
        ("bake.form_texels", lambda *given: texels(*given) // 2, {"cover"}),
        ("dome.layer_uvs", lambda rays, settings: uvs(rays * (1, -1, 1), settings), {"altitudes", "shadow"}),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(f"bakehouse.bakers.cloud_layers.{name}", fault)
            assert findings <= set(failed(baked(tmp_path)))
