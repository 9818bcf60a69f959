"""Maps that lie over a level as its plan does: seen from above, with Blender's X to the right and its Y up."""

from typing import NamedTuple

from ..functions import shader
from ..language import Vec2, Vec3, maximum, vec2
from ..material import Axes, to_blender_axes

DOME_DEPTH = 3.0
"""At 1 a dome's map would be stereographic. More is flatter, as a layer of cloud is, and crowds the horizon."""


class Bounds(NamedTuple):
    corner: Vec3
    """In the target's axes and unit: the map's outer corner where Blender's X and Y are least."""
    extent: Vec2
    """Along Blender's X and Y."""


@shader
def plan_uv(point: Vec3, axes: Axes, bounds: Bounds) -> Vec2:
    """Where the map is over a point, or under it."""
    offset = to_blender_axes(point - bounds.corner, axes)
    return vec2(offset.x / bounds.extent.x, 1 - offset.y / bounds.extent.y)


@shader
def dome_uv(direction: Vec3, axes: Axes) -> Vec2:
    """For a unit direction. The zenith is the map's centre, and the horizon the circle that touches its edges."""
    upright = to_blender_axes(direction, axes)
    return vec2(upright.x, -upright.y) * (0.5 / (1 + DOME_DEPTH * maximum(upright.z, 0.0))) + 0.5
