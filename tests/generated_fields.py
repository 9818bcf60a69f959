"""Seeded fields of blades and flowers whose roots are known, as one mesh."""

import numpy as np

from bakehouse.core.arrays import Array
from bakehouse.core.mesh import Mesh

DENSITY = 600
"""Blades a square metre."""
PETALS = 5


def field(count: int, seed: int = 0, flowers: float = 0.0) -> tuple[Mesh, Array]:
    """Leaning ribbons of six triangles, strewn at random over a square, and their roots. A share bear loose petals."""
    random = np.random.default_rng(seed)
    roots = np.insert((random.random((count, 2)) - 0.5) * np.sqrt(count / DENSITY), 2, 0, axis=1)
    turns, heights = random.uniform(0, 7, (count, 1, 1)), random.uniform(0.25, 0.5, (count, 1, 1))
    shares, sides = np.repeat(np.linspace(0, 1, 4), 2)[:, None], np.outer([14, 13, 9, 1], [-1, 1]).reshape(-1, 1) / 2e3
    spines = (_level(turns + np.pi / 2) * 0.4 * shares + (0, 0, 1)) * shares * heights
    points = roots[:, None] + _level(turns) * sides + spines
    quad = np.array([[0, 1, 3], [0, 3, 2]])
    faces = quad + 2 * np.arange(3)[:, None, None] + 8 * np.arange(count)[:, None, None, None]
    petals = _petals(points[: round(count * flowers), -1])
    loose = 8 * count + quad + 4 * np.arange(len(petals) // 4)[:, None, None]
    return Mesh(
        np.vstack([points.reshape(-1, 3), petals]), np.vstack([faces.reshape(-1, 3), loose.reshape(-1, 3)])
    ), roots


def _level(turns: Array) -> Array:
    return np.concatenate([np.cos(turns), np.sin(turns), 0 * turns], axis=-1)


def _petals(tips: Array) -> Array:
    """Four points each."""
    turns = np.arange(PETALS).reshape(-1, 1, 1) * 2 * np.pi / PETALS
    outward, aside = np.array([[[1], [1], [25], [25]], [[-0.5], [0.5], [-7], [7]]]) / 1e3
    flower = (_level(turns) + np.array([0, 0, 0.3])) * outward + _level(turns + np.pi / 2) * aside
    return (tips[:, None, None] + flower).reshape(-1, 3)
