"""The objects as a camera under the terrain sees them, all along their way from one sample to the next."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.raster import fragments
from ...shading.backends.arrays import evaluate
from .movers import Swept
from .stage import Stage
from .updates import trail_stamp

STEEPEST = 2.0
"""In texels: a vertex that hangs lower than this under all that was drawn round it belongs to something thin."""
TRIANGLES_AT_ONCE = 1 << 11
"""Small sweeps are drawn together. Larger batches would leave the cache."""


class Stamp(NamedTuple):
    indices: Array
    """The texels where an object reaches into the cover."""
    texels: Array
    """What `trail_stamp` gives for them."""


class _Underside:
    """The lowest height at each texel, and the velocity there."""

    def __init__(self, count: int, with_velocities: bool) -> None:
        self.heights = np.full(count, np.inf, np.float32)
        self.velocities, self.with_velocities = np.zeros((count, 3), np.float32), with_velocities

    def draw(self, indices: Array, heights: Array, triangles: Array, velocities: Array) -> None:
        np.minimum.at(self.heights, indices, heights)
        if self.with_velocities:
            wins = np.flatnonzero(heights == self.heights[indices])
            self.velocities[indices[wins]] = velocities[triangles[wins]]


class Stamper:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.grid, settings = stage, stage.grid, stage.settings
        self.level = float(np.nanmedian(stage.ceilings))
        self.view, self.floor = self.grid.view(self.level, -1.0), (stage.floor - self.level).astype(np.float32)
        self.faces, self.vertices = (_Underside(self.grid.count, settings.is_grass) for _ in range(2))

    def at(self, sample: int) -> Stamp:
        ceilings = self.stage.ceilings[:, min(sample, self.stage.motion.count - 1)]
        waiting: list[Swept] = []
        count = 0
        for index in np.flatnonzero(~np.isnan(ceilings)):
            for swept in self.stage.movers[index].swept(sample, self.stage.stride, ceilings[index]):
                waiting.append(swept)
                if (count := count + len(swept.corners)) > TRIANGLES_AT_ONCE:
                    self._draw(waiting)
                    waiting, count = [], 0
        self._draw(waiting)
        self._keep_thin_things()
        drawn = np.flatnonzero(self.faces.heights < np.inf)
        indices = drawn[self.faces.heights[drawn] - self.floor[drawn] < self.stage.settings.metres_deep]
        seen = {"underside": self.faces.heights[indices], "velocity": self.faces.velocities[indices]}
        self.faces.heights[drawn] = np.inf
        return Stamp(indices, evaluate(trail_stamp, seen | {"ground": self.floor[indices]})["result"])

    def _draw(self, sweeps: list[Swept]) -> None:
        if not sweeps:
            return
        corners, velocities = (np.concatenate(each) for each in zip(*sweeps, strict=True))
        for triangles, indices, depths in fragments(corners, self.view):
            self.faces.draw(indices, -depths, triangles, velocities)
        points = corners.reshape(-1, 3)
        column, row = self.grid.cells(points)
        inside = np.flatnonzero(self.grid.holds(column, row))
        heights = (points[inside, 2] - self.level).astype(np.float32)
        self.vertices.draw((row * self.grid.columns + column)[inside], heights, inside // 3, velocities)

    def _keep_thin_things(self) -> None:
        """A tyre or a paw that is narrower than a texel passes between their centres."""
        indices = np.flatnonzero(self.vertices.heights < np.inf)
        heights, columns = self.vertices.heights[indices], self.grid.columns
        around = indices + (np.arange(-1, 2)[:, None] * columns + np.arange(-1, 2)).reshape(-1, 1)
        drawn = self.faces.heights.take(around, mode="clip").min(axis=0)
        slack = min(STEEPEST * self.grid.texel, self.stage.settings.metres_deep / 2)
        thin = indices[heights < drawn - slack]
        self.faces.heights[thin], self.faces.velocities[thin] = (
            self.vertices.heights[thin],
            self.vertices.velocities[thin],
        )
        self.vertices.heights[indices] = np.inf
