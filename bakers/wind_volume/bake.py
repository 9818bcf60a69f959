"""From force fields, moving objects and obstacles to the flipbook of slices, and the vanes that show it."""

import math

import numpy as np

from ...core.baked import Baked
from ...core.errors import InputError
from ..common.winds.storing import stored_wind
from ..declaration import Run, Sources
from .settings import Settings
from .simulation import Simulation
from .stage import Stage
from .vanes import vanes


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    stage = Stage(sources, settings, run.target)
    simulation = Simulation(stage, settings, run.seed)
    wind = stored_wind("volume", stage.layout, simulation.frames(), run.target, run.progress.step(0, 1, "Simulating"))
    if wind.top_speed < 1e-4:
        raise InputError(
            "The air stays still: what drives it has no strength, or is outside the volume or inside an obstacle. "
            "Mend that, or place the volume with --bounds."
        )
    rest = vanes(stage.layout, simulation.is_solid)
    metrics = {
        "frames": stage.layout.book.frames,
        "top_speed": wind.top_speed,
        "divergence_before": math.sqrt(np.mean(simulation.divergences)),
        "solid_cells": int(simulation.is_solid.sum()),
        **({"ignored_fields": stage.ignored_fields} if stage.ignored_fields else {}),
    }
    return Baked({"volume": wind.texture}, rest.meshes, wind.shader | rest.shader, {}, metrics, rest.vertex_data)
