"""The even order, against plain farthest-point order and brute force."""

import numpy as np
import pytest

from bakehouse.bakers.common.point_grid import PointGrid
from bakehouse.bakers.common.ranking import even_order, ranks_of


def distances(points, sites, period=0.0):
    offsets = np.abs(points[:, None] - sites)
    return np.linalg.norm(np.where(np.asarray(period) > 0, np.minimum(offsets, period - offsets), offsets), axis=-1)


def farthest_point_order(table, count):
    order, gaps = [0], table[0]
    while len(order) < count:
        order.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, table[order[-1]])
    return order


@pytest.mark.parametrize("period", [(0, 0), (1, 1), (0, 0, 0), (1, 1, 0)])
@pytest.mark.parametrize("crowding", [1, 4])
def test_every_prefix_covers_nearly_as_farthest_point_order_does(period, crowding):
    points = np.random.default_rng(1).random((900, len(period))) ** crowding
    table, order = distances(points, points, period), even_order(points, period=period)
    assert sorted(order) == list(range(900))
    exact = farthest_point_order(table, 450)
    for count in (30, 100, 225, 450):
        bare = table[:, exact[:count]].min(axis=1).max()
        assert table[:, order[:count]].min(axis=1).max() < 1.3 * bare
        assert np.sort(table[np.ix_(order[:count], order[:count])], axis=1)[:, 1].min() > 0.75 * bare


def test_forced_points_come_first_and_the_rest_keep_away_from_them():
    points = np.random.default_rng(2).random((2000, 2))
    left = np.flatnonzero(points[:, 0] < 0.5)[::-3]
    order = even_order(points, first=left)
    assert order[: len(left)].tolist() == left.tolist() and len(set(order)) == 2000
    assert (points[order[len(left) :][:40], 0] > 0.5).all()


def test_the_seed_alone_decides_the_order():
    points = np.random.default_rng(3).random((500, 2))
    assert np.array_equal(even_order(points, 4), even_order(points * 1024 - 4096, 4))
    assert not np.array_equal(even_order(points, 4), even_order(points, 5))


@pytest.mark.parametrize("count", [0, 1, 2, 50])
def test_points_in_one_place_are_all_ordered(count):
    assert sorted(even_order(np.ones((count, 3)))) == list(range(count))


def test_doubles_come_after_all_distinct_places():
    order = even_order(np.tile(np.random.default_rng(4).random((200, 3)), (2, 1)))
    assert len(set(order[:200] % 200)) == 200


def test_ranks_below_a_share_are_that_share():
    assert (ranks_of(np.array([2, 0, 3, 1])) < 0.5).tolist() == [True, False, True, False]


@pytest.mark.parametrize("reach", [0.07, 0.3, 0.8])
def test_the_grid_finds_every_pair_within_reach(reach):
    random, period = np.random.default_rng(5), np.array([1.0, 0.0, 1.0])
    points, sites = random.random((300, 3)), random.random((40, 3))
    grid, found = PointGrid(points.T, reach, period), np.full((300, 40), np.inf)
    for site, place, square in grid.near(sites.T):
        np.minimum.at(found, (grid.order[place], site), np.sqrt(square))
    assert np.allclose(np.minimum(found, reach), np.minimum(distances(points, sites, period), reach))
