"""A face's shadow, from a map of the light's angle at which each point falls into it.

An angle is a share of half a turn about the head's up axis: 0 in front, 1/2 at the side, and 1 behind.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..functions import shader
from ..language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    atan2,
    clamp,
    cross,
    dot,
    length,
    minimum,
    normalize,
    select,
    smoothstep,
    vec2,
)
from ..material import Control

MARGIN = 1 / 1024
"""The light's angle stays this far from 0 and 1, so that texels of those values are never, and always, lit."""
OVERHEAD = 0.25
"""The sine of the angle from the up axis, within which a light's bearing means less and less."""
CRISPNESS = 30
"""How many times narrower the crisp edge is than the soft one."""
CONTROLS = {"face_softness": Control(0.1, "Half the width of the face's soft shadow, as a share of half a turn")}


class FaceLight(NamedTuple):
    """Each is 1 where it is lit."""

    crisp: Float
    soft: Float


def face_controls(shader: Mapping[str, Any]) -> dict[str, Control]:
    """All that `face_light` takes, for a bake with these values. The head's axes start as they are at rest."""
    follow = "in the mesh's space. Set it as the head turns"
    return CONTROLS | {
        "face_forward": Control(_axis(shader, "rest_forward"), f"Where the face looks, {follow}"),
        "face_up": Control(_axis(shader, "rest_up"), f"Where the top of the head points, {follow}"),
    }


def _axis(shader: Mapping[str, Any], name: str) -> tuple[float, ...]:
    """An edited record may hold anything. Its check says so."""
    axis = shader.get(name)
    return tuple(axis) if isinstance(axis, list | tuple) and len(axis) == 3 else (0.0, 0.0, 0.0)


@shader
def face_bearing(to_light: Vec3, face_forward: Vec3, face_up: Vec3) -> Float:
    """The light's angle about the head, from -1 to 1. From straight above or below, it counts as in front."""
    up = normalize(face_up)
    aside, light = normalize(cross(up, face_forward)), normalize(to_light)
    level = vec2(dot(light, cross(aside, up)), dot(light, aside))
    return atan2(level.y + 1e-9, level.x) / math.pi * smoothstep(0, OVERHEAD, length(level))


@shader
def face_angles(face_map: Sampler, uv: Vec2, face_mirror: Vec4, bearing: Float) -> Vec2:
    """The angles at which this point falls into the crisp and the soft shadow, for light from that side.

    The mirror is the line dot(xy, uv) = z. Where xy is 0, blue and alpha hold the other side. Red and green are for
    bearings with the sign of w.
    """
    across, is_other = vec2(face_mirror.x, face_mirror.y), bearing * face_mirror.w < 0
    read = face_map.sample(uv - across * (2 * is_other * (dot(across, uv) - face_mirror.z)))
    return select(is_other * (dot(across, across) < 0.5), vec2(read.z, read.w), vec2(read.x, read.y))


@shader
def face_edge(falls_at: Float, angle: Float, width: Float) -> Float:
    """It narrows towards the front and the back, so that nothing jumps as the light changes sides."""
    held = clamp(angle, MARGIN, 1 - MARGIN)
    reach = minimum(width + 1e-5, minimum(held, 1 - held))
    return smoothstep(-reach, reach, falls_at - held)


@shader
def face_light(
    face_map: Sampler,
    uv: Vec2,
    to_light: Vec3,
    face_forward: Vec3,
    face_up: Vec3,
    face_mirror: Vec4,
    face_softness: Float,
) -> FaceLight:
    """The face's crisp pattern of light, with the nose's shadow, and its soft transition."""
    bearing = face_bearing(to_light, face_forward, face_up)
    falls_at = face_angles(face_map, uv, face_mirror, bearing)
    return FaceLight(
        face_edge(falls_at.x, abs(bearing), face_softness / CRISPNESS),
        face_edge(falls_at.y, abs(bearing), face_softness),
    )
