"""Finds the places of a periodic source that are in phase with each other.

Real courses wander, so phase is measured by likeness to the pattern, and not by counting periods.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from .guide import Guide
from .plan import Plan

REPEATS = 24
"""How many of the pattern's repeats are averaged, to be rid of what only one of them has."""
LEAST_LIKENESS = 0.6
"""Of a place to the pattern, over that of its usual repeat."""
REGULAR = 0.3
"""Courses are regular if the pattern explains this share of what varies along them."""
ROUGHNESS_IN_LINES = 3.0
"""How many lines a border goes from a joint, to be rid of one mean step."""


@dataclass(frozen=True)
class Phase:
    anchor: Array
    """A texel of the source at which a tile may start."""
    agrees: Array
    """Over the guide: where else one may."""
    on_joint: list[bool]
    """Whether the borders that are crossed going down, and going across, run along joints."""


def find_phase(guide: Guide, allowed: Array, plan: Plan) -> Phase:
    """Among the allowed places."""
    size = plan.tile // guide.scale
    periods = np.array([count and plan.tile / guide.scale / count for count in plan.repeats])
    periodic = [axis for axis, count in enumerate(plan.repeats) if count]
    places = np.argwhere(allowed)
    anchor = (places[0] + places[-1]) // 2
    pattern, repeats = _pattern(guide, allowed, anchor, periods, size)
    on_joint = [False, False]
    for axis in periodic:
        border, on_joint[axis] = _border_line(guide, pattern, repeats, axis)
        lines = np.round(anchor[axis] + border + np.arange(-size, size) * periods[axis])
        lines = lines[(lines >= places[0, axis]) & (lines <= places[-1, axis])]
        anchor[axis] = min(lines, key=lambda line: abs(line - anchor[axis]), default=anchor[axis])
    pattern, repeats = _pattern(guide, allowed, anchor, periods, size)
    agrees = allowed.copy()
    for axis in periodic:
        # Each axis is judged by what varies along it, or long courses would drown the short joints.
        likeness = guide.products(pattern - pattern.mean(axis=1 + axis, keepdims=True))
        agrees &= likeness >= LEAST_LIKENESS * np.median(likeness[tuple(repeats.T)])
    agrees[tuple(anchor)] = True
    return Phase(anchor * guide.scale, agrees, on_joint)


def _pattern(guide: Guide, allowed: Array, anchor: Array, periods: Array, size: int) -> tuple[Array, Array]:
    """The mean of the windows that are most like the anchor's, and their places."""
    free = tuple(1 + np.flatnonzero(periods == 0))

    def mean_of(places: Array) -> Array:
        mean = np.mean([guide.window(guide.features, place, (size, size)) for place in places], axis=0)
        return np.broadcast_to(mean.mean(axis=free, keepdims=True) - mean.mean(axis=(1, 2), keepdims=True), mean.shape)

    likeness = np.where(allowed, guide.products(mean_of(anchor[None])), -np.inf)
    spacing = np.where(periods > 0, periods, size / 2)
    extent = np.array([allowed.any(axis=1).sum(), allowed.any(axis=0).sum()])
    apart = spacing * 0.7
    repeats = [anchor]
    for _ in range(min(int(np.maximum(extent // spacing, 1).prod()), REPEATS) - 1):
        near = (np.arange(-int(apart[axis]), int(apart[axis]) + 1) + repeats[-1][axis] for axis in (0, 1))
        likeness[np.ix_(*(lines % count for lines, count in zip(near, guide.shape, strict=True)))] = -np.inf
        if likeness.max() <= 0:
            break
        repeats.append(np.array(np.unravel_index(likeness.argmax(), guide.shape)))
    return mean_of(np.array(repeats)), np.array(repeats)


def _border_line(guide: Guide, pattern: Array, repeats: Array, axis: int) -> tuple[int, bool]:
    """The line of the pattern that a border should take, and whether it is a joint between two courses.

    Where the repeats agree along the courses too, that is the calmest line. Where each course has its bricks in other
    places, a cut along one would leave half joints, so the border keeps as close to a joint as the steps there allow.
    """
    shape = pattern.shape[1:]
    windows = np.array([guide.window(guide.features, place, shape) for place in repeats])
    steps = np.mean([guide.window(guide.steps[axis], place, shape) for place in repeats], axis=(0, 1, 3 - axis))
    lines = np.arange(len(steps))
    away = abs((lines[:, None] - lines + len(lines) // 2) % len(lines) - len(lines) // 2)
    courses = pattern.mean(axis=2 - axis)
    shared, each = pattern.var(axis=2 - axis).sum(axis=0).mean(), windows.var(axis=3 - axis).sum(axis=1).mean()
    if shared >= REGULAR * each or courses.var(axis=1).sum() < shared:
        return int((steps / (1 + away) * (away <= len(lines) // 8)).sum(axis=1).argmin()), False
    courses = courses - np.median(courses, axis=1, keepdims=True)
    joint = np.square(courses + np.roll(courses, 1, axis=1)).sum(axis=0).argmax()
    return int((away[joint] + ROUGHNESS_IN_LINES * np.maximum(steps - 1, 0)).argmin()), True
