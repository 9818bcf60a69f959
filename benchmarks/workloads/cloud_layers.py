"""Noise of more and more texels. Its side is a power of two, so the large one has 16 times the usual."""

from pathlib import Path

from benchmarks.workloads import Size, Work


def build(size: Size, _folder: Path) -> Work:
    side = size.pick(256, 1024, 4096)
    return Work(f"Noise of {side}²", {"size": side})
