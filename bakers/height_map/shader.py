"""Blends a model's foot into the ground: there it takes the ground's colour, normal and roughness."""

from typing import NamedTuple

from ...core.texture import Content
from ...shading.functions import shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    constant,
    dot,
    length,
    log2,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    select,
    smoothstep,
    sqrt,
    vec2,
    vec3,
)
from ...shading.library.normal_maps import unpacked_normal
from ...shading.library.plan_maps import Bounds, plan_uv
from ...shading.library.wind import in_world
from ...shading.material import Axes, Control, Material, OwnMap, Placement, Surface, to_blender_axes, to_mesh_axes
from ...shading.spaces import placed_normal

GRAIN_TEXELS, GRAIN_WAVE, GRAIN_SPAN = 256, 32.0, 8.0
"""The noise's side and its longest wave in texels, and how many deviations lie between black and white."""
STAIN = 0.6
"""How much of the ground's colour thins out over the whole height, behind the ragged edge."""
CONTROLS = {
    "blend_height": Control(0.4, "How far up from the ground the blend reaches, in metres. 0 turns it off."),
    "blend_ragged": Control(0.75, "From 0 for a level fade to 1 for a crisp, ragged edge."),
    "blend_grain": Control(0.4, "The width of that edge's largest patches, in metres."),
    "blend_settle": Control(0.5, "How much higher the ground creeps on what faces up."),
    "ground_tile": Control(0.0, "The side of the detail map's tile, in metres. 0 takes the baked colour in its place."),
    "rock_roughness": Control(0.8, "Of the model itself."),
}


class Blend(NamedTuple):
    height: Float
    ragged: Float
    grain: Float
    settle: Float


class Foot(NamedTuple):
    share: Float
    """Of the ground's colour."""
    turn: Float
    """Of its normal. It eases in over the whole height, so that light runs round the foot as over a fillet."""
    folded: Vec3
    """The point of the ground whose look it takes."""


class Look(NamedTuple):
    color: Vec3
    normal: Vec3
    roughness: Float


@shader
def ground_height(point: Vec3, axes: Axes, bounds: Bounds, height_range: Float, height_map: Sampler) -> Float:
    """The ground's place along the world's up axis, under a point of the world or over it."""
    return dot(bounds.corner, axes.z) + height_map.sample(plan_uv(point, axes, bounds)).x * height_range


@shader
def ground_slope(point: Vec3, axes: Axes, bounds: Bounds, slope_map: Sampler) -> Vec3:
    """The unit normal of the ground's shape there, in the world."""
    texel = slope_map.sample(plan_uv(point, axes, bounds))
    x, y = (texel.x * 255 - 128) / 127, (texel.y * 255 - 128) / 127
    return normalize(to_mesh_axes(vec3(x, y, sqrt(maximum(1 - x * x - y * y, 0.01))), axes))


@shader
def ground_foot(
    point: Vec3,
    facing: Vec3,
    blend: Blend,
    axes: Axes,
    units_per_metre: Float,
    bounds: Bounds,
    height_range: Float,
    height_map: Sampler,
    slope_map: Sampler,
    grain_map: Sampler,
) -> Foot:
    """For a point of the world, and the unit normal there."""
    uv, up = plan_uv(point, axes, bounds), ground_slope.body(point, axes, bounds, slope_map)
    # Square to the slope, so that the band is as wide on a hillside as on a plain.
    above = dot(point, axes.z) - ground_height(point, axes, bounds, height_range, height_map)
    gap = maximum(above, 0.0) * dot(up, axes.z)
    # From straight above, a wall would show streaks. So the ground goes on under it, and is folded up against it.
    folded = point - up * gap - (facing - up * dot(facing, up)) * gap
    place = to_blender_axes(folded, axes) / (maximum(blend.grain, 0.001) * units_per_metre * GRAIN_TEXELS / GRAIN_WAVE)
    grain = (grain_map.sample(vec2(place.x, place.y)).x - 0.5) * GRAIN_SPAN
    reach = blend.height * units_per_metre * (1 + blend.settle * dot(facing, up))
    rise = gap / maximum(reach, 1e-6)
    # The noise dies away at the ground, where both must be the same.
    edge, softness = rise * (1 + grain * blend.ragged * 0.35), 0.1 + 0.4 * (1 - blend.ragged) * (1 - blend.ragged)
    outside = maximum(abs(uv.x - 0.5), abs(uv.y - 0.5)) - 0.5
    strength = slope_map.sample(uv).w * saturate(1 - outside * 200) * (reach > 1e-6)
    share = 1 - smoothstep(0.5 - softness, 0.5 + softness, maximum(edge, rise * 0.5))
    turn = 1 - smoothstep(0.0, 1.0, minimum(rise, 1.0))
    stained = mix(share, constant(1), STAIN * turn)
    return Foot(stained * strength, turn * strength, folded)


@shader
def ground_blend(
    point: Vec3,
    facing: Vec3,
    blend: Blend,
    axes: Axes,
    units_per_metre: Float,
    bounds: Bounds,
    height_range: Float,
    height_map: Sampler,
    slope_map: Sampler,
    grain_map: Sampler,
) -> Float:
    """How much of the ground's material to mix in: 1 at the ground, and 0 well above it."""
    maps = height_map, slope_map, grain_map
    return ground_foot(point, facing, blend, axes, units_per_metre, bounds, height_range, *maps).share


@shader
def grounded(
    point: Vec3,
    facing: Vec3,
    own: Look,
    pixel_size: Float,
    ground_tile: Float,
    blend: Blend,
    axes: Axes,
    units_per_metre: Float,
    bounds: Bounds,
    height_range: Float,
    height_map: Sampler,
    slope_map: Sampler,
    grain_map: Sampler,
    ground_color_map: Sampler,
    ground_normal_map: Sampler,
    detail_map: Sampler,
) -> Look:
    """A surface's own look, with the ground's at its foot. All is in the world."""
    maps = height_map, slope_map, grain_map
    foot = ground_foot(point, facing, blend, axes, units_per_metre, bounds, height_range, *maps)
    level = log2(maximum(pixel_size * ground_color_map.size.x / bounds.extent.x, 1.0))
    uv, tile = plan_uv(foot.folded, axes, bounds), maximum(ground_tile, 0.001) * units_per_metre
    baked, texel = ground_color_map.sample(uv, level), ground_normal_map.sample(uv, level)
    place = to_blender_axes(foot.folded, axes) / tile
    detail = detail_map.sample(vec2(place.x, -place.y), log2(maximum(pixel_size * detail_map.size.x / tile, 1.0)))
    color = select(ground_tile > 0, detail, baked)
    return Look(
        mix(own.color, color.xyz, foot.share),
        normalize(mix(own.normal, normalize(texel.xyz * 2 - 1), foot.turn)),
        mix(own.roughness, texel.w, foot.share),
    )


@shader
def grounded_rock(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    green_up: Float,
    pixel_size: Float,
    placement: Placement,
    rock_roughness: Float,
    ground_tile: Float,
    blend: Blend,
    axes: Axes,
    units_per_metre: Float,
    bounds: Bounds,
    height_range: Float,
    color_map: Sampler,
    normal_map: Sampler,
    height_map: Sampler,
    slope_map: Sampler,
    grain_map: Sampler,
    ground_color_map: Sampler,
    ground_normal_map: Sampler,
    detail_map: Sampler,
) -> Surface:
    """Any model with its own colour and normal maps, whose foot melts into the ground wherever it is put."""
    color = color_map.sample_grad(uv, uv_dx, uv_dy)
    tilt = unpacked_normal(normal_map.sample_grad(uv, uv_dx, uv_dy), green_up)
    x, y, z, _ = placement
    own = Look(
        color.xyz, placed_normal(tangent * tilt.x + bitangent * tilt.y + normal * tilt.z, x, y, z), rock_roughness
    )
    spot = in_world(position, placement), placed_normal(normal, x, y, z)
    maps = height_map, slope_map, grain_map, ground_color_map, ground_normal_map, detail_map
    look = grounded(
        *spot, own, pixel_size * length(x), ground_tile, blend, axes, units_per_metre, bounds, height_range, *maps
    )
    shading = normalize(vec3(dot(look.normal, x), dot(look.normal, y), dot(look.normal, z)))
    one, none = constant(1), constant(0)
    return Surface(look.color, one, shading, position, one, one, look.roughness, none, none, vec3(0, 0, 0))


MATERIAL = Material(
    None,
    grounded_rock,
    CONTROLS,
    own_maps={"color": OwnMap(), "normal": OwnMap(Content.TANGENT_NORMAL), "detail": OwnMap()},
    lookups={
        "BakehouseGroundHeight": ground_height,
        "BakehouseGroundNormal": ground_slope,
        "BakehouseGroundBlend": ground_blend,
    },
)
