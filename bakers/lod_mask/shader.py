"""The thinning, then any wind; and a plain surface that can cross-fade."""

from ...core.baked import Baked
from ...shading.library import grass, thinning, wind
from ...shading.library.cross_fade import fade_controls, fading
from ...shading.library.pivots import SURFACE_CONTROLS, foliage_surface, wind_vertex
from ...shading.material import Material, OwnMap
from .settings import Method, Settings

FADE = 1.25
"""With no thinning, the fade ends this many times as far away as it starts."""


def material(settings: Settings, baked: Baked) -> Material:
    sways, is_grass = "sway" in baked.channels, "clump" in baked.channels
    surface, own = (grass.grass_surface, grass.CONTROLS) if is_grass else (foliage_surface, SURFACE_CONTROLS)
    controls = own | (wind.CONTROLS if sways else {})
    if settings.method == Method.THIN:
        vertex = thinning.thinning_vertex(baked.channels)
        controls |= thinning.CONTROLS | fade_controls((0.0, 0.0))
    else:
        vertex, start = wind_vertex(baked.channels) if sways else None, baked.shader.get("fade_start", 0.0)
        controls |= fade_controls((start, FADE * start))
    return Material(vertex, fading(surface), controls, {"color": OwnMap()})
