"""Takes the divergence out of the air, by conjugate gradients.

The preconditioner solves the empty box exactly, in its own sine waves, so only the obstacles cost iterations.
"""

import numpy as np

from ....core.arrays import Array
from .staggered import AXES, Faces, lower, outflow, upper

TOLERANCE = 5e-4
MOST_ITERATIONS = 400


def _waves(count: int, has_floor: bool) -> tuple[Array, Array]:
    """The eigenvectors, as columns, and the eigenvalues of the second difference. Beyond an open end, pressure is 0."""
    index = np.arange(count)
    if has_floor:
        angles = np.pi * (index + 0.5) / (count + 0.5)
        vectors = np.cos(np.outer(index + 0.5, angles))
    else:
        angles = np.pi * (index + 1) / (count + 1)
        vectors = np.sin(np.outer(index + 1, angles))
    return (vectors / np.linalg.norm(vectors, axis=0)).astype(np.float32), 2 - 2 * np.cos(angles)


def transformed(cells: Array, x: Array, y: Array, z: Array) -> Array:
    """By a matrix along each axis."""
    if len(z) == 1:  # A flow map's. A product for each row would read the whole of `y` each time.
        return (x.T @ cells[..., 0] @ y * z)[..., None]
    along_z = (cells.reshape(-1, len(z)) @ z).reshape(cells.shape)
    return (x.T @ (y.T @ along_z).reshape(len(x), -1)).reshape(cells.shape)


class Pressure:
    def __init__(self, is_open: Faces, upright: float = 1.0) -> None:
        """A face may be partly open. `upright` is how open most of those across Z are."""
        self.is_open, shape = is_open, lower(is_open[0], 0).shape
        (x, by_x), (y, by_y), (z, by_z) = (_waves(count, axis == 2) for axis, count in enumerate(shape))
        self.forward, self.back = (x, y, z), (x.T.copy(), y.T.copy(), z.T.copy())
        self.gains = (-1 / (by_x[:, None, None] + by_y[:, None] + by_z * upright)).astype(np.float32)
        links = sum(lower(is_open[axis], axis) + upper(is_open[axis], axis) for axis in AXES)
        self.is_air = np.float32(np.greater(links, 0))
        self.padded = np.zeros(np.add(shape, 2), np.float32)
        self.last = np.zeros(shape, np.float32)

    def project(self, air: Faces) -> Array:
        """In place. Gives the outflow of each cell before it."""
        before = outflow(air)
        self._solve(before)
        for component, slope in zip(air, self._slopes(self.last), strict=True):
            component[...] -= slope
        return before

    def _solve(self, wanted: Array) -> None:
        """From the last step's pressure, unless that is farther off than none."""
        size, residual = _dot(wanted, wanted), wanted - self._outflow_by(self.last)
        if _dot(residual, residual) >= size:
            self.last[:], residual[:] = 0, wanted
        way, earlier = np.zeros_like(wanted), 1.0
        for _ in range(MOST_ITERATIONS):
            if _dot(residual, residual) <= max(TOLERANCE**2 * size, 1e-14):
                break
            earlier = self._improve(residual, way, earlier)

    def _improve(self, residual: Array, way: Array, earlier: float) -> float:
        guess = transformed(transformed(residual, *self.forward) * self.gains, *self.back) * self.is_air
        agreement = _dot(residual, guess)
        way *= agreement / earlier
        way += guess
        change = self._outflow_by(way)
        stride = agreement / _dot(way, change)
        self.last += way * np.float32(stride)
        residual -= change * np.float32(stride)
        return agreement

    def _outflow_by(self, pressure: Array) -> Array:
        return outflow(self._slopes(pressure))

    def _slopes(self, pressure: Array) -> Faces:
        inner = (slice(1, -1),) * 3
        self.padded[inner] = pressure
        rows = (self.padded[(*inner[:axis], slice(None), *inner[axis + 1 :])] for axis in AXES)
        return [(upper(row, axis) - lower(row, axis)) * self.is_open[axis] for axis, row in enumerate(rows)]


def _dot(first: Array, second: Array) -> float:
    return float(first.ravel() @ second.ravel())
