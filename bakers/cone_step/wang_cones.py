"""Cones for an atlas of Wang tiles, whose neighbours at run time are not those in the atlas."""

from functools import cache

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.progress import Progress
from ..common.wang_layout import WangLayout
from .cones import own_roots
from .settings import Method
from .terrain import Terrain, of_nine, whole_map

TILES_A_REPORT = 8


def wang_roots(heights: Array, layout: WangLayout, method: Method, progress: Progress) -> Array:
    """As `cone_roots`, but each is the least over every legal tiling. No cone reaches past the next tile.

    The least ratio over several neighbours is that of their highest obstacles, so one search does for a tile.
    """
    tiles = layout.split(heights)
    # Near a border, all legal neighbours agree. So the atlas tells which texels are obstacles in any tiling.
    obstacles = layout.split(np.moveaxis(whole_map(heights, method, wrap=True).obstacles, 0, -1))

    @cache
    def highest(legal: tuple[bool, ...]) -> Array:
        return np.moveaxis(obstacles[list(legal)].max(axis=0), -1, 0)

    def search(tile: int) -> Array:
        around = [[highest(tuple(layout.neighbours(east, south)[tile])) for east in (-1, 0, 1)] for south in (-1, 0, 1)]
        size = len(heights), len(heights)
        return own_roots(Terrain(tiles[tile], np.block(around), size, margin=tiles.shape[1], widest=1 / layout.side))

    roots = np.empty_like(tiles)
    for batch in blocks(layout.count, TILES_A_REPORT):
        roots[batch] = in_threads(search, range(batch.start, batch.stop))
        progress.report(batch.stop / layout.count)
    _agree_at_borders(roots, layout)
    return of_nine(np.pad(layout.lay(roots), 1, "wrap"), np.minimum)


def _agree_at_borders(roots: Array, layout: WangLayout) -> None:
    """Give a border's texels the least of all tiles with its colour. The atlas's neighbour then stands for any."""
    edges = (roots[:, :, 0], roots[:, :, -1], roots[:, 0], roots[:, -1])
    corners = (roots[:, 0, 0], roots[:, 0, -1], roots[:, -1, 0], roots[:, -1, -1])
    for border, colors in zip((*edges, *corners), (*layout.edge_colors.T, *layout.corner_colors.T), strict=True):
        for color in np.unique(colors):
            border[colors == color] = border[colors == color].min(axis=0)
