"""The thinning, then any wind; and a plain surface that can cross-fade."""

from ...core.baked import Baked
from ...shading.composing import alpha_times
from ...shading.functions import shader
from ...shading.language import Float, Sampler, Vec2, length, log2, maximum
from ...shading.library import grass, thinning, wind
from ...shading.library.cross_fade import cross_fade, fade_controls
from ...shading.library.pivots import SURFACE_CONTROLS, foliage_surface, wind_vertex
from ...shading.material import Control, Material, OwnMap
from .settings import Method, Settings

FADE = 1.25
"""With no thinning, the fade ends this many times as far away as it starts."""
MIP_CONTROLS = {"mip_alpha": Control(0.25, "Raises the alpha by this share a mip. 0 for mips that keep coverage.")}


@shader
def mip_gain(uv_dx: Vec2, uv_dy: Vec2, mip_alpha: Float, color_map: Sampler) -> Float:
    """Plain mips wear a far cut-out away, and a widened one less. Raising the alpha keeps both nearly whole."""
    texels = maximum(length(uv_dx * color_map.size), length(uv_dy * color_map.size))
    return 1 + mip_alpha * log2(maximum(texels, 1))


def material(settings: Settings, baked: Baked) -> Material:
    sways, is_grass = "sway" in baked.channels, "clump" in baked.channels
    surface, own = (grass.grass_surface, grass.CONTROLS) if is_grass else (foliage_surface, SURFACE_CONTROLS)
    controls = own | MIP_CONTROLS | (wind.CONTROLS if sways else {})
    if settings.method == Method.THIN:
        vertex = thinning.thinning_vertex(baked.channels)
        controls |= thinning.CONTROLS | fade_controls((0.0, 0.0))
    else:
        vertex, start = wind_vertex(baked.channels) if sways else None, baked.shader.get("fade_start", 0.0)
        controls |= fade_controls((start, FADE * start))
    return Material(vertex, alpha_times(surface, mip_gain, cross_fade), controls, {"color": OwnMap()})
