"""An artist's fields of more and more blades, and hard switches between the same levels."""

from pathlib import Path

import bpy

from bakehouse import api
from bakehouse.bakers.lod_mask.pull_back import PullBack
from bakehouse.pipeline.sources import load_source
from bakehouse.pipeline.storage import read_files
from benchmarks.workloads import Rivalry, Size, Work
from benchmarks.workloads._plants import add_field


def build(size: Size, _folder: Path) -> Work:
    return Work(add_field(size.pick(1000, 10_000, 100_000)))


def peers(folder: Path) -> list[Rivalry]:
    add_field(1000)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "field.blend"))
    bake = api.bake("lod-mask", folder / "field.blend", out=folder)
    pull_back, peer = PullBack(read_files(bake), load_source(bake.job)), "Hard switches"
    error, change = pull_back.worst()
    hard_error = abs(pull_back.coverage(pull_back.hard[-1]) - 1)
    return [
        Rivalry("Largest change between frames, cm²", peer, 1e4 * change, 1e4 * pull_back.hard_change()),
        Rivalry("Largest error of coverage, %", peer, 100 * error, 100 * hard_error),
    ]
