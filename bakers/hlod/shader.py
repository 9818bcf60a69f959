"""The runtime shader. A destroyed piece's triangles have no area, so no pass draws them, shadows included."""

from ...shading.functions import shader
from ...shading.language import Float, Sampler, Vec2, Vec3, floor, select, vec2
from ...shading.library.textured import textured
from ...shading.material import Material


@shader
def piece_texel(id_color: Vec3) -> Vec2:
    """The low and the high byte of a piece's ID, which are its column and its row in the state texture."""
    return floor(vec2(id_color.x, id_color.y) * 255 + 0.5)


@shader
def is_standing(id_color: Vec3, state: Sampler) -> Float:
    """0 where the piece's texel is black, else 1. A piece with the ID 0 always stands."""
    texel = piece_texel(id_color)
    return select(texel.x + texel.y > 0.5, state.texel(texel).x > 0.5, 1.0)


@shader
def collapse_destroyed(position: Vec3, vertex_color: Vec3, state: Sampler) -> Vec3:
    """Move every vertex of a destroyed piece to the origin."""
    return position * is_standing(vertex_color, state)


MATERIAL = Material(collapse_destroyed, textured)
PROXY_MATERIAL = Material(None, textured)
