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
def hidden_share(miss: Float, radius: Float, half_length: Float, light_radius: Float) -> Float:
    """How much of a round light a capsule's outline hides: a strip of it, or less where the capsule is short."""
    across = disc_share((radius - miss) / light_radius) + disc_share((radius + miss) / light_radius)
    return across * 2 * disc_share((half_length + radius * 0.85) / light_radius)


@shader
def capsule_shadow(point: Vec3, to_light: Vec3, light_spread: Float, capsule: Capsule) -> Float:
    """The share of a round light that reaches a point. The spread is the tangent of half its angle."""
    ahead, radius = stretch_ahead(point, to_light, capsule), capsule.start.w
    first, last = dot(ahead.start, to_light), dot(ahead.end, to_light)
    start, end = ahead.start - to_light * first, ahead.end - to_light * last
    near, far = (maximum(each * light_spread, radius * 1e-3 + TINY) for each in (first, last))
    # The point of the axis that is deepest in the widening cone of rays. One that points at the light may hide more of
    # it with its nearer end.
    origin = start / (radius + near)
    way = end / (radius + far) - origin
    share = saturate(-dot(origin, way) / maximum(dot(way, way), TINY))
    deepest = share * (radius + near) / mix(radius + far, radius + near, share)
    half = length(end - start) / 2
    hidden = (
        hidden_share(length(mix(start, end, each)), radius, half, mix(near, far, each))
        for each in (deepest, last < first)
    )
    return 1 - maximum(*hidden) * ahead.is_there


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
