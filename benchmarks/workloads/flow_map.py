"""A river and a brook in half a kilometre of valley, with more and more triangles and stones."""

from pathlib import Path

import bpy
import numpy as np

from bakehouse.core.arrays import Array
from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add_stones, add_terrain
from sample_blends.make_river import add_curve

SIDE, FALL = 500.0, 0.004


def river(x: Array) -> Array:
    return np.column_stack([x, 60 * np.sin(x / 50), -FALL * x])


def valley(x: Array, y: Array) -> Array:
    aside = np.minimum(abs(y - river(x)[:, 1]) / 14, np.where(y > 0, abs(x) / 6, 99))
    hills = np.minimum(aside, 9) * (1 + np.sin(x / 17) * np.cos(y / 23))
    return 3 * np.tanh(aside - 1) + 0.6 * hills - FALL * x


def build(size: Size, _folder: Path) -> Work:
    triangles, count = size.pick((10_000, 4), (100_000, 40), (1_000_000, 400))
    add_terrain(valley, SIDE, triangles)
    level, random = bpy.context.scene.collection, np.random.default_rng(0)
    add_curve("River", river(np.linspace(-SIDE / 2, SIDE / 2, 30)), level)
    add_curve("Brook", np.array([(0, SIDE / 2, 0), (0, 120, 0), (0, 5, 0)]), level)
    stones = add_stones(
        river(random.uniform(-SIDE / 2, SIDE / 2, count)) + random.normal(0, (0, 12, 0), (count, 3)), 1.3
    )
    what = f"A valley of {triangles:,} triangles, with {count} stones"
    return Work(what, objects=["River", "Brook", *stones], inputs={"terrain": ["Terrain"]})
