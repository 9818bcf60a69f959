"""Bakes and shots of the sea and the shore."""

from shots import Shot, changed, damaged
from waters import SEA, SHORE, cove, land

RIGHT = [
    Shot("ocean", "ocean", view=(0.3, 1.0, 0.4), stands_at=(3.0, 20.0, 1.0), controls={"picture_rows": 160.0}),
    Shot("shore", "shore", view=(0.3, 1.0, 0.2), stands_at=(22.0, 14.0, 8.0), controls={"picture_rows": 160.0}),
]
WRONG = damaged(
    RIGHT,
    ("ocean", "flipped foam", changed("normal", lambda pixels: pixels[::-1])),
    ("shore", "a flipped coast", changed("coast", lambda pixels: pixels[::-1])),
)


def bake_all(bake, folder):
    bake("ocean", "ocean", None, **SEA | {"grid": 32, "whitecaps": 10.0, "fetch": 8000.0, "caustics": True})
    bake("shore", "shore", land(cove), **SHORE | {"grid": 48, "wave_height": 1.0})
