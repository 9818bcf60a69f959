"""What a search for cones is given: the texels that want one, and those that can narrow it."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.texture import full_scale
from .rounding import SLACK, rounded_down
from .settings import Method

QUADRANTS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
"""The signs of a step from a texel to an obstacle, down and across. Each quadrant includes its two axes."""
NEAR, MOST_STRETCH = 16, 16


@dataclass(frozen=True)
class Terrain:
    """Heights are as stored. A slope is a rise in stored values over a distance in units of `spacing`."""

    heights: Array
    obstacles: Array
    """(quadrant, rows, columns): the height of each texel that narrows the cones that see it so, and else 0."""
    size: tuple[int, int]
    """The rows and the columns in one unit of UV."""
    wrap: bool = False
    """Whether the obstacles repeat."""
    margin: int = 0
    """How far the obstacles reach past the heights, on every side."""
    widest: float = 1.0
    """The largest ratio."""

    @property
    def spacing(self) -> tuple[float, float]:
        """From one row to the next, and from one column to the next. The smaller is 1."""
        return max(self.size) / self.size[0], max(self.size) / self.size[1]

    @property
    def near(self) -> float:
        """Obstacles nearer than this are all tried. It takes in about as many texels, whatever the map's shape."""
        return NEAR * min(max(self.spacing), MOST_STRETCH) ** 0.5

    @property
    def unit_slope(self) -> float:
        """That of a cone whose ratio is 1."""
        return full_scale(self.heights) / max(self.size)

    def roots(self, slopes: Array) -> Array:
        """What is stored for cones of these slopes, in doubles."""
        ratios = self.unit_slope / np.maximum(slopes, self.unit_slope / self.widest, dtype=np.float64)
        return rounded_down(np.sqrt(ratios, out=ratios), self.heights)

    def limits(self, slopes: Array) -> Array:
        """Just under the steepest slopes that are stored as these are."""
        scale = full_scale(self.heights) ** 2 * self.unit_slope * (1 - SLACK)
        return (scale / self.roots(slopes) ** 2).astype(np.float32)


def of_nine(values: Array, pick: np.ufunc) -> Array:
    """The least or the greatest of each 3x3 window. The result is two smaller each way."""
    rows = pick(pick(values[:-2], values[1:-1]), values[2:])
    return pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])


def obstacles(bordered: Array, method: Method) -> Array:
    """`Terrain.obstacles` for heights that have one more texel on every side.

    A relaxed cone may cut into the surface, as long as no ray comes out again. So only texels past which the
    surface falls can narrow it (Bán, Valasek, Bálint and Vad, Robust Cone Step Mapping, 2024).
    """
    here = bordered[1:-1, 1:-1]
    if method == Method.CONSERVATIVE:
        return np.broadcast_to(here, (len(QUADRANTS), *here.shape))
    # Half floats of one sign sort as their bits do, which numpy compares far sooner.
    bits = bordered.view(f"u{bordered.itemsize}")
    found = np.empty((len(QUADRANTS), *here.shape), bits.dtype)
    for kept, (down, across) in zip(found, QUADRANTS, strict=True):
        near, beside, below, far = (
            bits[1 + row : len(bits) - 1 + row, 1 + column : bits.shape[1] - 1 + column]
            for row, column in ((0, 0), (0, across), (down, 0), (down, across))
        )
        np.multiply(near, (near > beside) | (near > below) | (beside > far) | (below > far), out=kept)
    return found.view(bordered.dtype)


def whole_map(heights: Array, method: Method, wrap: bool) -> Terrain:
    """Past the edge of a map that does not wrap, the surface stays level, as a clamped read has it."""
    bordered = np.pad(heights, 1, "wrap" if wrap else "edge")
    return Terrain(heights, obstacles(bordered, method), (heights.shape[0], heights.shape[1]), wrap)
