"""Bakes and shots of face maps. The sun is fixed, so the heads are turned to have it on either side."""

import bpy
import numpy as np
from faces import head, painted, write_masks
from shots import Shot, changed, damaged

SMALL = {"size": 64, "unwrap": "always"}


def bake_all(bake, folder):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bake("face", "face-shadow", head(rows=12, rotation_euler=(0, 0, -1.9)), **SMALL)
    bake("face-sides", "face-shadow", head(rows=12, rotation_euler=(0, 0, 1.0)), mirror=False, **SMALL)
    masks = write_masks(folder / "masks", {each: painted(each, 64) for each in (5, 60, 120)})
    bake("face-masks", "face-shadow", masks, forward=(1, -0.5, 0))


RIGHT = [
    Shot("face", "face", view=(-0.7, 0.2, 0.7)),
    Shot("face's other side", "face-sides", view=(-0.6, 0.2, 0.8), controls={"face_blend": 0.6}),
    Shot("face's mirrored masks", "face-masks"),
]
WRONG = damaged(
    RIGHT,
    ("face", "a mirrored map", changed("face", np.fliplr)),
    ("face's other side", "the sides swapped", changed("face", lambda pixels: np.roll(pixels, 2, axis=2))),
    ("face's mirrored masks", "a mirrored map", changed("face", np.fliplr)),
)
