"""Villages with more and more probes."""

from pathlib import Path

from benchmarks.light_probes import against_panoramas
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._village import add_village, village_bounds
from sample_blends.room import add_volume


def build(size: Size, _folder: Path) -> Work:
    cottages, (x, y, z) = size.pick((1, (4, 4, 4)), (4, (16, 8, 4)), (36, (32, 40, 4)))
    add_village(cottages)
    add_volume("Air", village_bounds(cottages), (x, y, z))
    return Work(f"{x * y * z:,} probes among {10 * cottages} objects")


def peers(folder: Path) -> list[Rivalry]:
    village = add_village(4)
    add_volume("Air", village_bounds(4), (16, 8, 4))
    theirs, ours = against_panoramas(village, folder).values()
    return [
        Rivalry(measure, "A 32x16 panorama each", ours[key], theirs[key])
        for key, measure in (("s", "Seconds for 512 probes"), ("noise, %", "Noise, %"))
    ]
