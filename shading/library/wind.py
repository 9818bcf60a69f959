"""Wind and trampling for plants of any size: each limb turns about its pivot, and carries what hangs from it.

Inside, space has Blender's axes and is in metres. All motion repeats after a minute, so time may wrap at any whole one.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ..functions import shader
from ..language import (
    Float,
    Vec2,
    Vec3,
    Vec4,
    clamp,
    constant,
    cos,
    cross,
    dot,
    floor,
    fract,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    select,
    sin,
    smoothstep,
    sqrt,
    vec3,
    vec4,
)
from ..material import Axes, Control, Placement, Vertex, to_blender_axes, to_mesh_axes

PERIOD = 60.0
LEAST_SWAY = 2.0**-10
"""A vertex with less sway is held by its parent, or by the ground."""
TURNS, CURVES, SHEARS = 0.0, 1.0, 2.0
"""A leaf turns as a whole, and a stem curves into an arc. A planted card curves too, but its top edge stays level."""
STURDY = 3.0
"""In metres: a limb of this length no longer gives way to a character."""
TRODDEN_TURN = 2.2
"""In radians, at the tip of a blade that is laid down. Its chord turns half as far."""
YIELD, STIFFEST = 0.42, (0.16, 16)
"""A limb turns by this many radians over the root of its length, which counts between these two."""
SWELLS = ((7, 1.0, 0.5), (11, -1.7, 0.32), (24, 2.3, 0.18))
"""Gusts a minute, how much their fronts wander, and their share."""


class Characters(NamedTuple):
    a: Vec4
    b: Vec4
    c: Vec4
    d: Vec4
    e: Vec4
    f: Vec4


CONTROLS = {
    "wind": Control((0.5, 0.0, 0.0), "Where the wind blows, in the world. A length of 1 is a strong wind."),
    "gustiness": Control(0.7, "From 0 for a steady wind to 1 for lulls between the gusts."),
    "level_strength": Control((1.0, 1.0, 1.0, 1.0), "Scales the motion of trunks, branches, twigs and leaves."),
    **{
        f"character_{name}": Control((0.0, 0.0, 0.0, 0.0), "A character's feet in the world, and its radius, or 0.")
        for name in Characters._fields
    },
    "sink": Control((0.0, 0.0), "Between these distances from the viewer, the plant sinks into the ground."),
}


class Space(NamedTuple):
    """From the mesh's axes and unit to those inside."""

    axes: Axes
    units_per_metre: Float


class Weather(NamedTuple):
    """The world, and where the plant stands in it."""

    placement: Placement
    wind: Vec3
    gustiness: Float
    cycle: Float
    """How much of the minute has passed."""
    characters: Characters


class Limb(NamedTuple):
    pivot: Vec3
    axis: Vec3
    length: Float
    gait: Float
    """TURNS, CURVES or SHEARS."""
    strength: Float
    is_root: Float


class Blade(NamedTuple):
    """What is usual for the parts that stand on their own, where their vertices do not say."""

    length: Float
    gait: Float
    give: Float


@shader
def point_in(point: Vec3, space: Space) -> Vec3:
    return to_blender_axes(point, space.axes) / space.units_per_metre


@shader
def character_in(character: Vec4, space: Space) -> Vec4:
    feet = point_in(character.xyz, space)
    return vec4(feet.x, feet.y, feet.z, character.w / space.units_per_metre)


@shader
def vertex_in(vertex: Vertex, space: Space) -> Vertex:
    return Vertex(point_in(vertex.position, space), *(to_blender_axes(each, space.axes) for each in vertex[1:]))


@shader
def weather_in(
    placement: Placement, time: Float, wind: Vec3, gustiness: Float, characters: Characters, space: Space
) -> Weather:
    images = (placement.x * axis.x + placement.y * axis.y + placement.z * axis.z for axis in space.axes)
    x, y, z = (to_blender_axes(each, space.axes) for each in images)
    return Weather(
        Placement(x, y, z, point_in(placement.origin, space)),
        to_blender_axes(wind, space.axes),
        gustiness,
        fract(time / PERIOD),
        Characters._make(character_in(each, space) for each in characters),
    )


@shader
def in_world(point: Vec3, placement: Placement) -> Vec3:
    return placement.origin + placement.x * point.x + placement.y * point.y + placement.z * point.z


@shader
def in_plant(force: Vec3, placement: Placement) -> Vec3:
    """A direction of the world as the plant feels it, whatever its scale."""
    return vec3(*(dot(force, normalize(axis)) for axis in placement[:3]))


@shader
def wave(cycles: Float, cycle: Float, phase: Float) -> Float:
    """A whole number of swings a minute."""
    return sin(fract(floor(cycles) * cycle + phase) * (2 * math.pi))


@shader
def gust(point: Vec3, wind: Vec3, gustiness: Float, cycle: Float) -> Float:
    """From 0 to 1. Three swells of unlike lengths travel down the wind, and their sum eases in and out."""
    heading = normalize(wind)
    behind = dot(point, heading) / -300
    aside = sin((point.x * heading.y - point.y * heading.x) * 0.21) * 0.13
    swells = [wave(constant(count), cycle, behind * count + aside * lean) * share for count, lean, share in SWELLS]
    return mix(constant(0.6), smoothstep(-0.9, 0.8, swells[0] + swells[1] + swells[2]), gustiness)


@shader
def trampling(point: Vec3, character: Vec4) -> Vec3:
    """Away from a character, and of length 1 under its feet."""
    radius, offset = maximum(character.w, 1e-6), point - character.xyz
    level = vec3(offset.x, offset.y, 0)
    above = offset.z - clamp(offset.z, -0.5 * radius, 2 * radius)
    distance = length(vec3(offset.x, offset.y, above)) / radius
    return normalize(level) * (1 - smoothstep(0.5, 1.6, distance)) * (character.w > 0)


@shader
def limb_turn(limb: Limb, weather: Weather) -> Vec3:
    """The limb's rotation at its tip, as an axis times an angle. Shorter limbs swing farther and faster."""
    return turn_under(limb, weather, *forces_on(limb, weather))


def forces_on(limb: Limb, weather: Weather) -> tuple[Vec3, Vec3]:
    """The wind at its pivot, and the characters' push."""
    place = in_world(limb.pivot, weather.placement)
    push = sum((trampling(place, each) for each in weather.characters[1:]), trampling(place, weather.characters[0]))
    return weather.wind * gust(place, weather.wind, weather.gustiness, weather.cycle), push


def turn_under(limb: Limb, weather: Weather, wind: Vec3, push: Vec3) -> Vec3:
    """A wind of length 1 is strong, and a push of that length lays a blade down."""
    placement, stiffness, curves = weather.placement, sqrt(clamp(limb.length, *STIFFEST)), limb.gait > 0.5
    phase = dot(limb.pivot, vec3(1.71, 2.33, 1.37)) + dot(placement.origin, vec3(0.37, 0.23, 0.11))
    along = wave(PERIOD * 0.85 / stiffness, weather.cycle, phase)
    across = wave(PERIOD * 1.17 / stiffness, weather.cycle, phase * 1.62)
    flutter = saturate(0.2 + 0.25 / stiffness) * (1 - 0.35 * curves)
    swirl = vec3(-wind.y, wind.x, length(wind)) * (0.6 * across) + wind * along
    push = push * ((1 - smoothstep(STURDY / 2, STURDY, limb.length)) / maximum(length(push), 1))
    # What is carried by a trodden limb, or leans already, would be pushed through the ground.
    push = push * (select(limb.is_root, 1.0, 0.3) * (0.4 + 0.6 * saturate(limb.axis.z)))
    trodden = length(push)
    blown = (wind * (1 - 0.6 * flutter) + swirl * flutter) * (limb.strength * (1 - trodden) * YIELD / stiffness)
    blown = blown / sqrt(1 + dot(blown, blown) * 0.5)  # What lies down gives the wind less to push on.
    force = in_plant(blown + (push - vec3(0, 0, 0.4) * trodden) * TRODDEN_TURN, placement)
    twist = length(blown) * across * flutter * (1 - curves)
    # An arc's chord turns by half its angle, and a limb that turns as a whole should move as far.
    return (cross(limb.axis, force) + limb.axis * twist) * (0.5 + 0.5 * curves) * (limb.strength > 0)


def strength_for_turn(angles: Array, lengths: Array) -> Array:
    """The way back from `turn_under`, for a strong wind at the height of a swing. No limb turns by the root of 2."""
    blown = angles / np.sqrt(np.maximum(1 - angles * angles / 2, 1e-12))
    return blown * np.sqrt(lengths.clip(*STIFFEST)) / (1.2 * YIELD)


@shader
def rotated(vector: Vec3, axis: Vec3, sine: Float, cosine: Float) -> Vec3:
    """Written as a change, so that no angle changes no bit."""
    sideways = cross(axis, vector)
    return vector + sideways * sine + cross(axis, sideways) * (1 - cosine)


@shader
def bent(vertex: Vertex, pivot: Vec3, spine: Vec3, turn: Vec3, gait: Float) -> Vertex:
    """Bend `spine`, which starts at the pivot, into an arc of the same length. The rest turns with the arc's end."""
    angle, axis = length(turn), normalize(turn)
    sine, cosine, half = sin(angle), cos(angle), angle * 0.5
    chord = rotated(spine, axis, sin(half), cos(half)) * (1 - half * half * (1 / 6 - half * half / 120))
    rest = vertex.position - pivot - spine
    moved = vertex.position + (chord - spine) + (rotated(rest, axis, sine, cosine) - rest) * (gait < SHEARS - 0.5)
    return Vertex(moved, rotated(vertex.normal, axis, sine, cosine), rotated(vertex.tangent, axis, sine, cosine))


@shader
def carried(vertex: Vertex, anchor: Vec3, limb: Limb, weather: Weather) -> Vertex:
    """Move a vertex as the limb moves at `anchor`: the vertex itself if it is the limb's, else its joint."""
    offset, curves = anchor - limb.pivot, limb.gait > 0.5
    along = clamp(dot(offset, limb.axis), 0, limb.length) * curves
    # What floats far from a limb would be flung about on that lever.
    leverage = minimum(1.5 * limb.length / maximum(length(offset), 1e-6), 1)
    share = select(curves, along / limb.length * leverage, 1.0)
    return bent(vertex, limb.pivot, limb.axis * along, limb_turn(limb, weather) * share, limb.gait)


@shader
def grown(
    vertex: Vertex, root: Vec3, sway: Float, random: Float, blade: Blade, strength: Float, weather: Weather
) -> Vertex:
    """A blade of which only the root and the sway are known curves up from the ground, at a pace of its own."""
    up, offset = vec3(0, 0, 1), vertex.position - root
    turn = limb_turn(
        Limb(root, up, blade.length * (0.7 + 0.6 * random), blade.gait, strength * blade.give, constant(1)), weather
    )
    # One that is far longer than the usual is stiffer too.
    share = select(blade.gait > 0.5, sway, sway > LEAST_SWAY / 2) / sqrt(
        maximum(length(offset) / blade.length, 1.3) - 0.3
    )
    spine = select(blade.gait > SHEARS - 0.5, up * maximum(offset.z, 0), offset * blade.gait)
    return bent(vertex, root, spine, turn * share, blade.gait)


@shader
def finished(
    vertex: Vertex, root: Vec3, weather: Weather, viewer: Vec3, sink: Vec2, height: Float, space: Space
) -> Vertex:
    """Back in the mesh's axes and unit. A far plant is lowered into the ground, to be gone before it is culled."""
    distance = length(in_world(root, weather.placement) - point_in(viewer, space)) * space.units_per_metre
    depth = smoothstep(sink.x, maximum(sink.y, sink.x + 0.01), distance) * (sink.y > 0) * height
    position, normal, tangent = (to_mesh_axes(each, space.axes) for each in vertex)
    return Vertex(position * space.units_per_metre - space.axes.z * depth, normal, tangent)
