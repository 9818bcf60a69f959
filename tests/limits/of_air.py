"""The limits of the winds, trails and water."""

from build import cube, empty
from moving import frames, keyed
from waters import land

from . import refused, saved


def _slow_level(count):
    """Sampling all its frames would take minutes."""
    frames(1, count)
    block = keyed(cube(), "location", {1: (0, 0, 0.5), count: (9, 9, 0.5)})
    block.modifiers.new("Dense", "SUBSURF").render_levels = 6
    block.modifiers.new("Waves", "WAVE")
    return saved()


def _terrain():
    land(lambda x, y: x / 20 + 0 * y)
    return saved()


WITHOUT_A_SOURCE = {
    "wind-field --size 2048 --frames 4096": "the limit is 8192",
    "wind-field --size 1024 --frames 226 --target unreal": "the limit is 16384",
    "wind-field --extent 0.9": "Use 1 or more",
    "wind-volume missing.glb --size 256 --layers 33": "the limit is 2,097,152",
    "wind-volume missing.glb --extent 0.09": "Use 0.1 or more",
    "trail missing.glb --size 15": "Use at least 16",
    "ocean --size 1024": "the limit is 8192",
    "ocean --size 1024 --frames 65 --target godot": "the limit is 67,108,864",
    "ocean --size 2048 --frames 16 --target godot --wind 40 --depth 1": "Raise --depth",
    "ocean --size 2048 --frames 16 --target godot --extent 20000": "Raise --size",
    "ocean --table-size 24": "Raise --table-size",
    "ocean --extent 50": "Raise --extent",
    "ocean --duration 5": "Raise --duration",
    "ocean --duration 600": "Raise --frames",
}
for line, text in WITHOUT_A_SOURCE.items():
    refused(text, name=line.replace(" ", ""))(lambda line=line: line.split())


@refused("the limit is 8192", "--frames")
def wind_field_flipbook_before_its_empties_are_sampled():
    for index in range(200):
        keyed(empty("Gust"), "location", {1: (0, 0, 0), 9: (index, 0, 0)})
    return "wind-field", saved(), "--duration", 600, "--frames", 4096


@refused("less than the terrain's")
def wind_field_smaller_than_its_terrain():
    return "wind-field", _terrain(), "--terrain", "Land", "--extent", 99


@refused("the limit is 1,000")
def wind_speed():
    empty("Gust")["bakehouse_speed"] = 1e6
    return "wind-field", saved()


@refused("4,097 frames of 32x32x16", "--layers")
def wind_volume_flipbook():
    return "wind-volume", _slow_level(4097)


@refused("the limit of 100,000")
def wind_volume_frames():
    return "wind-volume", _slow_level(100_001), "--size", 8, "--layers", 4, "--target", "godot"


@refused("the limit of 20,000")
def trail_frames():
    return "trail", _slow_level(20_001), "--every", 1000


@refused("2,000 frames of 512x512", "--every")
def trail_flipbook_over_an_area():
    return "trail", _slow_level(2000), "--cover", "snow", "--area", 0, 0, 9, 9, "--substeps", 16


@refused("2048x2048x8", "--every")
def trail_flipbook_over_its_tracks():
    keyed(cube(), "location", {1: (0, 0, 0.5), 250: (9, 9, 0.5)})
    return "trail", saved(), "--size", 2048, "--layers", 8


@refused("Raise --period")
def shore_waves_too_steep():
    return "shore", _terrain(), "--size", 4096, "--wave-height", 5, "--period", 2


@refused("no coast", "--sea-level")
def shore_with_no_coast():
    return "shore", _terrain(), "--sea-level", 50
