"""Water and sky whose patterns a flow map carries along, in two phases and with no pulse."""

from typing import NamedTuple

from ...shading.functions import Function, shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    exp,
    length,
    log2,
    maximum,
    mix,
    normalize,
    power,
    saturate,
    smoothstep,
    vec2,
    vec3,
    vec4,
)
from ...shading.library.flow import Phases, flow_at, flow_blend, flow_phases
from ...shading.library.plan_maps import DOME_DEPTH, Bounds, dome_uv, plan_uv
from ...shading.library.skies import around_camera, view_ray
from ...shading.library.wind import in_world
from ...shading.material import Axes, Blend, Control, Material, Paint, Placement, Surface, to_blender_axes, to_mesh_axes
from ...shading.spaces import placed_normal
from .settings import Settings, Shape

SPAN = 8.0
"""How many deviations of a noise lie between black and white."""
DEEPEST = 8.0
"""In metres. The mask holds the square root of the depth over this."""
SPEED = Control(1.0, "Scales the flow's speed.")
CYCLE = "Seconds that the pattern is carried before it starts again. Longer is calmer, and stretches it more."
WATER_CONTROLS = {
    "flow_speed": SPEED,
    "flow_cycle": Control(1.0, CYCLE),
    "flow_tile": Control(5.0, "The side of the pattern's tile, in metres."),
    "water_ripples": Control(1.0, "How steep the ripples are."),
    "water_foam": Control(1.0, "How much foam there is."),
    "water_clarity": Control(0.3, "The depth at which the bed fades, in metres."),
    "water_deep": Control((0.004, 0.04, 0.055), "Linear."),
    "water_shallow": Control((0.05, 0.19, 0.17), "Linear."),
}
SKY_CONTROLS = {
    "flow_speed": SPEED,
    "flow_cycle": Control(10.0, CYCLE),
    "flow_tile": Control(190.0, "The side of the pattern's tile, in degrees at the zenith."),
    "sky_cover": Control(0.5, "From 0 for a clear sky to 1 for an overcast one."),
    "sky_streaks": Control(0.6, "How much the clouds gather into lanes along the flow."),
    "sky_zenith": Control((0.045, 0.16, 0.5), "Linear."),
    "sky_horizon": Control((0.5, 0.64, 0.8), "Linear."),
    "sky_lit": Control((1.0, 0.96, 0.9), "Of cloud in the sun. Linear."),
    "sky_shade": Control((0.36, 0.43, 0.57), "Of cloud in its own shade. Linear."),
}


class Motion(NamedTuple):
    speed: Float
    cycle: Float
    tile: Float


class Water(NamedTuple):
    ripples: Float
    foam: Float
    clarity: Float
    deep: Vec3
    shallow: Vec3


class Sky(NamedTuple):
    cover: Float
    streaks: Float
    zenith: Vec3
    horizon: Vec3
    lit: Vec3
    shade: Vec3


@shader
def carried(
    at: Vec2, time: Float, flow: Motion, bounds: Bounds, top_speed: Float, units_per_metre: Float, flow_map: Sampler
) -> Phases:
    """Where to read the pattern, for a place of the map."""
    here, tile = flow_at(flow_map, at), flow.tile * units_per_metre
    travel = here.velocity * vec2(1, -1) * (top_speed * flow.speed * flow.cycle / tile)
    return flow_phases((at - 0.5) * bounds.extent / tile, travel, time / maximum(flow.cycle, 0.001) + here.shift)


@shader
def flowing_noise(phases: Phases, pixel: Float, pattern_map: Sampler) -> Vec4:
    """The pattern's four noises, in deviations. `pixel` is a pixel's width in its tiles."""
    level = log2(maximum(pixel * pattern_map.size.x, 1.0))
    first, second = (pattern_map.sample(each.uv, level) for each in phases)
    return (flow_blend(first, second, phases, vec4(0.5, 0.5, 0.5, 0.5)) - 0.5) * SPAN


@shader
def flowing_water(
    position: Vec3,
    normal: Vec3,
    eye: Vec4,
    pixel_size: Float,
    placement: Placement,
    time: Float,
    flow: Motion,
    water: Water,
    axes: Axes,
    bounds: Bounds,
    top_speed: Float,
    units_per_metre: Float,
    flow_map: Sampler,
    mask_map: Sampler,
    pattern_map: Sampler,
) -> Surface:
    """Water for any mesh, since it reads the map by its place in the world. It is rougher where it is quick."""
    x, y, z, _ = placement
    at = plan_uv(in_world(position, placement), axes, bounds)
    phases = carried(at, time, flow, bounds, top_speed, units_per_metre, flow_map)
    noise = flowing_noise(phases, 0.5 * pixel_size * length(x) / (flow.tile * units_per_metre), pattern_map)
    mask, pace = mask_map.sample(at), length(flow_at(flow_map, at).velocity)
    lanes, depth = (mask.y - 0.5) * SPAN, mask.z * mask.z * DEEPEST
    froth = saturate((mask.x * (0.85 + 0.2 * lanes) + 0.3 * smoothstep(0.2, 2.0, lanes)) * water.foam)
    # Thin foam is a lace along the noise's zero lines, and thick foam closes its holes.
    lace = froth * (2.2 + 0.6 * noise.w) - abs(noise.z) - 0.12
    foam = smoothstep(0.0, 1.3, lace) * smoothstep(0.0, 0.03, depth)
    steepness = water.ripples * (0.04 + 0.14 * pace + 0.06 * mask.x)
    tilted = placed_normal(normal, x, y, z) - to_mesh_axes(vec3(noise.x, noise.y, 0), axes) * steepness
    shading = normalize(vec3(dot(tilted, x), dot(tilted, y), dot(tilted, z)))
    murk = 1 - exp(-depth / maximum(water.clarity, 0.001))
    # Bubbles under the surface lighten a wake.
    body = mix(water.shallow, water.deep, saturate(murk - 0.7 * froth + 0.04 * lanes))
    grazing = power(1 - abs(dot(view_ray(position, eye), shading)), 4.0)
    alpha = maximum(mix(murk, constant(1), grazing) * smoothstep(0.0, 0.04, depth), foam)
    one, none, roughness = constant(1), constant(0), 0.1 + 0.6 * foam
    # The sheen shows the ripples in a level that has nothing for them to mirror.
    color = mix(mix(body, vec3(0.3, 0.42, 0.52), 0.25 * grazing), vec3(0.76, 0.8, 0.8), foam)
    return Surface(color, alpha, shading, position, one, one, roughness, none, none, vec3(0, 0, 0))


@shader
def sky_vertex(position: Vec3, eye: Vec4, view: Axes, lens: Vec4) -> Vec3:
    """Keeps the sky round the camera."""
    return around_camera(position, eye, view, lens, constant(0.97))


@shader
def flowing_sky(
    position: Vec3,
    eye: Vec4,
    pixel_size: Float,
    to_light: Vec3,
    time: Float,
    flow: Motion,
    sky: Sky,
    axes: Axes,
    bounds: Bounds,
    top_speed: Float,
    units_per_metre: Float,
    flow_map: Sampler,
    mask_map: Sampler,
    pattern_map: Sampler,
) -> Paint:
    """A whole sky with one layer of cloud, lit from the side of the sun."""
    offset = position - eye.xyz * eye.w
    ray = normalize(offset)
    at, height = dome_uv(ray, axes), maximum(dot(ray, axes.z), 0.0)
    phases = carried(at, time, flow, bounds, top_speed, units_per_metre, flow_map)
    pixel = pixel_size / length(offset) * bounds.extent.x * 0.5 / (1 + DOME_DEPTH * height)
    noise, mask = flowing_noise(phases, pixel / (flow.tile * units_per_metre), pattern_map), mask_map.sample(at)
    lanes = (mask.y - 0.5) * SPAN * sky.streaks
    density = 0.85 * noise.w + 0.14 * noise.z + lanes + 2 * mask.x + (sky.cover - 0.5) * 7
    sun = to_blender_axes(to_light, axes)
    sunny = saturate(1.02 - 0.24 * dot(vec2(noise.x, noise.y), vec2(sun.x, sun.y)) - 0.22 * density)
    haze = power(1 - height, 3.5)
    cloud = mix(mix(sky.shade, sky.lit, sunny), sky.horizon, 0.6 * haze)
    # A thin veil reaches out along the lanes, beyond the clouds' bodies.
    cover = 0.8 * smoothstep(0.0, 1.4, density) + 0.2 * smoothstep(-1.2, 0.8, density + lanes)
    return Paint(mix(mix(sky.zenith, sky.horizon, haze), cloud, cover * smoothstep(0.0, 0.1, height)), constant(1))


@shader
def plane_place(point: Vec3, axes: Axes, bounds: Bounds) -> Vec2:
    return plan_uv(point, axes, bounds)


@shader
def dome_place(point: Vec3, axes: Axes, bounds: Bounds) -> Vec2:
    return dome_uv(normalize(point), axes)


def _lookups(place: Function[[Vec3, Axes, Bounds], Vec2]) -> dict[str, Function]:
    """On a dome, `point` is a direction of the world."""

    @shader
    def flow_velocity(point: Vec3, axes: Axes, bounds: Bounds, top_speed: Float, flow_map: Sampler) -> Vec3:
        """In the world, in units a second."""
        velocity = flow_at(flow_map, place.body(point, axes, bounds)).velocity * top_speed
        return to_mesh_axes(vec3(velocity.x, velocity.y, 0), axes)

    @shader
    def flow_uvs(
        point: Vec3,
        time: Float,
        flow: Motion,
        axes: Axes,
        bounds: Bounds,
        top_speed: Float,
        units_per_metre: Float,
        flow_map: Sampler,
    ) -> Vec4:
        """Two places at which to read a tiling texture, whose top left is (0, 0)."""
        first, second = carried(
            place.body(point, axes, bounds), time, flow, bounds, top_speed, units_per_metre, flow_map
        )
        return vec4(first.uv.x, first.uv.y, second.uv.x, second.uv.y)

    @shader
    def flow_weights(
        point: Vec3,
        time: Float,
        flow: Motion,
        axes: Axes,
        bounds: Bounds,
        top_speed: Float,
        units_per_metre: Float,
        flow_map: Sampler,
    ) -> Vec2:
        """Of those two reads, less the texture's mean. Their squares sum to 1."""
        first, second = carried(
            place.body(point, axes, bounds), time, flow, bounds, top_speed, units_per_metre, flow_map
        )
        return vec2(first.weight, second.weight)

    return {"BakehouseFlow": flow_velocity, "BakehouseFlowUVs": flow_uvs, "BakehouseFlowWeights": flow_weights}


WATER = Material(
    None, flowing_water, WATER_CONTROLS, lookups=_lookups(plane_place), blend=Blend.ALPHA, casts_shadows=False
)
SKY = Material(
    sky_vertex, flowing_sky, SKY_CONTROLS, lookups=_lookups(dome_place), casts_shadows=False, takes_fog=False
)


def material_for(settings: Settings) -> Material:
    return SKY if settings.shape == Shape.DOME else WATER
