"""The features of a toon surface, each on its own. A ramp tints the sun; under it, the light is physically based."""

from typing import NamedTuple

from ...core.texture import LUMINANCE
from ..functions import shader
from ..language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    floor,
    maximum,
    mix,
    normalize,
    power,
    reflect,
    saturate,
    select,
    smoothstep,
    vec2,
    vec3,
)
from ..material import Axes, Control, Paint
from .pivots import SURFACE_CONTROLS

METAL = 0.8
"""The matcap is added where metallic is over this."""
CONTROLS = {
    "tint": SURFACE_CONTROLS["tint"],
    "vertex_tint": SURFACE_CONTROLS["vertex_tint"],
    "sun_color": Control((0.82, 0.79, 0.74), "The main light, which the ramp tints."),
    "sky_color": Control((0.18, 0.2, 0.25), "The indirect light from above."),
    "ground_color": Control((0.17, 0.15, 0.15), "The indirect light from below."),
    "sunlight": Control(1.0, "0 where the character stands in the shadow of something else."),
    "shadow_edge": Control(0.1, "The N·L at which the shadow begins."),
    "specular": Control(0.5, "The strength of the sun's reflection."),
    "matcap_strength": Control(1.0, "How much of the matcap is added to a metal's albedo."),
    "matcap_saturation": Control(0.75, "1 keeps the matcap's own colours."),
    "gradient_color": Control((0.72, 0.62, 0.76), "Tints the character at its feet."),
    "gradient_height": Control(0.5, "The share of its height at which that tint has faded."),
    "rim_color": Control((0.6, 0.56, 0.52), "The light along the silhouette."),
    "rim_width": Control(0.3, "How far the rim reaches in: the N·V at its edge."),
    "highlight_color": Control((0.6, 0.55, 0.5), "The shine on the hair."),
    "highlight_gate": Control(0.45, "The N·V under which the hair's shine is gone."),
}


@shader
def towards_eye(position: Vec3, eye: Vec4) -> Vec3:
    return normalize(eye.xyz - position * eye.w)


@shader
def in_maps(map_uv: Vec2, v_up: Float) -> Vec2:
    return vec2(map_uv.x, select(v_up, 1 - map_uv.y, map_uv.y))


@shader
def toon_albedo(
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    map_uv: Vec2,
    v_up: Float,
    vertex_color: Vec3,
    tint: Vec3,
    vertex_tint: Float,
    color_map: Sampler,
    base_color_map: Sampler,
) -> Paint:
    """The material's own colour map and tint. Where those cannot give its colour, the baked one takes over."""
    own, baked = color_map.sample_grad(uv, uv_dx, uv_dy), base_color_map.sample(in_maps(map_uv, v_up))
    color = own.xyz * tint * mix(vec3(1, 1, 1), vertex_color, vertex_tint)
    return Paint(mix(color, baked.xyz, smoothstep(0.25, 0.75, baked.w)), own.w)


@shader
def ramp_row(map_uv: Vec2, v_up: Float, parts_map: Sampler, ramp_map: Sampler) -> Float:
    """The V of the middle of this part's row of the ramp."""
    part = parts_map.texel(floor(in_maps(map_uv, v_up) * parts_map.size)).x
    return (floor(part * ramp_map.size.y) + 0.5) / ramp_map.size.y


@shader
def sun_facing(normal: Vec3, to_light: Vec3, shadow_edge: Float, sunlight: Float) -> Float:
    """N·L from the shadow's edge: above 0 is in the sun."""
    facing = dot(normal, to_light) - shadow_edge
    return mix(-abs(facing) * 0.5 - 0.3, facing, sunlight)


@shader
def ramp_shadow(
    normal: Vec3,
    to_light: Vec3,
    map_uv: Vec2,
    v_up: Float,
    shadow_edge: Float,
    sunlight: Float,
    parts_map: Sampler,
    ramp_map: Sampler,
) -> Vec3:
    """The soft-edged shadow: what the sun is multiplied by, from the ramp at N·L and at the part's ID."""
    across = sun_facing(normal, to_light, shadow_edge, sunlight) * 0.5 + 0.5
    return ramp_map.sample(vec2(across, ramp_row(map_uv, v_up, parts_map, ramp_map))).xyz


@shader
def metal_matcap(
    albedo: Vec3,
    metallic: Float,
    position: Vec3,
    normal: Vec3,
    eye: Vec4,
    view: Axes,
    matcap_strength: Float,
    matcap_saturation: Float,
    matcap_map: Sampler,
) -> Vec3:
    """The albedo with the matcap added, a little desaturated, where metallic is over 0.8."""
    to_eye = towards_eye(position, eye)
    # Square to the ray, and not to the camera's axis, or the matcap would slide off towards the picture's edges.
    right, up = (normalize(each - to_eye * dot(each, to_eye)) for each in (view.x, view.y))
    read = matcap_map.sample(vec2(dot(normal, right), -dot(normal, up)) * 0.5 + 0.5).xyz
    shine = mix(vec3(1, 1, 1) * dot(read, vec3(*LUMINANCE)), read, matcap_saturation)
    return albedo + shine * (matcap_strength * (metallic > METAL))


@shader
def sky_light(direction: Vec3, blur: Float, axes: Axes, sky_color: Vec3, ground_color: Vec3) -> Vec3:
    return mix(ground_color, sky_color, saturate(dot(direction, axes.z) * 0.5 / blur + 0.5))


@shader
def sun_reflection(normal: Vec3, to_eye: Vec3, to_light: Vec3, roughness: Float, reflectance: Vec3) -> Vec3:
    """GGX with Smith's masking and Schlick's Fresnel, for a sun that makes a white matte surface white."""
    halfway, width = normalize(to_eye + to_light), maximum(roughness * roughness, 0.02)
    lit, seen, aimed = saturate(dot(normal, to_light)), saturate(dot(normal, to_eye)), saturate(dot(normal, halfway))
    peak = width / (aimed * aimed * (width * width - 1) + 1)
    masking = 0.5 / maximum(mix(2 * lit * seen, lit + seen, width), 1e-4)
    fresnel = mix(reflectance, vec3(1, 1, 1), power(1 - saturate(dot(to_eye, halfway)), 5.0))
    return fresnel * (peak * peak * masking * lit)


@shader
def base_lighting(
    albedo: Vec3,
    shadow: Vec3,
    roughness: Float,
    metallic: Float,
    position: Vec3,
    normal: Vec3,
    eye: Vec4,
    to_light: Vec3,
    axes: Axes,
    sun_color: Vec3,
    sky_color: Vec3,
    ground_color: Vec3,
    sunlight: Float,
    specular: Float,
) -> Vec3:
    """Metallic-roughness lighting, with the ramp's colour in place of N·L and no Fresnel in the indirect light.

    Fresnel would veil the silhouette in grey. A metal also mirrors sunlit surroundings, so that it is not black.
    """
    to_eye, reflectance = towards_eye(position, eye), mix(vec3(0.04, 0.04, 0.04), albedo, metallic)
    sun = sun_color * shadow
    diffuse = albedo * (1 - metallic) * (sun + sky_light(normal, constant(1), axes, sky_color, ground_color))
    mirrored = sky_light(reflect(-to_eye, normal), maximum(roughness, 0.05), axes, sky_color, ground_color)
    glint = sun_reflection(normal, to_eye, to_light, roughness, reflectance) * sun * (specular * sunlight)
    return diffuse + reflectance * (mirrored + sun * (0.55 * metallic)) + glint


@shader
def height_gradient(color: Vec3, gradient: Float, gradient_color: Vec3, gradient_height: Float) -> Vec3:
    """The colour, tinted towards the feet. That sets a character on the ground, and draws the eye to its face."""
    return color * mix(gradient_color, vec3(1, 1, 1), smoothstep(0.0, maximum(gradient_height, 1e-4), gradient))


@shader
def fresnel_rim(
    albedo: Vec3, position: Vec3, normal: Vec3, eye: Vec4, to_light: Vec3, rim_color: Vec3, rim_width: Float
) -> Vec3:
    """A crisp rim light to add, where the surface turns away from the eye. It is strongest on the sun's side."""
    edge = 1 - smoothstep(rim_width - 0.06, rim_width, dot(normal, towards_eye(position, eye)))
    side = mix(smoothstep(-0.3, 0.5, dot(normal, to_light)), smoothstep(-1.0, 1.0, dot(normal, to_light)), 0.35)
    return rim_color * mix(albedo, vec3(1, 1, 1), 0.25) * (edge * side)


@shader
def hair_highlight(
    albedo: Vec3,
    position: Vec3,
    normal: Vec3,
    eye: Vec4,
    to_light: Vec3,
    map_uv: Vec2,
    v_up: Float,
    sunlight: Float,
    highlight_color: Vec3,
    highlight_gate: Float,
    highlight_map: Sampler,
) -> Vec3:
    """The hair's shine, to add. N·V gates it: its streaks shrink to nothing where the hair turns away."""
    gate = smoothstep(highlight_gate - 0.15, highlight_gate + 0.3, dot(normal, towards_eye(position, eye)))
    streaks = smoothstep(0.18, 0.34, highlight_map.sample(in_maps(map_uv, v_up)).x * gate)
    lit = 0.25 + 0.75 * sunlight * smoothstep(0.0, 0.3, dot(normal, to_light))
    return highlight_color * mix(albedo, vec3(1, 1, 1), 0.55) * (streaks * lit)


@shader
def line_color(map_uv: Vec2, v_up: Float, outline_color_map: Sampler) -> Vec3:
    """The colour of the line round this point."""
    return outline_color_map.sample(in_maps(map_uv, v_up)).xyz


class Finish(NamedTuple):
    roughness: Float
    metallic: Float


@shader
def baked_finish(map_uv: Vec2, v_up: Float, mask_map: Sampler) -> Finish:
    read = mask_map.sample(in_maps(map_uv, v_up))
    return Finish(read.y, read.z)
