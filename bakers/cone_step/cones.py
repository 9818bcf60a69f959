"""The cone of every texel, as it is stored."""

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.progress import Progress
from .pyramid import Pyramid
from .search import Search
from .settings import Method
from .terrain import Terrain, of_nine, whole_map

BLOCK = 512
"""With smaller ones, the threads spend a third of their time waiting for each other."""
BLOCKS_A_REPORT = 16
UNHEARD = Progress()


def cone_roots(heights: Array, method: Method, wrap: bool, progress: Progress = UNHEARD) -> Array:
    """The square root of the least ratio among each texel's nine, rounded down to the heights' own type."""
    roots = own_roots(whole_map(heights, method, wrap), progress)
    return of_nine(np.pad(roots, 1, "wrap" if wrap else "edge"), np.minimum)


def own_roots(terrain: Terrain, progress: Progress = UNHEARD) -> Array:
    """Before the 3x3 minimum. One may be too small, but only where that minimum does not change by it."""
    pyramid, roots = Pyramid(terrain.obstacles), np.empty_like(terrain.heights)

    def search(block: tuple[slice, slice]) -> None:
        roots[block] = terrain.roots(Search(terrain, pyramid, *block).run())

    height, width = roots.shape
    # A thin map gets long blocks, so that they hold as much.
    tall, wide = (BLOCK**2 // min(side, BLOCK) for side in (width, height))
    todo = [(rows, columns) for rows in blocks(height, tall) for columns in blocks(width, wide)]
    for batch in blocks(len(todo), BLOCKS_A_REPORT):
        in_threads(search, todo[batch])
        progress.report(batch.stop / len(todo))
    return roots
