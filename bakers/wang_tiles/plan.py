"""How large a tile is, in its own texels and in the source's."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import InputError
from ..common.wang_layout import WangLayout
from .settings import SMALLEST_TILE, Settings, Tiling

LARGEST_UNASKED_ATLAS = 8192


@dataclass(frozen=True)
class Plan:
    """Pairs are (down, across)."""

    layout: WangLayout
    tile: int
    blend: bool
    shape: tuple[int, int]
    """The source's."""
    spans: tuple[float, float]
    """The source's texels that a tile covers. The source is scaled until they are `tile`."""
    repeats: tuple[int, int]
    """Periods in a tile; 0 where there is none."""

    @property
    def guard(self) -> int:
        """So far in from a border, a tile depends on that edge's colour alone. It should fit within a joint."""
        return max(self.tile // (128 if any(self.repeats) else 64), 2)

    @property
    def reach(self) -> int:
        """So far in, a cut may go. It needs more room to get round a brick than round a pebble."""
        return max(self.tile // (8 if any(self.repeats) else 16), 4)

    @property
    def fade(self) -> int:
        """The levels of the pyramid over which a cut's mismatch is spread."""
        return max(self.tile.bit_length() - 4, 1) if self.blend else 0

    @property
    def scaled_shape(self) -> tuple[int, int]:
        rows, columns = (round(size * self.tile / span) for size, span in zip(self.shape, self.spans, strict=True))
        return rows, columns

    @property
    def tile_uv(self) -> list[float]:
        """A tile's width and height in the source's UV."""
        return [self.tile / size for size in self.scaled_shape[::-1]]


def least_source(tile: int) -> int:
    """The side that holds a tile with the patches round it, and leaves some choice of place."""
    return max(-(-tile * 3 // 2), tile + 16)


def require_room(shape: tuple[int, int], tile: int) -> None:
    if min(shape) >= (needed := least_source(tile)):
        return
    fitting = [size for size in (SMALLEST_TILE << step for step in range(9)) if least_source(size) <= min(shape)]
    mend = f"Use --tile-size {fitting[-1]}, or a larger source." if fitting else "Use a larger source."
    raise InputError(
        f"The maps are {shape[1]}x{shape[0]}, and tiles of {tile}x{tile} need at least {needed}x{needed}. {mend}"
    )


def make_plan(shape: tuple[int, int], periods: tuple[float, float], settings: Settings) -> Plan:
    """A tile holds whole periods, as nearly at the source's own resolution as they allow."""
    layout = WangLayout(settings.colors, settings.tiling == Tiling.CORNER)
    tile = settings.tile_size or _usual_tile(shape, max(periods), layout)
    spans, repeats, wanted = [0.0, 0.0], [0, 0], float(tile)
    # The longer period leaves less choice, so it goes first, and the other side keeps the tile square if it can.
    for axis in np.argsort(periods)[::-1]:
        room = shape[axis] * tile / least_source(tile)
        if period := periods[axis]:
            counts = np.arange(1, max(int(room / period), 1) + 1)
            repeats[axis] = int(counts[abs(np.log(counts * period / wanted)).argmin()])
            wanted = repeats[axis] * period
        # Half a texel of drift shows less than resampling does.
        spans[axis] = wanted = tile if abs(wanted - tile) < 0.5 else min(wanted, room)
    return Plan(layout, tile, settings.blend, shape, (spans[0], spans[1]), (repeats[0], repeats[1]))


def _usual_tile(shape: tuple[int, int], period: float, layout: WangLayout) -> int:
    """A power of two. Sixteen such tiles take about the memory that the source does."""
    tile = 2 ** round(np.log2(max(np.sqrt(shape[0] * shape[1]) / 4, period, SMALLEST_TILE)) + 0.01)
    while tile > SMALLEST_TILE and (least_source(tile) > min(shape) or tile * layout.side > LARGEST_UNASKED_ATLAS):
        tile //= 2
    return tile
