"""Height fog, integrated exactly along the ray, and coloured by the sky."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ....shading.functions import shader
from ....shading.language import (
    Float,
    Sampler,
    Vec3,
    Vec4,
    constant,
    cos,
    dot,
    exp,
    length,
    maximum,
    minimum,
    normalize,
    power,
    sin,
    smoothstep,
    vec3,
    vec4,
)
from ....shading.library.wind import in_world
from ....shading.material import Axes, Control, Paint, Placement, to_blender_axes
from .reading import Lamp, Sky, blurred_color, turned_about_z

BLUR, LIFT = 0.55, 0.2
"""The fog has the colour of the sky at this roughness, and at least this far above the horizon."""
FORWARD = 0.5
"""How much it scatters the sun onwards, as the g of Henyey and Greenstein."""
CONTROLS = {
    "fog_density": Control(0.004, "The share of light that a metre of it takes, at its base and below."),
    "fog_base": Control(0.0, "The height from which it thins, in metres of the world."),
    "fog_falloff": Control(30.0, "Over how many metres of height it thins to 37%."),
    "fog_start": Control(10.0, "The air is clear this near to the camera, in metres."),
    "fog_curve": Control(1.0, "1 is true fog. Above that, thin fog is clearer and thick fog closes sooner."),
    "fog_direction": Control(0.0, "The side that lean and tilt favour, in degrees from Blender's +X towards +Y."),
    "fog_lean": Control(0.0, "From 0 to 1: how much thicker it is towards that side, and thinner away from it."),
    "fog_tilt": Control(0.0, "Its layers rise towards that side by so many degrees, about the world's origin."),
    "fog_band_density": Control(0.0, "The density in the middle of a further band, such as a layer of mist."),
    "fog_band_height": Control(40.0, "The height of that middle, in metres."),
    "fog_band_thickness": Control(20.0, "From the band's bottom to its top, in metres."),
    "fog_tint": Control((1.0, 1.0, 1.0), "Multiplies its colour."),
    "fog_glow": Control(0.5, "How much the sun lights it, above all when seen against the sun."),
}


class Band(NamedTuple):
    density: Float
    height: Float
    thickness: Float


class Fog(NamedTuple):
    density: Float
    base: Float
    falloff: Float
    start: Float
    curve: Float
    direction: Float
    lean: Float
    tilt: Float
    band: Band
    tint: Vec3
    glow: Float


def _mean(integral: Callable[[Float], Float], first: Float, last: Float) -> Float:
    """Of a profile between two heights. A level ray gets a slight rise, or this would be 0 over 0."""
    middle, half = (first + last) / 2, maximum(abs(last - first) / 2, 0.01)
    return (integral(middle + half) - integral(middle - half)) / (2 * half)


@shader
def fog_amount(start: Vec3, ray: Vec3, distance: Float, fog: Fog) -> Float:
    """The share that fog hides of a point at a distance along a unit ray. In metres, with Z up."""
    side, tilt = turned_about_z(vec3(1.0, 0.0, 0.0), fog.direction), fog.tilt * (math.pi / 180)
    up, run = vec3(0.0, 0.0, cos(tilt)) - side * sin(tilt), maximum(distance - fog.start, 0.0)
    heights = [dot(start + ray * each, up) for each in (distance - run, distance)]
    falloff, thickness = maximum(fog.falloff, 1e-3), maximum(fog.band.thickness, 1e-3)
    layer = _mean(lambda x: minimum(x, 0.0) - exp(-maximum(x, 0.0)), *((each - fog.base) / falloff for each in heights))
    band = _mean(lambda x: smoothstep(-0.5, 0.5, x), *((each - fog.band.height) / thickness for each in heights)) / 1.5
    depth = (layer * fog.density + band * fog.band.density) * run * maximum(1 + fog.lean * dot(ray, side), 0.0)
    return 1 - exp(-power(minimum(depth, 1000.0), fog.curve))


@shader
def height_fog(
    point: Vec3, camera: Vec3, fog: Fog, sky: Sky, key: Lamp, axes: Axes, units_per_metre: Float, levels_map: Sampler
) -> Vec4:
    """The fog before a point of the world: its colour, and how far to mix towards that."""
    start, way = (to_blender_axes(each, axes) / units_per_metre for each in (camera, point - camera))
    ray = normalize(way)
    seen = turned_about_z(ray, -sky.turn)
    light = blurred_color(vec3(seen.x, seen.y, maximum(abs(seen.z), LIFT)), constant(BLUR), levels_map)
    spread = 1 + FORWARD**2 - 2 * FORWARD * dot(seen, to_blender_axes(key.toward, axes))
    glow = power(spread, -1.5) * fog.glow * ((1 - FORWARD**2) / (4 * math.pi))
    color = (light + key.color * glow) * fog.tint * sky.strength
    return vec4(color.x, color.y, color.z, fog_amount(start, ray, length(way), fog))


@shader
def fog_surface(
    position: Vec3,
    viewer: Vec3,
    placement: Placement,
    fog: Fog,
    sky: Sky,
    key: Lamp,
    axes: Axes,
    units_per_metre: Float,
    levels_map: Sampler,
) -> Paint:
    """A further pass over any mesh, which puts it in the fog."""
    haze = height_fog(in_world(position, placement), viewer, fog, sky, key, axes, units_per_metre, levels_map)
    return Paint(haze.xyz, haze.w)
