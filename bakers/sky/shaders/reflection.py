"""A reflection that needs no light and no probe of the engine's."""

import math

from ....shading.functions import shader
from ....shading.language import (
    Float,
    Sampler,
    Vec3,
    Vec4,
    constant,
    dot,
    maximum,
    mix,
    normalize,
    power,
    reflect,
    saturate,
    select,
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
    "glints": Control(1.0, "Scales the sun in the reflection."),
}
CONTROLS = SHARED_CONTROLS | {
    "reflection_color": Control((0.9, 0.9, 0.9), "The surface's linear colour."),
    "reflection_roughness": Control(0.2, "From 0 for a mirror to 1."),
    "reflection_metallic": Control(1.0, "From 0 for paint or plastic to 1 for metal."),
}


@shader
def sun_glint(ray: Vec3, facing: Vec3, roughness: Float, toward: Vec3, radius: Float) -> Float:
    """GGX, widened by the sun's size, and with what a rough surface sends back only after further bounces."""
    alpha = maximum(roughness * roughness, FINEST_GLINT)
    squared, lit = alpha * alpha + radius * radius / 8, saturate(dot(facing, toward))
    along, seen = saturate(dot(facing, normalize(toward - ray))), maximum(-dot(facing, ray), 1e-4)
    spread = along * along * (squared - 1) + 1
    shadowing = 0.5 / mix(2 * lit * seen, lit + seen, alpha)
    return squared / (spread * spread * math.pi) * shadowing * lit / (1 - 0.62 * power(alpha, 1.4))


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
    axes: Axes,
    levels_map: Sampler,
) -> Vec3:
    """What a surface sends back under the sky and its sun, for an emission. `ray` and `facing` are in the world."""
    ray, facing = (normalize(into_sky(each, axes, sky.turn)) for each in (ray, facing))
    # A rough lobe leans from the mirror direction towards the normal.
    mirrored = mix(reflect(ray, facing), facing, roughness * roughness * roughness)
    shine, light = blurred_color(mirrored, roughness, levels_map), blurred_color(facing, constant(1), levels_map)
    toward, sun = to_blender_axes(key.toward, axes), key.color * glints
    shine = shine + sun * sun_glint(ray, facing, roughness, toward, key.radius)
    light = light + sun * (saturate(dot(facing, toward)) / math.pi)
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
    axes: Axes,
    levels_map: Sampler,
) -> Paint:
    """Any mesh, mirroring the sky."""
    turn = Axes(placement.x, placement.y, placement.z)
    ray, facing = normalize(to_mesh_axes(view_ray(position, eye), turn)), placed_normal(normal, *turn)
    # Engines differ on whether a back face's normal is turned round. Near an outline it may just face away.
    facing = facing * select(dot(ray, facing) > 0, -1.0, 1.0)
    look = reflection_color, reflection_roughness, reflection_metallic
    color = fake_reflection(ray, facing, *look, sky, exposure, steadiness, glints, key, axes, levels_map)
    return Paint(color, constant(1))
