"""A cone's ratio straight from its definition. It is slow, and shares nothing with the search."""

import numpy as np

from ...core.arrays import Array, blocks
from .settings import Method
from .tracing import Lookup

TEXELS_AT_ONCE = 1 << 18


def reach_in_texels(heights: Lookup, size: Array, at: Array, peak: float, most: float) -> Array:
    """Across and down: how far from a texel an obstacle can be, and still bring a ratio of its nine below `most`."""
    lowest = heights(*_nine(at)).min()
    return np.ceil(most * max(peak - lowest, 0) * size).astype(int) + 1


def least_ratio(heights: Lookup, size: Array, at: Array, reach: Array, method: Method, most: float) -> float:
    """The least ratio of the nine texels round a column and a row, or `most` if that is less."""
    own_rows, own_columns = _nine(at)
    own, least = heights(own_rows, own_columns), most
    columns, all_rows = (np.arange(middle - far, middle + far + 1) for middle, far in zip(at, reach, strict=True))
    for band in blocks(len(all_rows), max(TEXELS_AT_ONCE // len(columns), 1)):
        rows = all_rows[band, None]
        # Most texels are too low for their distance to matter to any of the nine.
        gaps = [
            np.maximum(abs(each - middle) - 1, 0) / side
            for each, middle, side in zip((columns, rows), at, size, strict=True)
        ]
        rise = heights(rows, columns) - own.min()
        row, column = np.nonzero(np.sqrt(gaps[0] ** 2 + gaps[1] ** 2) < least * rise)
        row, column = rows[row, 0], columns[column]
        down, across, rise = row - own_rows, column - own_columns, heights(row, column) - own
        counts = np.full(rise.shape, method == Method.CONSERVATIVE)
        for sy, sx in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            a, b, e, f = (heights(row + y, column + x) for y in (0, sy) for x in (0, sx))
            counts |= (down * sy >= 0) & (across * sx >= 0) & ((a > b) | (a > e) | (b > f) | (e > f))
        counts &= rise > 0
        least = (np.hypot(across / size[0], down / size[1])[counts] / rise[counts]).min(initial=least)
    return float(least)


def _nine(at: Array) -> tuple[Array, Array]:
    rows, columns = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)
    return rows + at[1], columns + at[0]
