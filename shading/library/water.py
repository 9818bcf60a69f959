"""The look of water, for the open sea and the shore. Vectors are in Blender's axes and in metres, unless said."""

from typing import NamedTuple

from ..functions import shader
from ..language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    length,
    log2,
    maximum,
    mix,
    normalize,
    saturate,
    select,
    smoothstep,
    sqrt,
    vec2,
    vec3,
    vec4,
)
from ..material import Axes, Control, Surface, to_blender_axes, to_mesh_axes

RIPPLE_SPAN = 8.0
"""How many deviations of the ripples' tilt lie between 0 and 1 in the detail map."""
FOAM_COLOR = (0.76, 0.79, 0.8)
CONTROLS = {
    "deep_color": Control((0.002, 0.02, 0.04), "Of deep water, linear."),
    "crest_color": Control((0.02, 0.2, 0.19), "Where light comes through a wave, linear."),
    "foam": Control(1.0, "Scales the foam."),
    "ripples": Control(1.0, "Scales the steepness of the finest waves."),
    "picture_rows": Control(1080.0, "The picture's height in pixels. With fewer, far water is smoother."),
}


class Sight(NamedTuple):
    to_eye: Vec3
    footprint: Float
    """About how much water a pixel covers, in metres."""


class Water(NamedTuple):
    tilt: Vec2
    """The normal's X and Y over its Z."""
    blur: Float
    """The deviation of the tilts that are too fine to be drawn."""
    color: Vec3
    cover: Float
    """The share that foam hides."""
    alpha: Float


class Finish(NamedTuple):
    color: Vec3
    normal: Vec3
    roughness: Float


@shader
def water_sight(
    position: Vec3, eye: Vec4, lens: Vec4, picture_rows: Float, axes: Axes, units_per_metre: Float
) -> Sight:
    """How a point of the water is seen. The position and the eye are in the mesh's space."""
    to_eye = to_blender_axes(eye.xyz - position * eye.w, axes)
    way = normalize(to_eye)
    pixel = 2 * lens.y / picture_rows * select(eye.w, length(to_eye), 1.0) / units_per_metre
    return Sight(way, pixel / sqrt(maximum(abs(way.z), 0.02)))


@shader
def water_detail(detail_map: Sampler, place: Vec2, along: Vec2, side: Float, drift: Float, footprint: Float) -> Vec4:
    """The detail map, `side` metres wide, turned `along` a direction and moved that way by `drift` of its sides.

    XY is the ripples' tilt, Z the foam's lace and W a slow noise.
    """
    across = vec2(-along.y, along.x)
    uv = vec2(dot(place, along) / side - drift, dot(place, across) / side)
    texel = detail_map.sample(uv, log2(maximum(footprint / side * detail_map.size.x, 1.0)))
    tilt = (along * (texel.x - 0.5) + across * (texel.y - 0.5)) * RIPPLE_SPAN
    return vec4(tilt.x, tilt.y, texel.z, texel.w)


@shader
def foam_cover(amount: Float, lace: Float, softness: Float) -> Float:
    """Thick foam is a sheet. As it thins, holes open in it, until only threads are left."""
    edge = 1 + softness - amount * (1 + 2 * softness)
    return smoothstep(edge - softness, edge + softness, lace) * saturate(amount * 8) * saturate(0.4 + 0.65 * amount)


@shader
def water_finish(water: Water, to_eye: Vec3, axes: Axes) -> Finish:
    """Seen from low down, waves hide their far sides. So the normal leans to the eye, and far water is not a mirror."""
    toward = normalize(vec2(to_eye.x, to_eye.y))
    above = dot(water.tilt, toward) + 0.45 * abs(to_eye.z)
    hidden = (sqrt(above * above + 4 * water.blur * water.blur) - above) * 0.5
    tilt = water.tilt + toward * (hidden * (1 - abs(to_eye.z)) * (1 - water.cover))
    normal = to_mesh_axes(normalize(vec3(tilt.x, tilt.y, 1.0)), axes)
    color, roughness = (
        mix(water.color, vec3(*FOAM_COLOR), water.cover),
        mix(sqrt(water.blur), constant(0.8), water.cover),
    )
    return Finish(color, normal, roughness)


def water_surface(water: Water, to_eye: Vec3, position: Vec3, axes: Axes) -> Surface:
    """Not a function of the shader, so that wrappers can see that it has no shadow or depth of its own."""
    (color, normal, roughness), one, none = water_finish(water, to_eye, axes), constant(1), constant(0)
    return Surface(color, water.alpha, normal, position, one, one, roughness, none, none, vec3(0, 0, 0))
