"""From settings, empties and terrain to the flipbook, the fine noise and the leaves."""

from dataclasses import replace

import numpy as np

from ...core.baked import Baked, Point
from ...core.noise import tiling_noise
from ...core.texture import Sampling, Texture, to_bytes
from ...shading.library.wind_maps import FINE_SPAN
from ..common.winds.storing import stored_wind
from ..declaration import Run, Sources
from .field import Field
from .leaves import leaf_life, leaves
from .settings import Settings

FINE_TEXELS, TUFT_TEXELS = 128, 3.0
FINE_WAVELENGTH = 10.0
"""In texels. Spots of such noise that are half a tuft apart are still more alike than not."""
FINE_HERTZ = 1.2


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    field = Field(sources, settings, run.seed, run.target)
    frames = enumerate(map(field.frame, range(settings.frames)))
    wind = stored_wind("field", field.layout, frames, run.target, run.progress.step(0.0, 1.0, "Blowing"))
    rest = besides_frames(field, settings, run.seed)
    return replace(
        rest,
        textures={"field": wind.texture} | rest.textures,
        shader=wind.shader | rest.shader,
        metrics={
            "mean_speed": settings.mean_speed,
            "top_speed": wind.top_speed,
            "gust_speed": field.ambient.gust_speed,
            "placed": len(field.placed),
        },
    )


def besides_frames(field: Field, settings: Settings, seed: int) -> Baked:
    random, heading = np.random.default_rng([seed, 3]), field.ambient.heading
    noises = [tiling_noise((FINE_TEXELS,) * 2, FINE_WAVELENGTH, random) for _ in range(4)]
    fine = Texture(to_bytes(np.dstack(noises) / FINE_SPAN + 0.5), sampling=Sampling(True, mipmaps=False, exact=True))
    repeats = max(round(field.layout.extent / (settings.fine_size * FINE_TEXELS / TUFT_TEXELS)), 1)
    mesh, data = leaves(field, settings, random)
    shader = {
        "field_mean": Point(np.append(heading * settings.mean_speed, 0)),
        "fine_strength": settings.fine,
        "fine_repeats": repeats,
        "fine_swings": max(round(FINE_HERTZ * settings.duration), 1),
        "leaf_life": leaf_life(settings),
    }
    return Baked({"fine": fine}, {"mesh": mesh}, shader, vertex_data={"mesh": data})
