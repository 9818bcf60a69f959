"""Materials of more and more texels."""

from pathlib import Path

from benchmarks.workloads import Size, Work
from benchmarks.workloads._maps import stony_maps, written


def build(size: Size, folder: Path) -> Work:
    side = size.pick(256, 1024, 3248)
    return Work(f"Five maps of {side}²", files=written(stony_maps(side), folder))
