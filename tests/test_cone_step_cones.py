"""The cones against their definition, which is written out here a second time, as plainly as it can be."""

import numpy as np
import pytest

from bakehouse.bakers.cone_step import cones
from bakehouse.bakers.cone_step.cones import cone_roots
from bakehouse.bakers.cone_step.rounding import widen
from bakehouse.bakers.cone_step.settings import Method

SCALES = {"uint8": 255, "uint16": 65535, "float16": 1}


def stored(values, dtype):
    return (np.clip(values, 0, 1) * SCALES[dtype] + (dtype != "float16") / 2).astype(dtype)


def true_ratios(heights, method, wrap):
    """Tries every step from every texel."""
    h = heights.astype(float) / SCALES[heights.dtype.name]
    rows, columns = h.shape
    around = np.pad(h, ((rows, rows), (columns, columns)), "wrap" if wrap else "edge")
    inside = np.pad(np.ones(h.shape, bool), ((rows, rows), (columns, columns)), constant_values=wrap)
    seen = {}
    for sy, sx in np.ndindex(3, 3):
        limits = np.full(around.shape, method == Method.CONSERVATIVE)
        for down in [sy - 1] if sy != 1 else [-1, 1]:
            for across in [sx - 1] if sx != 1 else [-1, 1]:
                a, b, e, f = (np.roll(around, (-y, -x), (0, 1)) for y in (0, down) for x in (0, across))
                limits |= (a > b) | (a > e) | (b > f) | (e > f)
        seen[sy - 1, sx - 1] = around * (limits & inside)
    slopes = np.ones(h.shape)
    for dy in range(1 - rows, rows):
        for dx in range(1 - columns, columns):
            if 0 < (distance := np.hypot(dy / rows, dx / columns)) < 1:
                there = seen[np.sign(dy), np.sign(dx)][rows + dy : 2 * rows + dy, columns + dx : 2 * columns + dx]
                slopes = np.maximum(slopes, (there - h) / distance)
    return 1 / slopes


def assert_rounded_down(roots, ratios):
    """Each is at most the true root, and the next value that could be stored is more."""
    scale = SCALES[roots.dtype.name]
    following = (roots.view(f"u{roots.itemsize}") + 1).view(roots.dtype) if scale == 1 else roots.astype(float) + 1
    assert (roots.astype(float) / scale <= np.sqrt(ratios) * (1 + 1e-11)).all()
    assert (following.astype(float) / scale > np.sqrt(ratios) * (1 + 1e-13)).all()


def least_of_nine(values, wrap):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, 1, "wrap" if wrap else "edge"), (3, 3))
    return windows.min(axis=(2, 3))


def landscape(kind, shape, random):
    y, x = (np.indices(shape) + 0.5) / np.array(shape)[:, None, None]
    a, b, c = random.random(3)
    waves = sum(np.sin(2 * np.pi * (i * x + j * y + random.random())) for i, j in random.integers(-3, 4, (4, 2)))
    return {
        "noise": lambda: random.random(shape),
        "waves": lambda: 0.5 + waves / 8,
        "faint": lambda: 0.5 + waves / 60,
        "rough waves": lambda: 0.5 + waves / 9 + random.random(shape) / 50,
        "terraces": lambda: np.round(2 + waves / 2) / 4,
        "ramp": lambda: x,
        "slant": lambda: 0.5 + (a - 0.5) * 3 * (x - 0.5) + (b - 0.5) * 3 * (y - 0.5),
        "dome": lambda: np.sqrt(np.maximum(1 - 4 * ((x - a) ** 2 + (y - b) ** 2), 0)),
        "bowl": lambda: 2 * ((x - a) ** 2 + (y - b) ** 2),
        "spikes": lambda: c / 4 + (random.random(shape) < 3 / x.size) * random.random(shape),
        "flat": lambda: np.full(shape, a),
    }[kind]()


KINDS = ["noise", "waves", "faint", "rough waves", "terraces", "ramp", "slant", "dome", "bowl", "spikes", "flat"]


def assert_exact(kind, method, wrap, seed, sides):
    random = np.random.default_rng([seed, KINDS.index(kind), wrap, method == Method.RELAXED])
    heights = stored(landscape(kind, tuple(random.integers(*sides, 2)), random), random.choice(list(SCALES)))
    roots = cone_roots(heights, method, wrap)
    assert roots.dtype == heights.dtype
    assert_rounded_down(roots, least_of_nine(true_ratios(heights, method, wrap), wrap))


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("method", list(Method))
@pytest.mark.parametrize("kind", KINDS)
def test_cones_equal_brute_force(kind, method, wrap, monkeypatch):
    monkeypatch.setattr(cones, "BLOCK", 37)
    assert_exact(kind, method, wrap, 0, (28, 58))


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (3, 2), (4, 4), (1, 300), (290, 3), (5, 17), (10, 160)])
def test_tiny_and_thin_maps_equal_brute_force(shape, wrap):
    heights = stored(landscape("rough waves", shape, np.random.default_rng(shape)), "uint16")
    for method in Method:
        assert_rounded_down(cone_roots(heights, method, wrap), least_of_nine(true_ratios(heights, method, wrap), wrap))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_half_from_0_to_1_is_widened_exactly(dtype):
    halves = np.arange(np.float16(1).view(np.uint16) + 1, dtype=np.uint16).view(np.float16)
    widen(halves, floats := np.empty(len(halves), dtype))
    assert (floats == halves.astype(dtype)).all()


def test_a_spike_gives_the_distance_to_it():
    heights = np.zeros((200, 300), np.uint16)
    heights[10, 20] = 65535
    rows, columns = np.indices(heights.shape)
    across = [
        np.minimum(abs(at - spike), side - abs(at - spike)) for at, spike, side in ((rows, 10, 200), (columns, 20, 300))
    ]
    ratios = np.hypot(across[0] / 200, across[1] / 300)
    ratios[10, 20] = 1
    assert_rounded_down(cone_roots(heights, Method.RELAXED, True), least_of_nine(ratios, True))
