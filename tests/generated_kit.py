"""Furniture, round things and walls, as triangles. A seed varies their sizes and their turn."""

import bpy  # noqa: F401

# isort: split
import bmesh
import numpy as np
from mathutils import Vector, noise

from bakehouse.core.poses import placed

QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def halves(quads):
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def block(low, high):
    return halves(np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low).astype(float)[QUADS])


def turned(triangles, angle):
    return triangles @ placed((0, 0, 0), angle)[:3, :3].T


def lathe(profile, sides=24, sweep=2 * np.pi):
    """Of (radius, height) pairs from the bottom up."""
    angles = np.linspace(0, sweep, sides + 1)[:, None] % (2 * np.pi)
    radii, heights = np.array(profile, float).T
    grid = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights + 0 * angles], axis=-1)
    return halves(np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(-1, 4, 3))


def wall(opening=None, width=3.0, height=2.5, thick=0.3):
    """`opening` is its left, right, bottom and top."""
    left, right, bottom, top = opening or (0, 0, 0, 0)
    spans = [
        (-width / 2, left, 0, height),
        (right, width / 2, 0, height),
        (left, right, 0, bottom),
        (left, right, top, height),
    ]
    spans = spans if opening else [(-width / 2, width / 2, 0, height)]
    return np.concatenate([block((a, -thick / 2, c), (b, thick / 2, d)) for a, b, c, d in spans if d > c])


def rock(seed, subdivisions=4):
    made = bmesh.new()
    bmesh.ops.create_icosphere(made, subdivisions=subdivisions, radius=1)
    corners = np.array(
        [
            [v.co * (1 + 0.45 * noise.noise(v.co * 1.3 + Vector((seed, 3, 7)))) for v in face.verts]
            for face in made.faces
        ]
    )
    return corners * (1.4, 1, 0.8)


def pieces(seed=0):
    random = np.random.default_rng(seed)
    a, b, c = random.uniform(0.85, 1.2, 3)
    legs = [block((x - 0.05, y - 0.05, 0), (x + 0.05, y + 0.05, 0.72)) for x in (-0.7, 0.7) for y in (-0.4, 0.4)]
    arcs = np.linspace(-0.7, 0.7, 13)
    ridge = block((-2.2, -1.7, 2), (2.2, 1.7, 3.4))
    ridge[..., 1] *= ridge[..., 2] < 3
    made = {
        "table": [block((-0.8, -0.5, 0.72), (0.8, 0.5, 0.8)), *legs],
        "barrel": [lathe([(0, 0), *((0.4 + 0.1 * np.sin(np.pi * z), z) for z in np.linspace(0, 1, 9)), (0, 1)])],
        "dome": [lathe([(0, 0), (1, 0), *((np.cos(t), 0.6 + np.sin(t)) for t in np.linspace(0, np.pi / 2, 9))])],
        "well": [lathe([(0.7, 0), (1, 0), (1, 0.8), (0.7, 0.8), (0.7, 0)])],
        "curved wall": [lathe([(2.7, 0), (3, 0), (3, 2.5), (2.7, 2.5), (2.7, 0)], 12, np.pi / 2)],
        "two windows": [wall((-0.5, 0.5, 1, 2), 2) + (x, 0, 0) for x in (-1, 1)],
        "arch": [
            wall((-0.7, 0.7, 0, 2.2), 2.6, 2.8, 0.6),
            *(block((x, -0.3, 1.5 + np.sqrt(0.49 - (x + 0.058) ** 2)), (x + 0.117, 0.3, 2.2)) for x in arcs[:-1]),
        ],
        "hut": [block((-2, -1.5, 0), (2, 1.5, 2)), ridge, block((1, -0.3, 2), (1.5, 0.3, 4))],
        "bench": [
            block((-1, -0.25, 0.4), (1, 0.25, 0.48)),
            block((-1, 0.19, 0.48), (1, 0.25, 0.95)),
            *(block((x, -0.25, 0), (x + 0.1, 0.25, 0.4)) for x in (-0.9, 0.8)),
        ],
        "signpost": [block((-0.06, -0.06, 0), (0.06, 0.06, 2.2)), block((-0.5, -0.1, 1.6), (0.7, -0.06, 2))],
        "pipe bend": [
            lathe([(1 + 0.3 * np.cos(t), 0.3 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 13)], 10, np.pi / 2)
        ],
        "rock": [rock(seed)],
    }
    return {
        name: turned(np.concatenate(parts) * (a, b, c), random.uniform(0, 6) * (index % 2))
        for index, (name, parts) in enumerate(made.items())
    }
