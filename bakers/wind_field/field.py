"""The whole field: where its tile lies, and each frame."""

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.flipbook import Flipbook
from ...core.height_grid import heights_from_above
from ...core.noise import blurred_tile
from ...core.targets import Target
from ...scene.model import Model
from ..common.one_space import in_one_space
from ..common.winds.storing import Layout
from ..declaration import Sources
from .ambient import Ambient
from .placed import Placed, placed_in
from .settings import Settings

LEAST_EXTENT = 32.0
MARGIN = 2.5
"""Round the terrain, in lengths of the smoothing."""
LEAST_SAMPLES = 512
STEEPEST = 2.0
"""The most rise over run that the wind follows. A cliff would otherwise make it many times as fast."""


def fitting_book(settings: Settings, target: Target) -> Flipbook:
    book = Flipbook(settings.size, settings.size, settings.frames, wraps=True, loops=True)
    book.require_fit(target, "Lower --size or --frames.")
    return book


class Field:
    def __init__(self, sources: Sources, settings: Settings, seed: int, target: Target) -> None:
        book, sources = fitting_book(settings, target), in_one_space(sources)
        self.terrain: Model | None = sources.named.get("terrain")
        self.placed = placed_in(sources.main, settings.duration, settings.frames) if sources.main else []
        if sources.main and not (self.placed or self.terrain):
            raise InputError(
                "it has no plain empty with Gust, Vortex, Tornado or Blast in its name. "
                "Add one, give the ground as --terrain, or bake with no source."
            )
        corner, extent = _tile(self.terrain, self.placed, settings)
        start = sources.main.frames[0] / sources.main.fps if self.placed else 0.0
        self.layout = layout = Layout(book, corner, extent, settings.frames / settings.duration, start)
        self.ambient = Ambient(settings, layout, seed)
        self.smoothing = max(settings.smoothing, layout.texel)
        self.heights, self.slopes = np.zeros((1, 1), np.float32), None
        if self.terrain:
            fine = max(LEAST_SAMPLES // settings.size, 1)
            self.heights = heights_from_above(self.terrain.triangles(), corner, extent, settings.size * fine)
            if np.isnan(self.heights).all():
                raise InputError("Seen from above, the terrain covers no texel. Give a ground, or raise --size.")
            self.slopes = _slopes(self.heights, fine, layout.texel, self.smoothing)

    def on_ground(self, places: Array) -> Array:
        """The points of the terrain over places from the tile's corner. Its edges go on level."""
        grid = self.heights[::-1].T
        known = np.argwhere(np.isfinite(grid))
        x, y = np.clip(places / self.layout.extent * len(grid), known.min(axis=0), known.max(axis=0)).astype(np.intp).T
        heights = np.nan_to_num(grid[x, y], nan=float(np.nanmin(grid)))
        return np.column_stack([places + self.layout.corner[:2], heights])

    def placed_change(self, index: int) -> Array:
        """What the empties do to a frame, as (3, rows, columns)."""
        if not self.placed:
            return np.zeros((3, self.layout.book.height, self.layout.book.width), np.float32)
        ambient = self._ambient(index)
        return self._with_placed(ambient.copy(), index) - ambient

    def _ambient(self, index: int) -> Array:
        return np.pad(self.ambient.frame(index), ((0, 1), (0, 0), (0, 0)))

    def _with_placed(self, wind: Array, index: int) -> Array:
        """In place."""
        for each in self.placed:
            each.add_to(wind, self.layout, index)
        return wind

    def frame(self, index: int) -> Array:
        """(rows, columns, 3). Air that moves with it keeps its height over the smoothed ground."""
        wind = self._with_placed(self._ambient(index), index)
        if self.slopes is not None:
            wind[2] += wind[0] * self.slopes[0] + wind[1] * self.slopes[1]
        return np.moveaxis(wind, 0, -1)


def _tile(terrain: Model | None, placed: list[Placed], settings: Settings) -> tuple[Array, float]:
    """Its corner and its side. It is about the terrain, or else the empties. Those outside it wrap into it."""
    reaches = [each.places[:, :2] + side * 2 * each.radii[:, None] for each in placed for side in (-1, 1)]
    points = terrain.points()[:, :2] if terrain else np.concatenate(reaches or [np.zeros((1, 2))])
    low, high = points.min(axis=0), points.max(axis=0)
    side, wanted = float((high - low).max()), settings.extent
    if terrain and 0 < wanted < 0.999 * side:
        raise InputError(
            f"--extent {wanted:g} is less than the terrain's {side:.4g} m, whose hills would repeat in the wrong "
            "places. Raise it, or use 0."
        )
    if 0 < wanted < 1:
        raise InputError(f"--extent {wanted:g} is too small for wind. Use 1 or more, or 0.")
    if terrain:  # Its opposite edges need not match, so each gets room for its slope to die away.
        side = max(side + 2 * MARGIN * settings.smoothing, side / (1 - 2 * MARGIN / settings.size))
    extent = wanted or max(side, LEAST_EXTENT)
    return np.append((low + high - extent) / 2, 0), extent


def _slopes(heights: Array, fine: int, texel: float, smoothing: float) -> Array:
    """(2, rows, columns), from `fine` heights along each texel. Beyond the terrain they die away."""

    def smoothed(values: Array) -> Array:
        blurred = blurred_tile(values, fine * smoothing / texel)
        return blurred.reshape(len(values) // fine, fine, -1, fine).mean(axis=(1, 3))

    down, across = np.gradient(heights, texel / fine)
    slopes = [smoothed(np.nan_to_num(each)) / np.maximum(smoothed(np.isfinite(each)), 0.5) for each in (across, -down)]
    return np.float32(STEEPEST) * np.array(slopes) / np.maximum(np.hypot(*slopes), STEEPEST)
