"""Capsules to choose from: one for each bone's flesh, limb and loose piece, and for clusters of every size."""

import numpy as np

from ...core.arrays import Array, blocks, distinct_rows
from ...core.groups import connected, group_means, members
from ...core.mesh import Mesh, surface_samples
from ...core.raster import depth_maps, projection
from ...core.views import CUBE_DIRECTIONS, Views
from .shapes import Capsules
from .subject import skin_of

SIDE, TRIED, ON_SURFACE, INSIDE = 64, 40_000, 2500, 2500
SPLITS = (2, 3, 4, 6, 9, 14, 21, 32)
FEWEST, ROUNDS, MOST_PIECES = 8, 6, 64
PAIRS_AT_ONCE = 1 << 16
SMALLEST_CLUSTER = 0.012
"""As a share of all the points."""


def candidates_for(mesh: Mesh, random: np.random.Generator) -> Capsules:
    skin = skin_of(mesh)
    surface, owners = surface_samples(mesh.positions[mesh.triangles], ON_SURFACE)
    inner, labels = _inside(mesh, random), skin.joints[mesh.triangles[owners, 0], 0]
    points, bones = np.concatenate([surface, inner]), np.concatenate([labels, labels[_nearest(inner, surface)]])
    own = members(bones, len(skin.names))
    limbs = list(own)
    for bone in np.flatnonzero(skin.parents >= 0)[::-1]:
        limbs[skin.parents[bone]] = np.concatenate([limbs[skin.parents[bone]], limbs[bone]])
    pairs = [np.concatenate([own[bone], own[above]]) for bone, above in enumerate(skin.parents) if above >= 0]
    groups = [*own, *limbs, *pairs, *(part for each in own for part in _clusters(points, each, random))]
    groups += _loose_pieces(mesh, owners)
    groups = list({np.sort(each).tobytes(): each for each in groups if len(each) >= FEWEST}.values())
    ends, radii = zip(*(_capsule_round(points[each]) for each in groups), strict=True)
    return Capsules(np.array(ends), np.array(radii), np.array([np.bincount(bones[each]).argmax() for each in groups]))


def _loose_pieces(mesh: Mesh, owners: Array) -> list[Array]:
    """The points on each of the largest, given their triangles. A cluster would take in a staff's neighbours."""
    kept, welded = distinct_rows(mesh.positions.astype(np.float32))
    triangles = welded[mesh.triangles]
    pieces = connected(len(kept), triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    seen, labels = np.unique(pieces[triangles[owners, 0]], return_inverse=True)
    return sorted(members(labels, len(seen)), key=len, reverse=True)[:MOST_PIECES]


def _inside(mesh: Mesh, random: np.random.Generator) -> Array:
    """Points that are hidden from every side. That needs no closed mesh, and no normals."""
    views = Views.tight(mesh.positions, CUBE_DIRECTIONS, SIDE)
    depths = depth_maps(mesh.positions[mesh.triangles], views)
    points = random.uniform(mesh.positions.min(axis=0), mesh.positions.max(axis=0), (TRIED, 3))
    for depth, matrix, offset in zip(depths, *projection(views), strict=True):
        points = _behind(points, depth, matrix, offset)
    return points[:INSIDE]


def _behind(points: Array, depth: Array, matrix: Array, offset: Array) -> Array:
    seen = points @ matrix.T + offset
    column, row = np.rint(seen[:, :2].T).astype(int).clip(0, SIDE - 1)
    return points[seen[:, 2] < depth[row, column]]


def _nearest(points: Array, sites: Array) -> Array:
    """Each point's site, a few at a time, so that their distances stay in the cache."""
    squares, found = (sites**2).sum(axis=1), np.empty(len(points), np.intp)
    for some in blocks(len(points), PAIRS_AT_ONCE // len(sites)):
        found[some] = np.argmin(squares - 2 * points[some] @ sites.T, axis=1)
    return found


def _clusters(points: Array, chosen: Array, random: np.random.Generator) -> list[Array]:
    """By Lloyd's method, for several counts."""
    found, own = [], points[chosen]
    for count in (each for each in SPLITS if len(chosen) >= each * SMALLEST_CLUSTER * len(points)):
        labels = _nearest(own, random.choice(own, count, replace=False))
        for _ in range(ROUNDS):
            labels = _nearest(own, group_means(labels, own, np.ones(len(own)), count))
        found += [chosen[each] for each in members(labels, count)]
    return found


def _capsule_round(points: Array) -> tuple[Array, float]:
    """Along their main axis. A solid rod's radius is twice its deviation across, and a hollow one's 1.4 times."""
    center = points.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov((points - center).T))
    radius = 1.6 * float(np.sqrt(max(variances[:2].mean(), 1e-10)))
    along = np.percentile((points - center) @ axes[:, 2], (1, 99))
    half = max(float(np.ptp(along)) / 0.98 / 2 - radius, 0.05 * radius)
    return center + axes[:, 2] * (along.mean() + np.array([[-half], [half]])), radius
