"""Measures whether flowing noise pulses: how its contrast, and what a shader cuts out of it, vary through a cycle."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.mips import MipChain
from ...shading.backends.arrays import evaluate
from ...shading.functions import Function, shader
from ...shading.language import Float, Sampler, Vec2, Vec4, constant, fract, mix
from ...shading.library.flow import flow_phases
from .shader import SPAN, flowing_noise

MOMENTS = 8


class Pulse(NamedTuple):
    contrast: float
    """From the least to the most, as a share of the mean, in the worst channel."""
    cover: float
    """From the least to the most of the share that is over a threshold."""


@shader
def all_in_step(uv: Vec2, travel: Vec2, cycles: Float, pattern_map: Sampler) -> Vec4:
    """Without the map's shift of phase, which would only hide a pulse from a measure of the whole picture."""
    return flowing_noise(flow_phases(uv, travel, cycles), constant(0), pattern_map)


@shader
def cross_faded(uv: Vec2, travel: Vec2, cycles: Float, pattern_map: Sampler) -> Vec4:
    """Two-phase flow as it is usually written, which shows that the measure finds a pulse."""
    first, second = fract(cycles), fract(cycles + 0.5)
    reads = pattern_map.sample(uv - travel * first), pattern_map.sample(uv - travel * second)
    return (mix(*reads, abs(2 * first - 1)) - 0.5) * SPAN


def pulse_of(pattern: MipChain, flowing: Function = all_in_step, side: int = 128) -> Pulse:
    """Over a whole tile. A cycle's halves are alike but for their reads, so eight halves are taken together."""
    random = np.random.default_rng(0)
    halves = random.integers(8, size=side**2)
    uv = (np.indices((side, side)).reshape(2, -1).T + random.random((side**2, 2))) / side

    def at(moment: int) -> Array:
        cycles = (moment / MOMENTS + halves) / 2
        given = {"uv": uv, "travel": (0.2, 0.07), "cycles": cycles, "pattern_map": pattern}
        return evaluate(flowing, given)["result"]

    noises = np.array([at(moment) for moment in range(MOMENTS)])
    contrasts, covers = noises.std(axis=1), (noises > 1).mean(axis=1)
    swings = np.ptp(contrasts, axis=0) / np.maximum(contrasts.mean(axis=0), 1e-6)
    return Pulse(float(swings.max()), float(np.ptp(covers, axis=0).max()))
