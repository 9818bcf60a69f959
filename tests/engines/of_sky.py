"""Bakes and shots of the sky's four shaders."""

from shots import Shot, changed, damaged
from skies import SMALL, sky_file

FOG = {"fog_density": 0.3, "fog_start": 1.0, "fog_base": 0.5, "fog_falloff": 0.5, "fog_tilt": 25.0, "fog_lean": 0.5}
PORTAL = {"portal_round": (1.0, 0.3), "portal_tilt": 10.0, "portal_turn": 25.0, "portal_perspective": 0.2}


def bake_all(bake, folder):
    source = sky_file(folder / "skies")
    bake("sky", "sky", source, **SMALL)
    bake("sky-cube", "sky", source, layout="cube", walls=(2, 3, 2, 4, 1.2, 1.5), **SMALL)


RIGHT = [
    Shot("sky", "sky", stands_at=(3, 1, 2), view=(0.5, -0.2, 0.8), controls={"sky_turn": 30.0, "sky_strength": 0.8}),
    Shot("sky's cube, in fog", "sky-cube", stands_at=(3, 1, 2), controls={"sky_fog": 0.5, "fog_density": 0.001}),
    Shot("sky's reflection", "sky", role="reflection", level="reflection", controls={"exposure": 1.5}),
    Shot("sky's portal", "sky-cube", role="portal", level="portal", view=(0.4, 0.2, 0.9), controls=PORTAL),
    Shot("sky's fog", "sky", role="fog", level="fog", view=(0.3, 0.9, 0.6), controls=FOG),
]
WRONG = damaged(
    RIGHT,
    ("sky", "a mirrored panorama", changed("sky", lambda pixels: pixels[:, ::-1])),
    ("sky's reflection", "flipped levels", changed("levels", lambda pixels: pixels[::-1])),
)
