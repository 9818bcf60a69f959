"""Fits capsules to a model's shadows: picks the candidates that gain most, and moves them down the error's slope."""

import numpy as np

from ...core.arrays import Array, blocks, normalized
from ...core.groups import group_sums
from ...core.progress import Progress
from ...core.views import axes_toward
from .outlines import POINTS, Shadows, from_axis
from .shapes import Capsules

JUDGED, AT_A_STEP = 512, 128
"""Points of each shadow."""
LEAST_GAIN = 0.001
"""The share of the shadow that a capsule must put right, to be worth its cost."""
PATIENCE = 0.003
"""How much worse a fit with fewer capsules may be, for one with fewer still to be tried."""
SPILL = 2.5
"""How much worse a candidate's excess counts than what it leaves out. Others can make up only for the second."""
SWAPS = 5
ALIKE = 0.15
"""How far the radii of two capsules may differ, as a share, for them to be tried as one."""
ROUGH, FINE, CLOSING = (30, 0.008, 0.012, 0.006), (200, 0.005, 0.008, 0.002), (64, 0.0015, 0.002, 0.001)
"""Steps, their first length, and the blur of the shadows' edges at the first and the last. The model's size is 1."""
STOUT, THINNEST = 0.04, 1e-5
"""Radii. Under the first, steps and blur shrink with the capsule, or it would step out of its own shadow."""


def fitted(shadows: Shadows, candidates: Capsules, count: int, progress: Progress) -> Capsules:
    judge = _Judge(shadows.some(slice(JUDGED)), candidates)
    best = judge.filled(candidates.picked([]), 2 * count + 4)
    for wanted in (3 * count // 2 + 2, 5 * count // 4 + 1, count):
        best = judge.pruned(_descended(shadows, best, *ROUGH), wanted)
    best = _descended(shadows, best, *ROUGH)
    for swap in range(SWAPS):
        progress.report((swap + 2) / (SWAPS + 5))
        fewer = judge.without_least(best, swap)
        tried = judge.pruned(_descended(shadows, judge.filled(fewer, count + 2), *ROUGH), count)
        best = min(best, tried, key=judge.cost)
    return _thinned(shadows, judge, judge.pruned(_descended(shadows, best, *FINE), count))


def _thinned(shadows: Shadows, judge: "_Judge", capsules: Capsules) -> Capsules:
    """Several may share work that one could do, and then each seems needed until the rest have taken over."""
    tried, costs = [capsules], [judge.cost(capsules)]
    while len(tried[-1].radii) > 1 and costs[-1] < min(costs) + PATIENCE:
        tried.append(_descended(shadows, judge.one_fewer(tried[-1]), *CLOSING))
        costs.append(judge.cost(tried[-1]))
    return tried[int(np.argmin(costs))]


class _Judge:
    def __init__(self, shadows: Shadows, candidates: Capsules) -> None:
        self.shadows, self.candidates = shadows, candidates
        worth = np.where(shadows.is_dark, 1, -1) * shadows.weights / shadows.is_dark.size
        self.worth = worth.astype(np.float32).ravel()
        """Of covering each point, as a share of the whole shadow."""
        some = (candidates.picked(np.arange(each.start, each.stop)) for each in blocks(len(candidates.radii), 8))
        self.offers = np.concatenate(list(map(self.covered, some))).astype(np.float32)

    def covered(self, capsules: Capsules) -> Array:
        return (self.shadows.distances(capsules) < 0).reshape(-1, len(self.worth))

    def cost(self, capsules: Capsules) -> float:
        return LEAST_GAIN * len(capsules.radii) - float(self.worth @ self.covered(capsules).any(axis=0))

    def filled(self, capsules: Capsules, count: int) -> Capsules:
        left = np.where(self.worth < 0, SPILL * self.worth, self.worth) * ~self.covered(capsules).any(axis=0)
        chosen: list[int] = []
        for _ in range(count - len(capsules.radii)):
            gains = self.offers @ left
            if gains.max() <= 0 and (chosen or len(capsules.radii)):
                break
            chosen.append(int(gains.argmax()))
            left[self.offers[chosen[-1]] > 0] = 0
        return capsules.joined(self.candidates.picked(chosen))

    def pruned(self, capsules: Capsules, count: int) -> Capsules:
        covered, kept = self.covered(capsules), list(range(len(capsules.radii)))
        while len(kept) > 1:
            gains = self._own_gains(covered[kept])
            if len(kept) <= count and gains.min() >= LEAST_GAIN:
                break
            del kept[int(gains.argmin())]
        return capsules.picked(kept)

    def one_fewer(self, capsules: Capsules) -> Capsules:
        """Without the one that does least, or with one in the place of two that lie end to end."""
        covered, options = self.covered(capsules), [self.pruned(capsules, len(capsules.radii) - 1)]
        layers, costs = covered.sum(axis=0), [self.cost(options[0])]
        is_alike = (capsules.bones == capsules.bones[:, None]) & (
            abs(capsules.radii / capsules.radii[:, None] - 1) < ALIKE
        )
        for pair in np.argwhere(np.triu(is_alike, 1)):
            merged = _merged(capsules.picked(pair))
            options.append(capsules.picked(np.delete(np.arange(len(covered)), pair)).joined(merged))
            is_covered = (layers > covered[pair].sum(axis=0)) | self.covered(merged)[0]
            costs.append(LEAST_GAIN * (len(covered) - 1) - float(self.worth @ is_covered))
        return options[int(np.argmin(costs))]

    def without_least(self, capsules: Capsules, turn: int) -> Capsules:
        """Two of those that do least alone, and at each turn another two."""
        order = np.argsort(self._own_gains(self.covered(capsules)), kind="stable")
        return capsules.picked(np.delete(order, np.array([turn, 2 * turn + 1]) % len(order)))

    def _own_gains(self, covered: Array) -> Array:
        return covered @ (self.worth * (covered.sum(axis=0) == 1))


def _merged(pair: Capsules) -> Capsules:
    """Between the two ends that are farthest apart."""
    ends = pair.ends.reshape(4, 3)
    farthest = divmod(int(np.linalg.norm(ends - ends[:, None], axis=2).argmax()), 4)
    return Capsules(ends[None, list(farthest)], pair.radii.mean(keepdims=True), pair.bones[:1])


def _descended(shadows: Shadows, start: Capsules, steps: int, pace: float, first: float, last: float) -> Capsules:
    """By Adam (Kingma and Ba, 2015), on other points at each step. Ends move in their capsule's own axes."""
    frames = axes_toward(normalized(start.ends[:, 1] - start.ends[:, 0] + (0, 0, 1e-12)))
    values = np.column_stack([start.ends.reshape(-1, 6), start.radii])
    mean, square = np.zeros((2, *values.shape))
    batches = blocks(POINTS, AT_A_STEP)
    for step, blur in enumerate(np.geomspace(first, last, steps)):
        capsules, batch = _as_capsules(values, start), shadows.some(batches[step % len(batches)])
        slope = _turned(_slope(batch, capsules, float(blur)), frames.swapaxes(1, 2))
        mean += 0.2 * (slope - mean)
        square += max(0.05, 1 / (step + 1)) * (slope**2 - square)
        values -= _turned(pace * (1 - step / steps) * _strides(capsules) * mean / np.sqrt(square + 1e-6), frames)
        values[:, 6] = values[:, 6].clip(THINNEST)
    return _as_capsules(values, start)


def _turned(values: Array, frames: Array) -> Array:
    return np.column_stack([(values[:, :6].reshape(-1, 2, 3) @ frames).reshape(-1, 6), values[:, 6]])


def _fineness(lengths: Array) -> Array:
    return np.minimum(lengths / STOUT, 1).astype(np.float32)


def _strides(capsules: Capsules) -> Array:
    """(capsules, 7). A long, thin one can still stride along its axis."""
    lengths = np.linalg.norm(capsules.ends[:, 1] - capsules.ends[:, 0], axis=1)
    across, along = _fineness(capsules.radii), _fineness(capsules.radii + lengths / 8)
    return np.column_stack([across, across, along] * 2 + [across])


def _as_capsules(values: Array, like: Capsules) -> Capsules:
    return Capsules(values[:, :6].reshape(-1, 2, 3), values[:, 6], like.bones)


def _slope(shadows: Shadows, capsules: Capsules, blur: float) -> Array:
    """(capsules, 7). A dark point near the edge draws its nearest capsule out, and a lit one pushes it in."""
    distances = shadows.distances(capsules) / _fineness(capsules.radii)[:, None, None]
    least = distances.min(axis=0)
    sun, at = np.nonzero(abs(least) < 6 * blur)
    capsule = distances[:, sun, at].argmin(axis=0)
    start, end = shadows.flat_ends(capsules)[:, :, capsule, sun]
    shares, x, y = from_axis(shadows.points[:, sun, at], start, end)
    pulls = (
        np.where(shadows.is_dark[sun, at], -1, 1) * shadows.weights[sun, at] / np.cosh(least[sun, at] / blur / 2) ** 2
    )
    rows = shadows.projections[sun, capsules.bones[capsule], :, :3]
    outwards = (rows[:, 0] * x[:, None] + rows[:, 1] * y[:, None]) / (np.hypot(x, y)[:, None] + 1e-9)
    terms = np.column_stack([outwards * (1 - shares[:, None]), outwards * shares[:, None], np.ones(len(sun))])
    return group_sums(capsule, terms * pulls[:, None], len(capsules.radii))
