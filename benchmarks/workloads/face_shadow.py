"""Nine painted masks of more and more texels. The workload of `toon` bakes a face from its head."""

from pathlib import Path

import bpy  # noqa: F401 - It brings OpenImageIO.
import numpy as np

from bakehouse.core.arrays import Array
from benchmarks.workloads import Size, Work
from tests.faces import write_masks


def build(size: Size, folder: Path) -> Work:
    side = size.pick(128, 640, 2048)
    dusk = _dusk(side)
    masks = {index: dusk > share for index, share in enumerate(np.linspace(0, 1, 9))}
    return Work(f"Nine masks of {side}²", files=[write_masks(folder / "masks", masks)])


def _dusk(side: int) -> Array:
    """The share of the light's way at which each texel goes dark: a sweep from the left, with bumps and dents."""
    y, x = (np.indices((side, side), np.float32) + 0.5) / side
    bumps = np.random.default_rng(14).uniform((0.2, 0.2, -0.15), (0.8, 0.8, 0.15), (6, 3)).tolist()
    relief = sum(height * np.exp(-((x - u) ** 2 + (y - v) ** 2) / 0.004) for u, v, height in bumps)
    return (x + 0.3 * (y - 0.5) ** 2 * np.sin(2 * np.pi * x) + relief).clip(1e-3, 0.999)
