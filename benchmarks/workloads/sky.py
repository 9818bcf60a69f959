"""Panoramas of more and more texels, with a sun, and with grain so that they pack like photographs."""

from pathlib import Path

import numpy as np

from bakehouse.core.images import write_image
from bakehouse.core.panoramas import centers
from benchmarks.workloads import Size, Work


def build(size: Size, folder: Path) -> Work:
    width = size.pick(512, 2560, 8192)
    u, v = centers(width).astype(np.float32), centers(width // 2).astype(np.float32)[:, None]
    clouds = 1 + 0.4 * np.sin(12 * np.pi * u + 3 * np.sin(40 * v)) * np.sin(np.pi * v)
    clouds *= np.random.default_rng(0).random(clouds.shape, np.float32) * 0.1 + 0.95
    clouds[np.hypot(2 * (u - 0.3), v - 0.3) < 0.004] = 20_000
    colors = np.where(v < 0.5, (0.3 + v) * (0.7, 0.9, 1.4), (0.2, 0.17, 0.1)).astype(np.float32)
    write_image(folder / "noon.exr", (clouds[..., None] * colors[:, None]).astype(np.float16))
    return Work(f"An image of {width}x{width // 2}", files=[folder / "noon.exr"])
