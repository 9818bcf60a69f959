"""Bakes and shots of the two kinds of cloud."""

import numpy as np
from shots import Shot, changed, damaged

UNDER_DOME = {"stands_at": (40.0, 2.0, -25.0), "view": (0.4, -0.9, 0.6), "is_placed": False}


def bake_all(bake, _folder):
    bake("cloud-layers", "cloud-layers", None, size=64, speed=100.0, direction=30.0, cloud_size=2.0)
    # Low enough for shadows to cross a plane of two metres.
    bake("cloud-shadow", "cloud-layers", None, size=64, altitudes=(1, 2, 3), speed=0.2, direction=30.0)
    flow = bake("sky-flow", "flow-map", None, shape="dome", direction=70.0, size=16, pattern_size=64)
    bake("cloud-flow", "cloud-layers", None, size=64, speed=100.0, flow=flow, cloud_size=2.0)
    bake("cloud-volume", "cloud-volume", None, size=32, density=60.0, billboards=6, billboard_size=32)


RIGHT = [
    Shot("cloud-layers", "cloud-layers", **UNDER_DOME),
    Shot("cloud-flow", "cloud-flow", controls={"toon": 0.3, "backdrop": 0.0}, **UNDER_DOME),
    Shot("cloud-shadow", "cloud-shadow", role="shadow", level="shadow", view=(0.2, 0.9, 0.4)),
    Shot("cloud-volume", "cloud-volume", scale=(1.3, 0.9, 1.1)),
    Shot(
        "cloud-inside",
        "cloud-volume",
        stands_at=(-22.0, 30.0, 14.0),
        view=(-0.6, 0.1, 0.8),
        controls={"thickness": 0.3},
    ),
    Shot("cloud-billboard", "cloud-volume", role="billboard", level="billboard"),
]
WRONG = damaged(
    RIGHT,
    ("cloud-layers", "its noise upside down", changed("low", np.flipud)),
    ("cloud-volume", "its slices upside down", changed("volume", np.flipud)),
)
