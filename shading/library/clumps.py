"""The wind for blades that swing in step with their clump.

A part's phase follows its pivot's place in its mesh. So each blade is blown as a mesh of its own would be, which stands
at the same spot of the world and has its pivot where the blade's phase says. That also holds across a tile's edge.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..composing import composed
from ..functions import Function, shader
from ..language import Float, Vec3
from ..material import Axes, Placement, Vertex
from .wind import in_world

PHASE_STEP = 0.75
"""In metres along X: about one swing."""


class LoneBlade(NamedTuple):
    position: Vec3
    pivot: Vec3
    placement: Placement
    pace: Float
    shift: Vec3
    """Back into the real mesh."""


@shader
def lone_blade(
    position: Vec3, pivot: Vec3, random: Float, clump: Float, placement: Placement, axes: Axes, units_per_metre: Float
) -> LoneBlade:
    """A blade as a mesh of its own, whose pace is its `clump` and whose phase is its `random`."""
    own_pivot = axes.x * (random * PHASE_STEP * units_per_metre)
    shift = pivot - own_pivot
    return LoneBlade(position - shift, own_pivot, placement._replace(origin=in_world(shift, placement)), clump, shift)


@cache
def in_clumps(blades: Function[..., Vertex]) -> Function[..., Vertex]:
    def body(blown: Callable[..., Vertex], alone: Callable[..., LoneBlade]) -> Vertex:
        lone = alone()
        moved = blown(position=lone.position, pivot=lone.pivot, placement=lone.placement, random=lone.pace)
        return moved._replace(position=moved.position + lone.shift)

    return composed("clumps_vertex", f"{blades.name}, in step with the clump.", (blades, lone_blade), Vertex, body)
