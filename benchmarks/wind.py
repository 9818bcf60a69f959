"""What the checks measure of the sample's two winds: `python -m benchmarks.wind`."""

import tempfile
from typing import Any

import bpy

from bakehouse import api
from benchmarks.running import print_table
from sample_blends.make_windy_meadow import build


def measures(kind: str, names: list[str], out: str, **settings: Any) -> dict[str, float]:
    """The check's findings, and the bake's metrics."""
    bake = api.bake(kind, [bpy.data.objects[each] for each in names] or None, out=out, **settings)
    report = api.check(bake)
    assert report.passed, report
    return {each.name: each.measured or 0.0 for each in report.findings} | bake.metrics


def field(names: list[str], out: str, **settings: Any) -> dict[str, float]:
    found = measures("wind-field", names, out, **settings)
    return {"Tile": found["tile"], "Loop": found["loop"], "Mean, %": 100 * found["mean"]}


def volume(out: str, **settings: Any) -> dict[str, float]:
    found = measures("wind-volume", ["Fan", "Ball", "Boulder", "Ground"], out, end=120, **settings)
    return {"Divergence, %": 100 * found["divergence"] / found["divergence_before"]}


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        build()
        placed = field(["Tornado", "Gust", "Blast"], out, terrain=bpy.data.objects["Ground"])
        print_table("wind-field", {"The default": field([], out), "With terrain and three empties": placed})
        print_table("wind-volume", {"The default": volume(out), "For unreal": volume(out, target="unreal")})


if __name__ == "__main__":
    main()
