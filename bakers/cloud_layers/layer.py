"""One layer of cloud from two reads: where it is, how it moves, and how the light falls on it.

Here everything is in Blender's axes and in metres. A layer is a shell round a small planet, which the viewer stands on.
"""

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
    exp,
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
from ...shading.library.daylight import Tints, painted_cloud
from ...shading.library.flow import Flow, flow_blend, flow_phases
from .forms import SLOPE_SPAN, SPAN

DETAIL_REPEATS, DETAIL_LAG = 4.3, 0.8
"""The second read is this much finer, and moves at this share of the wind, so that the clouds change as they go."""
CYCLE = 0.12
"""The share of a tile that a flow map's fastest wind covers in one cycle."""


class Layer(NamedTuple):
    altitude: Float
    horizon: Float
    """The distance at which it meets the horizon, in altitudes."""
    tile: Float
    haste: Float
    """Its wind over the low layer's."""
    softness: Float
    opacity: Float
    body: Float
    detail: Float


class Spot(NamedTuple):
    """A place in a layer's noise, and the two axes of what a pixel covers there."""

    uv: Vec2
    rounder: Vec2
    """The same on a rounder shell, for detail. It is less squashed at the horizon, like a heap's upright side."""
    along: Vec2
    across: Vec2


class Noise(NamedTuple):
    """In deviations."""

    shape: Float
    plain: Float
    slope: Vec2


class Relief(NamedTuple):
    normal: Vec3
    top: Float
    """Above 0 towards a cloud's top, and below towards its base."""
    flank: Float
    """Lower where more of the base is seen: overhead, and under thick cloud."""


class Drawn(NamedTuple):
    color: Vec3
    """Times alpha."""
    alpha: Float


@shader
def layer_distance(height: Float, horizon: Float) -> Float:
    """In altitudes, along a ray whose elevation has this sine."""
    square = horizon * horizon
    rise = maximum(height, 0.0) * (square - 1) * 0.5
    return square / (sqrt(rise * rise + square) + rise)


@shader
def layer_spot(uv: Vec2, viewer: Vec3, ray: Vec3, pixel_angle: Float, layer: Layer) -> Spot:
    """From the dome's UV, which is right for a viewer at the origin."""
    distance = layer_distance(ray.z, layer.horizon)
    width = pixel_angle * distance * layer.altitude / layer.tile
    outward = normalize(vec2(ray.x + 1e-6, -ray.y)) * width
    stretch = distance / (1 + distance / layer.horizon)
    here, rounder = (
        vec2(viewer.x, -viewer.y) / layer.tile,
        layer_distance(ray.z, layer.horizon * (1 - 0.45 * layer.body)),
    )
    return Spot(uv + here, uv * (rounder / distance) + here, outward * stretch, vec2(-outward.y, outward.x))


def _decoded(texel: Vec4) -> Noise:
    return Noise(texel.x * SPAN, texel.w * SPAN, vec2(texel.y, texel.z) * SLOPE_SPAN)


@shader
def blown_noise(noise: Sampler, spot: Spot, layer: Layer, wind: Vec2, time: Float, toon: Float) -> Noise:
    """The shapes, and the same again as their detail."""
    drift = vec2(wind.x, -wind.y) * (time * layer.haste / layer.tile)
    coarse = noise.sample_grad(spot.uv - fract(drift), spot.along, spot.across)
    finer = spot.rounder * DETAIL_REPEATS - fract(drift * (DETAIL_REPEATS * DETAIL_LAG))
    fine = noise.sample_grad(finer, spot.along * DETAIL_REPEATS, spot.across * DETAIL_REPEATS)
    weights = mix(vec4(1, 2.6, 2.6, 0.35), vec4(1, 0.9, 0.9, 0.65), toon) * layer.detail
    return _decoded(((coarse - 0.5) + (fine - 0.5) * weights) / sqrt(1 + layer.detail * layer.detail))


@shader
def flowing_noise(noise: Sampler, spot: Spot, layer: Layer, flow: Flow, speed: Float, time: Float) -> Noise:
    """The two phases of a flow."""
    cycles = time * speed * layer.haste / (layer.tile * CYCLE) + flow.shift
    phases = flow_phases(spot.uv, vec2(flow.velocity.x, -flow.velocity.y) * CYCLE, cycles)
    first, second = (noise.sample_grad(each.uv, spot.along, spot.across) for each in phases)
    return _decoded(flow_blend(first, second, phases, vec4(0.5, 0.5, 0.5, 0.5)) - 0.5)


@shader
def cloud_depth(noise: Noise, layer: Layer, cover: Float, toon: Float) -> Float:
    """How far inside a cloud's edge this is, in deviations. It is above 0 on the share `cover` of the sky."""
    odds = maximum(1 - cover, 1e-9) / maximum(cover, 1e-9)
    # The logistic curve that is nearest the normal one. A painted veil keeps its streaks, as a dry brush leaves them.
    return mix(noise.shape, noise.plain, toon * minimum(layer.body * 3, 0.75)) - log2(odds) * 0.41


@shader
def cloud_alpha(depth: Float, layer: Layer, toon: Float, fraying: Float) -> Float:
    """The share of the light that a layer stops. `fraying` widens the edge."""
    softness = layer.softness * fraying * (1 - toon * (0.3 + 0.56 * layer.body))
    return smoothstep(-0.3, 0.7, depth / softness) * layer.opacity * (1 - 0.3 * toon * (1 - layer.body))


@shader
def heap_relief(slope: Vec2, inside: Float, ray: Vec3) -> Relief:
    """A heap is seen from the side as well as from below: its near edge is its top, and its far edge its base."""
    level, outward = length(vec2(ray.x, ray.y)), normalize(vec2(ray.x + 1e-6, ray.y))
    up, right = vec3(-outward.x * ray.z, -outward.y * ray.z, level), vec3(outward.y, -outward.x, 0)
    rising, sideways = dot(slope, outward), slope.y * outward.x - slope.x * outward.y
    normal = normalize(up * rising + right * sideways - ray * (0.9 + 0.5 * inside))
    return Relief(normal, rising * level, 0.5 * level * level - inside * (0.25 + 0.9 * ray.z))


@shader
def natural_color(
    noise: Noise, relief: Relief, inside: Float, body: Float, facing: Float, sun: Vec3, tint: Tints
) -> Vec3:
    """Sun off its flanks, sun through its thin parts, and the sky. `facing` is the cosine of the angle from the sun."""
    reflected = saturate(dot(relief.normal, sun) * 0.55 + 0.42) * smoothstep(-1.2, 1.0, relief.top + relief.flank)
    through = exp(inside * -1.9) * (0.12 + 0.9 * exp((facing - 1) * 5.0))
    heap = (reflected + through) * (1 + 0.55 * (noise.shape - noise.plain)) + 0.14 * exp(inside * -0.6)
    veil = 0.65 + 0.9 * exp((facing - 1) * 9.0)
    ambient = 0.65 + 0.4 * exp(inside * -0.7) + 0.12 * relief.normal.z
    # A low sun reaches under the clouds.
    under = 0.35 * exp(maximum(sun.z, 0.0) * -9.0) * saturate(0.35 - 0.4 * dot(noise.slope, vec2(sun.x, sun.y)))
    heaped = minimum(body * 1.4, 1.0)
    return tint.shade * (ambient + 0.5 * (1 - heaped)) + tint.sun * mix(
        vec3(0.88, 1, 1) * veil, vec3(1, 1, 1) * (heap + under), heaped
    )


@shader
def lit_layer(
    noise: Noise, layer: Layer, cover: Float, toon: Float, ray: Vec3, sun: Vec3, tint: Tints, haze: Vec3
) -> Drawn:
    """Between its natural and its painted look, and fading into the haze."""
    depth = cloud_depth(noise, layer, cover, toon)
    inside = 3 - 3 * exp(maximum(depth, 0.0) / -2.6)  # So that a closed sky is not black.
    relief = heap_relief(noise.slope, inside, ray)
    natural = natural_color(noise, relief, inside, layer.body, dot(ray, sun), sun, tint)
    # The frays become the brush's dabs where two tones meet.
    key = 0.45 * dot(relief.normal, sun) + 0.5 * relief.top - 0.75 * sqrt(inside + 0.02) + 0.85
    painted = painted_cloud(tint, key + 0.6 * (noise.shape - noise.plain), smoothstep(1.2, 0.0, inside))
    color = mix(natural, painted, toon * smoothstep(0.2, 0.7, layer.body))
    distance = layer_distance(ray.z, layer.horizon) / layer.horizon
    hazy = 1 - exp(distance * distance * (distance + 0.2) * (0.5 * toon - 1.45))
    wash = 9 * smoothstep(-0.4, -1.6, relief.top)  # A painter lets a cloud's base run into the sky.
    fraying = 1 + layer.body * mix(clamp(2.2 * ray.z - 0.2 - 0.8 * relief.top, -0.5, 2.2), wash, toon)
    alpha = cloud_alpha(depth, layer, toon, fraying) * smoothstep(0.0, 0.03, ray.z)
    return Drawn(mix(color, haze, hazy) * alpha, alpha)
