"""The toon material: every feature of the library, joined. Its outline is a second pass."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ...core.baked import Baked
from ...shading.composing import composed
from ...shading.functions import Function, shader
from ...shading.language import Float, Sampler, Vec2, Vec3, constant, maximum, mix, select, vec3
from ...shading.library import toon, toon_head, toon_screen
from ...shading.library.face import face_controls
from ...shading.library.outline import hull_material
from ...shading.library.toon import height_gradient, line_color, ramp_shadow, toon_albedo
from ...shading.library.toon_head import (
    eye_highlight,
    eye_parallax,
    face_ramp,
    fringe_cover,
    fringe_offset,
    fringe_shadow,
)
from ...shading.material import Blend, Faces, Material, OwnMap, Paint
from ..common.characters.lighting import toon_light
from .settings import Settings

LOOKUPS = {
    f"Bakehouse{each.name.title().replace('_', '')}": each
    for each in (
        toon_screen.depth_rim_offset,
        toon_screen.depth_rim,
        toon_screen.screen_fringe_offset,
        toon_screen.screen_fringe_shadow,
    )
}


class Roles(NamedTuple):
    is_eye: Float
    is_drawn: Float
    """Of the eyes, the lashes or the mouth."""
    is_head: Float
    """Of those, or of the face."""
    uv: Vec2


@shader
def told_apart(face_uv: Vec2, uv: Vec2) -> Roles:
    """Off the face, the face's U says what a triangle is: -1 body or hair, -2 an eye, -3 lashes, brows or mouth."""
    is_drawn = face_uv.x < -1.5
    return Roles(abs(face_uv.x + 2) < 0.5, is_drawn, maximum(is_drawn, face_uv.x > -0.5), uv)


@cache
def toon_surface(has_face: bool, has_fringe: bool) -> Function[..., Paint]:
    def body(*parts: Callable[..., Any]) -> Paint:
        roles, parallax, albedo, ramp, light, gradient, glints, *head = parts
        is_eye, is_drawn, is_head, uv = roles()
        color, alpha = albedo(uv=select(is_eye, parallax(), uv))
        shadow = ramp()
        if has_face:
            shadow = select(is_head, head[0](fringe=head[1]() if has_fringe else 0.0, is_drawn=is_drawn), shadow)
        lit = gradient(color=light(albedo=color, shadow=shadow, gloss=1 - is_head))
        return Paint(lit + glints() * is_eye, alpha)

    parts = (told_apart, eye_parallax, toon_albedo, ramp_shadow, toon_light, height_gradient, eye_highlight)
    head = (face_ramp, fringe_shadow)[: has_face + (has_face and has_fringe)]
    supplied = ("albedo", "shadow", "gloss", "color", "fringe", "is_drawn")
    return composed("toon_surface", "A toon character, with all its features.", (*parts, *head), Paint, body, supplied)


@shader
def outline_surface(
    uv: Vec2,
    uv_dx: Vec2,
    uv_dy: Vec2,
    map_uv: Vec2,
    v_up: Float,
    gradient: Float,
    gradient_color: Vec3,
    gradient_height: Float,
    tint: Vec3,
    color_map: Sampler,
    outline_color_map: Sampler,
) -> Paint:
    """A line in each part's own dark colour. Where the colour map cuts the mesh out, it cuts the hull out too."""
    color = height_gradient(line_color(map_uv, v_up, outline_color_map), gradient, gradient_color, gradient_height)
    return Paint(color, color_map.sample_grad(uv, uv_dx, uv_dy).w)


def _fringe_tint(cover: Callable[..., Float], face: Callable[..., Vec3]) -> Paint:
    """What is in shadow already is not darkened again. The sky's light, which no shadow takes, is a fifth of it all."""
    shaded, plain = (face(fringe=each, is_drawn=0.0) * 0.8 + 0.2 for each in (1.0, 0.0))
    return Paint(mix(vec3(1, 1, 1), shaded / plain, cover()), constant(1))


fringe_surface = composed(
    "fringe_surface",
    "Tints the face under the fringe's outline.",
    (fringe_cover, face_ramp),
    Paint,
    _fringe_tint,
    supplied=("fringe", "is_drawn"),
)


def material(settings: Settings, baked: Baked) -> Material:
    has_face, has_mesh = "face" in baked.textures, "fringe" in baked.meshes
    known = toon.CONTROLS | toon_head.CONTROLS | toon_screen.CONTROLS | face_controls(baked.shader)

    def controls(*functions: Function) -> dict[str, Any]:
        return {name: each for name, each in known.items() if any(name in one.parameter_types for one in functions)}

    others = {"outline": hull_material(settings.outline_width, outline_surface, controls(outline_surface))}
    if has_mesh:
        drawing: dict[str, Any] = {"blend": Blend.MULTIPLY, "faces": Faces.FRONT, "casts_shadows": False}
        others["fringe"] = Material(fringe_offset, fringe_surface, controls(fringe_offset, fringe_surface), **drawing)
    surface = toon_surface(has_face, not has_mesh)
    return Material(
        None, surface, controls(surface, *LOOKUPS.values()), {"color": OwnMap()}, lookups=LOOKUPS, others=others
    )
