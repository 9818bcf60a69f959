"""The soft shadow and the occlusion of a capsule. Points and capsules may be in any one space."""

import math
from typing import NamedTuple

from ..functions import shader
from ..language import Float, Vec3, Vec4, atan2, clamp, dot, length, maximum, mix, normalize, saturate, sqrt

TINY = 1e-9


class Capsule(NamedTuple):
    start: Vec4
    """One end of its axis, and its radius."""
    end: Vec3


class Stretch(NamedTuple):
    start: Vec3
    end: Vec3
    is_there: Float


@shader
def stretch_ahead(point: Vec3, direction: Vec3, capsule: Capsule) -> Stretch:
    """What lies of a capsule's axis beyond the plane through a point, as seen from that point."""
    start, end = capsule.start.xyz - point, capsule.end - point
    first, last = dot(start, direction), dot(end, direction)
    rise = maximum(abs(last - first), TINY)
    ahead = mix(start, end, saturate(-first / rise)), mix(end, start, saturate(-last / rise))
    return Stretch(*ahead, maximum(first, last) > 0)


@shader
def disc_share(edge: Float) -> Float:
    """How much of a unit disc lies between its middle and a straight edge."""
    within = clamp(edge, -1.0, 1.0)
    return within * (0.66 - 0.16 * within * within)


@shader
def capsule_shadow(point: Vec3, to_light: Vec3, light_spread: Float, capsule: Capsule) -> Float:
    """The share of a round light that reaches a point. The spread is the tangent of half its angle."""
    ahead, radius = stretch_ahead(point, to_light, capsule), capsule.start.w
    start, axis = (each - to_light * dot(each, to_light) for each in (ahead.start, ahead.end - ahead.start))
    nearest = saturate(-dot(start, axis) / maximum(dot(axis, axis), TINY))
    miss = length(start + axis * nearest)
    blur = maximum(dot(mix(ahead.start, ahead.end, nearest), to_light) * light_spread, radius * 1e-3 + TINY)
    # It hides a strip of the light, or less where it is shorter than the light is wide.
    across = disc_share((radius - miss) / blur) + disc_share((radius + miss) / blur)
    along = 2 * disc_share((length(axis) / 2 + radius * 0.85) / blur)
    return 1 - across * along * ahead.is_there


@shader
def capsule_occlusion(point: Vec3, normal: Vec3, capsule: Capsule) -> Float:
    """The share of an even sky's light that reaches a surface: one less the form factors of a tube and its caps."""
    ahead, radius = stretch_ahead(point, normal, capsule), capsule.start.w
    axis = normalize(capsule.end - capsule.start.xyz)
    first, last = dot(ahead.start, axis), dot(ahead.end, axis)
    foot = ahead.start - axis * first
    apart = maximum(length(foot), radius + TINY)
    near, far = (maximum(dot(each, each), radius * radius + TINY) for each in (ahead.start, ahead.end))
    one, other = (1 / (each * each + apart * apart) for each in (first, last))
    swept = atan2(last, apart) - atan2(first, apart) + apart * (last * other - first * one)
    tube = dot(foot, normal) / apart * swept + dot(axis, normal) * (last * last * other - first * first * one)
    caps = dot(ahead.start, normal) * (sqrt(near) + first) / (near * near)
    caps += dot(ahead.end, normal) * (sqrt(far) - last) / (far * far)
    return 1 - saturate(tube * radius / (apart * math.pi) + caps * radius * radius / 2) * ahead.is_there
