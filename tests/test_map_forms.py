"""The same maps, saved and named in every way that users do, through both kinds that are made for maps."""

import struct
import zlib

import numpy as np
import pytest
from test_maps import png_by_hand, saved
from wang_sources import ground, noise

from bakehouse import api
from bakehouse.core.images import read_image
from bakehouse.core.texture import green_flipped, to_bytes, to_floats, to_type

KINDS = {
    "cone-step": ("cone", {"steps": 12}),
    "wang-tiles": ("height", {"tile_size": 16, "blend": False, "period": False}),
}
SHAPE = 37, 50
HEIGHTS = to_bytes(noise(SHAPE, 5))
each_kind = pytest.mark.parametrize("kind", KINDS)


def bake(kind, source, folder, **settings):
    return api.bake(kind, source, out=folder, name="baked", **{"target": "unity", **KINDS[kind][1], **settings})


def heights_of(baked):
    return read_image(baked.files[KINDS[baked.job.kind][0]].path)[..., 0]


def grey_profile():
    """An ICC profile with a gamma of 2.2, as a PNG's chunk."""
    curve = b"curv" + struct.pack(">IIHH", 0, 1, 563, 0) + bytes(range(96))
    header = struct.pack(">III", 144 + len(curve), 0, 0x02100000) + b"mntrGRAYXYZ " + bytes(12) + b"acsp" + bytes(28)
    header = (header + struct.pack(">III", 0xF6D6, 0x10000, 0xD32D)).ljust(128, b"\0")
    return b"iCCP", b"Grey\0\0" + zlib.compress(header + struct.pack(">I4sII", 1, b"kTRC", 144, 14) + curve, 0)


def forms(folder, grey):
    def by_hand(name, color_type, rows, chunk):
        return png_by_hand(folder / f"{name}_height.png", *SHAPE[::-1], color_type, rows[..., 0], chunk)

    return [
        saved(folder / "rgb_height.png", grey.repeat(3, axis=2)),
        saved(folder / "높이 <1>_height.TGA", grey.repeat(3, axis=2)),
        saved(folder / "clear_height.png", np.dstack([grey, grey, grey, grey // 4])),
        *(saved(folder / f"deep_height.{suffix}", grey * np.uint16(257)) for suffix in ("png", "tif")),
        saved(folder / "float_height.exr", grey / np.float32(255)),
        by_hand("palette", 3, 255 - grey, (b"PLTE", bytes(np.repeat(np.uint8(range(255, -1, -1)), 3)))),
        by_hand("gamma", 0, grey, (b"gAMA", struct.pack(">I", 45455))),
        by_hand("profile", 0, grey, grey_profile()),
    ]


@each_kind
def test_the_same_heights_in_any_file_are_not_converted(kind, tmp_path):
    """Wang tiles may be cut elsewhere when a file has more channels, so they are held to the texels that they took."""
    places = saved(tmp_path / "places.png", np.uint8(np.dstack([*np.indices(SHAPE), np.zeros(SHAPE)])))
    for path in forms(tmp_path, HEIGHTS):
        baked = bake(kind, [path, places], tmp_path)
        at = read_image(baked.files["places"].path).T.swapaxes(1, 2) if "places" in baked.files else np.indices(SHAPE)
        np.testing.assert_allclose(
            to_floats(heights_of(baked)), HEIGHTS[at[0], at[1], 0] / 255, atol=1e-5, err_msg=path.name
        )


@each_kind
@pytest.mark.parametrize("suffix", ["png", "tif", "exr"])
def test_faint_heights_lose_no_depth(kind, suffix, tmp_path):
    words = 32_900 + HEIGHTS.astype(np.uint16) // 2
    baked = bake(kind, saved(tmp_path / f"height.{suffix}", to_floats(words) if suffix == "exr" else words), tmp_path)
    assert len(found := set(heights_of(baked).flat)) > 40 and found <= set(words.flat)


@each_kind
def test_floats_are_mapped_only_if_they_really_leave_0_to_1(kind, tmp_path):
    values = np.float32(0.6 + 0.4 * (HEIGHTS - HEIGHTS.min()) / np.ptp(HEIGHTS))
    baked = bake(kind, saved(tmp_path / "lossy_height.exr", values * np.float32(1.002)), tmp_path)
    assert baked.shader["height_range"] == [0, 1] and to_floats(heights_of(baked)).min() > 0.6
    baked = bake(kind, saved(tmp_path / "metres_height.exr", values * 100 - 70), tmp_path)
    assert baked.shader["height_range"] == pytest.approx([-10, 30], abs=1e-4)
    assert to_floats(heights_of(baked)).mean() == pytest.approx((values.mean() - 0.6) / 0.4, abs=0.05)


@each_kind
@pytest.mark.parametrize(
    "heights", [np.full((33, 70, 1), 0.4), 0.5 + noise((32, 300), 3) / 50], ids=["flat", "long and faint"]
)
def test_dull_maps_of_odd_shapes_pass_the_check(kind, heights, tmp_path):
    baked = bake(kind, saved(tmp_path / "height.png", to_type(heights, np.uint16)), tmp_path)
    assert to_floats(heights_of(baked)).mean() == pytest.approx(heights.mean(), abs=1e-3) and api.check(baked).passed


@each_kind
def test_a_set_is_the_same_in_any_order_and_under_any_librarys_names(kind, tmp_path):
    maps, found = ground((48, 64)), []
    maps["color"] = maps["color"][::2, ::2]
    for names in (
        ("a_diff", "a_disp", "a_nor_gl"),
        ("b_Color", "b_Displacement", "b_NormalDX"),
        ("albedo", "height", "normal"),
    ):
        own = maps | {"normal": green_flipped(maps["normal"])} if "DX" in names[2] else maps
        paths = [saved(tmp_path / f"{name}.png", each) for name, each in zip(names, own.values(), strict=True)]
        baked = bake(kind, paths[:: (-1) ** len(found)], tmp_path)
        found.append((baked.shader, {role: each.path.read_bytes() for role, each in baked.files.items()}))
    assert found[0] == found[1] == found[2]


def test_depths_in_an_alpha_channel_pass_through_wang_tiles_into_a_cone_map(tmp_path):
    source = saved(tmp_path / "packed.png", np.dstack([ground(SHAPE)["color"], 255 - HEIGHTS]))
    tiles = bake("wang-tiles", source, tmp_path / "tiles")
    heights = heights_of(bake("cone-step", tiles, tmp_path, channel="alpha", invert=True))
    assert (heights == 255 - read_image(tiles.files["packed"].path)[..., 3]).all() and set(heights.flat) <= set(
        HEIGHTS.flat
    )
