"""The curve through the middle of each loose part, from which the part widens."""

from itertools import accumulate

import numpy as np

from ....core.arrays import Array, dots
from ....core.groups import group_max
from .shapes import Shapes

DEGREE = 3


def off_spines(shapes: Shapes, is_planted: Array) -> Array:
    """Each point's offset from its part's spine. That runs lengthwise, or up a planted card however wide it is."""
    axes = np.where((is_planted & shapes.is_sheet & ~shapes.is_slender)[:, None], (0, 0, 1), shapes.frames[:, 0])
    labels, count, offsets = shapes.parts.of_point, shapes.parts.count, shapes.parts.offsets
    along = dots(offsets, axes.take(labels, axis=0))
    shares = along / np.maximum(group_max(labels, abs(along), count), 1e-30)[labels]
    powers = list(accumulate([shares] * 2 * DEGREE, np.multiply, initial=np.ones(len(shares))))
    moments, terms = np.stack([np.bincount(labels, each, count) for each in powers], axis=1), np.arange(DEGREE + 1)
    # A little stiffness keeps the curve from passing through both edges of a blade that has few vertices.
    stiffness = np.diag([1e-9, 1e-9, 1e-3, 1e-3]) * moments[:, :1, None]
    basis, columns = powers[: DEGREE + 1], offsets.T.copy()
    sums = np.array([[np.bincount(labels, power * column, count) for column in columns] for power in basis])
    curves = np.linalg.solve(moments[:, terms[:, None] + terms] + stiffness, sums.transpose(2, 0, 1))
    for axis, curve in enumerate(curves.T):
        columns[axis] -= sum(power * factors.take(labels) for power, factors in zip(basis, curve, strict=True))
    return np.ascontiguousarray(columns.T)
