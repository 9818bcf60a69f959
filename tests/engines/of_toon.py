"""A toon character: its maps alone, the whole material with its outline, and the fringe's shadow as geometry."""

import dolls
import numpy as np
from shots import Shot, changed, damaged

FRONT = (0.25, 0.1, 1.0)


def bake_all(bake, folder):
    objects = list(dolls.doll().values())
    bake("toon maps", "toon-maps", objects, **dolls.TINY)
    bake("toon", "toon", objects, origin="world", **dolls.TINY, face_size=64, outline_width=20.0)
    bake("toon with a fringe mesh", "toon", objects, **dolls.TINY, face_size=64, fringe="geometry")


RIGHT = [
    Shot("toon maps", "toon maps", view=FRONT),
    Shot("toon", "toon", view=FRONT),
    Shot("toon from the side", "toon", view=(-0.8, 0.2, 0.6), controls={"eye_depth": 0.6, "rim_width": 0.5}),
    Shot("toon fringe", "toon with a fringe mesh", role="fringe", level="fringe", view=FRONT),
]
WRONG = damaged(
    RIGHT,
    ("toon maps", "its ramp reversed", changed("ramp", np.fliplr)),
    ("toon", "its baked colour inverted", changed("base_color", np.invert)),
)
