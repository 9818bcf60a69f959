"""A reflection that needs no light and no probe of the engine's."""

import math

from ....shading.functions import shader
from ....shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    cos,
    dot,
    maximum,
    mix,
    normalize,
    power,
    reflect,
    saturate,
    select,
    vec2,
    vec3,
)
from ....shading.library.skies import view_ray
from ....shading.material import Axes, Control, Paint, Placement, to_blender_axes, to_mesh_axes
from ....shading.spaces import placed_normal
from .reading import Lamp, Sky, blurred_color, into_sky

PLAIN_SPECULAR = 0.04
FINEST_GLINT = 0.008
"""As a GGX alpha. A finer one would fall between pixels, and flicker."""
SHARED_CONTROLS = {
    "exposure": Control(1.0, "The factor by which the engine scales the picture. Set it whenever that changes."),
    "steadiness": Control(
        1.0, "At 1 the reflection is as bright on screen at any exposure. At 0 it follows the scene."
    ),
    "glints": Control(1.0, "Scales the lights that the peak took from the sky, in the reflection."),
}
CONTROLS = SHARED_CONTROLS | {
    "reflection_color": Control((0.9, 0.9, 0.9), "The surface's linear colour."),
    "reflection_roughness": Control(0.2, "From 0 for a mirror to 1."),
    "reflection_metallic": Control(1.0, "From 0 for paint or plastic to 1 for metal."),
}


@shader
def lamp_shares(ray: Vec3, facing: Vec3, roughness: Float, toward: Vec3, radius: Float) -> Vec2:
    """A wide light's glint, and its light on a white surface. A mirror shows what the sky kept of it instead."""
    alpha = maximum(roughness * roughness, FINEST_GLINT)
    squared, lit, seen = alpha * alpha + radius * radius / 8, dot(facing, toward), maximum(-dot(facing, ray), 1e-4)
    along, focus = saturate(dot(facing, normalize(toward - ray))), (1 + cos(radius)) / 2
    spread = along * along * (squared - 1) + 1
    shadowing = 0.5 / mix(2 * saturate(lit) * seen, saturate(lit) + seen, alpha)
    glint = alpha * alpha / (spread * spread) * shadowing * saturate(lit)
    return vec2(glint, mix(constant(0.25), saturate(lit), focus)) / math.pi


@shader
def fake_reflection(
    ray: Vec3,
    facing: Vec3,
    color: Vec3,
    roughness: Float,
    metallic: Float,
    sky: Sky,
    exposure: Float,
    steadiness: Float,
    glints: Float,
    key: Lamp,
    fill: Lamp,
    rim: Lamp,
    axes: Axes,
    levels_map: Sampler,
) -> Vec3:
    """What a surface sends back under the sky and its lights, for an emission. `ray` and `facing` are in the world."""
    ray, facing = (normalize(into_sky(each, axes, sky.turn)) for each in (ray, facing))
    # A rough lobe leans from the mirror direction towards the normal.
    mirrored = mix(reflect(ray, facing), facing, roughness * roughness * roughness)
    shine, light = blurred_color(mirrored, roughness, levels_map), blurred_color(facing, constant(1), levels_map)
    for lamp in (key, fill, rim):
        shares = lamp_shares(ray, facing, roughness, to_blender_axes(lamp.toward, axes), lamp.radius) * glints
        shine, light = shine + lamp.color * shares.x, light + lamp.color * shares.y
    head_on = mix(vec3(PLAIN_SPECULAR, PLAIN_SPECULAR, PLAIN_SPECULAR), color, metallic)
    specular = mix(head_on, maximum(head_on, 1 - roughness), power(1 + dot(ray, facing), 5.0))
    sent = shine * specular + light * color * (1 - specular) * (1 - metallic)
    return sent * (sky.strength / power(maximum(exposure, 1e-9), steadiness))


@shader
def reflection_surface(
    position: Vec3,
    normal: Vec3,
    eye: Vec4,
    placement: Placement,
    reflection_color: Vec3,
    reflection_roughness: Float,
    reflection_metallic: Float,
    sky: Sky,
    exposure: Float,
    steadiness: Float,
    glints: Float,
    key: Lamp,
    fill: Lamp,
    rim: Lamp,
    axes: Axes,
    levels_map: Sampler,
) -> Paint:
    """Any mesh, mirroring the sky."""
    turn = Axes(placement.x, placement.y, placement.z)
    ray, facing = normalize(to_mesh_axes(view_ray(position, eye), turn)), placed_normal(normal, *turn)
    # Engines differ on whether a back face's normal is turned round. Near an outline it may just face away.
    facing = facing * select(dot(ray, facing) > 0, -1.0, 1.0)
    look = reflection_color, reflection_roughness, reflection_metallic
    color = fake_reflection(ray, facing, *look, sky, exposure, steadiness, glints, key, fill, rim, axes, levels_map)
    return Paint(color, constant(1))
