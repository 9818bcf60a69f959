"""A surface for blades whose normals were softened, which looks the same from both sides."""

from dataclasses import replace

from ..composing import composed
from ..functions import shader
from ..language import Vec3, Vec4, dot, maximum, normalize, select
from ..material import Axes, Surface
from .pivots import SURFACE_CONTROLS, foliage_surface

ROUGHNESS = 0.6
LEAST_FACING = 0.35
CONTROLS = {
    name: replace(each, default={"vertex_tint": 1.0, "roughness": ROUGHNESS}.get(name, each.default))
    for name, each in SURFACE_CONTROLS.items()
}


@shader
def seen_normal(normal: Vec3, up: Vec3, to_eye: Vec3) -> Vec3:
    """A softened normal points upward, unless an engine has turned it round on a back face, which would be dark.

    It may also point away from the eye, where it would mirror the sky as a grey haze.
    """
    upward = normal * select(dot(normal, up) < 0, -1.0, 1.0)
    return normalize(upward + to_eye * maximum(LEAST_FACING - dot(upward, to_eye), 0))


@shader
def grass_normal(position: Vec3, normal: Vec3, eye: Vec4, axes: Axes) -> Vec3:
    return seen_normal(normal, axes.z, normalize(eye.xyz - position * eye.w))


grass_surface = composed(
    "grass_surface",
    "The colour map times the vertex colour. Give each of the mesh's materials its own map, or none.",
    (foliage_surface, grass_normal),
    Surface,
    # Inline, since the engines' wrappers must see which results are constants or inputs.
    lambda shaded, seen: shaded(inline=True, normal=seen()),
)
