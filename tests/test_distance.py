import numpy as np
import pytest

from bakehouse.core.distance import distances, distances_to_texels, nearest_texels, signed_distances


def by_brute_force(mask):
    everywhere = np.indices(mask.shape).reshape(2, -1).T
    return np.linalg.norm(everywhere[:, None] - np.argwhere(mask), axis=2).min(axis=1).reshape(mask.shape)


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (30, 1), (17, 41), (40, 23)])
def test_distances_are_those_of_brute_force(shape):
    random, (rows, columns) = np.random.default_rng(3), np.indices(shape)
    masks = [random.random(shape) < share for share in (0, 0.01, 0.05, 0.3, 0.9, 1)]
    for mask in (*masks, np.hypot(rows - 9, columns - 12) > 11, rows * 3 < columns):
        mask[random.integers(shape[0]), random.integers(shape[1])] = True
        truth, nearest = by_brute_force(mask), nearest_texels(mask)
        assert np.allclose(distances(mask), truth)
        assert np.allclose(distances_to_texels(mask, some := slice(shape[1] // 3, shape[1] // 2 + 1)), truth[:, some])
        assert mask[nearest].all() and np.allclose(np.hypot(nearest[0] - rows, nearest[1] - columns), truth)


def test_signed_distances_cross_zero_between_two_texels():
    assert signed_distances(np.array([[1, 1, 0, 0, 0]], bool)).tolist() == [[-1.5, -0.5, 0.5, 1.5, 2.5]]


def test_a_mask_without_an_edge_is_infinitely_far_from_one():
    assert (signed_distances(np.zeros((3, 4), bool)) == np.inf).all()
    assert (signed_distances(np.ones((3, 4), bool)) == -np.inf).all()
