"""Height maps of more and more texels."""

from pathlib import Path

import numpy as np

from bakehouse.core.texture import to_type
from benchmarks.cone_step import baseline_time, cone_time
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._maps import stony_heights, written


def build(size: Size, folder: Path) -> Work:
    side = size.pick(256, 1024, 3248)
    heights = to_type(stony_heights(side), np.uint16)[..., None]
    return Work(f"16-bit heights of {side}²", files=written({"height": heights}, folder))


def peers(_folder: Path) -> list[Rivalry]:
    heights = to_type(stony_heights(1024), np.uint16)
    peer = "A plain outward search in numpy, scaled up from 3,600 texels"
    return [Rivalry("CPU seconds for the cones of 1024²", peer, cone_time(heights), baseline_time(heights))]
