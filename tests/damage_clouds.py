"""Damage to the two kinds of cloud."""

import numpy as np
from damage_cases import Case

SLICE_ON = {"* texels: shifted IDs": lambda pixels: np.roll(pixels, pixels.shape[1] // 4, axis=1)}
CASES = {
    "cloud layers": Case(
        "cloud-layers",
        lambda *_: None,
        {"size": 64},
        {"record layer_high_body: wrong unit": "it is a share, and 0 for cirrus"},
        for_fbx="*: f*",
    ),
    "cloud volume": Case(
        "cloud-volume",
        lambda *_: None,
        {"size": 32, "billboards": 2, "billboard_size": 16},
        {"record wisps_*: swapped*": "its cells and their grid are square"},
        SLICE_ON,
        for_fbx="[mbv]*: [fw]*",
    ),
}
