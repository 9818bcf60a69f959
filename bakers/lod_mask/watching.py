"""Views of a plant from afar, in which its coverage is measured."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.mesh import area_vectors
from ...core.sphere import Sphere
from ...core.views import Views, axes_toward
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


def windows_on(
    corners: Array, widest: Array, pivots: Array, count: int, side: int, turn: float, drawn: int
) -> list[Window]:
    """Triangles, at rest and at their widest, can shrink to their pivots. The first `drawn` are the whole plant."""
    random = np.random.default_rng(0)
    some = random.permutation(drawn)[: MOST_POINTS // 6]
    points = np.concatenate([corners[some], widest[some]]).reshape(-1, 3)
    axes = axes_toward(_directions(count, turn))
    axes[:, :2] = np.array([[np.cos(ROLL), np.sin(ROLL)], [-np.sin(ROLL), np.cos(ROLL)]]) @ axes[:, :2]
    share, faces = MOST_TRIANGLES / drawn, area_vectors(corners[some]) * (drawn / len(some))
    states = np.concatenate([pivots[:, None], corners, widest], axis=1, dtype=np.float32)
    offsets = states[:, 1:] - states[:, :1]
    reaches = np.sqrt(np.einsum("tcj,tcj->ct", offsets, offsets).max(axis=0))

    def window(frame: Array, place: float) -> Window:
        flat = points @ frame[:2].T
        (x, y), (width, height) = (flat.min(axis=0) + flat.max(axis=0)) / 2, MARGIN * np.ptp(flat, axis=0) + 1e-9
        layers = abs(faces @ frame[2]).sum() / (width * height) + 1e-30
        samples = int(np.clip(np.clip(side, *np.sqrt(HITS / layers)), *SIDES))
        steps = (np.arange(samples) + 0.5) / samples - 0.5
        if share < 1:
            x, width = np.quantile(flat[:, 0], place), width * share
        view = Views(METRES, frame[None], x + width * steps[None], y - height * steps[None])
        near = np.flatnonzero(abs(pivots @ frame[0] - x) < width / 2 + reaches)
        across = (states[near].reshape(-1, 3) @ frame[0].astype(np.float32)).reshape(-1, 7).T.copy() - x
        return Window(view, near[(across.min(axis=0) < width / 2) & (across.max(axis=0) > -width / 2)])

    return list(map(window, axes, (random.permutation(count) + 0.5) / count))


def _directions(count: int, turn: float) -> Array:
    """A silhouette is much the same from behind, so they are spread evenly over half turns, and over the heights."""
    steps = np.arange(count)
    bearings, heights = turn + np.pi * steps * (1 + 1 / count), STEEPEST * ranks_of(np.argsort(steps * 0.618034 % 1))
    return np.column_stack(
        [np.stack([np.cos(bearings), np.sin(bearings)], 1) * np.sqrt(1 - heights**2)[:, None], heights]
    )
