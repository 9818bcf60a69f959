"""Pivot Painter's wind and the LOD mask's thinning, on a surface that looks the same from both sides."""

from dataclasses import replace

from ...core.baked import Baked
from ...shading.functions import shader
from ...shading.language import Float, Sampler, Vec2, Vec3, dot, select
from ...shading.library import thinning, wind
from ...shading.library.clumps import clumps_vertex
from ...shading.library.pivots import SURFACE_CONTROLS, foliage_surface
from ...shading.material import Axes, Material, OwnMap, Surface
from .settings import Settings

ROUGHNESS = 0.6


@shader
def grass_surface(
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    vertex_color: Vec3,
    tint: Vec3,
    vertex_tint: Float,
    roughness: Float,
    translucency: Float,
    axes: Axes,
    color_map: Sampler,
) -> Surface:
    """Softened normals point upward. One that does not was turned round on a back face, which would be dark."""
    upward = normal * select(dot(normal, axes.z) < 0, -1.0, 1.0)
    return foliage_surface(
        position, upward, uv, uv_dx, uv_dy, vertex_color, tint, vertex_tint, roughness, translucency, color_map
    )


def material(settings: Settings, baked: Baked) -> Material:
    defaults = {"vertex_tint": 1.0, "roughness": ROUGHNESS}
    surface = {name: replace(each, default=defaults.get(name, each.default)) for name, each in SURFACE_CONTROLS.items()}
    return Material(
        thinning.thinned_before(clumps_vertex),
        grass_surface if settings.soften or settings.cards else foliage_surface,
        wind.CONTROLS | thinning.CONTROLS | surface,
        {"color": OwnMap()},
    )
