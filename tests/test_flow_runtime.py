"""The flowing pattern as a viewer sees it: it moves with the map, never jumps, and has no pulse."""

import bpy
import numpy as np
import pytest
from build import linked, save
from camera import render_floats
from grounds import Shaded, brook

from bakehouse import api
from bakehouse.bakers.flow_map import pattern, preview
from bakehouse.bakers.flow_map.pulse import cross_faded, pulse_of
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.pipeline.show import show_bake
from bakehouse.pipeline.tasks import preview_task
from bakehouse.scene import versions

STEP = 0.03
"""From one pixel to the next, in metres or in a dome's tangents."""


@pytest.fixture(scope="module")
def flows(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    given = {"out": tmp_path_factory.mktemp("flows"), "size": 32, "direction": 150.0, "speed": 1.5}
    kinds = {"plane": "unreal", "dome": "gltf"}
    return {
        name: Shaded(api.bake("flow-map", name=name, shape=name, target=target, **given))
        for name, target in kinds.items()
    }


def picture(shaded, time, side=64, step=STEP, to_sun=(0, 0, 1), **controls):
    """The brightness of the real shader, indexed by X and then Y. It is seen from above, or the sky from below."""
    x, y = (np.indices((side, side)) - (side - 1) / 2) * step
    is_sky = "sky_cover" in shaded.inputs
    eye = np.append(np.array([0, 0, 0 if is_sky else 50.0]) @ shaded.to_target, 1)
    point = {"position": np.dstack([x, y, np.full(x.shape, float(is_sky))])}
    ups = {"normal": (0, 0, 1), "to_light": to_sun}
    found = shaded.run(shaded.material.surface, point, ups, time=time, eye=eye, pixel_size=0.0, **controls)
    return found["color"][..., 0] if is_sky else (found["normal"] @ shaded.to_blender * shaded.unit)[..., 0]


@pytest.mark.parametrize("shape", ["plane", "dome"])
def test_it_has_no_pulse_where_a_cross_fade_has(shape, flows):
    noise = flows[shape].stored.sampler("pattern")
    ours, usual = pulse_of(noise), pulse_of(noise, cross_faded)
    assert ours.contrast < 0.06 and ours.cover < 0.025
    assert usual.contrast > 0.25 and usual.cover > 0.06


@pytest.mark.parametrize(("shape", "seconds", "step", "unit"), [("plane", 0.02, 0.02, 1), ("dome", 0.2, 0.004, 57.3)])
def test_the_picture_moves_at_the_maps_velocity(shape, seconds, step, unit, flows):
    """By optical flow, summed over a cycle. At the zenith, a tangent of 1 is 57.3 degrees."""
    slopes, changes = [], []
    for time in np.arange(6) * seconds * 8.3:
        before, after = (picture(flows[shape], each, step=step) for each in (time, time + seconds / 4))
        slopes.append(np.stack(np.gradient((before + after) / 2, step), axis=-1).reshape(-1, 2))
        changes.append((before - after).ravel() / (seconds / 4))
    x, y = np.linalg.lstsq(np.concatenate(slopes), np.concatenate(changes), rcond=None)[0] * unit
    assert np.hypot(x, y) == pytest.approx(1.5, rel=0.2) and np.degrees(np.arctan2(y, x)) == pytest.approx(150, abs=6)


def test_no_moment_jumps_and_time_may_wrap_after_64_cycles(flows):
    water = flows["plane"]
    frames = np.array([picture(water, time, side=24, step=0.05) for time in np.arange(41) / 40])
    changes = np.diff(frames, axis=0).std(axis=(1, 2))
    assert changes.max() < 1.25 * changes.min()
    np.testing.assert_allclose(picture(water, 64.3), picture(water, 0.3), atol=0.005)


def test_the_look_ups_give_an_own_shader_the_same_phases(flows):
    water, points = flows["plane"], np.random.default_rng(0).uniform(-9, 9, (50, 3))
    weights = water.look_up("BakehouseFlowWeights", points, time=0.3)
    np.testing.assert_allclose(np.square(weights).sum(axis=1), 1, atol=1e-5)
    moved = points + 0.001 * 1.5 * np.array([np.cos(np.radians(150)), 0.5, 0])
    early, late = (water.look_up("BakehouseFlowUVs", each, time=time) for each, time in ((points, 0.3), (moved, 0.301)))
    assert np.median(abs(late - early)) < 0.15 * 0.001 * 1.5 / 5


def test_a_pattern_whose_two_reads_are_alike_fails_the_check(tmp_path, monkeypatch):
    def one_wave(shape, *_):
        return np.sin(2 * np.pi * (np.indices(shape).sum(axis=0)) / shape[0])

    monkeypatch.setattr(pattern, "tiling_noise", one_wave)
    report = api.check(api.bake("flow-map", out=tmp_path, size=16, pattern_size=64))
    assert [each.name for each in report.findings if not each.passed] == ["pulse"]


@pytest.mark.slow
def test_the_sidebars_sky_plays_what_numpy_draws(tmp_path):
    bake = api.bake("flow-map", out=tmp_path, shape="dome", size=32, pattern_size=128, speed=4.0, target="unreal")
    scene, shaded = bpy.context.scene, Shaded(bake)
    show_bake(bake.job, bake.folder, 0.0)
    scene.camera = linked("Camera", bpy.data.cameras.new("Camera"), location=(5, 2, 1), rotation_euler=(np.pi, 0, 0))
    scene.camera.data.lens, scene.render.resolution_x, scene.render.resolution_y = 36, 64, 64
    scene.render.engine, scene.eevee.taa_render_samples, scene.render.filter_size = versions.EEVEE, 1, 0.0
    scene.frame_set(72)
    seen = render_floats(scene)[..., 0].T
    given = {"side": 64, "step": 1 / 64, "to_sun": preview.TO_SUN}
    now, earlier = (abs(seen - picture(shaded, time, **given)).mean() for time in (3.0, 0.0))
    assert now < 0.03 and earlier > 4 * now


@pytest.mark.slow
def test_the_rivers_preview_shows_water_and_leaves_a_file_that_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "PICTURE", (64, 40))
    monkeypatch.setattr(preview, "CHART", 64)
    stream, inputs = brook()
    level = save(tmp_path / "level.blend")
    bake = api.bake("flow-map", stream, out=tmp_path, size=32, pattern_size=64, **inputs)
    shot, chart, blend = preview_task(bake, tmp_path / "preview", level, Progress())
    red, green, _ = read_image(shot)[14:].astype(int).T
    assert 0.05 < np.mean(green > red + 15) < 0.8 and read_image(chart).std() > 20
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert any(each.animation_data and each.animation_data.drivers for each in bpy.data.node_groups)
