"""Skies from images: each engine's conventions, the peak and its lights, the levels, and bad texels."""

import json

import numpy as np
import pytest
from build import edit_map, image, snapshot
from skies import LAMPS, SMALL, SUN, SUN_COLOR, areas, compass, directions, patchy, sky, sky_file

from bakehouse import api
from bakehouse.bakers.sky.baked_sky import BakedSky
from bakehouse.core.arrays import normalized
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.images import read_image
from bakehouse.core.mesh import cone_volumes
from bakehouse.core.panoramas import resized
from bakehouse.core.targets import Target
from bakehouse.core.texture import to_srgb, to_type
from bakehouse.core.thumbnails import thumbnail
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.scratch import all_data

LUMINANCE = (0.2126, 0.7152, 0.0722)
PROBES = normalized(np.random.default_rng(0).normal(size=(300, 3)))
PANORAMA_UV = {
    "gltf": lambda x, y, z: (np.arctan2(z, x) / (2 * np.pi) + 0.5, 0.5 - np.arcsin(y) / np.pi),
    "godot": lambda x, y, z: (np.arctan2(x, -z) / (2 * np.pi) % 1, np.arccos(y) / np.pi),
    "unity": lambda x, y, z: (0.5 - np.arctan2(z, x) / (2 * np.pi), np.arccos(y) / np.pi),
    "unreal": lambda x, y, z: (0.5 + np.arctan2(x, -y) / (2 * np.pi), np.arccos(z) / np.pi),
}
"""How each engine's own sky reads a panorama, from a direction of its world. V runs from the top."""


def baked(folder, pixels=None, name="sky.exr", **settings):
    return api.bake("sky", sky_file(folder / "source", pixels, name), out=folder, **SMALL | settings)


def texels(bake, role="sky"):
    return read_image(bake.files[role].path).astype(np.float64)


def lights_of(bake):
    return json.loads(bake.files["lights"].path.read_text())["lights"]


def failed(bake):
    return [finding.name for finding in api.check(bake).findings if not finding.passed]


def in_cube(strip, direction):
    """By the table of faces in OpenGL's specification."""
    (x, y, z), axis, side = direction, np.abs(direction).argmax(), len(strip)
    face = 2 * axis + (direction[axis] < 0)
    s, t = np.array([(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]) / abs(direction[axis])
    return strip[int((t + 1) / 2 * side), face * side + int((s + 1) / 2 * side)]


@pytest.mark.parametrize("target", PANORAMA_UV)
def test_an_engines_own_sky_and_the_shader_see_each_direction_where_blender_does(target, tmp_path):
    seen = PROBES @ Target(target).conventions.axes
    before, bake = all_data(), baked(tmp_path, sky(), target=target)
    assert all_data() == before
    u, v = PANORAMA_UV[target](*seen.T)
    assert abs(texels(bake)[(v * 64).astype(int), (u * 128).astype(int)] - compass(PROBES)).max() < 0.02
    assert abs(BakedSky(read_files(bake)).panorama(96) - sky(96)).max() < 0.01
    bake = baked(tmp_path, sky(), target=target, layout="cube")
    strip, mirror = texels(bake), (-1 if target == "gltf" else 1, 1, 1)
    assert strip.shape == (32, 192, 3)
    assert abs(np.array([in_cube(strip, each * mirror) for each in seen]) - compass(PROBES)).max() < 0.025
    # Finer than the texels, where a seam would show as a step of half a texel.
    assert abs(BakedSky(read_files(bake)).panorama(384) - sky(384)).max() < 0.005
    assert not failed(bake)


def test_unreals_faces_are_turned_as_its_manual_says(tmp_path):
    """+X a quarter anticlockwise, -X a quarter clockwise, +Y by half, -Y not at all, and +Y on top of +Z."""
    faces = np.hsplit(texels(baked(tmp_path, sky(), target="unreal", layout="cube")), 6)
    for face, quarters in zip(faces, (1, -1, 2, 0), strict=False):
        height = np.rot90(face, -quarters)[..., 2]
        assert height[0].min() > 0.7 and height[-1].max() < 0.3
    assert faces[4][0, 16, 1] < 0.3  # Unreal's +Y is Blender's -Y.


def test_the_peak_is_held_with_its_hue_and_the_rest_becomes_lights(tmp_path):
    source = sky(256, LAMPS, radius=0.04)
    bake = baked(tmp_path, source)
    held, is_over, lights = texels(bake), source @ LUMINANCE > 4, lights_of(bake)
    assert 3.99 < (held @ LUMINANCE).max() <= 4 and (texels(bake, "levels") @ LUMINANCE).max() <= 4
    np.testing.assert_allclose(normalized(held), normalized(source), atol=1e-3)
    np.testing.assert_allclose(held[~is_over], source[~is_over], rtol=1e-3)
    for light, (toward, _) in zip(lights, LAMPS, strict=True):
        assert normalized(np.array(toward)) @ Target.GLTF.conventions.axes @ light["toward"] > np.cos(0.01)
        assert light["angle"] == pytest.approx(np.degrees(0.08), rel=0.2)
    colors = [np.multiply(light["color"], light["strength"]) for light in lights]
    np.testing.assert_allclose(colors[0], SUN_COLOR, rtol=0.01)
    total = (held * areas(256)).sum(axis=(0, 1)) + np.sum(colors, axis=0)
    np.testing.assert_allclose(total, (source * areas(256)).sum(axis=(0, 1)), rtol=1e-3)
    assert not failed(bake)


@pytest.mark.parametrize("toward", [(-1, 0, 0.2), (0, 0, 1)], ids=["on the seam", "at the zenith"])
def test_a_sun_is_one_light_wherever_it_is_and_a_bright_haze_does_not_move_it(toward, tmp_path):
    haze = 9 * (directions(128)[..., 1:2] > 0.6)
    bake = baked(tmp_path, np.float32(sky(lamps=[(toward, SUN_COLOR * 4)]) + haze), target="unreal")
    sun = lights_of(bake)[0]
    assert normalized(np.array(toward, float)) @ sun["toward"] > np.cos(0.01) and sun["angle"] < 8
    assert sun["strength"] == pytest.approx(20, rel=0.01)


def test_turn_and_stops_move_the_sky_and_its_sun_together(tmp_path):
    bake = baked(tmp_path, sky(lamps=LAMPS[:1]), turn=90, stops=1)
    assert bake.metrics["sun_heading"] == pytest.approx(np.degrees(np.arctan2(SUN[1], SUN[0])) + 90, abs=0.5)
    assert bake.metrics["sun_strength"] == pytest.approx(10, rel=0.01)
    np.testing.assert_allclose(texels(bake)[32, 32], 2 * compass((1, 0, 0)), atol=0.03)


@pytest.mark.parametrize("layout", ["panorama", "cube"])
def test_with_no_peak_a_sun_of_one_texel_keeps_its_energy_past_what_halves_hold(layout, tmp_path):
    source = sky(256)
    source[50, 71] = 3e5
    bake = baked(tmp_path, source, peak=0, layout=layout)
    shown = BakedSky(read_files(bake)).panorama(512)
    assert (shown * areas(512)).sum() == pytest.approx((source * areas(256)).sum(), rel=0.02)
    assert not lights_of(bake) and texels(bake, "levels").min() >= 0 and not failed(bake)


def test_the_levels_match_sampled_ggx_and_have_no_seam(tmp_path):
    """Half vectors are drawn as Karis draws them, and read the sky's own formula."""
    shader = BakedSky(read_files(baked(tmp_path, sky(256, color=patchy), levels_size=256)))
    normals = np.vstack([PROBES[:12], (0, 0, 1), (0, 0, -1), (-1, 0, 0)])
    first = normalized(np.cross(normals, (0.3, 0.5, 0.7)))
    share, turn = (np.arange(4096) + 0.5) / 4096, np.arange(4096) * np.pi * (3 - np.sqrt(5))
    for roughness in (0.0, 0.2, 0.37, 0.6, 1.0):
        drop = 2 * np.arccos(np.sqrt(np.minimum((1 - share) / (1 + (roughness**4 - 1) * share), 1)))
        local = np.column_stack([np.sin(drop) * np.cos(turn), np.sin(drop) * np.sin(turn), np.cos(drop)])
        light, weights = patchy(local @ np.stack([first, np.cross(normals, first), normals], 1)), local[:, 2].clip(0)
        wanted = np.einsum("s,psc->pc", weights / weights.sum(), light)
        assert abs(shader.blurred(normals, roughness) - wanted).max() < (0.04 if roughness == 0.2 else 0.012)
        assert np.ptp(shader.blurred(np.array([(-1, 1e-5, 0.3), (-1, -1e-5, 0.3)]), roughness), axis=0).max() < 1e-3


def test_rough_levels_keep_the_light_of_all_lamps_but_the_sun(tmp_path):
    shader = BakedSky(read_files(baked(tmp_path, sky(256, LAMPS, radius=0.03), levels_size=256)))
    wanted = np.maximum(PROBES @ directions(128).reshape(-1, 3).T, 0) @ (sky(128, LAMPS[1:]) * areas(128)).reshape(
        -1, 3
    )
    np.testing.assert_allclose(shader.blurred(PROBES, 1.0), wanted / np.pi, rtol=0.03)


def test_bad_texels_are_mended_and_counted(tmp_path):
    source = sky()
    source[10:13, 20:23], source[40, 5, 1], source[20, 90], source[50, 50] = np.nan, -0.3, np.inf, -np.inf
    bake = baked(tmp_path, source)
    held = texels(bake)
    assert bake.metrics["mended"] == 12 and held.min() == 0 and not failed(bake)
    np.testing.assert_allclose(held[10:13, 20:23], sky()[10:13, 20:23], atol=0.03)
    assert lights_of(bake)[0]["toward"] @ (directions(128)[20, 90] @ Target.GLTF.conventions.axes) > 0.9999


@pytest.mark.parametrize(
    ("pixels", "flags", "message"),
    [
        (sky() * np.nan, (), "sky.exr has too many texels that are not numbers"),
        (sky() - 0.5, (), "sky.exr is largely negative"),
        (sky(192)[:32], (), "is a row of cube faces"),
        (sky(), ("--size", 8192, "--layout", "cube"), "Use --size 5456 or less"),
        (sky(), ("--size", 9000), "out of range"),
    ],
)
def test_what_cannot_be_a_sky_is_refused_and_the_earlier_bake_stays(pixels, flags, message, run, tmp_path):
    assert run("sky", sky_file(tmp_path), "--levels-size", 128)[0] == 0
    before = snapshot(tmp_path / "baked")
    code, _, error = run("sky", sky_file(tmp_path, pixels), *flags)
    assert code == 2 and message in error and snapshot(tmp_path / "baked") == before


def test_several_images_and_a_baked_sky_are_refused(tmp_path):
    with pytest.raises(api.InputError, match="baked already"):
        api.bake("sky", baked(tmp_path), out=tmp_path)
    with pytest.raises(api.InputError, match="has 2 images"):
        api.bake("sky", sky_file(tmp_path / "source", name="other.exr").parent, out=tmp_path)


def test_every_type_of_image_gives_the_same_light(tmp_path):
    source = sky(64)
    for name, pixels in {
        "하늘 'a'.PNG": to_type(to_srgb(source), np.uint8),
        "deep.png": np.insert(to_type(to_srgb(source), np.uint16), 3, 0, axis=2),
        "half.exr": source.astype(np.float16),
    }.items():
        assert abs(texels(baked(tmp_path, pixels, name)) - source).max() < 0.005
    assert abs(texels(baked(tmp_path, source[..., :1])) - source[..., :1]).max() < 0.001
    packed = image(np.insert(to_srgb(source)[::-1], 3, 1, axis=2))
    assert abs(texels(api.bake("sky", packed, out=tmp_path, **SMALL)) - source).max() < 0.005


@pytest.mark.parametrize(("shape", "value"), [((1, 1), 0.5), ((37, 101), 0.0), ((90, 70), 10.0), ((8, 16), 1e-7)])
def test_a_flat_image_of_any_shape_stays_flat_at_every_roughness(shape, value, tmp_path):
    bake = baked(tmp_path, np.full((*shape, 3), value, np.float32))
    for role in ("sky", "levels"):
        np.testing.assert_allclose(texels(bake, role), min(value, 4), rtol=2e-3)
    assert not failed(bake)


def test_the_check_fails_levels_that_are_only_mips_and_a_peak_that_is_not_held(tmp_path):
    def unblurred(pixels):
        pixels[64:] = np.tile(pixels[:64:4, ::4], (4, 4, 1))
        return pixels

    edit_map(bake := baked(tmp_path), "levels", unblurred)
    assert failed(bake) == ["levels"]
    edit_map(bake := baked(tmp_path, name="again.exr"), "sky", lambda _: sky(lamps=LAMPS, color=patchy))
    assert {"peak", "energy"} <= set(failed(bake))


def test_a_thumbnail_shows_the_sky_and_not_just_its_sun():
    assert np.median(thumbnail(sky(lamps=LAMPS), 16, is_color=False)[4:12, :, :3]) > 128


@pytest.mark.parametrize("width", [24, 100, 300])
def test_resizing_keeps_the_light(width):
    source = np.random.default_rng(0).random((64, 128, 3), np.float32) ** 8
    total = (resized(source, width, width // 2) * areas(width)).sum()
    assert total == pytest.approx((source * areas(128)).sum(), rel=0.005)


def test_a_sphere_is_closed_and_faces_the_way_that_was_asked():
    for inward in (False, True):
        mesh = sphere_mesh(2.0, inward=inward)
        assert len(mesh.positions) - len(mesh.triangles) / 2 == 2
        volume = cone_volumes(mesh.positions[mesh.triangles]).sum()
        assert volume == pytest.approx((-1 if inward else 1) * 32 / 3 * np.pi, rel=0.01)
    assert sphere_mesh(lowest=-30).positions[:, 2].min() == pytest.approx(-0.5)
