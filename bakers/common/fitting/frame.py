"""The axes that a piece was modelled along, which need not be those that it is placed along."""

import numpy as np

from ....core.arrays import Array, distinct_rows, normalized
from ....core.mesh import area_vectors

WORTH_TURNING = 0.93
"""Other axes must have more flat ends, or shrink the bounding box's surface to this share."""


def natural_axes(triangles: Array) -> Array:
    """(3, 3), as rows: right-handed, with the third nearest to up."""
    points = triangles.reshape(-1, 3)

    def surface(axes: Array) -> float:
        extents = np.ptp(axes @ points.T, axis=1)
        return float(extents @ np.roll(extents, 1))

    best, ends = np.eye(3), _flat_ends(points)
    for axes in (_of_flat_faces(triangles), np.linalg.eigh(np.cov(points.T))[1].T):
        # A curved wall has a smaller box at 45 degrees, but meets its neighbours along the grid.
        own = _flat_ends(points @ axes.T)
        if own > ends + 1 or (own >= ends and surface(axes) < WORTH_TURNING * surface(best)):
            best, ends = axes, own
    x, _, z = np.roll(best, 2 - int(np.abs(best[:, 2]).argmax()), axis=0)
    z = z * np.sign(z[2])
    return np.array([x, np.cross(z, x), z])


def _flat_ends(points: Array) -> int:
    """How many sides of the bounds the points touch over an area, and not just along a line."""
    size, count = float(np.linalg.norm(np.ptp(points, axis=0))), 0
    for heights in (*points.T, *-points.T):
        touching = points[heights >= heights.max() - 1e-4 * size]
        count += int(np.linalg.eigvalsh(np.cov(touching.T, bias=True))[1] > (0.005 * size) ** 2)
    return count


def _of_flat_faces(triangles: Array) -> Array:
    """The normal with the most area, and the one with the most area at right angles to it."""
    vectors = area_vectors(triangles)
    areas, normals = np.linalg.norm(vectors, axis=1), normalized(vectors)
    largest_first = np.argsort(-areas, kind="stable")
    areas, normals = areas[largest_first], normals[largest_first]
    firsts, group = distinct_rows(np.round(normals * 40).astype(np.int32))
    directions, weights = normals[firsts], np.bincount(group, areas)
    first = directions[weights.argmax()]
    # A sheet has one normal only, and a side of its largest triangle gives the second axis.
    edges = triangles[largest_first[0]] - np.roll(triangles[largest_first[0]], 1, axis=0)
    others = np.vstack([directions, normalized(edges[np.linalg.norm(edges, axis=1).argsort()[1:2]])])
    second = others[(np.append(weights, 1e-30) * (np.abs(others @ first) < 0.05)).argmax()]
    second = normalized(second - first * (second @ first))
    return np.array([first, second, np.cross(first, second)])
