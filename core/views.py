"""Orthographic views of a sphere."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import Array, normalized
from .rays import Rays
from .sphere import Sphere, smallest_sphere

CUBE_DIRECTIONS = normalized(np.vstack([np.eye(3), -np.eye(3), np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1]))
"""The six axes and the eight diagonals."""


@dataclass(frozen=True)
class Views:
    """Square pictures. In each, the sphere spans -1 to 1."""

    sphere: Sphere
    axes: Array
    """(views, 3, 3): each view's right, its up, and the direction towards its camera."""
    xs: Array
    """(views, side): the centre of each column."""
    ys: Array
    """(views, side): the centre of each row, from the top down."""

    @classmethod
    def filling(cls, sphere: Sphere, axes: Array, side: int) -> Self:
        """Pictures that the sphere just fills."""
        centers = np.broadcast_to((np.arange(side) + 0.5) * 2 / side - 1, (len(axes), side))
        return cls(sphere, axes, centers, -centers)

    @classmethod
    def around(cls, points: Array, directions: Array, side: int) -> Self:
        """Pictures of the smallest sphere round the points."""
        return cls.filling(smallest_sphere(points), axes_toward(directions), side)

    @classmethod
    def tight(cls, points: Array, directions: Array, side: int, margin: float = 0.0) -> Self:
        """Each picture is stretched over just the points and a share more, so its pixels are not square."""
        sphere, axes = smallest_sphere(points), axes_toward(directions)
        flat = (axes[:, :2].reshape(-1, 3) @ (points - sphere.center).T).reshape(len(axes), 2, -1) / sphere.radius
        low, high = flat.min(axis=2)[..., None], flat.max(axis=2)[..., None]
        across = ((np.arange(side) + 0.5) / side - 0.5) * (1 + 2 * margin)
        centers = (low + high) / 2 + np.maximum(high - low, 1e-3) * across
        return cls(sphere, axes, centers[:, 0], centers[:, 1, ::-1])

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.axes), self.ys.shape[1], self.xs.shape[1]

    @property
    def pixel(self) -> float:
        """A pixel's width, in metres."""
        return float(self.xs[0, 1] - self.xs[0, 0]) * self.sphere.radius

    def __getitem__(self, chosen: slice | Array) -> Self:
        return replace(self, axes=self.axes[chosen], xs=self.xs[chosen], ys=self.ys[chosen])

    def rays(self, view: Array, row: Array, column: Array) -> Rays:
        """The bundle that each of these pixels sees, from just outside the sphere."""
        axes, radius = self.axes.astype(np.float32), self.sphere.radius
        by_column = (axes[:, None, 0] * self.xs[..., None] * radius).astype(np.float32)
        by_row = (axes[:, None, 1] * self.ys[..., None] + axes[:, None, 2] * 1.01) * radius + self.sphere.center
        side = self.xs.shape[1]
        origins = by_row.reshape(-1, 3).take(view * side + row, axis=0)
        origins += by_column.reshape(-1, 3).take(view * side + column, axis=0)
        return Rays(origins, (-axes[:, 2]).take(view, axis=0), (axes[:, 0] * self.pixel).take(view, axis=0))


def axes_toward(directions: Array) -> Array:
    """(views, 3, 3): right, up and towards the camera. Right is level, and +X at the poles."""
    right = np.cross((0.0, 0.0, 1.0), directions)
    right = normalized(np.where(np.abs(right).max(axis=1, keepdims=True) < 1e-9, (1.0, 0.0, 0.0), right))
    return np.stack([right, np.cross(directions, right), directions], axis=1)


def spread_directions(count: int, lowest: float = -1.0, highest: float = 1.0, turn: float = 0.0) -> Array:
    """A Fibonacci spiral of unit vectors, evenly between two heights."""
    index = np.arange(count)
    z = lowest + (highest - lowest) * (index + 0.5) / count
    angle = turn + index * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], axis=1)
