"""Images as users save them, for each kind that reads a lone image.

cone-step and wang-tiles, which read sets of maps, and the sky have these cases among their own tests.
"""

import struct

import numpy as np
import pytest
from awkward.likeness import Comparison
from awkward.stages import Tidy
from awkward.subjects import SUBJECTS
from faces import painted
from test_maps import png_by_hand, saved

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.bakers.declaration import Takes
from bakehouse.core.texture import from_srgb

GREY = np.uint8(np.indices((12, 20)).sum(axis=0) * 8)[..., None]
GAMMA, PALETTE = (b"gAMA", struct.pack(">I", 45455)), (b"PLTE", bytes(np.repeat(np.uint8(range(255, -1, -1)), 3)))


def with_alpha(grey):
    return np.dstack([grey, grey, grey, grey * 0 + 255])


SAVERS = {
    "grey.png": saved,
    "rgb.TGA": lambda path, grey: saved(path, grey.repeat(3, axis=2)),
    "tagged.png": lambda path, grey: png_by_hand(
        path, *grey.shape[1::-1], 6, with_alpha(grey).reshape(len(grey), -1), GAMMA
    ),
    "palette.png": lambda path, grey: png_by_hand(path, *grey.shape[1::-1], 3, 255 - grey[..., 0], PALETTE),
    "deep.tif": lambda path, grey: saved(path, grey * np.uint16(257)),
    "float.exr": lambda path, grey: saved(
        path, np.float32(from_srgb(grey / 255) if "matcap" in path.name else grey / 255)
    ),
}
"""A matcap is a picture, so its floats are linear."""


def grass(folder, name, grey):
    density = SAVERS[name](folder / name, grey)
    return api.bake("grass-cluster", out=folder, density=density, blades=150, extent=1.0, map_size=64)


def matcap(folder, name, grey):
    image = SAVERS[name](folder / f"matcap {name}", grey)
    return SUBJECTS["toon-maps"].baked(folder, Tidy, lambda things: things[:3], matcap=image)


def masks(folder, name, grey):
    shape = np.maximum(grey.shape[:2], 16)
    lit = {degrees: np.uint8(painted(degrees, *shape))[..., None] * np.uint8(255) for degrees in (20, 70, 130)}
    paths = [SAVERS[name](folder / f"mask_{degrees}.{name.rpartition('.')[2]}", each) for degrees, each in lit.items()]
    return api.bake("face-shadow", paths, out=folder, name="face")


READERS = {"grass-cluster": grass, "toon-maps": matcap, "face-shadow": masks}


def test_every_kind_that_reads_an_image_is_tried():
    takes = {
        kind: [baker.takes, *(each.takes for each in baker.inputs if not each.bake_of)]
        for kind, baker in BAKERS.items()
    }
    readers = {kind for kind, all_taken in takes.items() if any(Takes.MAPS in each for each in all_taken)}
    assert readers == {*READERS, "toon", "cone-step", "wang-tiles", "sky"}  # toon hands its matcap to toon-maps.


def baked(kind, folder, name, grey):
    folder.mkdir()
    return READERS[kind](folder, name, grey)


@pytest.mark.slow
@pytest.mark.parametrize("kind", READERS)
def test_the_same_values_give_the_same_bake_however_they_are_saved(kind, tmp_path):
    first, *others = (baked(kind, tmp_path / str(index), name, GREY) for index, name in enumerate(SAVERS))
    for name, other in zip(list(SAVERS)[1:], others, strict=True):
        assert {key: gap for key, gap in Comparison(first, other, Tidy).gaps.items() if gap > 1e-4} == {}, name


@pytest.mark.slow
@pytest.mark.parametrize("grey", [GREY[-1:, -1:], GREY[:1] // 64 + 180], ids=["one texel", "a row of low contrast"])
@pytest.mark.parametrize("kind", ["grass-cluster", "toon-maps"])
def test_an_image_of_any_shape_is_baked(kind, grey, tmp_path):
    assert api.check(baked(kind, tmp_path / "bake", "grey.png", grey)).passed
