"""Every real file in BAKEHOUSE_ASSETS through every kind that suits it, for all four targets, with its check.

Sizes are small, since there are well over a thousand bakes. All else is at its default.
"""

import os
import re
from pathlib import Path

import pytest

from bakehouse.bakers import BAKERS

ASSETS = Path(os.environ.get("BAKEHOUSE_ASSETS", "missing"))
TARGETS = ("gltf", "godot", "unity", "unreal")


def found(*patterns):
    """A source each."""
    return [[path] for pattern in patterns for path in sorted(ASSETS.glob(pattern))]


PIECES = found("kit_*/*")
KITS = [sorted(folder.iterdir()) for (folder,) in found("kit_*")]
FLOORS = found("kit_dungeon/floor_*", "kit_dungeon/stairs*")
TUFTS, PLANTS = found("plants/*quaternius*"), found("trees/*", "plants/*")
HOUSE, SHARDS, CHARACTER = found("props/*house*"), found("props/*fragments*"), found("props/*.blend")
PROPS = HOUSE + SHARDS + CHARACTER
MATERIALS, HEIGHTS = found("textures/*"), found("textures/*/*[dD]isp*")

# The words before the source, and the sources.
SUITED = {
    "impostor": ("--size 192 --frames 6 --samples 4", PIECES + PLANTS + PROPS),
    "pivot-painter": ("", PLANTS + HOUSE + SHARDS),
    "cone-step": ("--size 128", HEIGHTS + FLOORS),
    "wang-tiles": ("--tile-size 128", MATERIALS),
    "last-lod": ("--size 64", PIECES + PLANTS + PROPS),
    "hlod": ("--size 256 --proxy-size 128", KITS + HOUSE + SHARDS),
    "grass-cluster": ("--blades 300 --map-size 64", TUFTS),
    "lod-mask": ("--dither-size 16", PLANTS),
    "shadow-proxy": ("--size 256", PLANTS),
    "wind-field": ("--size 32 --frames 16 --terrain", FLOORS),
    "fracture": ("--shards 8 --frames 12", PIECES + PROPS),
    "height-map": ("--size 128 --color-size 64", FLOORS),
    "flow-map": ("--size 64 --pattern-size 64 --obstacles", HOUSE + found("kit_dungeon/pillar.glb")),
    "shore": ("--size 128 --grid 32 --sea-level 0.5", HOUSE + found("kit_dungeon/stairs.glb")),
    "cloud-volume": ("--size 32", PROPS + found("trees/bush*")),
    "lightmap": ("--size 256 --samples 8 --sky 1", PIECES + HOUSE + SHARDS),
    "light-probes": ("--samples 256 --sky 1", KITS + HOUSE),
    "capsules": ("--count 6", PROPS + found("trees/tree_xillute*", "kit_dungeon/column*")),
    "face-shadow": ("--size 128", CHARACTER),
    "toon-mesh": ("", PIECES + PROPS),
    "toon-maps": ("--size 256", PROPS + found("kit_dungeon/wall.glb", "kit_castle/castle_wall.fbx")),
    "toon": ("--size 256 --face-size 128", CHARACTER),
}
# These take no source, or one that none of the files is: motion, an HDR image, a lit scene, or another bake.
UNSUITED = {"ocean", "cloud-layers", "sky", "trail", "wind-volume", "foliage"}

# The manual's refusals that these files meet.
REFUSALS = {
    "pivot-painter": "--scale",
    "lod-mask": "one part|--scale",
    "shadow-proxy": "--scale",
}


def test_every_kind_is_accounted_for():
    assert SUITED.keys() | UNSUITED == BAKERS.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "source"),
    [
        pytest.param(kind, source, id=f"{kind}-{source[0].stem if len(source) == 1 else source[0].parent.name}")
        for kind, (_, sources) in SUITED.items()
        for source in sources
    ],
)
def test_it_bakes_and_passes_for_every_target(kind, source, run):
    for target in TARGETS:
        words = SUITED[kind][0].split()
        code, out, err = run(kind, "--name", "real", "--out", target, "--target", target, "--check", *words, *source)
        is_foreseen = code == 2 and kind in REFUSALS and re.search(REFUSALS[kind], err)
        assert code == 0 or is_foreseen, f"{target}: {out}{err}"
        print(f"{target}: {err or 'passed'}")
