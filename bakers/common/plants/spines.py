"""The curve through the middle of each loose part, from which the part widens."""

import numpy as np

from ....core.arrays import Array
from ....core.groups import group_max, group_sums
from ..parts import Parts
from .shapes import Shapes

DEGREE = 3


def off_spines(parts: Parts, shapes: Shapes, is_planted: Array) -> Array:
    """Each point's offset from its part's spine. That runs lengthwise, or up a planted card however wide it is."""
    axes = np.where((is_planted & shapes.is_sheet & ~shapes.is_slender)[:, None], (0, 0, 1), shapes.frames[:, 0])
    labels, count, offsets = parts.of_point, parts.count, parts.points - parts.centers[parts.of_point]
    along = np.einsum("ij,ij->i", offsets, axes[labels])
    powers = np.vander(along / np.maximum(group_max(labels, abs(along), count), 1e-30)[labels], 2 * DEGREE + 1, True)
    moments, terms = group_sums(labels, powers, count), np.arange(DEGREE + 1)
    # A little stiffness keeps the curve from passing through both edges of a blade that has few vertices.
    stiffness = np.diag([1e-9, 1e-9, 1e-3, 1e-3]) * moments[:, :1, None]
    basis = powers[:, : DEGREE + 1]
    sums = group_sums(labels, basis[:, :, None] * offsets[:, None], count)
    curves = np.linalg.solve(moments[:, terms[:, None] + terms] + stiffness, sums)
    return offsets - np.einsum("it,itj->ij", basis, curves[labels])
