"""Thinning with distance: parts shrink to their pivots in rank order, and those that are left widen.

Distance is counted in octaves: how often it has doubled since `thin_start`. The part of rank r shrinks during one
octave, and is gone at `2 * thin_start / r`. From there on, a mesh without it looks the same as a mesh with it.
"""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.baked import Length
from ..composing import composed
from ..functions import Function, shader
from ..language import Float, Vec3, Vec4, dot, length, log2, maximum, saturate, select, sqrt, vec4
from ..material import Control, Placement, Vertex
from .pivots import wind_vertex
from .wind import in_world

KNOTS = 12
ROWS = ("thin_near", "thin_middle", "thin_far")
CONTROLS = {"lod_scale": Control(1.0, "Multiplies the distances of the thinning. Scale those of the switches with it.")}


class Thinning(NamedTuple):
    start: Float
    least: Float
    """Parts whose rank is below this never shrink."""
    near: Vec4
    middle: Vec4
    far: Vec4
    """Together: how far the parts have widened, at twelve even steps after the start."""


@shader
def octaves_away(pivot: Vec3, placement: Placement, viewer: Vec3, start: Float) -> Float:
    """A copy that is placed at twice the size thins at twice the distance."""
    distance = length(in_world(pivot, placement) - viewer)
    return log2(maximum(distance / maximum(start * length(placement.x), 1e-9), 1))


@shader
def thinned_at(position: Vec3, pivot: Vec3, rank: Float, spread: Vec3, octaves: Float, thin: Thinning) -> Vec3:
    """A part's area falls evenly, so that no frame has more of the change than another."""
    size = select(rank < thin.least, 1.0, sqrt(saturate(1 - octaves - log2(maximum(rank, 1e-6)))))
    passed = saturate(octaves / (1 - log2(thin.least))) * KNOTS
    near, middle, far = (
        dot(values, maximum(1 - abs(vec4(1, 2, 3, 4) + first - passed), 0))
        for first, values in zip((0, 4, 8), thin[2:], strict=True)
    )
    return pivot + (position - pivot + spread * (near + middle + far)) * size


@shader
def thinned(
    position: Vec3,
    pivot: Vec3,
    rank: Float,
    spread: Vec3,
    placement: Placement,
    viewer: Vec3,
    lod_scale: Float,
    thin: Thinning,
) -> Vec3:
    """A vertex at rest, as it is at its part's distance from the viewer. Any wind comes after this."""
    octaves = octaves_away(pivot, placement, viewer, thin.start * lod_scale)
    return thinned_at(position, pivot, rank, spread, octaves, thin)


@shader
def in_time_for_switches(lod_scale: Float, placement: Placement, switches_grow: Float) -> Float:
    """Where the engine switches levels whatever a copy's size, a large copy must thin as soon as a plain one."""
    return lod_scale / select(switches_grow > 0.5, 1.0, maximum(length(placement.x), 1))


def thinning_vertex(channels: Collection[str]) -> Function[..., Vertex]:
    """With the wind, if a bake with these channels sways."""
    return thinned_before(wind_vertex(channels) if "sway" in channels else still_vertex, has_levels=True)


@shader
def still_vertex(position: Vec3, normal: Vec3, tangent: Vec3) -> Vertex:
    return Vertex(position, normal, tangent)


@cache
def thinned_before(then: Function[..., Vertex], has_levels: bool = False) -> Function[..., Vertex]:
    name, doc = f"thinned_{then.name}", f"Thinning, and then {then.name}."
    if has_levels:
        parts = (then, thinned, in_time_for_switches)
        return composed(name, doc, parts, Vertex, lambda move, thin, scale: move(position=thin(lod_scale=scale())))
    return composed(name, doc, (then, thinned), Vertex, lambda move, thin: move(position=thin()))


def knots(least: float) -> Array:
    """The octaves at which the widening is given. At the last, all parts that can go are gone."""
    return np.arange(1, KNOTS + 1) / KNOTS * (1 - np.log2(least))


def area_left(least: float) -> Array:
    """At each knot, the share of their area that many like parts would have left, if they did not widen."""
    ranks = (np.arange(1024) + 0.5) / 1024
    return np.where(ranks < least, 1, (1 - knots(least)[:, None] - np.log2(ranks)).clip(0, 1)).mean(axis=1)


def thinning_values(start: float, least: float, widening: Array | None = None) -> dict[str, Any]:
    """For `Baked.shader`, with `start` in metres. The default suits blades whose `spread` is from their spine."""
    rows = (1 / area_left(least) - 1 if widening is None else widening).reshape(3, 4)
    return {"thin_start": Length(start), "thin_least": least} | dict(zip(ROWS, rows, strict=True))
