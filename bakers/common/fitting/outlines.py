"""A silhouette as polygons with ever fewer corners.

Points are complex numbers, column + row * 1j, with pixel centres at whole numbers. Outer loops have a positive area.
"""

from collections.abc import Iterator

import numpy as np

from ....core.arrays import Array

Outline = list[Array]
MOST_LOOPS = 7
WORTH_A_CORNER = 0.001
"""An outline is offered only if one corner less would cost it this share of its area."""
HOLE_WORTH = 6.0
"""Closing an opening costs this many times its area."""


def outlines(mask: Array, most: int) -> list[Outline]:
    """From at most this many corners down to a triangle. Each step gives up the least area that it can."""
    loops = sorted(_traced(mask), key=lambda loop: -abs(area(loop)))[:MOST_LOOPS]
    tolerance = 0.9
    while sum(map(len, rough := [_straightened(loop, tolerance) for loop in loops])) > max(2 * most, 48):
        tolerance *= 1.5
    loops, found = [loop for loop in rough if len(loop) > 2], []
    corner, pixels = complex(*mask.shape[::-1]), np.count_nonzero(mask)
    steps = [_cheapest_step(loop, corner) for loop in loops]
    while loops:
        index = min(range(len(loops)), key=lambda at: steps[at][0])
        if sum(map(len, loops)) <= most and steps[index][0] > WORTH_A_CORNER * pixels:
            found.append(list(loops))
        loops[index] = steps[index][1]
        if len(loops[index]):
            steps[index] = _cheapest_step(loops[index], corner)
        else:
            del loops[index], steps[index]
    return found


def area(loop: Array) -> float:
    return float(cross(loop, np.roll(loop, -1)).sum() / 2)


def cross(first: Array, second: Array) -> Array:
    return (first.conj() * second).imag


def _traced(mask: Array) -> Iterator[Array]:
    """Loops along the pixels' edges, by their corners."""
    wide = np.pad(mask, 1)
    onward: dict[complex, list[complex]] = {}
    for step, (down, right) in ((1, (-1, 0)), (1j, (0, 1)), (-1, (1, 0)), (-1j, (0, -1))):
        rows, columns = np.nonzero(mask & ~np.roll(wide, (-down, -right), (0, 1))[1:-1, 1:-1])
        for start in (columns + rows * 1j - step * (0.5 + 0.5j)).tolist():
            onward.setdefault(start, []).append(step)
    for start, leaving in onward.items():
        points, here = [], start
        while leaving if here == start else onward[here]:
            points.append(here)
            here += onward[here].pop()
        if points:
            loop = np.array(points)
            yield loop[np.roll(loop, -1) - loop != loop - np.roll(loop, 1)]


def _straightened(loop: Array, tolerance: float) -> Array:
    """Douglas and Peucker (1973)."""
    ring = np.roll(loop, -int(np.abs(loop - loop.mean()).argmax()))
    ring = np.append(ring, ring[0])
    far = int(np.abs(ring - ring[0]).argmax())
    kept, stretches = [0, far], [(0, far), (far, len(loop))]
    for first, last in stretches:
        if step := _farthest_off(ring[first : last + 1], tolerance):
            kept.append(first + step)
            stretches.extend([(first, first + step), (first + step, last)])
    return ring[sorted(kept)]


def _farthest_off(line: Array, tolerance: float) -> int:
    """The point that is farthest from the chord, or 0 if none is beyond the tolerance."""
    offsets = np.abs(cross(line[-1] - line[0], line[:-1] - line[0]))
    return int(offsets.argmax()) if offsets.max() > tolerance * abs(line[-1] - line[0]) else 0


def _cheapest_step(loop: Array, corner: complex) -> tuple[float, Array]:
    """A corner is cut off, or an edge gives way to its two neighbours, or the whole loop goes."""
    signed = area(loop)
    if len(loop) <= (4 if signed < 0 else 3):
        return abs(signed) * (HOLE_WORTH if signed < 0 else 1), loop[:0]
    index = np.arange(len(loop))
    edges = loop[(index + 1) % len(loop)] - loop
    before, after = edges[index - 1], edges[(index + 1) % len(loop)]
    cuts, turn = np.abs(cross(before, edges)) / 2, cross(before, after)
    onward = cross(edges, after) / np.where(turn == 0, 1e-12, turn)
    meeting = loop + before * onward
    is_inside = (
        (np.minimum(meeting.real, meeting.imag) > -1) & (meeting.real < corner.real) & (meeting.imag < corner.imag)
    )
    joins = np.where(is_inside & (onward > -1) & (turn != 0), cuts * np.abs(onward), np.inf)
    if cuts.min() < joins.min():
        return float(cuts.min()), np.delete(loop, cuts.argmin())
    at = int(joins.argmin())
    return float(joins[at]), np.delete(np.where(index == at, meeting, loop), (at + 1) % len(loop))
