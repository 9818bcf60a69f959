"""Reads the sky and its levels. Within these shaders, directions have Z up and are those of the unturned sky."""

import math
from typing import NamedTuple

from ....shading.functions import shader
from ....shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    clamp,
    cos,
    floor,
    maximum,
    minimum,
    mix,
    modulo,
    saturate,
    select,
    sin,
    vec2,
    vec3,
)
from ....shading.library.skies import panorama_uv
from ....shading.material import Axes, Control, to_blender_axes, to_mesh_axes

LEVELS, ACROSS, FIRST_ROUGHNESS = 16, 4, 0.1
"""The blurred levels, whose roughness rises evenly to 1, and how many lie in a row."""
CONTROLS = {
    "sky_strength": Control(1.0, "Scales the sky's light."),
    "sky_turn": Control(0.0, "Turns the sky anticlockwise from above, in degrees."),
}


class Sky(NamedTuple):
    strength: Float
    turn: Float


class Lamp(NamedTuple):
    toward: Vec3
    color: Vec3
    radius: Float


@shader
def turned_about_z(vector: Vec3, degrees: Float) -> Vec3:
    sine, cosine = sin(degrees * (math.pi / 180)), cos(degrees * (math.pi / 180))
    return vec3(vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine, vector.z)


@shader
def into_sky(direction: Vec3, axes: Axes, degrees: Float) -> Vec3:
    """From a direction of the world."""
    return turned_about_z(to_blender_axes(direction, axes), -degrees)


@shader
def panorama_color(direction: Vec3, frame: Axes, sky_map: Sampler) -> Vec3:
    """The texture wraps, so the poles must not read past their rows."""
    uv, margin = panorama_uv(to_mesh_axes(direction, frame)), 0.5 / sky_map.size.y
    return sky_map.sample(vec2(uv.x, clamp(uv.y, margin, 1 - margin))).xyz


@shader
def face_color(face: Float, across: Vec2, depth: Float, sky_map: Sampler) -> Vec3:
    margin = 0.5 / sky_map.size.y
    uv = clamp(across / maximum(depth, 1e-9) * 0.5 + 0.5, margin, 1 - margin)
    return sky_map.sample(vec2((face + uv.x) / 6, uv.y)).xyz


@shader
def cube_color(direction: Vec3, frame: Axes, sky_map: Sampler) -> Vec3:
    """One read for each axis. Within half a texel of an edge the faces mix, as in a GPU's seamless cube."""
    at = to_mesh_axes(direction, frame)
    size, (x, y, z) = abs(at), (at.x < 0, at.y < 0, at.z < 0)
    rivals = vec3(maximum(size.y, size.z), maximum(size.x, size.z), maximum(size.x, size.y))
    shares = saturate((size / maximum(rivals, 1e-9) - 1) * (sky_map.size.y / 2) + 0.5)
    total = (
        face_color(x, vec2(at.z * (2 * x - 1), -at.y), size.x, sky_map) * shares.x
        + face_color(y + 2, vec2(at.x, at.z * (1 - 2 * y)), size.y, sky_map) * shares.y
        + face_color(z + 4, vec2(at.x * (1 - 2 * z), -at.y), size.z, sky_map) * shares.z
    )
    return total / maximum(shares.x + shares.y + shares.z, 1e-9)


@shader
def level_color(uv: Vec2, level: Float, levels_map: Sampler) -> Vec3:
    """A cell's outer texels lie on the panorama's edges."""
    is_sharp, index = level < 0.5, maximum(level - 1, 0.0)
    cell = vec2(1.0, 0.5) * select(is_sharp, 1.0, 1 / ACROSS)
    corner = vec2(modulo(index, ACROSS), floor((index + 0.5) / ACROSS) + ACROSS) * cell * (1 - is_sharp)
    texel = 1 / levels_map.size
    return levels_map.sample(corner + texel * 0.5 + uv * (cell - texel)).xyz


@shader
def blurred_color(direction: Vec3, roughness: Float, levels_map: Sampler) -> Vec3:
    """Between the two nearest levels. Engines make their own mips of an image, so these are cells of one texture."""
    uv, low = panorama_uv(direction), saturate(roughness / FIRST_ROUGHNESS)
    level = low * low + saturate((roughness - FIRST_ROUGHNESS) / (1 - FIRST_ROUGHNESS)) * (LEVELS - 1)
    first = minimum(floor(level), LEVELS - 1)
    return mix(level_color(uv, first, levels_map), level_color(uv, first + 1, levels_map), level - first)


@shader
def sky_along(direction: Vec3, sky: Sky, axes: Axes, frame: Axes, sky_map: Sampler) -> Vec3:
    """The sky in a direction of the world."""
    return panorama_color(into_sky(direction, axes, sky.turn), frame, sky_map) * sky.strength


@shader
def blurred_along(direction: Vec3, roughness: Float, sky: Sky, axes: Axes, levels_map: Sampler) -> Vec3:
    """The sky as a rough mirror shows it. At a roughness of 1, it is the light on a white wall that faces that way."""
    return blurred_color(into_sky(direction, axes, sky.turn), roughness, levels_map) * sky.strength
