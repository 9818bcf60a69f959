"""A plain surface to try the outline on. The toon material takes its place."""

from ...core.baked import Baked
from ...shading.functions import shader
from ...shading.language import Float, Sampler, Vec2, Vec3, constant, mix
from ...shading.library.outline import hull_material
from ...shading.library.pivots import SURFACE_CONTROLS, foliage_surface
from ...shading.material import Control, Material, OwnMap, Surface
from .settings import Settings

CONTROLS = {name: SURFACE_CONTROLS[name] for name in ("tint", "vertex_tint", "roughness")} | {
    "foot_tint": Control((0.8, 0.8, 0.85), "Multiplies the colour at the bottom, and fades out towards the top.")
}


@shader
def graded_surface(
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    vertex_color: Vec3,
    gradient: Float,
    tint: Vec3,
    vertex_tint: Float,
    roughness: Float,
    foot_tint: Vec3,
    color_map: Sampler,
) -> Surface:
    """The source's colours, darker towards the feet in any pose."""
    graded = mix(tint * foot_tint, tint, gradient)
    return foliage_surface.body(
        position, normal, uv, uv_dx, uv_dy, vertex_color, graded, vertex_tint, roughness, constant(0), color_map
    )


def material(settings: Settings, baked: Baked) -> Material:
    outline = hull_material(settings.outline_width)
    return Material(None, graded_surface, CONTROLS, {"color": OwnMap()}, others={"outline": outline})
