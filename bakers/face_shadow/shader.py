"""A two-tone material that shows the map, and the look-up for the user's own toon shader."""

from ...core.baked import Baked
from ...shading.functions import shader
from ...shading.language import Float, Sampler, Vec2, Vec3, Vec4, constant, dot, mix, smoothstep, vec2, vec3
from ...shading.library.face import face_controls, face_light
from ...shading.material import Control, Material, OwnMap, Paint
from .settings import Settings

CONTROLS = {
    "shade_color": Control((0.66, 0.45, 0.5), "Multiplies what is in shadow"),
    "face_blend": Control(0.2, "How much of the face's shadow is the soft one"),
    "tint": Control((1.0, 1.0, 1.0), "Multiplies the colour map"),
    "vertex_tint": Control(0.0, "1 multiplies it by the vertex colours too"),
}


@shader
def face_shadow(
    face_map: Sampler,
    uv: Vec2,
    to_light: Vec3,
    face_forward: Vec3,
    face_up: Vec3,
    face_mirror: Vec4,
    face_softness: Float,
) -> Vec2:
    """The crisp and the soft light, each 1 where it is lit. The UV has (0, 0) at the map's top left."""
    return vec2(*face_light(face_map, uv, to_light, face_forward, face_up, face_mirror, face_softness))


@shader
def face_and_body(
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    vertex_color: Vec3,
    normal: Vec3,
    to_light: Vec3,
    face_uv: Vec2,
    face_share: Float,
    color_map: Sampler,
    face_map: Sampler,
    tint: Vec3,
    vertex_tint: Float,
    shade_color: Vec3,
    face_blend: Float,
    face_forward: Vec3,
    face_up: Vec3,
    face_mirror: Vec4,
    face_softness: Float,
) -> Paint:
    """The face takes its shadow from the map, and the rest from its normals."""
    face = face_shadow(face_map, face_uv, to_light, face_forward, face_up, face_mirror, face_softness)
    lit = mix(smoothstep(-0.02, 0.02, dot(normal, to_light)), mix(face.x, face.y, face_blend), face_share)
    color, white = color_map.sample_grad(uv, uv_dx, uv_dy), vec3(1, 1, 1)
    return Paint(color.xyz * tint * mix(white, vertex_color, vertex_tint) * mix(shade_color, white, lit), color.w)


@shader
def face_alone(
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    vertex_color: Vec3,
    to_light: Vec3,
    color_map: Sampler,
    face_map: Sampler,
    tint: Vec3,
    vertex_tint: Float,
    shade_color: Vec3,
    face_blend: Float,
    face_forward: Vec3,
    face_up: Vec3,
    face_mirror: Vec4,
    face_softness: Float,
) -> Paint:
    """For the face of your own mesh, with the map in its first UVs."""
    look = (color_map, face_map, tint, vertex_tint, shade_color, face_blend)
    head = (face_forward, face_up, face_mirror, face_softness)
    return face_and_body(uv, uv_dx, uv_dy, vertex_color, face_forward, to_light, uv, constant(1), *look, *head)


def material(settings: Settings, baked: Baked) -> Material:
    return Material(
        None,
        face_and_body if "face_uv" in baked.channels else face_alone,
        CONTROLS | face_controls(baked.shader),
        {"color": OwnMap()},
        lookups={"BakehouseFaceShadow": face_shadow},
    )
