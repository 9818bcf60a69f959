"""Bakes and shots of lightmaps and light probes."""

import bpy
from lit_scenes import volume, yard
from shots import Shot, changed, damaged


def bake_all(bake, folder):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    things, small = yard(), {"size": 32, "samples": 4, "bounces": 1}
    volume((2, 2, 2), "Wide", location=(0, 0, 1), scale=(3, 3, 2))
    volume((2, 2, 1), "Dense", location=(0.2, -0.2, 0.3), rotation_euler=(0.1, 0.2, 0.5), scale=(0.3, 0.3, 0.2))
    bake("lightmap", "lightmap", things, **small)
    bake("lightmap-bytes", "lightmap", things, storage="bytes", scenarios="Day,Night", direct=False, **small)
    bake("light-probes", "light-probes", things[1:], scenarios="Day,Night", samples=128, bounces=1)


RIGHT = [
    Shot("lightmap", "lightmap", view=(0.5, 0.8, 0.8)),
    Shot("lightmap in bytes", "lightmap-bytes", view=(0.5, 0.8, 0.8), controls={"scenario_blend": 0.3}),
    Shot("light-probes", "light-probes", scale=(-1.0, 1.4, 0.8), controls={"scenario": 0.3}),
]
WRONG = damaged(
    RIGHT,
    ("lightmap", "a flipped map", changed("light", lambda pixels: pixels[::-1])),
    ("light-probes", "swapped channels", changed("probes", lambda pixels: pixels[..., ::-1])),
)
