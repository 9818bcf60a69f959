"""From a cut to shards: the mark on their broken edges, their own normals, and what hides the cut while it is whole."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.groups import members
from ...core.mesh import Mesh, longest_side
from ..common.parts import edge_ends
from .cutting import Cut
from .facets import nearest_cells
from .layers import interpolated, vertex_normals, with_whole_normals
from .shards import SINK, Shards, apart

RIM_SAMPLES = 160
"""For each shard. Distances are to these."""
PLACES = np.vstack([np.eye(3), (np.eye(3) + np.roll(np.eye(3), 1, axis=1)) / 2, np.full(3, 1 / 3)])
PATTERNS = (
    [(0, 1, 2)],
    [(0, 3, 2), (3, 1, 2)],
    [(0, 1, 4), (0, 4, 2)],
    [(0, 3, 2), (3, 4, 2), (3, 1, 4)],
    [(0, 1, 5), (5, 1, 2)],
    [(0, 3, 5), (3, 1, 2), (3, 2, 5)],
    [(0, 1, 5), (5, 1, 4), (5, 4, 2)],
    [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)],
    [(0, 1, 6), (1, 2, 6), (2, 0, 6)],
)
"""How to split a triangle, by the bits of its halved edges; and last, one that has a broken edge on every side."""


def shards_of(cut: Cut, edge_width: float, rounding: float) -> Shards:
    mesh, parents = _with_middles(apart(cut.mesh, cut.of_triangle), cut.is_inside)
    of_triangle, is_inside = cut.of_triangle[parents], cut.is_inside[parents]
    names = tuple(f"shard_{index:03}" for index in range(len(cut.cells)))
    mesh = with_whole_normals(replace(mesh, normals=normalized(mesh.corner_normals())))
    is_rim, normals = _on_rim(mesh.triangles, is_inside), mesh.corner_normals()
    near = np.flatnonzero(is_rim[mesh.triangles].any(axis=1))
    outwards, across = (vertex_normals(mesh, near[is_inside[near] == side]) * is_rim[:, None] for side in (False, True))
    seal = np.zeros_like(normals)
    seal[is_inside] = -SINK * longest_side(mesh.positions) * outwards[mesh.triangles[is_inside]]
    if rounding:
        leans = np.where(is_inside[:, None, None], outwards[mesh.triangles], across[mesh.triangles]) * rounding
        mesh = replace(mesh, normals=normalized(normals + leans).astype(np.float32))
    shards = Shards(mesh, of_triangle, names, normals, seal, cut.contacts, cut.cells)
    distances = _rim_distances(shards, _rim_edges(mesh.triangles[near], is_inside[near]))
    marks = np.clip(1 - distances / edge_width_of(edge_width, shards.radii), 0, 1)
    return replace(shards, edge=np.where(is_rim, 1, marks).astype(np.float32)[mesh.triangles])


def edge_width_of(asked: float, radii: Array) -> float:
    return asked or float(np.median(radii)) / 2


def _on_rim(triangles: Array, is_inside: Array) -> Array:
    """For each vertex: outer and inside faces meet there."""
    outer, inner = (
        np.bincount(triangles[is_inside == side].ravel(), None, triangles.max() + 1) for side in (False, True)
    )
    return (outer > 0) & (inner > 0)


def _rim_edges(triangles: Array, is_inside: Array) -> Array:
    outer, inner = (_edge_keys(triangles[is_inside == side]) for side in (False, True))
    return np.stack(np.divmod(np.intersect1d(outer, inner), 1 << 32), axis=1)


def _edge_keys(triangles: Array) -> Array:
    return (edge_ends(triangles) @ np.array([1 << 32, 1], np.int64)).reshape(-1, 3)


def _with_middles(mesh: Mesh, is_inside: Array) -> tuple[Mesh, Array]:
    """An edge that spans a face from rim to rim would look broken itself, so it gets a vertex halfway.

    Also gives the triangle that each came from.
    """
    is_rim = _on_rim(mesh.triangles, is_inside)
    near = np.flatnonzero(is_rim[mesh.triangles].sum(axis=1) > 1)
    triangles, keys = mesh.triangles[near], _edge_keys(mesh.triangles[near])
    is_broken = np.isin(keys, _rim_edges(triangles, is_inside[near]) @ (1 << 32, 1))
    spans = is_rim[triangles] & is_rim[np.roll(triangles, -1, axis=1)] & ~is_broken
    if not len(near):
        return mesh, np.arange(len(mesh.triangles))
    halved, lone = np.unique(keys[spans]), np.flatnonzero(is_broken.all(axis=1))
    ends = mesh.positions[np.stack(np.divmod(halved, 1 << 32))]
    points = np.concatenate([mesh.positions, ends.mean(axis=0), mesh.positions[triangles[lone]].mean(axis=1)])
    # A triangle's seven places: its corners, the middles of its edges, and its centre.
    places = np.hstack([triangles, len(mesh.positions) + np.searchsorted(halved, keys), triangles[:, :1]])
    places[lone, 6] = len(mesh.positions) + len(halved) + np.arange(len(lone))
    patterns = spans @ (1, 2, 4) + 8 * is_broken.all(axis=1)
    split = [
        (np.flatnonzero(patterns == pattern), piece) for pattern, pieces in enumerate(PATTERNS) for piece in pieces
    ]
    rows = np.concatenate([own for own, _ in split])
    corners = np.concatenate([np.tile(piece, (len(own), 1)) for own, piece in split])
    whole = np.setdiff1d(np.arange(len(mesh.triangles)), near, assume_unique=True)
    parents, made = (
        np.append(whole, near[rows]),
        np.concatenate([mesh.triangles[whole], places[rows[:, None], corners]]),
    )
    return replace(interpolated(mesh, parents, PLACES[corners]), positions=points, triangles=made), parents


def _rim_distances(shards: Shards, rim: Array) -> Array:
    points = shards.mesh.positions
    distances = np.full(len(points), np.inf)
    for own, edges in zip(
        members(shards.of_point, shards.count), members(shards.of_point[rim[:, 0]], shards.count), strict=True
    ):
        if len(edges):
            distances[own] = _distances(points[own] - points[own[0]], *(points[rim[edges].T] - points[own[0]]))
    return distances


def _distances(points: Array, starts: Array, ends: Array) -> Array:
    lengths = np.cumsum(np.linalg.norm(ends - starts, axis=1))
    along = np.interp(np.linspace(0, lengths[-1], RIM_SAMPLES), np.append(0, lengths), np.arange(len(lengths) + 1))
    edges = np.minimum(along.astype(int), len(lengths) - 1)
    samples = starts[edges] + (ends - starts)[edges] * (along - edges)[:, None]
    nearest = samples[nearest_cells(points, samples)]
    return np.linalg.norm(points - nearest, axis=1)
