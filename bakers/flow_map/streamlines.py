"""Carries values down the flow. Each round looks twice as far upstream as the last, so a long trail takes few."""

import math
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.height_grid import between_texels

FIRST_STEP = 1.0
"""In texels."""


def trailed(values: Array, headings: Array, length: float) -> Array:
    """Each value goes on downstream, and dies away over about so many texels."""
    for distance, rows, columns in _upstream(headings, 2 * length):
        values = np.maximum(values, between_texels(values, rows, columns) * math.exp(-1.5 * distance / length))
    return values


def streaked(values: Array, headings: Array, length: float) -> Array:
    """Noise, drawn out over so many texels: Cabral and Leedom's line integral convolution. It keeps its contrast."""
    height, width = values.shape
    for _, rows, columns in _upstream(headings, length / 2):
        is_known = (abs(2 * rows + 1 - height) < height) & (abs(2 * columns + 1 - width) < width)
        summed = values + between_texels(values, rows, columns)
        values = np.where(is_known, summed * (values.std() / max(summed.std(), 1e-9)), values)
    return values


def _upstream(headings: Array, farthest: float) -> Iterator[tuple[float, Array, Array]]:
    """Where each texel's water was, 1, 2, 4 and more steps ago."""
    rows, columns = np.indices(headings.shape, np.float32)
    way, distance, end = headings * -FIRST_STEP, FIRST_STEP, min(farthest, sum(headings.shape))
    while distance <= end:
        there = rows - way.imag, columns + way.real
        yield distance, *there
        if (distance := 2 * distance) <= end:
            way += between_texels(way, *there)
