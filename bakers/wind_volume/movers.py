"""Moving objects drag the air in the cells that their surface passes through, by its area there."""

import numpy as np

from ...core.arrays import Array, dots
from ...core.mesh import triangle_areas
from ...core.motion import Body

GRIP = 40.0
"""A second, for a surface as large as a cell's side."""
POINTS_A_CELL, LEAST_POINTS, MOST_POINTS = 12, 48, 20_000
JUMP = 150.0
"""In metres a second. What moves faster from one frame to the next was put there, and moves no air."""


class Mover:
    """It is followed by points spread evenly over its surface, each at a moment of its own within a frame."""

    def __init__(self, body: Body, cell: float, rate: float, random: np.random.Generator) -> None:
        self.body, self.cell, self.rate, self.random = body, cell, rate, random
        self.triangles: Array | None = None

    @property
    def comes_back(self) -> bool:
        """Whether the step from its last frame to its first is like those beside it."""
        last = len(self.body.shown) - 1
        points = (self.body.points(each) for each in (max(last - 1, 0), last, 0, min(1, last)))
        centers = [each.sum(axis=0) / max(len(each), 1) for each in points]
        before, across, after = np.linalg.norm(np.diff(centers, axis=0), axis=1)
        return bool(across <= 2 * max(before, after) + self.cell / 2)

    def swept(self, sample: int) -> Array:
        """Rows of a place, a velocity and an area, on the way to a sample. The first is as the second."""
        body, sample = self.body, min(max(sample, 1), len(self.body.shown) - 1)
        earlier = max(sample - 1, 0)
        if not (body.shown[sample] and body.shown[earlier]):
            return np.zeros((0, 7))
        shape, before = body.shape(sample), body.shape(earlier)
        if shape.triangles is not self.triangles:
            self._scatter(sample)
        # Where its faces change, no point has a past, and only the object's own motion is known.
        own = self._on(shape.points)
        was = own if body.is_rigid or before.triangles is not shape.triangles else self._on(before.points)
        start, end = _placed(was, body.matrices[earlier]), _placed(own, body.matrices[sample])
        rows = np.column_stack([start + (end - start) * self.moments, (end - start) * self.rate, self.areas])
        return rows[dots(rows[:, 3:6], rows[:, 3:6]) < JUMP**2]

    def _scatter(self, sample: int) -> None:
        self.triangles = self.body.shape(sample).triangles
        largest = self.body.matrices[np.abs(np.linalg.det(self.body.matrices)).argmax()]
        corners = _placed(self.body.shape(sample).points, largest)[self.triangles]
        areas = np.cumsum(np.append(0, triangle_areas(corners)))
        count = int(np.clip(POINTS_A_CELL * areas[-1] / self.cell**2, LEAST_POINTS, MOST_POINTS)) * (areas[-1] > 0)
        self.corners = self.triangles[np.searchsorted(areas, (np.arange(count) + 0.5) * areas[-1] / max(count, 1)) - 1]
        self.weights, self.moments = self.random.dirichlet((1, 1, 1), count), self.random.random((count, 1))
        self.areas = np.full(count, areas[-1] / max(count, 1))

    def _on(self, points: Array) -> Array:
        return np.einsum("ij,ijk->ik", self.weights, points[self.corners])


def _placed(points: Array, matrix: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def dragged(air: Array, swept: Array, corner: Array, cell: float, seconds: float) -> Array:
    """The change to the air, both as (3, *cells)."""
    shape, cells = air.shape[1:], np.floor((swept[:, :3] - corner) / cell).astype(np.intp)
    is_inside = ((cells >= 0) & (cells < shape)).all(axis=1)
    touched, index = np.unique(np.ravel_multi_index(tuple(cells[is_inside].T), shape), return_inverse=True)
    velocities, areas = swept[is_inside, 3:6], swept[is_inside, 6]
    total = np.bincount(index, areas)
    means = np.array([np.bincount(index, each * areas) for each in velocities.T]) / total
    change = np.zeros((3, air[0].size), np.float32)
    change[:, touched] = (means - air.reshape(3, -1)[:, touched]) * -np.expm1(-GRIP * seconds * total / cell**2)
    return change.reshape(air.shape)
