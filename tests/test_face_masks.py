"""A face's map from painted masks."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from build import edit_map, edit_record, principled
from faces import even_uvs, head, painted, uneven_uvs, write_masks
from test_face_shadow import BEARINGS, HEIGHTS, assert_lit_as_a_ball, failed, lighting, lit

from bakehouse import api
from bakehouse.core.errors import InputError
from bakehouse.core.images import write_image
from bakehouse.core.targets import Target
from bakehouse.pipeline.show import show_bake
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.previews import clear_previews
from bakehouse.scene.scratch import all_data

DEGREES = np.linspace(0, 180, 9).tolist()
MASKS = {index: painted(each, 80, 96) for index, each in enumerate(DEGREES, 1)}


@pytest.fixture
def bake(tmp_path):
    def bake(masks, name="mask_{}.png", texels=(), **settings):
        folder = write_masks(tmp_path / f"masks {len(list(tmp_path.iterdir()))}", masks, name, *texels)
        return api.bake("face-shadow", folder, out=tmp_path / "baked", **settings)

    return bake


def centers(rows, columns):
    return np.stack(np.meshgrid((np.arange(columns) + 0.5) / columns, 1 - (np.arange(rows) + 0.5) / rows), axis=-1)


def shown(baked, bearing, shape=(80, 96)):
    return lit(lighting(baked), centers(*shape), bearing)["crisp"] > 0.5


def pixels(baked):
    return read_files(baked).baked.textures["face"].pixels


def told(baked, key):
    return [each[key] for each in read_files(baked).baked.documents["masks"]["masks"]]


@pytest.mark.parametrize("target", Target)
def test_the_shader_gives_each_mask_back_and_its_mirror_image_for_the_other_side(bake, target):
    baked = bake(MASKS, target=target)
    for degrees, mask in zip(np.clip(DEGREES, 0.01, 179.99), MASKS.values(), strict=True):
        assert np.array_equal(shown(baked, degrees), mask) and np.array_equal(shown(baked, -degrees), mask[:, ::-1])
    assert baked.metrics["mended"] == 0 and not failed(baked)


def test_between_two_masks_the_edge_moves_by_distance(bake):
    radii = np.linalg.norm(centers(128, 128) - (0.6, 0.5), axis=-1) * 128
    baked = bake({30: radii < 48, 90: radii < 24, 150: radii < 12})
    crisp, soft = np.moveaxis(pixels(baked)[..., :2].astype(float) * 180, -1, 0)
    between = (radii > 12) & (radii < 48)
    assert abs(np.interp(crisp, (30, 90, 150), (48, 24, 12)) - radii)[between].max() < 0.75
    assert shown(baked, 0, (128, 128)).all() and not shown(baked, 180, (128, 128)).any()
    assert abs(np.diff(soft, 2)).max() < abs(np.diff(crisp, 2)).max() / 3 and abs(soft - crisp).mean() < 2


def test_no_shadow_creeps_in_from_an_islands_border(bake):
    u, v = np.moveaxis(centers(80, 96), -1, 0)
    island = abs(v - 0.5) < 0.3
    baked = bake({each: island & (u > 0.1 + each / 225) for each in (0, 60, 120, 180)})
    assert np.mean(shown(baked, 90) != (island & (u > 0.5))) < 0.005


def test_masks_that_are_not_nested_are_mended_and_the_record_says_by_how_much(bake):
    masks = {key: each.copy() for key, each in MASKS.items()}
    masks[2][30:34, 70:75], masks[8][30:33, 20:22] = False, True
    baked = bake(masks)
    assert np.allclose(told(baked, "mended"), np.array([0, 20, 0, 0, 0, 0, 0, 6, 0]) / (80 * 96))
    assert baked.metrics["mended"] == pytest.approx(26 / (80 * 96)) and not failed(baked)
    assert np.array_equal(pixels(baked), pixels(bake(MASKS)))
    edit_record(baked.folder, lambda record: record["metrics"].update(mended=0.0))
    assert failed(baked) == ["mending"]


def layered(lit, color):
    return np.dstack([np.full((*lit.shape, 3), color, np.uint8), lit * np.uint8(255)])


@pytest.mark.parametrize(
    ("name", "texels", "settings"),
    [
        ("顔 '{}'.PNG", lambda lit: np.dstack([lit * np.uint16(50_000) + np.uint16(900)] * 3), {}),
        ("{}.exr", lambda lit: lit[..., None] * np.float32(3), {}),
        ("white on clear {}.png", lambda lit: layered(lit, 255), {}),
        ("black on clear {}.png", lambda lit: layered(~lit, 0), {}),
        ("{}.png", lambda lit: ~lit[..., None] * np.uint8(255), {"invert": True}),
    ],
)
def test_any_way_of_saving_them_gives_the_same_map(bake, name, texels, settings):
    assert np.array_equal(pixels(bake(MASKS, name, [texels], **settings)), pixels(bake(MASKS)))


@pytest.mark.parametrize(
    ("keys", "settings", "degrees"),
    [
        ("abc", {}, [0, 90, 180]),
        ("cba", {}, [0, 90, 180]),
        ((9, 10, 11), {}, [0, 90, 180]),
        (("v2_22.5_2048", "v2_60_2048", "v2_135_2048"), {}, [22.5, 60, 135]),
        ((-60, 0, 45), {}, [30, 90, 135]),
        (("+90", "0", "-90"), {}, [0, 90, 180]),
        (("x--90", "x-0", "x-90"), {}, [0, 90, 180]),
        (("x-20", "x-60", "x-135"), {}, [20, 60, 135]),
        ((0, -45, -120), {}, [0, 45, 120]),
        ((-2, -1, 1), {}, [0, 90, 180]),
        ((-90, -45, 45), {"angles": "10,80,170"}, [10, 80, 170]),
        ("bca", {"angles": "170, 10 80"}, [10, 80, 170]),
    ],
)
def test_angles_come_from_the_setting_or_the_names_or_are_even(bake, keys, settings, degrees):
    baked = bake(dict(zip(keys, (MASKS[2], MASKS[4], MASKS[7]), strict=True)), **settings)
    assert told(baked, "degrees") == degrees and told(baked, "name") == [f"mask_{key}.png" for key in keys]
    assert np.array_equal(shown(baked, degrees[1]), MASKS[4])


def test_signed_names_are_one_sweep_or_both_sides_as_the_masks_show(bake):
    sweep = bake({each - 90: painted(each, 80, 96) for each in range(0, 181, 45)})
    assert told(sweep, "degrees") == [0, 45, 90, 135, 180] and sweep.metrics["mended"] == 0
    left = {45: MASKS[3], 90: MASKS[5]}
    right = {-key: each[::-1, ::-1] for key, each in left.items()}
    both = bake({0: np.ones((80, 96), bool)} | left | right)
    assert all(np.array_equal(shown(both, bearing), mask) for bearing, mask in (left | right).items())
    assert both.metrics == {"sides": 2, "masks": 5, "mended": 0} and not failed(both)


def test_a_face_in_an_atlas_is_mirrored_about_its_own_middle(bake):
    wide = {key: np.pad(each, ((0, 0), (0, 96))) for key, each in MASKS.items()}
    assert np.array_equal(shown(bake(wide), -67.5, (80, 192))[:, :96], MASKS[4][:, ::-1])
    assert bake(wide, mirror_at=0.3).shader["face_mirror"][2] == 0.3


def test_masks_may_be_painted_for_either_side_or_for_both(bake):
    flipped = {key: each[::-1, ::-1] for key, each in MASKS.items()}
    assert np.array_equal(shown(bake(flipped), -67.5), flipped[4])
    both = bake({f"L{key}": each for key, each in flipped.items()} | {f"R{key}": each for key, each in MASKS.items()})
    assert np.array_equal(shown(both, 67.5), MASKS[4]) and np.array_equal(shown(both, -67.5), flipped[4])
    assert both.metrics["sides"] == 2 and not failed(both)


@pytest.mark.parametrize("uvs", [lambda *at: even_uvs(*at) * 0.8, uneven_uvs], ids=["off centre", "uneven"])
def test_the_head_gives_the_mirror_or_the_other_side(bake, uvs):
    """Outside the island is black, as in a painter's export, and no shadow may creep in from there."""
    across, bearings = uvs(np.arange(-180, 181), 0)[:, 0], np.arange(-180, 181)
    u, v = np.moveaxis(centers(192, 192), -1, 0)
    low, high = uvs(0, np.array([-92, 92]))[:, 1]
    falls = np.interp(u, across, bearings + 90) * ((v > low) & (v < high) & (u < across[-1] + 0.01))
    baked = bake({each: falls > each for each in range(10, 171, 10)}, head=head(nose=0, uvs=uvs))
    assert_lit_as_a_ball(light := lighting(baked), uvs)
    assert abs(light.falls_at(uvs(BEARINGS, 2 * HEIGHTS * 0.97), 1)[..., 0] - 90 - BEARINGS).max() < 3
    assert baked.metrics["sides"] == 1 + (uvs is uneven_uvs) and not failed(baked)


@pytest.mark.parametrize(
    ("masks", "settings", "message"),
    [
        ({1: MASKS[2], 2: MASKS[5][:40]}, {}, "mask_2.png is 96x40, and mask_1.png is 96x80. Save all masks at one"),
        ({1: MASKS[2]}, {}, "one mask shows no sweep"),
        ({1: MASKS[2], 2: MASKS[2]}, {}, "all masks are alike"),
        (dict.fromkeys(range(33), MASKS[2][:2]), {}, "the limit is 32"),
        (dict.fromkeys(range(2), np.ones((1, 8193), bool)), {}, "the limits are 8192 a side"),
        ({30: ~MASKS[2], 120: ~MASKS[7]}, {}, "add --invert"),
        (MASKS, {"angles": "0,90"}, "2 numbers, for 9 masks"),
        (MASKS, {"angles": "0,nan"}, "--angles run from 0"),
        (MASKS, {"angles": "front"}, "--angles takes numbers"),
        ({1: MASKS[2], 2: MASKS[5]}, {"angles": "40,40"}, "both for 40°"),
        ({f"{side}{key}": MASKS[key] for side in "LR" for key in (2, 5)}, {}, "sweeps the same way"),
        (dict(enumerate(MASKS[at] for at in (2, 7, 3, 5, 8))), {}, r"far from nested: mask_1.png .* mask_1.png \(45°"),
        ({-45: MASKS[3][:, ::-1], 45: MASKS[3]}, {}, "far from nested"),
        ({-30: MASKS[2], 30: MASKS[3], 150: MASKS[7]}, {}, "mask_-30.png is the only mask for its side"),
        (MASKS, {"mirror": False}, "the other side needs masks of its own"),
    ],
)
def test_masks_that_cannot_be_blended_are_refused_with_the_cause(bake, masks, settings, message):
    with pytest.raises(InputError, match=message):
        bake(masks, **settings)


def test_a_head_that_the_masks_cannot_lie_on_is_refused(bake):
    with pytest.raises(InputError, match="its face has no UVs"):
        bake(MASKS, head=head(uvs=None, rows=8))
    with pytest.raises(InputError, match="overlap or are too small"):
        bake(MASKS, head=head(uvs=lambda bearing, height: even_uvs(abs(bearing), height), rows=8))


def test_a_head_in_a_file_leaves_no_trace_and_is_the_same_whatever_is_open(bake, tmp_path):
    (made := head(rows=12)).data.materials.append(principled((1, 1, 1)))
    made.shape_key_add(name="Basis")
    made.shape_key_add(name="Smile").data[40].co.z += 0.1
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "head.glb"))
    before = all_data()
    baked = bake(MASKS, head=tmp_path / "head.glb", face_parts="Head")
    assert not failed(baked) and all_data() == before
    bpy.ops.wm.read_homefile(use_empty=True)
    assert not failed(baked) and not bpy.data.objects
    assert show_bake(baked.job, baked.folder, 0.0).objects and "Head" not in bpy.data.objects
    clear_previews()
    assert not (bpy.data.meshes or bpy.data.shape_keys)


def test_one_texel_is_enough(bake):
    assert not failed(bake({1: np.ones((1, 1), bool), 2: np.zeros((1, 1), bool)}))


def test_the_check_finds_a_shifted_edge_a_cut_to_8_bits_and_a_repainted_mask(bake):
    edit_map(baked := bake(MASKS), "face", lambda texels: np.roll(texels, 1, axis=1))
    assert failed(baked) == ["shadow", "texels"]
    edit_map(baked := bake(MASKS, target="unity"), "face", lambda texels: (texels >> 8).astype(np.uint8))
    assert failed(baked) == ["format"]
    write_image((baked := bake(MASKS)).job.source.files[0] / "mask_3.png", MASKS[4][..., None] * np.uint8(255))
    assert failed(baked) == ["source"]


@pytest.mark.slow
def test_masks_are_baked_and_checked_without_blender(tmp_path):
    write_masks(tmp_path / "masks", MASKS)
    script = "import sys; from bakehouse.addon.cli import main; assert main(['face-shadow', 'masks']) == 0; "
    script += "assert main(['check', 'baked']) == 0 and 'bpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
