"""Villages of more and more objects."""

from pathlib import Path

from benchmarks.lightmap import against_operator
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._village import add_village


def build(size: Size, _folder: Path) -> Work:
    cottages = size.pick(1, 5, 50)
    add_village(cottages)
    return Work(f"A village of {10 * cottages} objects")


def peers(folder: Path) -> list[Rivalry]:
    theirs, ours = against_operator(add_village(5), folder).values()
    return [
        Rivalry(measure, "Blender's bake operator", ours[key], theirs[key])
        for key, measure in (("s", "Seconds for 50 objects, 1024², 16 samples"), ("error, %", "Mean error, %"))
    ]
