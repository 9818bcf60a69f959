"""Flow maps, and two-phase flow: a pattern is carried a short way twice over, and each copy hides the other's return.

After Vlachos, "Water Flow in Portal 2" (2010). The usual cross-fade loses contrast halfway, and so pulses. Here the two
copies show unrelated parts of the pattern, and their weights' squares sum to 1, which keeps its contrast at all times.

A flow map's red and green are the flow to the image's right and top, which are Blender's X and Y, as a share of the
top speed: 128 of 255 is none. Blue shifts the phase, so that no two places far apart start again together.
"""

import math
from typing import NamedTuple

from ..functions import shader
from ..language import Float, Sampler, Vec2, Vec4, floor, fract, modulo, sin, vec2

STILL, SWING = 128 / 255, 127 / 255
JUMPS = 64
"""A copy starts from another part of the pattern each time, and from the same again after this many."""


class Flow(NamedTuple):
    velocity: Vec2
    """Along Blender's X and Y, as a share of the top speed."""
    shift: Float
    """Of the phase, in cycles."""


class Phase(NamedTuple):
    uv: Vec2
    weight: Float


class Phases(NamedTuple):
    first: Phase
    second: Phase


@shader
def flow_at(flow_map: Sampler, uv: Vec2) -> Flow:
    """At a UV from `plan_uv` or `dome_uv`."""
    texel = flow_map.sample(uv)
    return Flow((vec2(texel.x, texel.y) - STILL) / SWING, texel.z)


@shader
def flow_phase(uv: Vec2, travel: Vec2, cycles: Float) -> Phase:
    """One copy. It is undistorted halfway through its cycle, when it alone is seen."""
    age, jump = fract(cycles), modulo(floor(cycles), JUMPS)
    return Phase(uv - travel * (age - 0.5) + fract(vec2(19 / JUMPS, 27 / JUMPS) * jump), sin(age * math.pi))


@shader
def flow_phases(uv: Vec2, travel: Vec2, cycles: Float) -> Phases:
    """Where to read a tiling pattern, twice. `travel` is how far it moves in one cycle, in its own UVs.

    `cycles` is the time over the length of a cycle, plus the flow map's shift.
    """
    return Phases(flow_phase(uv, travel, cycles), flow_phase(uv + vec2(0.37, 0.59), travel, cycles + 0.5))


@shader
def flow_blend(first: Vec4, second: Vec4, phases: Phases, mean: Vec4) -> Vec4:
    """Of the two reads. `mean` is the pattern's: 0.5 for a normal map's red and green, or for noise."""
    return mean + (first - mean) * phases.first.weight + (second - mean) * phases.second.weight
