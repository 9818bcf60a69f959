"""All of a bake's capsules as controls: a ground that their shadow darkens, and look-ups for any other surface."""

import math
from functools import cache, reduce
from operator import mul
from typing import Any, NamedTuple

from ...core.baked import Baked, plain
from ...shading.functions import Function, shader
from ...shading.language import Float, Vec2, Vec3, constant, cos, length, minimum, mix, sin, smoothstep, vec3
from ...shading.library.capsules import Capsule, capsule_occlusion, capsule_shadow
from ...shading.material import Blend, Control, Faces, Material, Paint
from .listing import as_listed
from .settings import Settings
from .shapes import Capsules

GROUND_CONTROLS = {
    "shadow_color": Control((0.3, 0.34, 0.45), "What the ground is multiplied by in full shadow."),
    "occlusion_strength": Control(0.8, "How much the capsules' occlusion darkens the ground."),
}
LIGHT_HELP = "How wide the light is, in degrees."
RIM = 0.8
"""From this share of the ground's radius, the shadow fades out."""


class Shaders(NamedTuple):
    shadow: Function[..., Float]
    occlusion: Function[..., Float]
    ground: Function[..., Paint]


def together(shares: list[Float]) -> Float:
    """Capsules overlap, so the product of what each lets through is too dark, and the least of those too light."""
    return (reduce(mul, shares) + reduce(minimum, shares)) / 2


@cache
def shaders_for(count: int) -> Shaders:
    """Their parameter `capsule` stands for the controls `capsule_n0_start`, `capsule_n0_end` and so on."""
    declared: Any = NamedTuple
    each_one: Any = declared("Listed", [(label_of(index), Capsule) for index in range(count)])

    @shader
    def capsules_shadow(point: Vec3, to_light: Vec3, light_angle: Float, capsule: each_one) -> Float:
        """The share of the light that reaches a point. The direction towards it must be of unit length."""
        half = light_angle * (math.pi / 360)
        spread = sin(half) / cos(half)
        return together([capsule_shadow(point, to_light, spread, each) for each in capsule])

    @shader
    def capsules_occlusion(point: Vec3, normal: Vec3, capsule: each_one) -> Float:
        """The share of the sky's light that reaches a surface."""
        return together([capsule_occlusion(point, normal, each) for each in capsule])

    @shader
    def shaded_ground(
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        to_light: Vec3,
        light_angle: Float,
        shadow_color: Vec3,
        occlusion_strength: Float,
        capsule: each_one,
    ) -> Paint:
        """Darkens the floor that it lies on, by the capsules' shadow and occlusion."""
        white = vec3(1, 1, 1)
        shade = mix(shadow_color, white, capsules_shadow(position, to_light, light_angle, capsule))
        shade *= mix(constant(1), capsules_occlusion(position, normal, capsule), occlusion_strength)
        return Paint(mix(shade, white, smoothstep(RIM, 1.0, length(uv * 2 - 1))), constant(1))

    return Shaders(capsules_shadow, capsules_occlusion, shaded_ground)


def label_of(index: int) -> str:
    return f"n{index}"


def values_of(capsules: Capsules) -> dict[str, tuple[float, ...]]:
    """By the controls' names."""
    values = {}
    for index, ((start, end), radius) in enumerate(zip(capsules.ends, capsules.radii, strict=True)):
        name = f"capsule_{label_of(index)}"
        values |= {f"{name}_start": tuple(plain([*start, radius])), f"{name}_end": tuple(plain(end))}
    return values


def material(settings: Settings, baked: Baked) -> Material:
    capsules = as_listed(baked.documents)[0]
    shaders, helps = shaders_for(len(capsules.radii)), {4: "One end of its axis, and its radius.", 3: "The other end."}
    placed = {name: Control(value, helps[len(value)]) for name, value in values_of(capsules).items()}
    return Material(
        None,
        shaders.ground,
        {"light_angle": Control(settings.light_angle, LIGHT_HELP), **GROUND_CONTROLS, **placed},
        lookups={"BakehouseCapsuleShadow": shaders.shadow, "BakehouseCapsuleOcclusion": shaders.occlusion},
        blend=Blend.MULTIPLY,
        faces=Faces.FRONT,
        casts_shadows=False,
        takes_fog=False,
    )
