"""A rigged character of more and more triangles."""

from pathlib import Path

from benchmarks.workloads import Size, Work
from benchmarks.workloads._characters import troll_work


def build(size: Size, _folder: Path) -> Work:
    return troll_work(size)
