"""Views of a plant from afar, in which its coverage is measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.mesh import area_vectors
from ...core.sphere import Sphere
from ...core.views import Views, axes_toward
from ..common.parts import AT_ONCE
from ..common.ranking import ranks_of

STEEPEST = 0.7
"""The sine of the highest view. Far plants are seen from the side, or from a hill."""
ROLL = 0.2
"""In radians. Upright blades would otherwise fall between the columns of pixels, or on them, all along."""
MOST_TRIANGLES = 15_000
"""Of a mesh with more, a view shows only a strip that holds about this many."""
HITS, SIDES = np.array([3000, 80_000]), (48, 768)
"""A sparse plant gets a larger picture, until this many samples hit a triangle, and a deep one a smaller."""
MOST_POINTS, MARGIN = 20_000, 1.1
METRES = Sphere(np.zeros(3), 1.0)


@dataclass(frozen=True)
class Window:
    view: Views
    triangles: Array
    """All that can come into it."""

    @property
    def pixel_area(self) -> float:
        view = self.view
        return abs(float(np.diff(view.xs[0, :2])[0] * np.diff(view.ys[0, :2])[0]))

    def in_pixels(self, picture: Array, width: float) -> Array:
        """Its samples summed over squares of about this many metres, or of three samples if that is more."""
        steps = (max(width / abs(each[0, 1] - each[0, 0]), 3) for each in (self.view.ys, self.view.xs))
        rows, columns = (np.arange(0, len(picture), step).astype(np.intp) for step in steps)
        return np.add.reduceat(np.add.reduceat(picture, rows, axis=0), columns, axis=1)


@dataclass(frozen=True)
class Shrinking:
    """Triangles that widen by a multiple of their spread, and shrink to their pivots. One row for each."""

    corners: Array
    spread: Array
    pivots: Array

    def states(self, chosen: Array, widest: float) -> Array:
        """(chosen, 7, 3): the pivot, and the corners at rest and at their widest. No point goes beyond these."""
        corners = self.corners.take(chosen, axis=0)
        widened = corners + widest * self.spread.take(chosen, axis=0)
        return np.concatenate([self.pivots[chosen, None], corners, widened], axis=1)

    @cached_property
    def reaches(self) -> tuple[Array, Array]:
        """How far each triangle is from its pivot at most, and how far its spread moves it."""

        def longest(vectors: Array) -> Array:
            return np.sqrt(np.einsum("tcj,tcj->ct", vectors, vectors, order="C").max(axis=0))

        offsets = [longest(self.corners[some] - self.pivots[some, None]) for some in blocks(len(self.pivots), AT_ONCE)]
        return np.concatenate(offsets), longest(self.spread)


def windows_on(triangles: Shrinking, widest: float, count: int, side: int, turn: float, drawn: int) -> list[Window]:
    """The first `drawn` triangles are the whole plant."""
    random = np.random.default_rng(0)
    some = random.permutation(drawn)[: MOST_POINTS // 6]
    points = triangles.states(some, widest)[:, 1:].reshape(-1, 3)
    axes = axes_toward(_directions(count, turn))
    axes[:, :2] = np.array([[np.cos(ROLL), np.sin(ROLL)], [-np.sin(ROLL), np.cos(ROLL)]]) @ axes[:, :2]
    share, faces = MOST_TRIANGLES / drawn, area_vectors(triangles.corners[some]) * (drawn / len(some))
    reaches = triangles.reaches[0] + widest * triangles.reaches[1]

    def window(frame: Array, place: float) -> Window:
        flat = points @ frame[:2].T
        (x, y), (width, height) = (flat.min(axis=0) + flat.max(axis=0)) / 2, MARGIN * np.ptp(flat, axis=0) + 1e-9
        layers = abs(faces @ frame[2]).sum() / (width * height) + 1e-30
        samples = int(np.clip(np.clip(side, *np.sqrt(HITS / layers)), *SIDES))
        steps = (np.arange(samples) + 0.5) / samples - 0.5
        if share < 1:
            x, width = np.quantile(flat[:, 0], place), width * share
        view = Views(METRES, frame[None], x + width * steps[None], y - height * steps[None])
        near = np.flatnonzero(abs(triangles.pivots @ frame[0] - x) < width / 2 + reaches)
        across = (triangles.states(near, widest).reshape(-1, 3) @ frame[0]).reshape(-1, 7).T.copy() - x
        return Window(view, near[(across.min(axis=0) < width / 2) & (across.max(axis=0) > -width / 2)])

    places = (random.permutation(count) + 0.5) / count
    return in_threads(lambda index: window(axes[index], places[index]), range(count))


def _directions(count: int, turn: float) -> Array:
    """A silhouette is much the same from behind, so they are spread evenly over half turns, and over the heights."""
    steps = np.arange(count)
    bearings, heights = turn + np.pi * steps * (1 + 1 / count), STEEPEST * ranks_of(np.argsort(steps * 0.618034 % 1))
    return np.column_stack(
        [np.stack([np.cos(bearings), np.sin(bearings)], 1) * np.sqrt(1 - heights**2)[:, None], heights]
    )
