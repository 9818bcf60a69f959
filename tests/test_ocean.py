"""The open sea: its spectrum, its waves in the files, its table, its grid and its caustics."""

import base64
import json
import math
import re

import bpy
import numpy as np
import pytest
from build import ROOT, cube, edit_map, mend_hashes, save, snapshot
from waters import SEA, Played, failed

from bakehouse import api
from bakehouse.bakers.ocean import waves
from bakehouse.bakers.ocean.caustics import gathered
from bakehouse.bakers.ocean.checks import SeaFile
from bakehouse.bakers.ocean.sea import sea_of
from bakehouse.bakers.ocean.settings import Settings
from bakehouse.bakers.ocean.spectrum import Spectrum
from bakehouse.core.arrays import normalized
from bakehouse.core.errors import InputError
from bakehouse.core.flipbook import Flipbook
from bakehouse.core.targets import Target

RANDOM = np.random.default_rng(0)
PLACES = np.column_stack([RANDOM.uniform(-300, 300, (3000, 2)), np.zeros(3000)])


@pytest.fixture(scope="module")
def sea(tmp_path_factory):
    settings = {"size": 96, "frames": 48, "table_size": 96, "grid": 24, "direction": 30, "wind": 14, "target": "unreal"}
    return api.bake("ocean", out=tmp_path_factory.mktemp("sea"), **settings)


@pytest.fixture(scope="module")
def played(sea):
    return Played(sea)


def small(folder, **settings):
    return api.bake("ocean", out=folder, **SEA | settings)


def test_the_spectrum_follows_the_published_laws_of_growth():
    """JONSWAP's for a short fetch, and Pierson and Moskowitz's for a sea that is fully grown."""
    young, grown = (Spectrum.of(Settings(wind=15, fetch=fetch, depth=5000)) for fetch in (20e3, 5e6))
    assert young.wave_height == pytest.approx(0.0016 * 15 * math.sqrt(20e3 / 9.81), rel=0.2)
    assert grown.wave_height == pytest.approx(0.21 * 15**2 / 9.81, rel=0.12)
    heights = [Spectrum.of(Settings(fetch=fetch)).wave_height for fetch in np.geomspace(100, 5e6, 30)]
    assert (np.diff(heights) >= 0).all()
    shallow = Spectrum.of(Settings(wind=15, fetch=20e3, depth=3))
    assert shallow.wave_height < 0.7 * young.wave_height and shallow.wavelength < 0.8 * young.wavelength


def test_frames_are_the_plain_sum_of_the_waves():
    tile = sea_of(Settings(**SEA | {"frames": 20}), 3, Target.GLTF)
    frames, made = [each[0].copy() for each in tile.waves.played([1.0])], tile.waves
    for frame, row, column in ((0, 0, 0), (7, 5, 21), (19, 30, 2)):
        phases = (made.x * column - made.y * row) * tile.texel - made.swings * math.tau * frame / 20
        assert frames[frame][row, column] == pytest.approx((made.amplitudes * np.exp(1j * phases)).real.sum(), abs=1e-4)


@pytest.mark.parametrize("target", list(Target))
def test_every_target_gets_the_same_sea(tmp_path, target):
    bakes = [small(tmp_path / name, target=each) for name, each in (("first", "gltf"), ("second", target))]
    first, second = (each.look_up("BakehouseOceanOffset", PLACES, time=1.3) @ each.back for each in map(Played, bakes))
    assert np.allclose(first, second, atol=2e-3) and first.std() > 0.1
    assert not failed(bakes[1])


def test_random_seas_pass_their_check(tmp_path):
    random = np.random.default_rng(1)
    for seed in range(5):
        settings = {
            "wind": float(random.uniform(1, 40)),
            "fetch": float(10 ** random.uniform(2, 6.5)),
            "depth": float(10 ** random.uniform(1.3, 3)),
            "direction": float(random.uniform(-360, 360)),
            "size": int(random.integers(56, 70)),
            "frames": int(random.integers(16, 35)),
            "table_size": int(random.integers(32, 70)),
        }
        assert not failed(small(tmp_path, seed=seed, **settings)), settings


def test_crests_run_with_the_wind_at_the_speed_of_theory(sea, played):
    """By where the shader's heights are found again a moment later."""
    way, moment = np.array([math.cos(math.radians(30)), 0.5, 0]), 1 / sea.shader["sea_rate"]
    now, runs = played.look_up("BakehouseOceanOffset", PLACES, time=0.0)[:, 2], np.linspace(-6, 6, 61)
    later = played.look_up("BakehouseOceanOffset", PLACES + runs[:, None, None] * way, time=moment)[..., 2]
    speed = runs[np.argmax(later @ now)] / moment
    assert 0.65 < speed / math.sqrt(9.81 * sea.metrics["wavelength"] / math.tau) < 1.05  # Shorter waves are slower.
    assert 4 * now.std() / 100 == pytest.approx(Spectrum.of(sea.job.settings).wave_height, rel=0.06)


def test_it_tiles_and_loops_with_its_foam(sea, played):
    for name in ("BakehouseOceanOffset", "BakehouseOceanNormal"):
        moved = PLACES + np.array([2, -1, 0]) * sea.metrics["extent"]
        here, there = (
            played.look_up(name, PLACES, time=0.4),
            played.look_up(name, moved, time=0.4 + sea.metrics["duration"]),
        )
        assert np.allclose(here, there, atol=0.005 * abs(here).max())
    book, pixels = Flipbook.recorded(sea.shader, "sea_book"), played.stored.baked.textures["normal"].pixels
    frames = np.array([book.take(pixels, frame)[0] for frame in range(book.frames)], np.float32)
    for axis in range(3):
        steps = np.moveaxis(abs(frames - np.roll(frames, 1, axis)), axis, 0).mean(axis=(1, 2))
        assert (steps[0] <= 1.1 * steps[1:].max(axis=0)).all()
    assert (frames[0, ..., 3] >= 0.8 * frames[-1, ..., 3] - 1).all() and frames[-1, ..., 3].max() > 100


def test_crests_are_sharp_and_carry_the_foam_and_normals_fit_the_moved_surface(played):
    points, texels = SeaFile(played.stored).points(5), played.stored.baked.textures["normal"].pixels
    stored = SeaFile(played.stored).book.take(texels, 5)[0, 1:-1, 1:-1] / 255
    faces = np.cross(points[1:-1, 2:] - points[1:-1, :-2], points[:-2, 1:-1] - points[2:, 1:-1])
    assert abs(normalized(faces) - (stored[..., :3] * 2 - 1) @ played.back * 100).max() < 0.02
    heights = points[1:-1, 1:-1, 2]
    assert np.corrcoef(heights.ravel(), faces[..., 2].ravel())[0, 1] < -0.5
    assert heights[stored[..., 3] > 0.6].mean() > heights.std()


def test_more_wind_makes_more_foam(tmp_path):
    foams = [
        Played(small(tmp_path, **settings)).stored.baked.textures["normal"].pixels[..., 3].mean()
        for settings in ({"whitecaps": 0}, {"wind": 6}, {"wind": 12}, {"wind": 20})
    ]
    assert foams[0] == 0 and foams[1] > 0 and (np.diff(foams) > 0).all()


def test_the_manuals_look_up_gives_the_height_of_the_moved_surface(sea, played):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "ocean.md").read_text("utf-8"), re.DOTALL)
    table, names = json.loads(sea.files["heights"].path.read_bytes()), {}
    exec(code, names)
    data, height = base64.b64decode(table["bytes"]), sea.metrics["wave_height"]
    for time in (-3.1, 100.7):
        moved = PLACES[:400] + played.look_up("BakehouseOceanOffset", PLACES[:400], time=time) @ played.back
        found = [names["sea_height"](table, data, point, time) / 100 for point in (moved @ played.into).tolist()]
        assert np.std(found - moved[:, 2]) < 0.025 * height
        assert np.std(played.look_up("BakehouseOceanHeight", moved, time=time) / 100 - moved[:, 2]) < 0.005 * height
    # At its nodes, only a table that allows for the water's sway can be right.
    nodes = np.rint(PLACES[:400]) * sea.metrics["extent"] / table["size"]
    found = np.array([names["sea_height"](table, data, point, 0.0) for point in (nodes @ played.into).tolist()])
    over, unmoved = (played.look_up(f"BakehouseOcean{name}", nodes, time=0.0) for name in ("Height", "Offset"))
    assert np.std(found - over) < 0.2 * np.std(found - unmoved[:, 2])


@pytest.mark.parametrize(
    ("eye", "ahead", "roll"),
    [
        ((900, -70, 9), (1, 0.3, -0.1), 0.0),
        ((0, 0, 4), (-1, 0.3, 0.2), 0.7),
        ((5, 5, 80), (0, 0, -1), 0.3),
        ((5, 5, 300), (0.2, 0.1, -1), 3.0),
        ((0, 0, -12), (0, 1, 0.5), 1.6),
    ],
)
def test_the_grid_covers_all_water_in_view(played, eye, ahead, roll):
    """Every ray that goes well towards the water must hit a triangle."""
    camera, axes = played.camera(eye, ahead, roll, far=500)
    corners = played.vertices(camera, 2.0) - eye
    across, up = np.meshgrid(np.linspace(-0.6, 0.6, 15), np.linspace(-0.35, 0.35, 15))
    rays = np.column_stack([across.ravel(), up.ravel(), -np.ones(across.size)]) @ axes
    rays = rays[rays[:, 2] * np.sign(eye[2]) < -0.02]
    shares = np.einsum("tij,rj->rti", np.linalg.inv(corners.swapaxes(1, 2)), rays)
    assert len(rays) > 20 and (shares >= -1e-6).all(axis=2).any(axis=1).all()
    assert (corners @ -axes[2]).max() < 500


def test_the_grid_lies_on_the_waves_and_survives_any_camera(sea, played):
    moved = played.vertices(played.camera((40, 7, 15), (1, 1, -2))[0], 2.0).reshape(-1, 3)
    errors = played.look_up("BakehouseOceanHeight", moved, time=2.0) / 100 - moved[:, 2]
    assert errors.std() < 0.02 * sea.metrics["wave_height"] < moved[:, 2].std() / 3
    for eye, ahead in (((0, 0, 0), (1, 0, 0)), ((0, 0, 50), (0, 0, 1)), ((0, 0, 1e4), (1, 0, 0))):
        assert np.isfinite(played.vertices(played.camera(eye, ahead)[0])).all()
    flat = played.vertices(played.camera((0, 0, 1), (0, 0, -1))[0] | {"eye": (0, 0, 1, 0)})
    assert np.ptp(flat[..., 0]) == pytest.approx(sea.metrics["extent"], rel=0.05)


def test_the_sea_does_not_pulse_between_frames(sea, played):
    times = np.array([3, 3.25, 3.5, 4])[:, None] / sea.shader["sea_rate"]
    tilts = played.from_above(PLACES, times, ripples=0.0)["normal"][..., :2].std(axis=(1, 2))
    assert np.ptp(tilts) < 0.05 * tilts.mean()


def test_caustics_keep_the_light_and_focus_it_with_depth(tmp_path):
    bake = small(tmp_path, size=64, caustics=True)
    light = Played(bake).look_up("BakehouseCaustics", PLACES, time=np.array([[0.0], [bake.metrics["duration"]]]))
    assert light.mean() == pytest.approx(1, abs=0.06) and light.max() > 2.5 and np.allclose(*light, atol=0.02)
    # Rays that a sine bends land with the density 1 / (1 + its change), which is least and most at its nodes.
    rows, columns = (np.indices((256, 256)) + 0.5) / 4 - 0.5
    density = gathered(np.stack([rows, columns + 0.3 * np.sin(columns * math.tau / 64) * 64 / math.tau]), 64) / 16
    assert density[9, [0, 32]] == pytest.approx([1 / 1.3, 1 / 0.7], rel=0.03)


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda made: waves.Waves(made.x, made.y, made.amplitudes * 1.09, made.swings, made.frames), "wave height"),
        (lambda made: waves.Waves(made.x, made.y, made.amplitudes, made.swings + 1, made.frames), "speed"),
        (lambda made: waves.Waves(made.x, made.y, made.amplitudes, -made.swings, made.frames), "speed"),
    ],
)
def test_the_check_finds_a_fault_that_a_new_bake_would_share(tmp_path, monkeypatch, change, finding):
    monkeypatch.setattr("bakehouse.bakers.ocean.sea.tile_waves", lambda *given: change(waves.tile_waves(*given)))
    assert finding in failed(small(tmp_path))


def test_the_check_finds_a_wrong_table_and_wrong_files(tmp_path, monkeypatch):
    bake = small(tmp_path)
    bake.files["heights"].path.write_text('{"size": 32}')
    mend_hashes(bake.folder)
    assert failed(bake) == ["heights"]
    edit_map(bake, "normal", lambda pixels: pixels[1:])
    assert failed(bake) != ["heights"] and failed(bake)
    monkeypatch.setattr("bakehouse.bakers.ocean.frames.heights_at_nodes", lambda offsets, *_: offsets[2, ::-1])
    assert failed(small(tmp_path)) == ["table"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 1024}, "limit is 8192 a side. Lower --size"),
        ({"size": 1400, "target": "unity"}, "texels, and the limit"),
        ({"wind": 35, "fetch": 1e6, "depth": 0.5}, "would break in 0.5 m"),
        ({"extent": 20}, "Raise --extent to 82"),
        ({"extent": 5000, "size": 64}, "Raise --size"),
        ({"table_size": 24, "size": 80}, "Raise --table-size to 40"),
        ({"duration": 3}, "Raise --duration to 9"),
        ({"duration": 200}, "Raise --frames to 288"),
    ],
)
def test_a_sea_that_cannot_be_held_is_refused(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        api.bake("ocean", out=tmp_path, **settings)


def test_the_command_repeats_follows_the_seed_and_takes_no_source(run, tmp_path):
    flags = [word for name, value in SEA.items() for word in (f"--{name.replace('_', '-')}", value)]
    for out, seed in (("a", 0), ("b", 0), ("c", 1)):
        assert run("ocean", *flags, "--out", out, "--seed", seed)[0] == 0
    first, same, other = (snapshot(tmp_path / out / "ocean") for out in "abc")
    assert first == same and first["ocean_displacement.exr"] != other["ocean_displacement.exr"]
    code, _, error = run("ocean", ROOT / "sample_blends" / "tree.blend")
    assert code == 2 and "takes no source" in error


@pytest.mark.slow
def test_the_sidebar_bakes_checks_and_shows_it_whatever_is_selected(enabled, tmp_path):
    cube()
    scene = bpy.context.scene
    assert bpy.ops.bakehouse.add_job(kind="ocean") == {"FINISHED"}
    scene.bakehouse.folder, job = str(tmp_path), scene.bakehouse.jobs[0]
    for name, value in SEA.items():
        setattr(job.ocean, name, value)
    save(tmp_path / "sea.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.check() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    assert job.name == "ocean" and {"foam", "spread"} < set(scene.objects["Controls"].keys())
