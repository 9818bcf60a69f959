"""A staggered grid. Arrays are indexed by (x, y, z), and component `a` of the air is on the faces across axis `a`."""

import numpy as np

from ....core.arrays import Array

Faces = list[Array]
AXES = range(3)


def lower(values: Array, axis: int) -> Array:
    return values[(slice(None),) * axis + (slice(-1),)]


def upper(values: Array, axis: int) -> Array:
    return values[(slice(None),) * axis + (slice(1, None),)]


def between(values: Array, axis: int) -> Array:
    return (lower(values, axis) + upper(values, axis)) * np.float32(0.5)


def extended(values: Array, axis: int) -> Array:
    """With its first and last layers twice."""
    layers = (slice(None),) * axis
    return np.concatenate([values[(*layers, slice(1))], values, values[(*layers, slice(-1, None))]], axis)


def on_faces(cells: Array, axis: int) -> Array:
    return between(extended(cells, axis), axis)


def at_centers(air: Faces) -> list[Array]:
    return [between(air[axis], axis) for axis in AXES]


def outflow(air: Faces) -> Array:
    """The divergence of each cell, times its width."""
    x, y, z = (upper(air[axis], axis) - lower(air[axis], axis) for axis in AXES)
    return x + y + z


def about_corners(cells: Array) -> Array:
    """The mean of the eight cells round each inner corner."""
    return between(between(between(cells, 0), 1), 2)
