"""The sea at run time: a grid that follows the camera, moved and shaded by the flipbooks."""

from dataclasses import replace
from typing import NamedTuple

from ...core.baked import Baked
from ...shading.functions import repeat, shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    fract,
    length,
    log2,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    smoothstep,
    sqrt,
    vec2,
    vec3,
    vec4,
)
from ...shading.library.flipbooks import Book, flipbook_frames
from ...shading.library.water import CONTROLS, Water, foam_cover, water_detail, water_sight, water_surface
from ...shading.material import Axes, Material, Surface, to_blender_axes
from ..common.water.grid import Grid, before_far_plane, grid_share, grid_spot
from .settings import Settings

BRIGHTEST = 12.0
"""The caustics' light where their map is 1, over that of still water."""
FINEST_GRID = 0.04
"""Cells up to this share of the tile move by the whole of the waves."""


class Tile(NamedTuple):
    book: Book
    extent: Float
    rate: Float


class Swell(NamedTuple):
    book: Book
    extent: Float
    rate: Float
    zero: Float
    scale: Float


class Wave(NamedTuple):
    height: Float
    tilt: Float
    """Its deviation along one axis."""
    heading: Vec2
    likeness: Float
    """The correlation of one frame's tilts with the next's."""
    streaks: Float
    """The most foam that lies in streaks."""


class Ripple(NamedTuple):
    side: Float
    laps: Float
    """How many sides they drift in a loop."""


def _tile_uv(point: Vec3, axes: Axes, extent: Float) -> Vec2:
    return vec2(dot(point, axes.x), -dot(point, axes.y)) / extent


def _turned(way: Vec2, cosine: float, sine: float) -> Vec2:
    return way * cosine + vec2(-way.y, way.x) * sine


@shader
def ocean_offset(point: Vec3, time: Float, axes: Axes, sea: Swell, displacement_map: Sampler) -> Vec3:
    """How far the water that rests at a point has moved."""
    texel = flipbook_frames(displacement_map, sea.book, _tile_uv(point, axes, sea.extent), time * sea.rate)
    return (texel.xyz - sea.zero) * sea.scale


@shader
def nearer_origin(guess: Vec3, point: Vec3, time: Float, axes: Axes, sea: Swell, displacement_map: Sampler) -> Vec3:
    return point - ocean_offset(guess, time, axes, sea, displacement_map)


@shader
def ocean_height(point: Vec3, time: Float, axes: Axes, sea: Swell, displacement_map: Sampler) -> Float:
    """Of the moved surface, straight over or under a point."""
    origin = repeat(4, nearer_origin, point, point, time, axes, sea, displacement_map)
    return dot(point - origin, axes.z)


@shader
def ocean_normal(point: Vec3, time: Float, axes: Axes, sea: Swell, normal_map: Sampler) -> Vec4:
    """Of the water that rests at a point, with its foam in W."""
    texel = flipbook_frames(normal_map, sea.book, _tile_uv(point, axes, sea.extent), time * sea.rate)
    normal = normalize(texel.xyz * 2 - 1)
    return vec4(normal.x, normal.y, normal.z, texel.w)


@shader
def ocean_caustics(point: Vec3, time: Float, axes: Axes, caustics: Tile, caustics_map: Sampler) -> Float:
    """The sunlight on the floor, over that under still water."""
    root = flipbook_frames(caustics_map, caustics.book, _tile_uv(point, axes, caustics.extent), time * caustics.rate).x
    return root * root * BRIGHTEST


@shader
def ocean_vertex(
    position: Vec3,
    eye: Vec4,
    view: Axes,
    lens: Vec4,
    time: Float,
    axes: Axes,
    sea: Swell,
    grid: Grid,
    displacement_map: Sampler,
) -> Vec3:
    """Waves flatten where the rows are too far apart for them."""
    rest, spacing = grid_spot(grid_share(position, grid, axes), eye, view, lens, grid, axes)
    kept = 1 - smoothstep(1.0, 5.0, spacing / FINEST_GRID / sea.extent)
    return before_far_plane(rest + ocean_offset(rest, time, axes, sea, displacement_map) * kept, eye, view, lens)


@shader
def tilt_and_foam(texel: Vec4, axes: Axes) -> Vec3:
    normal = to_blender_axes(texel.xyz * 2 - 1, axes)
    return vec3(normal.x / maximum(normal.z, 0.2), normal.y / maximum(normal.z, 0.2), texel.w)


@shader
def ocean_surface(
    position: Vec3,
    uv: Vec2,
    eye: Vec4,
    view: Axes,
    lens: Vec4,
    time: Float,
    axes: Axes,
    units_per_metre: Float,
    sea: Swell,
    grid: Grid,
    far_book: Book,
    wave: Wave,
    ripple: Ripple,
    deep_color: Vec3,
    crest_color: Vec3,
    foam: Float,
    ripples: Float,
    picture_rows: Float,
    normal_map: Sampler,
    far_map: Sampler,
    detail_map: Sampler,
) -> Surface:
    """Waves, ripples and foam. Waves that are too fine for a pixel become roughness."""
    rest = grid_spot(uv, eye, view, lens, grid, axes).rest
    place = vec2(dot(rest, axes.x), dot(rest, axes.y))
    to_eye, footprint = water_sight(rest, eye, lens, picture_rows, axes, units_per_metre)
    footprint, frame = footprint * units_per_metre, time * sea.rate
    octave = log2(maximum(footprint * sea.book.cell.x / sea.extent, 1e-3))

    def detail(cosine: float, sine: float, side: Float, laps: Float | float) -> Vec4:
        drift = fract(frame / sea.book.frames * laps)
        return water_detail(detail_map, place, _turned(wave.heading, cosine, sine), side, drift, footprint)

    # Gusts and the far water's bends are far larger than the tile, and hide that it repeats.
    gust = detail(0.96, 0.28, sea.extent * 3.7, 0.0)
    tile_uv = _tile_uv(rest, axes, sea.extent)
    bend = (gust.w - 0.5) * 0.12 * smoothstep(1.5, 4.0, length(rest - eye.xyz) * eye.w / sea.extent)
    near = flipbook_frames(normal_map, sea.book, tile_uv + bend, frame)
    far = flipbook_frames(far_map, far_book, tile_uv + bend, frame)
    coarse, flat = smoothstep(0.5, 3.0, octave), smoothstep(3.5, 7.0, octave)
    waves = tilt_and_foam(mix(near, far, coarse), axes)
    # Between two frames their tilts partly cancel, and the whole sea would pulse.
    share = fract(frame)
    steady = 1 / sqrt(1 - 2 * share * (1 - share) * (1 - wave.likeness) * (1 - 0.8 * coarse))

    first = detail(0.91, 0.41, ripple.side, ripple.laps)
    second = detail(0.88, -0.47, ripple.side * 0.43, ripple.laps * 2)
    third = detail(0.99, 0.14, ripple.side * 0.15, ripple.laps * 3)
    ruffle, fine = ripples * wave.tilt * (0.2 + 0.32 * gust.w), first + second + third * 0.7
    tilt = vec2(waves.x, waves.y) * (steady * (1 - flat)) + vec2(fine.x, fine.y) * ruffle
    tilt = tilt + vec2(gust.x, gust.y) * (wave.tilt * 0.12 * coarse)
    blur = 0.005 + ruffle * 0.6 * smoothstep(-5.0, 1.0, octave) + wave.tilt * (0.2 * coarse + 0.15 * flat)

    # Foam stays with its water, and a strong wind draws old foam out into streaks.
    stretched = place - wave.heading * (0.85 * dot(place, wave.heading))
    streak = water_detail(detail_map, stretched, wave.heading, ripple.side * 1.3, constant(0), footprint)
    lace, bubbles = detail(1.0, 0.0, ripple.side * 0.8, 0.0), detail(0.6, 0.8, ripple.side * 0.19, 0.0)
    amount = waves.z * (0.45 + 1.1 * gust.z) * (0.6 + 0.4 * lace.w + 0.4 * streak.w)
    amount = minimum(maximum(amount, wave.streaks * streak.z * streak.w) * foam, 0.82 + 0.12 * bubbles.w) * (1 - flat)
    cover = foam_cover(amount, mix(lace.z, bubbles.z, 0.35), 0.2 + 0.25 * smoothstep(-3.0, 0.0, octave))
    rise = dot(position, axes.z) / wave.height * (1 - coarse)
    facing = saturate(0.3 + 2.5 * dot(vec2(waves.x, waves.y), vec2(to_eye.x, to_eye.y)))
    glow = smoothstep(-0.25, 0.9, rise) * facing * 0.8 + 0.04 + minimum(amount * 1.2, 0.5)
    water = Water(tilt, blur, mix(deep_color, crest_color, saturate(glow)), cover, constant(1))
    return water_surface(water, to_eye, position, axes)


LOOKUPS = {
    "BakehouseOceanOffset": ocean_offset,
    "BakehouseOceanNormal": ocean_normal,
    "BakehouseOceanHeight": ocean_height,
}
MATERIAL = Material(ocean_vertex, ocean_surface, CONTROLS, lookups=LOOKUPS, casts_shadows=False)


def material_for(settings: Settings, _: Baked) -> Material:
    return replace(MATERIAL, lookups=LOOKUPS | {"BakehouseCaustics": ocean_caustics}) if settings.caustics else MATERIAL
