"""A plain surface from baked colour, normal and mask maps."""

from ..functions import shader
from ..language import Float, Sampler, Vec2, Vec3, constant, normalize, vec3
from ..material import Surface
from .normal_maps import unpacked_normal


@shader
def textured(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    green_up: Float,
    color_map: Sampler,
    normal_map: Sampler,
    mask_map: Sampler,
) -> Surface:
    """The colour's alpha cuts openings out. The mask holds occlusion, roughness and metallic."""
    color, mask = color_map.sample_grad(uv, uv_dx, uv_dy), mask_map.sample_grad(uv, uv_dx, uv_dy)
    tilt = unpacked_normal(normal_map.sample_grad(uv, uv_dx, uv_dy), green_up)
    shading = normalize(tangent * tilt.x + bitangent * tilt.y + normal * tilt.z)
    return Surface(
        color.xyz, color.w, shading, position, mask.x, constant(1), mask.y, mask.z, constant(0), vec3(0, 0, 0)
    )
