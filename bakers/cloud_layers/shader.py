"""The dome's material, and the clouds' shadow on the ground."""

import math
from functools import cache
from typing import Any, NamedTuple

from ...core.baked import Baked
from ...shading.functions import Function, shader, when
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    select,
    smoothstep,
    vec2,
    vec3,
)
from ...shading.library import daylight
from ...shading.library.daylight import Tints, clear_sky, soft_white, tints_at
from ...shading.library.flow import flow_at
from ...shading.library.plan_maps import dome_uv
from ...shading.library.skies import around_camera, view_ray
from ...shading.library.wind import in_world
from ...shading.material import Axes, Blend, Control, Material, Paint, Placement, to_blender_axes, to_mesh_axes
from .layer import (
    Drawn,
    Layer,
    Noise,
    Spot,
    blown_noise,
    cloud_alpha,
    cloud_depth,
    flowing_noise,
    layer_distance,
    layer_spot,
    lit_layer,
)
from .settings import Settings

FAR_SHARE = 0.95
"""Of the far plane's distance: just inside the sphere of a `sky`."""
SUN_WIDTH = 0.009
"""In radians. It blurs the shadow."""
SHADOW_TINT = Control((0.3, 0.36, 0.48), "What is left of the ground's colour under a thick cloud.")


class Layers(NamedTuple):
    low: Layer
    middle: Layer
    high: Layer


class Spots(NamedTuple):
    low: Spot
    middle: Spot
    high: Spot


class Noises(NamedTuple):
    low: Noise
    middle: Noise
    high: Noise


class Functions(NamedTuple):
    noises: Function[..., Noises]
    sky: Function[..., Paint]
    sunlight: Function[..., Float]
    shadow: Function[..., Paint]


@shader
def cloud_dome(position: Vec3, eye: Vec4, view: Axes, lens: Vec4) -> Vec3:
    """Keep the dome round the camera, behind all but the sky."""
    return around_camera(position, eye, view, lens, constant(FAR_SHARE))


@shader
def layer_uv(ray: Vec3, layer: Layer) -> Vec2:
    """What the dome's UVs hold: where a ray from the origin meets the layer, in tiles."""
    return vec2(ray.x, -ray.y) * (layer_distance(ray.z, layer.horizon) * layer.altitude / layer.tile)


@shader
def lit_sky(
    found: Noises,
    layer: Layers,
    cover: Vec3,
    toon: Float,
    backdrop: Float,
    ray: Vec3,
    sun: Vec3,
    tint: Tints,
    dusk: Float,
) -> Paint:
    """The layers over each other, and over the backdrop."""
    facing = dot(ray, sun)
    tint = tints_at(tint, dusk, sun.z, facing)
    # Under a closed sky the haze is grey.
    gloom = smoothstep(0.5, 1.0, maximum(cover.x, cover.y)) * 0.85
    haze = mix(clear_sky(tint, ray.z, minimum(facing, 0.97)), tint.shade * 0.8 + tint.sun * 0.22, gloom)
    clear = mix(clear_sky(tint, ray.z, facing), haze, gloom * smoothstep(0.3, 0.05, ray.z))
    dimmed = tint._replace(sun=tint.sun * (1 - 0.55 * gloom))
    layers = zip(found, layer, (cover.x, cover.y, cover.z), strict=True)
    low, middle, high = (lit_layer(noise, each, share, toon, ray, sun, dimmed, haze) for noise, each, share in layers)
    color, alpha = _over(low, _over(middle, _over(high, Drawn(clear * backdrop, backdrop))))
    return Paint(soft_white(color / maximum(alpha, 1e-5)), alpha)


def _over(front: Drawn, back: Drawn) -> Drawn:
    return Drawn(front.color + back.color * (1 - front.alpha), front.alpha + back.alpha * (1 - front.alpha))


@cache
def functions(flows: bool) -> Functions:
    """With a flow map, or else with one wind."""
    FlowMap: Any = when(flows, Sampler)
    Wind: Any = Float if flows else Vec2
    Viewer: Any = when(flows, Vec3)

    @shader
    def read_layers(
        spot: Spots,
        direction: Vec3,
        time: Float,
        toon: Float,
        wind: Wind,
        layer: Layers,
        axes: Axes,
        low_map: Sampler,
        middle_map: Sampler,
        high_map: Sampler,
        flow_map: FlowMap,
    ) -> Noises:
        """Two reads of each layer."""
        each = zip((low_map, middle_map, high_map), spot, layer, strict=True)
        if not flows:
            return Noises(*(blown_noise(*one, wind, time, toon) for one in each))
        flow = flow_at(flow_map, dome_uv(direction, axes))
        return Noises(*(flowing_noise(*one, flow, wind, time) for one in each))

    @shader
    def cloud_layers(
        position: Vec3,
        eye: Vec4,
        pixel_size: Float,
        to_light: Vec3,
        time: Float,
        low_uv: Vec2,
        middle_uv: Vec2,
        high_uv: Vec2,
        v_up: Float,
        cover: Vec3,
        toon: Float,
        wind: Wind,
        backdrop: Float,
        tint: Tints,
        dusk: Float,
        layer: Layers,
        axes: Axes,
        units_per_metre: Float,
        low_map: Sampler,
        middle_map: Sampler,
        high_map: Sampler,
        flow_map: FlowMap,
    ) -> Paint:
        """Three layers of cloud from six reads, over a plain sky or over what is behind the dome."""
        direction = view_ray(position, eye)
        ray, sun = to_blender_axes(direction, axes), normalize(to_blender_axes(to_light, axes))
        viewer = to_blender_axes(eye.xyz, axes) * (eye.w / units_per_metre)
        angle = pixel_size / maximum(length(position - eye.xyz), 1e-6)
        uvs = (vec2(each.x, select(v_up, 1 - each.y, each.y)) for each in (low_uv, middle_uv, high_uv))
        spot = Spots(*(layer_spot(uv, viewer, ray, angle, each) for uv, each in zip(uvs, layer, strict=True)))
        found = read_layers(spot, direction, time, toon, wind, layer, axes, low_map, middle_map, high_map, flow_map)
        return lit_sky(found, layer, cover, toon, backdrop, ray, sun, tint, dusk)

    @shader
    def cloud_sunlight(
        point: Vec3,
        to_sun: Vec3,
        time: Float,
        viewer: Viewer,
        cover: Vec3,
        toon: Float,
        wind: Wind,
        layer: Layers,
        axes: Axes,
        units_per_metre: Float,
        low_map: Sampler,
        middle_map: Sampler,
        high_map: Sampler,
        flow_map: FlowMap,
    ) -> Float:
        """The share of the sun that reaches a point of the world: what the dome shows from there, towards the sun."""
        sun, place = normalize(to_blender_axes(to_sun, axes)), to_blender_axes(point, axes) / units_per_metre
        foot = place - sun * (place.z / maximum(sun.z, 0.05))
        spot = Spots(*(layer_spot(layer_uv(sun, each), foot, sun, constant(SUN_WIDTH), each) for each in layer))
        direction = to_sun
        if flows:  # The flow map lies on the viewer's dome.
            cloud = sun * (layer_distance(sun.z, layer.low.horizon) * layer.low.altitude)
            away = foot - to_blender_axes(viewer, axes) * vec3(1, 1, 0) / units_per_metre
            direction = to_mesh_axes(normalize(cloud + away), axes)
        found = read_layers(spot, direction, time, toon, wind, layer, axes, low_map, middle_map, high_map, flow_map)
        low, middle, high = (
            1 - cloud_alpha(cloud_depth(noise, each, share, toon), each, toon, constant(1.3))
            for noise, each, share in zip(found, layer, (cover.x, cover.y, cover.z), strict=True)
        )
        return low * middle * high

    @shader
    def cloud_shadow(
        position: Vec3,
        placement: Placement,
        to_light: Vec3,
        time: Float,
        viewer: Viewer,
        cover: Vec3,
        toon: Float,
        wind: Wind,
        shadow_tint: Vec3,
        layer: Layers,
        axes: Axes,
        units_per_metre: Float,
        low_map: Sampler,
        middle_map: Sampler,
        high_map: Sampler,
        flow_map: FlowMap,
    ) -> Paint:
        """Darkens what it is drawn over, wherever a cloud hides the sun."""
        point = in_world(position, placement)
        to_sun = placement.x * to_light.x + placement.y * to_light.y + placement.z * to_light.z
        light = cloud_sunlight(
            point,
            to_sun,
            time,
            viewer,
            cover,
            toon,
            wind,
            layer,
            axes,
            units_per_metre,
            low_map,
            middle_map,
            high_map,
            flow_map,
        )
        return Paint(mix(shadow_tint, vec3(1, 1, 1), light), constant(1))

    return Functions(read_layers, cloud_layers, cloud_sunlight, cloud_shadow)


def material(settings: Settings, baked: Baked) -> Material:
    flows, turn = "flow" in baked.textures, math.radians(settings.direction)
    wind = (round(settings.speed * math.cos(turn), 4) + 0.0, round(settings.speed * math.sin(turn), 4) + 0.0)
    weather = {
        "cover": Control(settings.cover, "The share of the sky that the low, the middle and the high layer cover."),
        "toon": Control(settings.toon, "From 0 for realistic to 1 for painted."),
        "wind": Control(settings.speed, "In m/s at the low layer, where the flow map is fastest.")
        if flows
        else Control(wind, "In m/s at the low layer, along Blender's X and Y."),
    }
    backdrop = Control(1.0, "At 1 the dome draws a clear sky too. At 0 your own shows between the clouds.")
    made = functions(flows)
    shadow = Material(
        None,
        made.shadow,
        weather | {"shadow_tint": SHADOW_TINT},
        blend=Blend.MULTIPLY,
        casts_shadows=False,
        takes_fog=False,
    )
    return Material(
        cloud_dome,
        made.sky,
        weather | {"backdrop": backdrop} | daylight.CONTROLS,
        lookups={"BakehouseCloudShadow": made.sunlight},
        blend=Blend.ALPHA,
        casts_shadows=False,
        takes_fog=False,
        others={"shadow": shadow},
    )
