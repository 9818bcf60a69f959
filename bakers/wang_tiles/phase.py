"""Finds the places of a periodic source that are in phase with each other.

Real courses wander, so phase is measured by likeness to the pattern, and not by counting periods.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from .exemplar import Exemplar
from .guide import Guide
from .plan import Plan

REPEATS = 24
"""How many of the pattern's repeats are averaged, to be rid of what only one of them has."""
LEAST_LIKENESS = 0.6
"""Of a place to the pattern, over that of its usual repeat."""
REGULAR = 0.25
"""Courses are regular if their joints are this much like those a tile further on."""
TONE_BLUR = 3.0
"""In the guide's texels. What is wider is a brick's own tone, and says nothing of phase."""


@dataclass(frozen=True)
class Phase:
    anchor: Array
    """A texel of the source at which a tile may start."""
    agrees: Array
    """Over the guide: where else one may."""
    joints: list[Array | None]
    """For the borders that are crossed going down, and going across: the mean features of the joint along them."""


def find_phase(exemplar: Exemplar, guide: Guide, allowed: Array, plan: Plan) -> Phase:
    """Among the allowed places.

    Borders take the pattern's calmest lines. But where each course has its bricks in other places, a cut along one
    would leave half joints, so there they run between two courses.
    """
    size = plan.tile // guide.scale
    periods = np.array([count and plan.tile / guide.scale / count for count in plan.repeats])
    periodic = [axis for axis, count in enumerate(plan.repeats) if count]
    places = np.argwhere(allowed)
    anchor, on_joint = (places[0] + places[-1]) // 2, [False, False]
    repeats = _Repeats(guide, allowed, anchor, periods, size)
    for axis in periodic:
        on_joint[axis] = repeats.has_irregular_courses(axis)
        border = _joint_scores(repeats.pattern, axis).argmax() if on_joint[axis] else repeats.calmest_line(axis)
        lines = np.round(anchor[axis] + border + np.arange(-size, size) * periods[axis])
        lines = lines[(lines >= places[0, axis]) & (lines <= places[-1, axis])]
        anchor[axis] = min(lines, key=lambda line: abs(line - anchor[axis]), default=anchor[axis])
    repeats = _Repeats(guide, allowed, anchor, periods, size)
    agrees = allowed & np.all([repeats.agreeing(axis) for axis in periodic], axis=0)
    agrees[tuple(anchor)] = True
    texel, near = anchor * guide.scale, guide.scale
    for axis in (axis for axis in periodic if on_joint[axis]):
        around = exemplar.patch(texel - plan.tile // 2, (plan.tile, plan.tile))
        scores = _joint_scores(_without_tone(guide.strongest(around), TONE_BLUR * guide.scale), axis)
        texel[axis] += scores[plan.tile // 2 - near : plan.tile // 2 + near + 1].argmax() - near
    return Phase(texel, agrees, [repeats.first_joint(axis) if on_joint[axis] else None for axis in (0, 1)])


class _Repeats:
    """The windows of the guide that are most like the anchor's, and their mean: the pattern."""

    def __init__(self, guide: Guide, allowed: Array, anchor: Array, periods: Array, size: int) -> None:
        self.guide, self.shape = guide, (size, size)
        self.free = tuple(1 + np.flatnonzero(periods == 0))
        self.places = [anchor]
        likeness = np.where(allowed, guide.products(self._pattern()), -np.inf)
        spacing = np.where(periods > 0, periods, size / 2)
        extent = np.array([allowed.any(axis=1).sum(), allowed.any(axis=0).sum()])
        for _ in range(min(int(np.maximum(extent // spacing, 1).prod()), REPEATS) - 1):
            near = (np.arange(-apart, apart + 1) for apart in (spacing * 0.7).astype(int))
            likeness[np.ix_(*map(np.mod, map(np.add, near, self.places[-1]), guide.shape))] = -np.inf
            if likeness.max() <= 0:
                break
            self.places.append(np.array(np.unravel_index(likeness.argmax(), guide.shape)))
        self.pattern = self._pattern()

    def agreeing(self, axis: int) -> Array:
        """Each axis is judged by what varies along it, or long courses would drown the short joints."""
        likeness = self.guide.products(self.pattern - self.pattern.mean(axis=1 + axis, keepdims=True))
        usual = np.median([likeness[tuple(place)] for place in self.places])
        # The fewer the repeats, the more the pattern flatters them.
        return likeness >= LEAST_LIKENESS * usual * len(self.places) / (len(self.places) + 1)

    def has_irregular_courses(self, axis: int) -> bool:
        """Of those that are crossed along an axis."""
        joints = np.diff(self.guide.features, axis=2 - axis).swapaxes(1, 1 + axis)
        here, a_tile_on = joints[:, : -self.shape[0]], joints[:, self.shape[0] :]
        likeness = (here * a_tile_on).mean() / max(np.square(joints).mean(), 1e-9)
        courses, along = self.pattern.mean(axis=2 - axis).var(axis=1).mean(), self.pattern.var(axis=2 - axis).mean()
        return bool(likeness < REGULAR and courses > along / 2)

    def calmest_line(self, axis: int) -> int:
        """The one with the smallest steps across it and near it."""
        steps = self._windows(self.guide.steps[axis]).mean(axis=(0, 1, 3 - axis))
        around = range(-(len(steps) // 8), len(steps) // 8 + 1)
        return int(np.argmin(sum(np.roll(steps, away) / (1 + abs(away)) for away in around)))

    def first_joint(self, axis: int) -> Array:
        """The mean features of the line on which the windows start."""
        return self._windows(self.guide.features).take(0, axis=2 + axis).mean(axis=(0, 2))

    def _windows(self, planes: Array) -> Array:
        return np.array([self.guide.window(planes, place, self.shape) for place in self.places])

    def _pattern(self) -> Array:
        mean = self._windows(self.guide.features).mean(axis=0)
        return _without_tone(np.broadcast_to(mean.mean(axis=self.free, keepdims=True), mean.shape), TONE_BLUR)


def _without_tone(planes: Array, blur: float) -> Array:
    """Of square planes that repeat."""
    size = planes.shape[-1]
    waves = 2 * np.pi * np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size))
    return np.fft.irfft2(np.fft.rfft2(planes) * -np.expm1(-np.square(waves * blur) / 2), (size, size))


def _joint_scores(planes: Array, axis: int) -> Array:
    """For the border before each line: high where the lines on both sides stand out, and are alike."""
    after = planes.mean(axis=2 - axis)
    before = np.roll(after, 1, axis=1)
    return (np.square(after + before) - np.square(after - before)).sum(axis=0)
