"""Which way each frame of the atlas looks, and which frames serve a view. All in Blender's axes.

These are shader functions, so the bake and every engine agree by construction.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ...shading.functions import Function, shader
from ...shading.language import (
    Float,
    Vec2,
    Vec3,
    atan2,
    clamp,
    constant,
    cos,
    cross,
    floor,
    length,
    maximum,
    minimum,
    normalize,
    select,
    sin,
    vec2,
    vec3,
)
from .settings import Layout


class Basis(NamedTuple):
    right: Vec3
    up: Vec3
    toward: Vec3


class Pair(NamedTuple):
    first: Vec2
    second: Vec2
    weights: Vec2


class Triple(NamedTuple):
    first: Vec2
    second: Vec2
    third: Vec2
    weights: Vec3


@shader
def view_basis(toward: Vec3) -> Basis:
    """The axes of a view from a direction. At the poles, right is +X."""
    level = vec3(-toward.y, toward.x, 0)
    right = select(length(level) < 1e-4, vec3(1, 0, 0), normalize(level))
    return Basis(right, cross(toward, right), toward)


@shader
def hemi_direction(cell: Vec2, frames: Float) -> Vec3:
    """Where the frame at a column and a row looks from."""
    uv = cell / (frames - 1)
    x, y = uv.x - uv.y, 1 - uv.x - uv.y
    return normalize(vec3(x, y, 1 - abs(x) - abs(y)))


@shader
def fold_under(point: Vec2, height: Float) -> Vec2:
    """Swap between the lower half of an octahedron and the corners of its square."""
    signs = vec2(1 - 2 * (point.x < 0), 1 - 2 * (point.y < 0))
    return select(height < 0, signs * (1 - abs(vec2(point.y, point.x))), point)


@shader
def sphere_direction(cell: Vec2, frames: Float) -> Vec3:
    """Where the frame at a column and a row looks from."""
    flat = (cell / (frames - 1) * 2 - 1) * vec2(1, -1)
    height = 1 - abs(flat.x) - abs(flat.y)
    folded = fold_under(flat, height)
    return normalize(vec3(folded.x, folded.y, height))


@shader
def ring_direction(cell: Vec2, frames: Float) -> Vec3:
    """Where the frame at a column and a row looks from."""
    angle = (cell.y * frames + cell.x) / (frames * frames) * math.tau
    return vec3(sin(angle), -cos(angle), 0)


@shader
def grid_triangle(uv: Vec2, frames: Float, radial: Float) -> Triple:
    """The three frames round a point of the grid, and their weights.

    Each square is cut along its shorter diagonal: towards the grid's centre if `radial` is 1, across if -1.
    """
    at = clamp(uv, 0, 1) * (frames - 1)
    corner = minimum(floor(at), frames - 2)
    middle = corner + 1 - frames * 0.5
    mirrored = middle.x * middle.y * radial < 0
    within = at - corner
    x, y = select(mirrored, 1 - within.x, within.x), within.y
    start, sideways = corner + vec2(mirrored, 0), vec2(1 - 2 * mirrored, 0)
    weights = vec3(1 - maximum(x, y), abs(x - y), minimum(x, y))
    return Triple(start, start + select(x > y, sideways, vec2(0, 1)), start + sideways + vec2(0, 1), weights)


@shader
def hemi_frames(view: Vec3, frames: Float) -> Triple:
    """The frames nearest to a view. From below, those of the horizon."""
    point = view / maximum(abs(view.x) + abs(view.y) + maximum(view.z, 0), 1e-6)
    return grid_triangle(vec2(1 + point.x - point.y, 1 - point.x - point.y) * 0.5, frames, constant(1))


@shader
def sphere_frames(view: Vec3, frames: Float) -> Triple:
    """The frames nearest to a view."""
    point = view / maximum(abs(view.x) + abs(view.y) + abs(view.z), 1e-6)
    flat = fold_under(vec2(point.x, point.y), point.z)
    return grid_triangle(flat * vec2(0.5, -0.5) + 0.5, frames, constant(-1))


@shader
def ring_cell(index: Float, frames: Float) -> Vec2:
    """The column and row of the frame with a whole index, wrapped round."""
    count = frames * frames
    wrapped = index - floor((index + 0.5) / count) * count
    row = floor((wrapped + 0.5) / frames)
    return vec2(wrapped - row * frames, row)


@shader
def ring_frames(view: Vec3, frames: Float) -> Pair:
    """The frames either side of a view."""
    at = atan2(view.x, -view.y) / math.tau * frames * frames
    index = floor(at)
    return Pair(ring_cell(index, frames), ring_cell(index + 1, frames), vec2(1 - (at - index), at - index))


OVERHANG = math.sin(math.radians(20))
"""How far past its last frames a layout follows the camera. Parallax alone cannot invent more."""


@dataclass(frozen=True)
class Scheme:
    direction: Function[[Vec2, Float], Vec3]
    nearest: Function[[Vec3, Float], Triple] | Function[[Vec3, Float], Pair]
    lowest: float
    highest: float
    """The range of the frames' directions, as the sine of their elevation."""


SCHEMES = {
    Layout.HEMI: Scheme(hemi_direction, hemi_frames, 0.0, 1.0),
    Layout.SPHERE: Scheme(sphere_direction, sphere_frames, -1.0, 1.0),
    Layout.RING: Scheme(ring_direction, ring_frames, 0.0, 0.0),
}
