"""Walls of more and more stones, and edge collapse under the same cap."""

from pathlib import Path

from benchmarks.last_lod import alone, shape_rows
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._masonry import add_wall, mottled
from tests.generated_kit import rock

CAP = 36


def build(size: Size, _folder: Path) -> Work:
    return Work(add_wall(size.pick(7, 44, 139)))


def peers(folder: Path) -> list[Rivalry]:
    """On one closed surface. Edge collapse cannot join loose stones, and would lose by far on the wall."""
    rows = shape_rows(alone(mottled("Rock", rock(11))), folder, (CAP,))
    ours, measure = rows.pop(f"{CAP}: Bakehouse"), f"A rock's silhouette error at {CAP} vertices, 1 - IoU"
    return [Rivalry(measure, name.partition(": ")[2], 1 - ours["IoU"], 1 - row["IoU"]) for name, row in rows.items()]
