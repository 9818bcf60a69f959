"""Holds baked light against fresh measurements, which have noise of their own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.findings import Finding, at_most

REPEATS = 4
MOST_ERROR, MOST_BIAS, MOST_TINT = 0.12, 0.1, 0.04


class Compared(NamedTuple):
    """Shares of the light, beyond what noise explains."""

    error: float = 0.0
    """By which a place is off, on average."""
    bias: float = 0.0
    """By which the sum of all places is off."""
    tint: float = 0.0
    """By which one channel of that sum is off more than the others."""


def compared(baked: Array, repeats: Array, own_noise: float) -> Compared:
    """`baked` is (places, 3), and `repeats` has REPEATS of that. `own_noise` is its variance over their mean's."""
    both = (repeats.mean(axis=0) + baked).mean(axis=1, keepdims=True) / 2
    scales = both + 0.2 * both.mean() + 1e-20  # So that neither the sunlit nor the darkest places decide alone.
    gaps, total = baked - repeats, max(float(both.sum()), 1e-20)
    grey = gaps.mean(axis=2, keepdims=True)

    def variance(values: Array) -> Array:
        return values.var(axis=0, ddof=1) / len(values) * (1 + own_noise)

    def summed(values: Array) -> float:
        excess = abs(values.mean(axis=0).sum(axis=0)) - 3 * np.sqrt(variance(values).sum(axis=0))
        return max(float(excess.max()), 0.0) / total

    error = (np.maximum(abs(gaps.mean(axis=0)) - 2.5 * np.sqrt(variance(gaps)), 0) / scales).mean()
    return Compared(float(error), summed(grey), summed(gaps - grey))


def light_findings(scenarios: Sequence[Compared]) -> Iterator[Finding]:
    error, bias, tint = np.max(scenarios, axis=0)
    yield at_most("light", "differs from fresh measurements by the share", error, MOST_ERROR)
    yield at_most("energy", "in all, is too bright or too dark by the share", bias, MOST_BIAS)
    yield at_most("tint", "in all, has one channel off by the share", tint, MOST_TINT)
