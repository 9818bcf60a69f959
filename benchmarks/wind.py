"""The two winds and a plant under them: `python -m benchmarks.wind`. Their pages give the method."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from bakehouse import api
from bakehouse.scene.console import quiet
from benchmarks.running import bakehouse_costs, print_table
from sample_blends.make_windy_meadow import build

PLACED, STIRRED = ("Tornado", "Gust", "Blast"), ("Fan", "Ball", "Boulder", "Ground")
CASES = {
    "wind-field": {
        "128², 64 frames": ((), {}),
        "The same for `unreal`": ((), {"target": "unreal"}),
        "With terrain and three empties": (PLACED, {"terrain": "Ground"}),
        "Those at 256², 160 frames": (PLACED, {"terrain": "Ground", "size": 256, "frames": 160}),
    },
    "wind-volume": {
        "32x32x16, 120 frames": (STIRRED, {"end": 120}),
        "The same for `unreal`": (STIRRED, {"end": 120, "target": "unreal"}),
        "1,200 frames": (STIRRED, {"end": 1200}),
        "64x64x32, 150 frames": (STIRRED, {"end": 150, "size": 64, "layers": 32}),
    },
}
Row = dict[str, float]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def as_command(kind: str, objects: tuple[str, ...], settings: dict[str, Any], level: Path) -> Row:
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    source = [level, "--objects", *objects] if objects else []
    return bakehouse_costs(kind, *source, *flags, "--out", level.with_name("baked"))


def in_process(kind: str, objects: tuple[str, ...], settings: dict[str, Any], level: Path) -> Row:
    """From the open file to the written files."""
    given = settings | ({"terrain": bpy.data.objects[settings["terrain"]]} if "terrain" in settings else {})
    source = [bpy.data.objects[each] for each in objects] or None
    bake, seconds = timed(lambda: api.bake(kind, source, out=level.with_name("baked"), **given))
    report, checking = timed(lambda: api.check(bake))
    assert report.passed, report
    found = {each.name: each.measured or 0.0 for each in report.findings}
    megabytes = bake.files[kind.removeprefix("wind-")].path.stat().st_size / 1e6
    row = {"Bake, s": seconds, "Check, s": checking, "Flipbook, MB": megabytes}
    if kind == "wind-field":
        return row | {"Tile": found["tile"], "Loop": found["loop"], "Mean, %": 100 * found["mean"]}
    return row | {"Divergence, %": 100 * found["divergence"] / bake.metrics["divergence_before"]}


def plants(out: Path) -> dict[str, Row]:
    """The time to join them, beside that of their own bakes."""
    objects = bpy.data.objects
    winds = {
        "field": api.bake("wind-field", out=out, name="field"),
        "volume": api.bake("wind-volume", [objects[each] for each in STIRRED], out=out, name="volume"),
    }
    rows = {}
    for name, kind, source in (("Tree", "pivot-painter", objects["Tree"]), ("Grass", "grass-cluster", None)):
        plant, own = timed(lambda kind=kind, source=source: api.bake(kind, source, out=out))
        joining = timed(lambda plant=plant: api.bake("foliage", plant, out=out, **winds))[1]
        rows[name] = {"Its own bake, s": own, "Joining, s": joining}
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build()
        with quiet():
            bpy.ops.wm.save_as_mainfile(filepath=str(level := Path(folder) / "level.blend"))
        # A process starts with its parent's peak of memory, so the commands come first.
        commands = {
            (kind, name): as_command(kind, *case, level) for kind in CASES for name, case in CASES[kind].items()
        }
        api.bake("wind-field", out=folder, size=16, frames=16)  # The first pays for the imports.
        for kind, cases in CASES.items():
            print_table(
                kind, {name: in_process(kind, *case, level) | commands[kind, name] for name, case in cases.items()}
            )
        print_table("foliage", plants(Path(folder)))


if __name__ == "__main__":
    main()
