"""Takes the noise out of texels, and leaves what stands out of it.

An à-trous filter that is guided by variance (Schied and others, 2017), along the links of the surface. Two texels weigh
each other alike, so light is moved and none is lost.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, blocks, dots, in_threads

Halves = tuple[Array, Array]
"""(texels, 3) each: the light by one half of the samples, and by the other. Their difference tells the noise."""
AT_ONCE = 1 << 15
BEND = np.float32(12)
"""How quickly the weight falls as two normals part."""
SPECK, BRIGHTEST_SPECK = 3.0, 30.0
"""A half's light that is so many times what the other half found nearby is one lucky path."""
MOST_HANDED_ON = 1.5


class Signal(NamedTuple):
    state: Array
    """(texels, 4): RGB and its variance."""
    levels: int
    """It reaches 2 ** levels texels."""
    tolerance: float
    """A difference of so many times the noise is an edge."""


def denoised(rest: Halves, lamps: Halves | None, links: Array, normals: Array, wider: int = 0) -> Array:
    """The sum of both. Specks are taken out first and spread widely, since as edges they would stay, or streak.

    With each step that it is `wider`, it reaches twice as far.
    """
    first, second, specks = _without_specks(*rest, links)
    signals = [
        Signal(np.column_stack([(first + second) / 2, noise_of(first, second, links)]), 4 + wider, 5.0),
        Signal(np.column_stack([specks, np.zeros(len(specks), np.float32)]), 5 + wider // 2, np.inf),
    ]
    if lamps:
        signals.append(Signal(np.column_stack([(lamps[0] + lamps[1]) / 2, noise_of(*lamps, links)]), 3 + wider, 3.0))
    return np.maximum(np.sum(_smoothed(signals, links, normals), axis=0)[:, :3], 0)


def noise_of(first: Array, second: Array, links: Array) -> Array:
    """The variance of two halves' mean. One difference says little of it, so the neighbours' count too."""
    half = (first - second) / 2
    own = dots(half, half)
    return _blurred([own], links)[0] + own / 2


def _blurred(layers: list[Array], links: Array) -> list[Array]:
    for steps in (links, links[links]):
        for before, after in (steps % len(layers[0])).reshape(2, 2, -1):
            layers = [_mean(each, before, after) for each in layers]
    return layers


def _mean(values: Array, before: Array, after: Array) -> Array:
    return (values + values.take(before) + values.take(after)) / 3


def _without_specks(first: Array, second: Array, links: Array) -> tuple[Array, Array, Array]:
    """Both halves, and the light that was taken from their mean. The brightest specks give theirs to the others."""
    levels = [each.sum(axis=1) + np.float32(1e-20) for each in (first, second)]
    usual = [np.maximum(own, near) for own, near in zip(levels, _blurred(levels, links), strict=True)]
    kept = [
        half * np.minimum(SPECK * other / own, 1)[:, None]
        for half, own, other in zip((first, second), levels, usual[::-1], strict=True)
    ]
    specks = ((first - kept[0]) + (second - kept[1])) / 2
    sizes, most = specks.sum(axis=1), BRIGHTEST_SPECK * (np.minimum(*usual) + 0.1 * levels[0].mean())
    shares = np.minimum(most / np.maximum(sizes, 1e-20 + 1e-6 * most), 1)
    return (
        kept[0],
        kept[1],
        specks * (shares * min(float(sizes.sum()) / max(float(sizes @ shares), 1e-20), MOST_HANDED_ON))[:, None],
    )


def _smoothed(signals: Sequence[Signal], links: Array, normals: Array) -> list[Array]:
    count = len(normals)
    states, some = [each.state for each in signals], blocks(count, AT_ONCE)
    most, steps = max(each.levels for each in signals), links
    for level in (*range(most), 0):  # The last one evens out the weave that the long steps leave.
        steps = steps[steps] if level else links
        active = [index for index, each in enumerate(signals) if level < each.levels]
        for pair in (steps % count).reshape(2, 2, count):
            work = [(states[index], np.empty_like(states[index]), signals[index].tolerance) for index in active]
            in_threads(partial(_blend, work, pair, normals, level), some)
            for index, (_, after, _) in zip(active, work, strict=True):
                states[index] = after
    return states


def _blend(work: list[tuple[Array, Array, float]], pair: Array, normals: Array, level: int, some: slice) -> None:
    """One pass along one axis. Neighbours may share their samples, so the first level takes no variance away."""
    cosines = (dots(normals[some], normals.take(others, axis=0)) for others in pair[:, some])
    bends = [np.exp(BEND * (np.minimum(each, 1) - 1)) / 4 for each in cosines]
    for before, after, tolerance in work:
        own, moved = before[some], after[some]
        moved[:], kept = own, np.ones(len(own), np.float32)
        for others, bend in zip(pair[:, some], bends, strict=True):
            gaps = before.take(others, axis=0) - own
            weights = bend if tolerance == np.inf else bend * _likeness(own, gaps, tolerance)
            moved += gaps * weights[:, None]
            kept -= weights
        moved[:, 3] *= kept if level else 1


def _likeness(own: Array, gaps: Array, tolerance: float) -> Array:
    noise = np.abs(2 * own[:, 3] + gaps[:, 3]) * np.float32(tolerance**2) + np.float32(1e-20)
    return np.exp(-np.minimum(dots(gaps[:, :3], gaps[:, :3]), 30 * noise) / noise)
