"""What the comparisons of baked light with Blender's own ways share."""

import time
from collections.abc import Callable
from typing import Any

import bpy

from bakehouse.core.arrays import Array

SAMPLES, BOUNCES = 16, 4
Rows = dict[str, dict[str, float]]


def timed(work: Callable[[], Any]) -> tuple[Any, dict[str, float]]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), {"s": time.perf_counter() - wall, "CPU s": time.process_time() - cpu}


def in_cycles() -> Any:
    """The open scene."""
    scene: Any = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", SAMPLES, False
    return scene


def error(found: Array, wanted: Array) -> float:
    """In percent."""
    return 100 * float(abs(found - wanted).sum() / wanted.sum())
