"""The rays that find a low mesh's source. Each runs straight into its face, so that details are not skewed."""

import numpy as np

from ....core.arrays import Array, blocks, dots, normalized
from ....core.mesh import area_vectors, edge_vectors, triangle_areas
from ....core.raster import runs
from ....core.rays import Rays
from ....core.views import axes_toward
from .gauge import tree_of
from .texels import Points

SAMPLES = 600


def sampled(source: Array) -> Array:
    """Points spread evenly over some triangles."""
    areas = np.cumsum(triangle_areas(source))
    chosen = np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])
    return np.einsum("ni,nij->nj", np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES), source[chosen])


def rays_onto(points: Points, samples: Array, width: float) -> Rays:
    """They start outside the source, which the samples lie on, but short of any face that stands opposite."""
    corners = points.mesh.positions[points.mesh.triangles]
    tree, size = tree_of(corners), float(np.linalg.norm(np.ptp(corners, axis=(0, 1))))
    nearest = [tree.find_nearest(point) for point in samples.tolist()]
    offsets, normals = samples - np.array([each[0] for each in nearest]), np.array([each[1] for each in nearest])
    outside = np.linalg.norm(offsets, axis=1) * (dots(offsets, normals) > 0)
    reach = 1.5 * float(outside.max()) + 0.02 * size
    positions, outward = points.positions, points.face_normals
    lifts = np.minimum(_gaps(points, positions, corners, 2 * reach) / 2, reach)
    across = axes_toward(normalized(area_vectors(corners)))[:, 0].astype(np.float32) * np.float32(width)
    return Rays(positions + outward * lifts[:, None], -outward, across[points.triangle])


def _gaps(points: Points, positions: Array, corners: Array, farthest: float) -> Array:
    """How far each point can go along its face's normal before it meets another face."""
    normals, gaps = normalized(area_vectors(corners)), np.full(len(positions), np.inf, np.float32)
    order = np.argsort(points.triangle, kind="stable")
    counts = np.bincount(points.triangle, minlength=len(corners))
    swept = np.concatenate([corners, corners + normals[:, None] * farthest], axis=1)
    low, high = corners.min(axis=1), corners.max(axis=1)
    for some in blocks(len(corners), 256):
        heights = corners @ normals[some].T - dots(corners[some, 0], normals[some])
        is_near = ((swept[some].min(axis=1) <= high[:, None]) & (swept[some].max(axis=1) >= low[:, None])).all(axis=2)
        other, own = np.nonzero(is_near & (heights.max(axis=1) > 1e-4 * farthest) & (normals @ normals[some].T < -0.05))
        own += some.start
        for pairs in blocks(len(own), max((1 << 19) // int(counts.max() + 1), 1)):
            pair, place = runs((np.cumsum(counts) - counts)[own[pairs]], counts[own[pairs]])
            point, direction, facing = order[place], normals[own[pairs]], corners[other[pairs]]
            # Four planes for each pair: three sides of the prism along the ray, and the face itself.
            planes = np.cross(edge_vectors(facing), direction[:, None])
            face = normals[other[pairs]] / dots(normals[other[pairs]], -direction)[:, None]
            planes = np.concatenate([planes, face[:, None]], axis=1)
            levels = np.einsum("nij,nij->ni", planes, facing[:, [0, 1, 2, 0]])
            values = np.einsum("nij,nj->ni", planes[pair], positions[point]) - levels[pair]
            is_hit = (values >= 0).all(axis=1)
            np.minimum.at(gaps, point[is_hit], values[is_hit, 3].astype(np.float32))
    return gaps
