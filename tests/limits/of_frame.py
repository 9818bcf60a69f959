"""The limits that all kinds share, and the range of every setting."""

import math
import struct
import zlib
from pathlib import Path

from batches import CONES, height_map, recipe

from bakehouse.bakers import BAKERS
from bakehouse.core.settings import describe
from bakehouse.pipeline.job import Common

from . import refused


def _past_range(kind, setting):
    """The source is missing, so a refusal that names the range came before any reading."""
    source = ["missing.glb"] * BAKERS[kind].needs_source
    for side, limit, way in (("under", setting.least, -1), ("over", setting.most, 1)):
        value = int(limit) + way if setting.kind is int else limit + way * max(abs(limit), 1e-3) * 1e-6
        values = [f"{value:.15f}" if setting.kind is float else value] * (len(setting.slots) or 1)
        words = (kind, *source, setting.flag, *values)
        refused(setting.flag, setting.shown_values, name=f"{kind}{setting.flag}-{side}")(lambda words=words: words)
    if setting.most_items:
        words = (kind, *source, setting.flag, *[setting.kind(setting.least)] * (setting.most_items + 1))
        refused(f"1 to {setting.most_items}", name=f"{kind}{setting.flag}-count")(lambda: words)


for kind, declared in (*((kind, baker.settings) for kind, baker in BAKERS.items()), ("impostor", Common)):
    for setting in describe(declared):
        if setting.kind in (int, float):
            assert math.isfinite(setting.most - setting.least), f"{kind} {setting.flag} has no range"
            _past_range(kind, setting)


def _png_header(width, height):
    """With next to no pixels behind it."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0))
    Path("h.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"\0")) + chunk(b"IEND"))
    return "h.png"


@refused("16385x4", "16384 a side")
def image_a_texel_too_wide():
    return "cone-step", _png_header(16_385, 4)


@refused("h.png")
def image_whose_header_claims_terabytes():
    return "wang-tiles", _png_header(900_000, 900_000)


@refused("A recipe may have 16 MB")
def recipe_size():
    with Path("recipe.toml").open("wb") as file:
        file.truncate(8 << 30)
    return "bake", "recipe.toml"


@refused("not TOML")
def recipe_nesting():
    return "bake", recipe(Path(), "out = " + "[" * 100_000)


@refused("at most 160 bytes")
def name_length():
    return "cone-step", height_map(Path("h.png")), "--name", "나" * 54


@refused("1 to 256")
def workers():
    return "bake", recipe(Path(), CONES), "--jobs", 257


@refused("`time_limit`", "out of range")
def time_limit():
    return "bake", recipe(Path(), CONES + "time_limit = 1e8")


@refused("`vertices`", "out of range")
def budget():
    return "bake", recipe(Path(), '[[job]]\nkind = "impostor"\nsource = "a.glb"\nbudget.vertices = 2147483648')


@refused("too many parts")
def recipe_key_of_many_parts():
    return "bake", recipe(Path(), "a" + ".a" * 200_000 + " = 1")


@refused("matches no model")
def pattern_of_many_depths():
    Path(*"abcdefghijklmnopqrst").mkdir(parents=True)
    return "bake", recipe(Path(), CONES.replace("maps/", "**/" * 20 + "none"))


@refused("at most 256 MB")
def record_size():
    Path("large").mkdir()
    with Path("large/bake.json").open("wb") as file:
        file.truncate(8 << 30)
    return "check", "large"
