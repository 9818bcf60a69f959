"""Reads pivots from textures or from UVs, and hands them to the wind."""

from collections.abc import Collection
from typing import NamedTuple

from ..functions import Function, repeat, shader
from ..language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    exp2,
    floor,
    fract,
    length,
    log2,
    maximum,
    mix,
    modulo,
    normalize,
    select,
    vec2,
    vec3,
    vec4,
)
from ..material import Axes, Control, Material, OwnMap, Placement, Surface, Vertex, to_blender_axes
from . import wind as library
from .clumps import in_clumps
from .wind import Blade, Characters, Limb, Space, Weather, carried, finished, grown, point_in

LEVELS = 4
INDEX_BIAS = 1024
"""Added to an index before its bits are read as a half float, so that it is no denormal, which GPUs may flush."""
SURFACE_CONTROLS = {
    "tint": Control((1.0, 1.0, 1.0), "Multiplies the colour map."),
    "vertex_tint": Control(0.0, "1 to multiply by the vertex colour too."),
    "roughness": Control(0.8, "Of the surface."),
    "translucency": Control(0.0, "How much light comes through from behind."),
}


class Tables(NamedTuple):
    position: Sampler
    axis: Sampler
    motion: Sampler


class Climb(NamedTuple):
    """A vertex on its way from its own element up to the root."""

    vertex: Vertex
    anchor: Vec3
    texel: Vec2
    is_held: Float
    is_done: Float


@shader
def index_in_half(value: Float) -> Float:
    """The index that a half float's bits spell, less 1024. It holds even if the logarithm errs at a power of 2."""
    exponent = floor(log2(maximum(value, 1e-6)))
    return floor((exponent + 14 + value * exp2(-exponent)) * 1024 + 0.5) - INDEX_BIAS


@shader
def climb_step(climb: Climb, weather: Weather, level_strength: Vec4, space: Space, tables: Tables) -> Climb:
    """Move the vertex by one element, and go on to that one's parent."""
    stored, axis, motion = (table.texel(climb.texel) for table in tables)
    pivot, level = point_in(stored.xyz, space), motion.w
    strength = dot(level_strength, maximum(1 - abs(vec4(0, 1, 2, 3) - level), 0))
    limb = Limb(
        pivot,
        normalize(to_blender_axes(axis.xyz * 2 - 1, space.axes)),
        maximum(motion.x, 1e-4),
        motion.y,
        strength * motion.z * (1 - climb.is_held) * (1 - climb.is_done),
        level < 0.5,
    )
    parent, width = index_in_half(stored.w), tables.position.size.x
    return Climb(
        carried(climb.vertex, climb.anchor, limb, weather),
        # A vertex that is welded to the parent must move just as the parent's own does, or the bark would crack.
        select(climb.is_held, climb.anchor, pivot),
        vec2(modulo(parent, width), floor((parent + 0.5) / width)),
        constant(0),
        level < 0.5,
    )


@shader
def textures_vertex(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    element: Vec2,
    sway: Float,
    placement: Placement,
    time: Float,
    viewer: Vec3,
    wind: Vec3,
    gustiness: Float,
    level_strength: Vec4,
    character: Characters,
    sink: Vec2,
    axes: Axes,
    units_per_metre: Float,
    v_up: Float,
    height: Float,
    position_map: Sampler,
    axis_map: Sampler,
    motion_map: Sampler,
) -> Vertex:
    """Wind, trampling and sinking, from Pivot Painter 2's textures."""
    space, tables = Space(axes, units_per_metre), Tables(position_map, axis_map, motion_map)
    weather = library.weather_in(placement, time, wind, gustiness, character, space)
    vertex = library.vertex_in(Vertex(position, normal, tangent), space)
    texel = floor(vec2(element.x, select(v_up, 1 - element.y, element.y)) * position_map.size)
    start = Climb(vertex, vertex.position, texel, sway < library.LEAST_SWAY / 2, constant(0))
    climb = repeat(LEVELS, climb_step, start, weather, level_strength, space, tables)
    root = point_in(position_map.texel(climb.texel).xyz, space)
    return finished(climb.vertex, root, weather, viewer, sink, height, space)


@shader
def branches_vertex(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    pivot: Vec3,
    parent_pivot: Vec3,
    sway: Float,
    random: Float,
    placement: Placement,
    time: Float,
    viewer: Vec3,
    wind: Vec3,
    gustiness: Float,
    level_strength: Vec4,
    character: Characters,
    sink: Vec2,
    axes: Axes,
    units_per_metre: Float,
    height: Float,
    blade: Blade,
    level_lengths: Vec2,
) -> Vertex:
    """Wind, trampling and sinking, from pivots in UVs.

    A branch turns as a whole, and so does a part on one, whose `random` is above a half. A part that is its own
    parent is a blade. A tree sinks by its mesh's origin.
    """
    space, up = Space(axes, units_per_metre), vec3(0, 0, 1)
    rigid, no = constant(library.TURNS), constant(0)
    weather = library.weather_in(placement, time, wind, gustiness, character, space)
    vertex = library.vertex_in(Vertex(position, normal, tangent), space)
    own, parent = point_in(pivot, space), point_in(parent_pivot, space)
    is_carried, pace = random > 0.5, fract(random * 2)
    is_blade = (length(own - parent) < 1e-4) * (1 - is_carried)
    vertex = grown(vertex, own, sway * is_blade, pace, blade, level_strength.x, weather)
    span = select(is_carried, level_lengths.y * (0.7 + 0.6 * pace), level_lengths.x)
    strength = select(is_carried, level_strength.z, level_strength.y) * (sway > library.LEAST_SWAY / 2) * (1 - is_blade)
    vertex = carried(vertex, own, Limb(own, up, span, rigid, strength, no), weather)
    vertex = carried(vertex, own, Limb(parent, up, level_lengths.x, rigid, level_strength.y * is_carried, no), weather)
    return finished(vertex, vec3(0, 0, 0), weather, viewer, sink, height, space)


@shader
def blades_vertex(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    pivot: Vec3,
    sway: Float,
    random: Float,
    placement: Placement,
    time: Float,
    viewer: Vec3,
    wind: Vec3,
    gustiness: Float,
    level_strength: Vec4,
    character: Characters,
    sink: Vec2,
    axes: Axes,
    units_per_metre: Float,
    height: Float,
    blade: Blade,
) -> Vertex:
    """Wind, trampling and sinking, from pivots in UVs, where nothing has a parent."""
    space = Space(axes, units_per_metre)
    weather = library.weather_in(placement, time, wind, gustiness, character, space)
    vertex, root = library.vertex_in(Vertex(position, normal, tangent), space), point_in(pivot, space)
    vertex = grown(vertex, root, sway, random, blade, level_strength.x, weather)
    return finished(vertex, root, weather, viewer, sink, height, space)


@shader
def foliage_surface(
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
    color_map: Sampler,
) -> Surface:
    """A plain cut-out surface, for trying the wind out. Give each of the mesh's materials its own map."""
    read, one = color_map.sample_grad(uv, uv_dx, uv_dy), constant(1)
    color = read.xyz * tint * mix(vec3(1, 1, 1), vertex_color, vertex_tint)
    return Surface(color, read.w, normal, position, one, one, roughness, constant(0), translucency, vec3(0, 0, 0))


def wind_vertex(channels: Collection[str]) -> Function[..., Vertex]:
    """The one that reads a bake with these channels."""
    if "clump" in channels:
        return in_clumps(blades_vertex)
    return (
        textures_vertex if "element" in channels else branches_vertex if "parent_pivot" in channels else blades_vertex
    )


def wind_material(channels: Collection[str]) -> Material:
    return Material(wind_vertex(channels), foliage_surface, library.CONTROLS | SURFACE_CONTROLS, {"color": OwnMap()})
