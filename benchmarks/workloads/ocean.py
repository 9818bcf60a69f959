"""Seas of more and more texels."""

from pathlib import Path

from benchmarks.workloads import Size, Work


def build(size: Size, _folder: Path) -> Work:
    side, frames = size.pick((64, 16), (512, 64), (1024, 160))
    return Work(f"{side}², {frames} frames", {"size": side, "frames": frames})
