"""The packing of Wang tiles, and the look-up that undoes it."""

import itertools

import numpy as np
import pytest

from bakehouse.bakers.common.wang_layout import WangLayout
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.library.wang import wang_tile

LAYOUTS = [WangLayout(colors, corners) for colors in (2, 3, 4) for corners in (False, True)]
AROUND = list(itertools.product((-1, 0, 1), repeat=2))


def is_legal(layout, tiling):
    return all(layout.neighbours(x, y)[tiling, np.roll(tiling, (-y, -x), (0, 1))].all() for x, y in AROUND)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_the_atlas_holds_every_tile_once_and_tiles_itself(layout):
    colors = layout.corner_colors if layout.corners else layout.edge_colors
    assert sorted(map(tuple, colors)) == list(itertools.product(range(layout.colors), repeat=4))
    assert is_legal(layout, np.arange(layout.count).reshape(layout.side, -1))
    assert WangLayout.of_shader(layout.shader_parameters()) == layout


@pytest.mark.parametrize("colors", [2, 3, 4])
def test_edge_tiles_lie_where_weis_formula_says(colors):
    def place(a, b):
        if a == b:
            return (a + 1) ** 2 - 2 if a else 0
        return b * b + 2 * a if a < b else a * a + 2 * b - 1 if b else (a + 1) ** 2 - 1

    layout = WangLayout(colors, corners=False)
    for tile, (west, east, north, south) in enumerate(layout.edge_colors):
        assert divmod(tile, layout.side) == (layout.side - 1 - place(south, north), place(west, east))


@pytest.mark.parametrize("layout", LAYOUTS[:2], ids=str)
def test_neighbours_are_exactly_those_that_random_tilings_show(layout):
    tiling = layout.random_tiling(90, 100, np.random.default_rng(0))
    for x, y in [*AROUND, (2, 0), (-1, 2)]:
        seen = np.zeros((layout.count, layout.count), bool)
        seen[tiling, np.roll(tiling, (-y, -x), (0, 1))] = True
        assert (seen == layout.neighbours(x, y)).all()


def test_tiles_are_cut_from_an_atlas_and_laid_again():
    layout, atlas = LAYOUTS[0], np.arange(12 * 12 * 2).reshape(12, 12, 2)
    tiles = layout.split(atlas)
    assert (tiles[6] == atlas[3:6, 6:9]).all()
    assert (layout.lay(tiles) == atlas).all()
    assert (layout.lay(tiles, np.array([[6, 1]])) == np.hstack([tiles[6], tiles[1]])).all()


@pytest.mark.parametrize("start", [-60, 1_000_000])
@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_the_shader_lays_a_legal_tiling_that_favours_no_tile_and_no_shift(layout, start):
    cells = np.stack(np.meshgrid(*[np.arange(start, start + 128)] * 2), axis=-1)
    column, row = evaluate(wang_tile, {"cell": cells, **layout.shader_parameters()})["result"].transpose(2, 0, 1)
    tiling = (row * layout.side + column).astype(int)
    inner = np.s_[1:-1, 1:-1]
    for x, y in AROUND:
        assert layout.neighbours(x, y)[tiling, np.roll(tiling, (-y, -x), (0, 1))][inner].all()
    expected = tiling.size / layout.count
    assert abs(np.bincount(tiling.ravel(), minlength=layout.count) - expected).max() < 7 * np.sqrt(expected)
    for shift in itertools.product(range(6), range(2, 8)):
        assert (tiling == np.roll(tiling, shift, (0, 1))).mean() < 1 / layout.count + 0.012
