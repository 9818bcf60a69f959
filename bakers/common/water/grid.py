"""The mesh, and how its shader spreads it over the water in view, after Johanson's projected grid (2004)."""

from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.baked import Length, Point
from ....core.mesh import Mesh, grid_quads, halved
from ....shading.functions import shader
from ....shading.language import (
    Float,
    Vec2,
    Vec3,
    Vec4,
    atan2,
    constant,
    cos,
    dot,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    select,
    sin,
    vec2,
    vec3,
)
from ....shading.library.plan_maps import Bounds, plan_uv
from ....shading.library.skies import SKY_REACH
from ....shading.material import Axes, to_blender_axes, to_mesh_axes

REACH = SKY_REACH / 2
"""In metres. The mesh goes wherever the camera does, so no engine may cull it. Reports take more for a sky."""
HORIZON = 4e-4
"""The last row lies this far under the horizon, in radians."""
FAR_ROWS = 0.25
"""How far apart the far rows are on the screen, over the mean. Each of them spans much more water."""
FAR_PLANE = 0.93
"""Water stays within this share of the far plane's depth, and so before a baked sky and its clouds."""


def grid_mesh(cells: int, corner: Array, extent: Array) -> Mesh:
    """As it is stored, it is a rectangle from a corner's X, Y and Z. Its far rows come first, for blending."""
    down, across = np.indices((cells + 1,) * 2).reshape(2, -1) / cells
    triangles = halved(grid_quads(cells, cells))
    uvs = np.column_stack([across, 1 - down]).astype(np.float32)
    normals = np.tile(np.float32([0, 0, 1]), (len(triangles), 3, 1))
    positions = np.column_stack([uvs * extent, np.zeros(len(uvs))]) + corner
    return Mesh(positions, triangles, {"UVMap": uvs[triangles]}, normals, reach=REACH)


def grid_values(cells: int, corner: Array, extent: Array, margin: float) -> dict[str, Any]:
    """For `Baked.shader`, where a shader's parameter `grid` is a `Grid`."""
    own = {"cells": cells, "corner": Point(corner), "extent": Length(extent), "margin": Length(margin)}
    return {f"grid_{name}": value for name, value in own.items()}


class Grid(NamedTuple):
    cells: Float
    corner: Vec3
    extent: Vec2
    margin: Float
    """How far outside the view water may rest, and yet move into it."""


class Spot(NamedTuple):
    rest: Vec3
    """On the still water."""
    spacing: Float
    """The diagonal of the grid's cell there."""


@shader
def ray_run(drop: Float, angle: Float) -> Float:
    """How far a ray goes while it falls so far. One that never falls goes to the horizon."""
    return drop * cos(angle) / maximum(sin(minimum(angle, 2.8)), HORIZON)


@shader
def grid_spot(share: Vec2, eye: Vec4, view: Axes, lens: Vec4, grid: Grid, axes: Axes) -> Spot:
    """Where a point of the grid lies. `share` runs from (0, 0) at the far left to (1, 1) at the near right.

    The rows are level whatever the camera's roll. For an orthographic camera, the grid stays as it is stored.
    """
    at, margin = to_blender_axes(eye.xyz - grid.corner, axes), grid.margin
    right, up, back = (normalize(to_blender_axes(each, axes)) for each in view)
    level = vec2(-back.x, -back.y)
    ahead = normalize(select(length(level) > 1e-3, level, vec2(up.x, up.y)))
    beside = vec3(ahead.y, -ahead.x, 0.0)
    upright, rolled = abs(dot(right, beside)), abs(dot(up, beside))
    half_width, half_height = upright * lens.x + rolled * lens.y, rolled * lens.x + upright * lens.y
    height, pitch = abs(at.z), atan2(select(at.z < 0, -back.z, back.z), length(level))
    opening = atan2(half_height, constant(1))
    steepest, flattest = maximum(pitch + opening, 0.05), pitch - opening
    low, high = maximum(height - margin, 0.0), height + margin
    nearest = minimum(ray_run(low, steepest), ray_run(high, steepest)) - margin
    farthest = maximum(ray_run(low, flattest), ray_run(high, flattest)) + margin
    # Rows are even as seen from here. From an eye among the waves, they would all crowd at its feet.
    above = maximum(height, 4 * margin)
    first, last = atan2(above, farthest), atan2(above, nearest)
    angle = mix(first, last, share.y * ((1 - FAR_ROWS) * share.y + FAR_ROWS))
    run = above * cos(angle) / sin(angle)
    depth = maximum(run * cos(pitch) + height * sin(pitch), 0.0) + margin
    wide = half_width * depth + margin
    projected = vec2(at.x, at.y) + ahead * run + vec2(beside.x, beside.y) * ((2 * share.x - 1) * wide)
    long = (last - first) * (2 * (1 - FAR_ROWS) * share.y + FAR_ROWS) * above / (sin(angle) * sin(angle))
    cell = select(eye.w, vec2(2 * wide + half_width * long, long), grid.extent)
    place = select(eye.w, projected, vec2(share.x, 1 - share.y) * grid.extent)
    return Spot(grid.corner + to_mesh_axes(vec3(place.x, place.y, 0.0), axes), length(cell) / grid.cells)


@shader
def grid_share(position: Vec3, grid: Grid, axes: Axes) -> Vec2:
    """Of a stored vertex. It is the same as its UV."""
    return plan_uv(position, axes, Bounds(grid.corner, grid.extent))


@shader
def before_far_plane(point: Vec3, eye: Vec4, view: Axes, lens: Vec4) -> Vec3:
    """Water that would be clipped slides up its ray, so that the sea reaches the horizon."""
    depth, most = dot(eye.xyz - point, view.z) / dot(view.z, view.z) * eye.w, FAR_PLANE * lens.w
    return point + (eye.xyz - point) * (1 - most / maximum(depth, most))
