"""The waves at run time: they run down the count to the beach, steepen, break and wash up to the coast."""

from typing import NamedTuple

from ...shading.functions import shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    clamp,
    dot,
    floor,
    fract,
    length,
    maximum,
    minimum,
    modulo,
    normalize,
    power,
    saturate,
    smoothstep,
    vec2,
    vec3,
    vec4,
)
from ...shading.library.plan_maps import Bounds, plan_uv
from ...shading.material import Axes, to_mesh_axes
from ..common.water.grid import Grid, before_far_plane, grid_share, grid_spot

BREAKS = 1.4
"""A wave breaks in water this many of its heights deep."""
REACH = 3.0
"""How many waves from the beach the first one rises."""
MOST_CROWDED = 4.0
"""The most waves in a breaker's length that the surf map holds."""
LOOP = 8
"""After so many waves, all repeats."""


class Code(NamedTuple):
    zero: Float
    scale: Float


class Spans(NamedTuple):
    depth: Float
    distance: Float
    count: Float
    felt: Float


class Breaker(NamedTuple):
    height: Float
    length: Float
    period: Float


class Passing(NamedTuple):
    """The wave that is at a place now."""

    coast: Vec4
    heading: Vec2
    """Of unit length."""
    wavelength: Float
    along: Float
    """From 0 in the trough before the crest to 1 in that behind."""
    stage: Float
    size: Float
    """Over that of a usual wave."""
    lump: Float
    strength: Float
    """It is 0 out at sea, and where waves from two sides meet."""
    shown: Float


def place_of(point: Vec3, axes: Axes) -> Vec2:
    return vec2(dot(point, axes.x), dot(point, axes.y))


@shader
def coast_at(point: Vec3, axes: Axes, grid: Grid, maps: Code, spans: Spans, coast_map: Sampler) -> Vec4:
    """The depth and the distance to the coast, both negative on land; the count of waves; the depth that they feel."""
    texel = coast_map.sample(plan_uv(point, axes, Bounds(grid.corner, grid.extent)))
    return (texel - maps.zero) * maps.scale * vec4(*spans)


@shader
def coast_direction(point: Vec3, axes: Axes, grid: Grid, maps: Code, direction_map: Sampler) -> Vec3:
    """Towards the nearest coast."""
    return normalize(direction_map.sample(plan_uv(point, axes, Bounds(grid.corner, grid.extent))).xyz - maps.zero)


@shader
def passing_wave(
    point: Vec3,
    time: Float,
    axes: Axes,
    grid: Grid,
    maps: Code,
    spans: Spans,
    breaker: Breaker,
    surge: Float,
    noise: Float,
    coast_map: Sampler,
    surf_map: Sampler,
    detail_map: Sampler,
) -> Passing:
    """One noise bends the crests. Another, new for each wave, makes parts of it taller, and they break sooner. A third
    frays the white water.
    """
    coast = coast_at(point, axes, grid, maps, spans, coast_map)
    uv, place = plan_uv(point, axes, Bounds(grid.corner, grid.extent)), place_of(point, axes) / breaker.length
    surf = surf_map.sample(uv)
    heading = (vec2(surf.x, surf.y) * 255 - 128) * (MOST_CROWDED / 127)
    bend = detail_map.sample(place / 22).w - 0.5
    phase = coast.z + fract(time / (breaker.period * LOOP)) * LOOP + bend * 0.36 * noise
    apart = vec2(0.38, 0.23) * modulo(floor(phase), LOOP)
    own = noise * smoothstep(0.0, 0.1, fract(phase)) * smoothstep(1.0, 0.5, fract(phase))
    size = maximum(surge * (1 + (detail_map.sample(place / 9 + apart).w - 0.5) * 0.7 * own), 0.01)
    stage = 1 / (1 + power(coast.w / (BREAKS * breaker.height * size), 1.5))
    fray = detail_map.sample(place * 1.1 + apart)
    lump = (fray.w - 0.5 - 0.22 * (fray.z - 0.5)) * own
    along = fract(phase) + lump * (0.055 * smoothstep(0.45, 0.75, stage) + 0.008) * maximum(length(heading), 1.0)
    inside = minimum(minimum(uv.x, 1 - uv.x) * grid.extent.x, minimum(uv.y, 1 - uv.y) * grid.extent.y)
    strength = smoothstep(REACH, REACH - 1.2, coast.z) * smoothstep(0.1, 0.5, length(heading))
    strength = strength * smoothstep(0.0, breaker.length, inside) * saturate(surge * 10)
    wavelength = breaker.length / maximum(length(heading), 0.6)
    return Passing(coast, normalize(heading), wavelength, along, stage + 0.05 * lump, size, lump, strength, surf.z)


@shader
def outline_at(along: Float, stage: Float, maps: Code, profile_map: Sampler) -> Vec4:
    return (profile_map.sample(vec2(fract(along), stage)) - maps.zero) * maps.scale


@shader
def shore_offset(
    point: Vec3,
    spacing: Float,
    time: Float,
    axes: Axes,
    grid: Grid,
    maps: Code,
    spans: Spans,
    breaker: Breaker,
    surge: Float,
    noise: Float,
    coast_map: Sampler,
    surf_map: Sampler,
    profile_map: Sampler,
    detail_map: Sampler,
) -> Vec3:
    """How far the water that rests at a point has moved, in a mesh whose triangles are at most `spacing` long.

    A vertex stays at rest unless all its triangles are clear of the coast, and moves by at most half the room that is
    left. So no part of a triangle is ever above the sea level over land.
    """
    wave = passing_wave(point, time, axes, grid, maps, spans, breaker, surge, noise, coast_map, surf_map, detail_map)
    outline = outline_at(wave.along, wave.stage, maps, profile_map)
    room = maximum(wave.coast.y - 1.5 * grid.extent.x / coast_map.size.x - 2 * spacing, 0.0)
    kept = wave.strength * smoothstep(0.0, 2 * breaker.height, room) * smoothstep(0.4, 0.12, spacing / breaker.length)
    ahead = clamp(outline.x * wave.wavelength * minimum(surge, 1.0) * kept, -0.5 * room, 0.5 * room)
    rise = (outline.y + wave.lump * 0.7 * smoothstep(0.6, 1.0, outline.z) * maximum(outline.y, 0.0)) * wave.size
    up = maximum(rise * breaker.height * kept, -0.6 * maximum(wave.coast.x, 0.0))
    return to_mesh_axes(vec3(wave.heading.x * ahead, wave.heading.y * ahead, up), axes)


@shader
def shore_vertex(
    position: Vec3,
    eye: Vec4,
    view: Axes,
    lens: Vec4,
    time: Float,
    axes: Axes,
    grid: Grid,
    maps: Code,
    spans: Spans,
    breaker: Breaker,
    surge: Float,
    noise: Float,
    coast_map: Sampler,
    surf_map: Sampler,
    profile_map: Sampler,
    detail_map: Sampler,
) -> Vec3:
    """Spreads the grid over the view, and raises the waves."""
    rest, spacing = grid_spot(grid_share(position, grid, axes), eye, view, lens, grid, axes)
    offset = shore_offset(
        rest,
        spacing,
        time,
        axes,
        grid,
        maps,
        spans,
        breaker,
        surge,
        noise,
        coast_map,
        surf_map,
        profile_map,
        detail_map,
    )
    return before_far_plane(rest + offset, eye, view, lens)
