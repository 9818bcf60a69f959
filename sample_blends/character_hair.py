"""The sample character's hair: a cap, and pointed locks that are combed over it from the crown."""

from typing import Any

import numpy as np

from bakehouse.core.arrays import Array, normalized
from sample_blends.character_face import CENTER
from sample_blends.patches import Patch, ball, both_sides, spline, tube

SHELL, MIDDLE = np.array([0.222, 0.214, 0.215]), CENTER + np.array([0.0, 0.0, 0.015])
BUNCH = (104, 58)
# Where a lock leaves the crown, bellies and ends, in degrees from the front; how far down it ends; its half width.
FRINGE = [
    (-50, -50, -43, 101, 0.042),
    (-24, -31, -27, 90, 0.044),
    (0, -9, -3, 99, 0.046),
    (18, 13, 17, 88, 0.04),
    (36, 33, 36, 92, 0.042),
    (56, 52, 48, 103, 0.038),
]


def on_shell(turn: Any, down: Any, scale: Any = 1.0) -> Array:
    """In degrees from the front and from the crown. Below the ears it hangs, and curls in only a little."""
    turn, down = np.radians(turn), np.radians(down)
    below = np.maximum(down - np.pi / 2, 0)
    radius, height = np.sin(down - below) - 0.13 * below**2, np.cos(down - below) - below
    unit = np.stack(np.broadcast_arrays(radius * np.sin(turn), -radius * np.cos(turn), height), axis=-1)
    return MIDDLE + unit * SHELL * np.array(scale)[..., None]


def _strand(spine: Array, widths: Array, outward: Any, flatness: float, sides: int = 6) -> Patch:
    return Patch("Hair", tube(spine, widths, widths * flatness, outward, sides))


def _lock(turns: Any, end: float, width: float, flare: float = 0.0, lift: float = 0.0) -> Patch:
    along = np.linspace(0, 1, 14)
    down = 4 + (end - 4) * along
    rise = 0.985 + (0.015 + lift) * np.sin(np.minimum(along * 2, np.pi / 2)) - 0.02 * along**4
    spine = on_shell(spline(turns, along), down, rise)
    outward = normalized(spine - MIDDLE - np.minimum(spine - MIDDLE, 0) * (0, 0, 1))
    spine = spine + outward * (flare * np.maximum(along - 0.7, 0) ** 2 / 0.09)[:, None]
    widths = width * np.sin(np.radians(np.minimum(down * 1.25, 90))) ** 0.7 * (1 - along**6) * (along > 0)
    return _strand(spine, widths, outward, 0.3)


def _cap() -> Patch:
    turn = np.linspace(-180, 180, 25)
    hairline = np.interp(abs(turn), [0, 45, 75, 105, 180], [46, 52, 118, 128, 128])
    down = np.array([0, 0.14, 0.28, 0.42, 0.56, 0.7, 0.85, 1, 1])[:, None] * hairline
    return Patch("Hair", on_shell(turn, down, np.array([1, 1, 0.99] + [0.975] * 5 + [0.6])[:, None]))


def _bunch() -> list[Patch]:
    """A pigtail, with the band that ties it."""
    root = on_shell(*BUNCH)
    locks = []
    for reach, back, drop, width in ((0.125, 0.02, 0.35, 0.056), (0.165, 0.0, 0.23, 0.036), (0.11, 0.08, 0.28, 0.04)):
        keys = [(-0.1, 0, -0.02), (0.4, 0.3, 0.07), (0.85, 0.7, -0.03), (1.04, 1, -0.27), (0.94, 1, -0.55)]
        keys += [(0.92, 0.9, -0.8), (1.2, 0.6, -1)]
        widths = width * spline([0.3, 0.52, 0.85, 1, 0.85, 0.5, 0], 21)
        locks.append(_strand(root + spline(keys, 21) * (reach, back, drop), widths, (0.2, -1, 0), 0.85, 8))
    return [*locks, Patch("Ribbon", ball(root + np.array([0.016, 0, 0.008]), (0.024, 0.036, 0.036), 12))]


def hair() -> list[Patch]:
    fringe = [_lock(each[:3], *each[3:], lift=0.012 * (index % 2)) for index, each in enumerate(FRINGE)]
    sides = [_lock((70, 68, 58), 146, 0.04, -0.004, 0.03)]
    back = [
        _lock((turn, turn, turn + sweep), end, 0.056, flare, lift)
        for turn, sweep, end, flare, lift in (
            (90, -6, 140, 0.03, 0.0),
            (116, -4, 146, 0.035, 0.02),
            (142, -5, 142, 0.03, 0.0),
            (167, -3, 148, 0.03, 0.02),
        )
    ]
    curl = spline([(0, 0, -0.01), (-0.004, -0.01, 0.045), (0.025, -0.03, 0.082), (0.07, -0.04, 0.07)], 14)
    cowlick = _strand(on_shell(0, 6) + curl, 0.013 * spline([0.4, 0.9, 1, 0], 14), (0, -1, 0), 0.5)
    return [_cap(), *fringe, cowlick, *both_sides(*sides, *back, *_bunch())]
