"""The rim and the fringe's shadow from an engine's depth buffer, which EEVEE's materials cannot read.

Each takes two steps, since every engine reads its buffer in a way of its own: one function says where to read, and
the other what the depth there means. Depths are linear, along the camera's axis, and in the world's unit. An offset is
in screen UV, with X to the right and Y up.
"""

from ..functions import shader
from ..language import Float, Vec2, Vec3, maximum, minimum, normalize, smoothstep, vec2, vec3
from ..material import Control

CONTROLS = {
    "depth_rim_width": Control(0.01, "The depth rim's width, in metres at the character."),
    "depth_rim_step": Control(0.08, "The least step in depth that gets a rim, in metres."),
    "screen_fringe_length": Control(0.012, "How far the screen-space fringe shadow falls, in metres."),
    "screen_fringe_gap": Control(0.08, "Hair that is farther in front of the face casts no such shadow, in metres."),
}


def _on_screen(way: Vec3, size: Float, depth: Float, half_view: Vec2) -> Vec2:
    return vec2(way.x, way.y) * size / (half_view * (2 * maximum(depth, 1e-4)))


@shader
def depth_rim_offset(
    view_normal: Vec3, depth: Float, half_view: Vec2, units_per_metre: Float, depth_rim_width: Float
) -> Vec2:
    """Where to read the scene's depth for the rim: outwards along the normal, by the same width all round.

    `half_view` is half the picture's width and height at depth 1.
    """
    outwards = normalize(vec3(view_normal.x, view_normal.y, 0))
    return _on_screen(outwards, depth_rim_width * units_per_metre, depth, half_view)


@shader
def depth_rim(depth: Float, depth_there: Float, units_per_metre: Float, depth_rim_step: Float) -> Float:
    """1 where the scene falls away just outside this pixel: a rim of even width, also on flat faces."""
    step = depth_rim_step * units_per_metre
    return smoothstep(step, step * 1.5, depth_there - depth)


@shader
def screen_fringe_offset(
    view_light: Vec3, depth: Float, half_view: Vec2, units_per_metre: Float, screen_fringe_length: Float
) -> Vec2:
    """Where to read the depth for the fringe's shadow: towards the light, which is given in the camera's space."""
    return _on_screen(view_light, screen_fringe_length * units_per_metre, depth, half_view)


@shader
def screen_fringe_shadow(
    view_normal: Vec3,
    view_light: Vec3,
    depth: Float,
    depth_there: Float,
    units_per_metre: Float,
    screen_fringe_length: Float,
    screen_fringe_gap: Float,
) -> Float:
    """1 where something hangs just in front of the face there. A buffer of the hair alone gives the cleanest shadow.

    The gap is taken from the face's tangent plane, or a cheek that slopes away from the light would shade itself.
    """
    slope = (view_normal.x * view_light.x + view_normal.y * view_light.y) / maximum(view_normal.z, 0.05)
    gap = (depth - depth_there) / units_per_metre + minimum(slope, 0.0) * screen_fringe_length
    least = screen_fringe_length * 0.3
    return smoothstep(least, least * 1.3, gap) * (1 - smoothstep(screen_fringe_gap * 0.8, screen_fringe_gap, gap))
