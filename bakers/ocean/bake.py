"""From the settings to the flipbooks, the table and the grid."""

import math
from typing import Any

import numpy as np

from ...core.baked import Baked, Length
from ...core.flipbook import SAMPLING
from ...core.texture import Content, Texture
from ...core.vector_texels import vector_code
from ..common.water.detail import detail_map
from ..common.water.dispersion import frequency_of
from ..common.water.grid import grid_mesh, grid_values
from ..declaration import Run, Sources
from .caustics import caustics_of
from .frames import breaking_share, far_book, played, sway_factors
from .sea import Sea, sea_of
from .settings import Settings
from .table import table_document

FARTHEST, MARGIN = 7.0, 5.0
"""In deviations: no water moves farther, and hardly any as far as the grid's margin."""
RIPPLE_TEXELS, RIPPLE_CYCLES = 24.0, 12.0
"""The detail map's side in the sea's texels, and how many of its usual ripples lie along that."""


def bake(_: Sources | None, settings: Settings, run: Run) -> Baked:
    sea = sea_of(settings, run.seed, run.target)
    deviations = [sea.waves.deviation(each) for each in (*sway_factors(sea, settings.choppiness), 1.0)]
    code, split = vector_code(run.target, FARTHEST * max(deviations)), 0.6 if settings.caustics else 1.0
    frames = played(sea, settings, code, run.progress.step(0.0, split, "Raising waves"))
    textures = {
        "displacement": Texture(frames.displacement, Content.VECTOR, SAMPLING, is_noisy=True),
        "normal": Texture(frames.normal, Content.MESH_NORMAL, SAMPLING, is_noisy=True),
        "far": Texture(frames.far, Content.MESH_NORMAL, SAMPLING, is_noisy=True),
        "detail": detail_map(run.seed),
    }
    shader = _values(sea, settings) | {"sea_zero": code.zero, "sea_scale": Length(code.scale)}
    if settings.caustics:
        caustics = caustics_of(sea, settings, run.seed, run.progress.step(split, 1.0, "Focusing light"))
        textures["caustics"] = Texture(caustics.pixels, sampling=SAMPLING)
        shader |= caustics.book.values("caustics_book")
        shader |= {"caustics_extent": Length(caustics.extent), "caustics_rate": settings.frames / caustics.duration}
    metrics = {
        "wave_height": 4 * deviations[2],
        "wavelength": sea.spectrum.wavelength,
        "period": math.tau / sea.spectrum.peak,
        "extent": sea.extent,
        "duration": sea.duration,
    }
    table = table_document(frames.heights, sea.extent, sea.duration, run.target)
    grid = settings.grid, np.array([-0.5, -0.5, 0]) * sea.extent, np.full(2, sea.extent)
    shader |= grid_values(*grid, MARGIN * max(deviations))
    return Baked(textures, {"mesh": grid_mesh(*grid)}, shader, metrics=metrics, documents={"heights": table})


def _values(sea: Sea, settings: Settings) -> dict[str, Any]:
    waves, heading, side = sea.waves, sea.spectrum.heading, RIPPLE_TEXELS * sea.texel
    tilts = np.square(abs(waves.amplitudes) * np.sin(waves.wavenumbers * sea.texel))
    swings = float(frequency_of(np.array(math.tau * RIPPLE_CYCLES / side), settings.depth)) * sea.duration / math.tau
    return {
        **sea.book.values("sea_book"),
        **far_book(sea.book).values("far_book"),
        "sea_extent": Length(sea.extent),
        "sea_rate": sea.book.frames / sea.duration,
        "wave_height": Length(4 * waves.deviation()),
        "wave_tilt": waves.deviation(waves.wavenumbers) / math.sqrt(2),
        "wave_heading": (math.cos(heading), math.sin(heading)),
        "wave_likeness": float((tilts * np.cos(math.tau * waves.swings / waves.frames)).sum() / tilts.sum()),
        "wave_streaks": min(6 * breaking_share(settings), 0.45),
        "ripple_side": Length(side),
        "ripple_laps": max(round(0.6 * swings / RIPPLE_CYCLES), 1),
    }
