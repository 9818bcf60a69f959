"""Bakes and shots of height maps and flow maps."""

import numpy as np
from grounds import brook, curve, terrain, tinted
from shots import Shot, changed, damaged


def bake_all(bake, folder):
    # The shot's plane cuts through this ground, and so shows the whole blend.
    ground = terrain(lambda x, y: 0.3 * x + 0.15 * np.sin(3 * y) - 0.15, (-2, -2.5), (3, 2), 16, tinted())
    bake("height-map", "height-map", ground, size=64, color_size=32, samples=1)
    stream, inputs = brook()
    bake("river", "flow-map", stream, size=64, **inputs)
    bake("streaming sky", "flow-map", curve([(-9, 3, 5), (9, 8, 5)]), size=64, shape="dome", direction=70.0)


RIGHT = [
    Shot("height-map", "height-map", view=(0.2, 1.0, 0.5), is_placed=False, controls={"blend_grain": 2.0}),
    Shot("flow-map", "river", view=(0.2, 1.0, 0.3), is_placed=False, controls={"flow_tile": 40.0, "flow_speed": 4.0}),
    Shot(
        "flow-map's sky",
        "streaming sky",
        view=(0.3, -0.8, 0.5),
        stands_at=(1, 2, 0),
        is_placed=False,
        controls={"flow_tile": 600.0},
    ),
]
WRONG = damaged(
    RIGHT,
    ("height-map", "inverted heights", changed("height", lambda pixels: pixels[::-1, ::-1])),
    ("flow-map", "a flipped mask", changed("mask", lambda pixels: pixels[::-1])),
    ("flow-map's sky", "swapped flow", changed("flow", lambda pixels: pixels[..., [1, 0, 2]])),
)
