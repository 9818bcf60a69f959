"""How far the parts must widen at each distance, found by drawing the plant until it covers what it did."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.progress import Progress
from ...shading.backends.arrays import evaluate
from ...shading.library.thinning import KNOTS, knots, thinned_at, thinning_values
from ..common.cut_outs import CutOuts
from .watching import Shrinking, Window, windows_on

VIEWS, SIDE = 16, 80
WIDEST = 3.0
"""In spreads, of which 1 keeps the area."""
TOLERANCE, TRIES = 0.006, 6


class _Sight:
    """What one window can show, in the order of the ranks, and with each component's numbers together."""

    def __init__(self, window: Window, ranks: Array, vectors: dict[str, Array]) -> None:
        self.window, self.triangles = window, window.triangles[np.argsort(ranks[window.triangles], kind="stable")]
        self.ranks = ranks[self.triangles]
        self.given = {
            name: np.asfortranarray(each.take(self.triangles, axis=0), np.float32) for name, each in vectors.items()
        }
        self.given["rank"] = self.ranks[:, None].astype(np.float32)

    def covered(self, cut_outs: CutOuts, least: float, octaves: float, widening: float) -> float:
        left = slice(np.searchsorted(self.ranks, max(2 ** (1 - octaves), least)))
        values = thinning_values(0.0, least, np.full(KNOTS, widening)) | {"thin_start": 0.0, "octaves": octaves}
        moved = evaluate(thinned_at, values | {name: each[left] for name, each in self.given.items()})["result"]
        return cut_outs.silhouettes(self.triangles[left], moved, self.window.view).sum() * self.window.pixel_area


def widening_for(triangles: Shrinking, ranks: Array, least: float, cut_outs: CutOuts, progress: Progress) -> Array:
    """A multiple of the spread at each knot. `ranks` are the triangles'."""
    vectors = {"position": triangles.corners, "pivot": triangles.pivots[:, None], "spread": triangles.spread}

    def solved(widest: float, views: int, series: Array) -> Array:
        windows = windows_on(triangles, widest, views, SIDE, 0.0, len(ranks))
        sights = in_threads(lambda window: _Sight(window, ranks, vectors), windows)

        def coverage(octaves: float, widening: float) -> float:
            return sum(in_threads(lambda each: each.covered(cut_outs, least, octaves, widening), sights)) + 1e-30

        whole, found, slope = coverage(0.0, 0.0), [0.0, 0.0], 1.0
        for index, octaves in enumerate(series):
            progress.report(index / KNOTS)
            guess = float(np.clip(2 * found[-1] - found[-2], 0, WIDEST))
            widening, slope = _reaching(whole, partial(coverage, octaves), guess, slope)
            found.append(widening)
        return np.array(found[2:])

    # A rough answer first, which says how closely the pictures can frame the plant.
    return solved(1.2 * solved(1.0, VIEWS // 4, knots(least)[-1:])[0], VIEWS, knots(least))


def _reaching(wanted: float, rising: Callable[[float], float], guess: float, slope: float) -> tuple[float, float]:
    """By secants. Gives the last slope too, since the next knot's is much the same."""
    error = rising(guess) / wanted - 1
    for _ in range(TRIES):
        step = float(np.clip(guess - np.clip(error / slope, -0.5, 0.5), 0, WIDEST)) - guess
        if abs(error) < TOLERANCE or not step:
            return guess + step, slope
        following = rising(guess + step) / wanted - 1
        guess, error, slope = guess + step, following, max((following - error) / step, 0.05)
    return guess, slope
