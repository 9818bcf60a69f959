"""A toon character's face, its eyes, and its fringe's shadow.

The last two read the `front` map, which shows the head from straight ahead: the fringe in red and the eyes' highlights
in green, each as a distance from its edge at one half, and the depth of the irises in blue.
"""

from ..functions import shader
from ..language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    cross,
    dot,
    length,
    maximum,
    mix,
    normalize,
    select,
    smoothstep,
    vec2,
)
from ..material import Axes, Control
from .face import face_light
from .toon import ramp_row, towards_eye

LONGEST_SHADOW = 1.6
"""In gaps between the fringe and the face. A longer one would leave the hair that casts it."""
DROP = 0.45
"""How much higher than it is the light is taken to be, so that a level one still shows the shadow."""
SHADED, SUNLIT = 0.3, 0.9
"""Where a face reads the ramp."""
CONTROLS = {
    "face_blend": Control(0.15, "How much of the face's shadow is the soft one."),
    "eye_depth": Control(0.35, "How deep the iris seems to lie, in its own radii."),
    "eye_shine": Control((1.0, 1.0, 1.0), "The highlights in the eyes."),
    "fringe_light": Control(
        (0.0, 0.0, 0.0), "Towards the main light, in the mesh's space. No vertex stage is told it."
    ),
    "fringe_reach": Control(1.0, "How far the fringe's shadow falls. 0 hides it."),
}


@shader
def eye_parallax(
    uv: Vec2,
    front_uv: Vec2,
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
    eye: Vec4,
    eye_span: Vec2,
    eye_depth: Float,
    front_map: Sampler,
) -> Vec2:
    """The UV at which the eye's colour is read, shifted in tangent space as if the iris lay in a bowl."""
    to_eye = towards_eye(position, eye)
    slant = vec2(-dot(to_eye, tangent), dot(to_eye, bitangent)) / maximum(dot(to_eye, normal), 0.6)
    return uv + slant * eye_span * (front_map.sample(front_uv).z * eye_depth)


@shader
def eye_highlight(front_uv: Vec2, eye_shine: Vec3, front_map: Sampler) -> Vec3:
    """The eyes' highlights, to add. They stay on the surface while the iris shifts beneath, and no shadow dims them."""
    return eye_shine * smoothstep(0.46, 0.54, front_map.sample(front_uv).y)


@shader
def fringe_slant(to_light: Vec3, face_forward: Vec3, face_up: Vec3, axes: Axes) -> Vec2:
    """From a point of the face to the hair that shades it, in gaps: rightwards and upwards, as seen from the front."""
    forward, up = normalize(face_forward), normalize(face_up)
    right = cross(up, forward) * dot(cross(axes.x, axes.y), axes.z)
    slant = vec2(dot(to_light, right), maximum(dot(to_light, up), 0.0) + DROP) / maximum(dot(to_light, forward), 0.6)
    return slant * (LONGEST_SHADOW / maximum(length(slant), LONGEST_SHADOW))


@shader
def fringe_cover(front_uv: Vec2, front_map: Sampler) -> Float:
    return smoothstep(0.47, 0.53, front_map.sample(front_uv).x)


@shader
def fringe_shadow(
    front_uv: Vec2,
    to_light: Vec3,
    face_forward: Vec3,
    face_up: Vec3,
    axes: Axes,
    fringe_gap: Float,
    fringe_reach: Float,
    front_map: Sampler,
) -> Float:
    """1 where the fringe shades the face: the outline of its geometry, offset away from the light."""
    offset = fringe_slant(to_light, face_forward, face_up, axes) * vec2(1, -1) * (fringe_gap * fringe_reach)
    return fringe_cover(front_uv + offset, front_map) * (fringe_reach > 0)


@shader
def fringe_offset(
    position: Vec3,
    normal: Vec3,
    fringe_light: Vec3,
    face_forward: Vec3,
    face_up: Vec3,
    axes: Axes,
    fringe_distance: Float,
    fringe_reach: Float,
) -> Vec3:
    """Slides a vertex of the fringe's shadow away from the light. It keeps to its tangent plane, over the skin."""
    forward, up = normalize(face_forward), normalize(face_up)
    right = cross(up, forward) * dot(cross(axes.x, axes.y), axes.z)
    slant = fringe_slant(fringe_light, face_forward, face_up, axes)
    way = (right * slant.x + up * slant.y) * (-fringe_distance * fringe_reach)
    return position + way - normal * dot(way, normal)


@shader
def face_ramp(
    fringe: Float,
    is_drawn: Float,
    to_light: Vec3,
    face_uv: Vec2,
    map_uv: Vec2,
    v_up: Float,
    face_forward: Vec3,
    face_up: Vec3,
    face_mirror: Vec4,
    face_softness: Float,
    face_blend: Float,
    sunlight: Float,
    face_map: Sampler,
    parts_map: Sampler,
    ramp_map: Sampler,
) -> Vec3:
    """What the sun is multiplied by on the face: the ramp's colours, in the face map's pattern and under the fringe.

    What is drawn on a face, as eyes and lashes are, has no place in that map, and dims as the sun goes behind.
    """
    crisp, soft = face_light(face_map, face_uv, to_light, face_forward, face_up, face_mirror, face_softness)
    in_front = smoothstep(-0.45, 0.25, dot(to_light, normalize(face_forward)))
    lit = select(is_drawn, in_front, mix(crisp, soft, face_blend)) * (1 - fringe) * sunlight
    row = ramp_row(map_uv, v_up, parts_map, ramp_map)
    return mix(ramp_map.sample(vec2(SHADED, row)).xyz, ramp_map.sample(vec2(SUNLIT, row)).xyz, lit)
