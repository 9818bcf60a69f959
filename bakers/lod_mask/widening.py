"""How far the parts must widen at each distance, found by drawing the plant until it covers what it did."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...shading.backends.arrays import evaluate
from ...shading.library.thinning import KNOTS, knots, thinned_at, thinning_values
from ..common.cut_outs import CutOuts
from .watching import Window, windows_on

VIEWS, SIDE = 16, 80
WIDEST = 3.0
"""In spreads, of which 1 keeps the area."""
TOLERANCE, TRIES = 0.006, 6


def widening_for(
    corners: Array, pivots: Array, ranks: Array, spread: Array, least: float, cut_outs: CutOuts, progress: Progress
) -> Array:
    """A multiple of the spread at each knot. Pivots and ranks are the triangles'."""
    given = {"position": corners, "pivot": pivots[:, None], "rank": ranks[:, None], "spread": spread}
    given = {name: each.astype(np.float32) for name, each in given.items()}

    def coverage(windows: list[Window], octaves: float, widening: float) -> float:
        values = thinning_values(0.0, least, np.full(KNOTS, widening)) | {"thin_start": 0.0, "octaves": octaves}

        def covered(window: Window) -> float:
            left = window.triangles[ranks[window.triangles] < max(2 ** (1 - octaves), least)]
            moved = evaluate(thinned_at, values | {name: each[left] for name, each in given.items()})["result"]
            return cut_outs.silhouettes(left, moved, window.view).sum() * window.pixel_area

        return sum(map(covered, windows)) + 1e-30

    def solved(widest: float, views: int, series: Array) -> Array:
        windows = windows_on(corners, corners + widest * spread, pivots, views, SIDE, 0.0, len(corners))
        whole, found, slope = coverage(windows, 0.0, 0.0), [0.0, 0.0], 1.0
        for index, octaves in enumerate(series):
            progress.report(index / KNOTS)
            guess = float(np.clip(2 * found[-1] - found[-2], 0, WIDEST))
            widening, slope = _root(lambda each, at=octaves: coverage(windows, at, each) / whole - 1, guess, slope)
            found.append(widening)
        return np.array(found[2:])

    # A rough answer first, which says how closely the pictures can frame the plant.
    return solved(1.2 * solved(1.0, VIEWS // 4, knots(least)[-1:])[0], VIEWS, knots(least))


def _root(error_at: Callable[[float], float], guess: float, slope: float) -> tuple[float, float]:
    """By secants, of an error that rises. Gives the last slope too, since the next knot's is much the same."""
    error = error_at(guess)
    for _ in range(TRIES):
        step = float(np.clip(guess - np.clip(error / slope, -0.5, 0.5), 0, WIDEST)) - guess
        if abs(error) < TOLERANCE or not step:
            return guess + step, slope
        following = error_at(guess + step)
        guess, error, slope = guess + step, following, max((following - error) / step, 0.05)
    return guess, slope
