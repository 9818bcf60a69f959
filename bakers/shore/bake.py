"""From a terrain to the maps of its coast, the wave's profile and the grid."""

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length
from ...core.blurring import blurred
from ...core.errors import InputError
from ...core.height_grid import Area, area_round
from ...core.texture import Content, Sampling, Texture, to_bytes
from ...core.vector_texels import vector_code
from ...scene.model import Model
from ..common.water.detail import detail_map
from ..common.water.grid import grid_mesh, grid_values
from ..declaration import Run
from .coast import coast_of
from .floor import floor_of
from .profile import wave_profile
from .settings import Settings
from .surf import reach_of, surf_of, wavelength_at
from .waves import BREAKS, MOST_CROWDED

MAP = Sampling(mipmaps=False, exact=True)
HIGHEST_LAND, DEEPEST_SEA = 10.0, 100.0
"""In wave heights. The depths stop here, so that 16 bits hold the shallows finely."""
STEEPEST = 1 / 7
"""No wave is higher than this share of its length."""


def area_of(terrain: Model, settings: Settings) -> Area:
    return area_round(terrain.points(), settings.size, reach_of(settings))


def bake(terrain: Model, settings: Settings, run: Run) -> Baked:
    height, wavelength = settings.wave_height, _wavelength(settings)
    area, code = area_of(terrain, settings), vector_code(run.target, 1.0)
    run.progress.step(0.0, 0.3, "Sounding")
    floor = floor_of(terrain, area, settings)
    run.progress.step(0.3, 0.6, "Finding the coast")
    coast = coast_of(floor.depths)
    run.progress.step(0.6, 1.0, "Running waves")
    distances = coast.distances * np.float32(area.texel)
    surf = surf_of(floor.depths, distances, area.texel, settings)
    depths = floor.depths.clip(-HIGHEST_LAND * height, DEEPEST_SEA * height)
    channels = np.dstack([depths, distances, surf.counts, surf.depths])
    spans = np.array([max(float(abs(channels[..., at]).max()), 1e-3) for at in range(4)], np.float32)
    ways = np.dstack([coast.ways.real, -coast.ways.imag, np.zeros_like(depths)])
    headings = surf.headings * (wavelength / MOST_CROWDED * 127 / 255) + 128 / 255
    textures = {
        "coast": Texture(code.texels(channels / spans), sampling=MAP, is_noisy=True),
        "direction": Texture(code.texels(ways), Content.VECTOR, MAP, is_noisy=True),
        "surf": Texture(to_bytes(np.dstack([*headings, _shown(floor.is_real, area, wavelength)])), sampling=MAP),
        "profile": Texture(code.texels(wave_profile(settings.curl)), sampling=MAP),
        "detail": detail_map(run.seed),
    }
    grid = settings.grid, np.append(area.corner, settings.sea_level), area.extent
    shader = {
        **grid_values(*grid, 1.5 * height),
        "maps_zero": code.zero,
        "maps_scale": code.scale,
        "spans_depth": Length(float(spans[0])),
        "spans_distance": Length(float(spans[1])),
        "spans_count": float(spans[2]),
        "spans_felt": Length(float(spans[3])),
        "breaker_height": Length(height),
        "breaker_length": Length(wavelength),
        "breaker_period": settings.wave_period,
    }
    metrics = {"coast_length": coast.length * area.texel, "texel": area.texel, "period": settings.wave_period}
    return Baked(textures, {"mesh": grid_mesh(*grid)}, shader, metrics=metrics)


def _wavelength(settings: Settings) -> float:
    wavelength = wavelength_at(BREAKS, settings)
    if settings.wave_height > STEEPEST * wavelength:
        raise InputError(
            f"Waves that come every {settings.wave_period:g} s are {wavelength:.2g} m long, and cannot be "
            f"{settings.wave_height:g} m high. Raise --period, or lower --wave-height."
        )
    return wavelength


def _shown(is_real: Array, area: Area, wavelength: float) -> Array:
    """How much of the floor may be seen. The water clouds over towards the terrain's edge, and hides it."""
    return np.clip(2 * blurred(is_real, 0.2 * wavelength / area.texel) - 1, 0, 1)
