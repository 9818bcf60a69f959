"""The smallest sphere that holds a set of points.

Pivoting, after Gärtner, "Fast and Robust Smallest Enclosing Balls" (1999): solve exactly for a handful of points,
add the one that lies farthest outside, and repeat.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Sphere:
    center: Array
    radius: float


def smallest_sphere(points: Array) -> Sphere:
    support, sphere = points[:1], Sphere(points[0], 0.0)
    while True:
        offsets = points - sphere.center
        squared = np.einsum("ij,ij->i", offsets, offsets)
        farthest = int(squared.argmax())
        support, grown = _sphere_of_few(support, points[farthest])
        if grown.radius <= sphere.radius * (1 + 1e-9):
            return Sphere(sphere.center, float(np.sqrt(squared[farthest])))
        sphere = grown


def _sphere_of_few(support: Array, newest: Array) -> tuple[Array, Sphere]:
    """The smallest sphere round up to five points that touches the newest, and the points that fix it."""
    candidates = []
    for count in range(1, min(len(support), 3) + 1):
        for chosen in combinations(support, count):
            edges = np.array(chosen) - newest
            center = newest + np.linalg.lstsq(2 * edges, (edges**2).sum(axis=1), rcond=None)[0]
            reach = float(np.linalg.norm(np.vstack([support, newest]) - center, axis=1).max())
            candidates.append((np.vstack([*chosen, newest]), Sphere(center, reach)))
    return min(candidates, key=lambda candidate: candidate[1].radius)
