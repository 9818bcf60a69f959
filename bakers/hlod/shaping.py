"""Brings a closed mesh down to a count of triangles, by turns collapsing edges and moving vertices as they are pulled.

A collapse is judged against the mesh as it now is, after Lindstrom and Turk, "Fast and Memory Efficient Polygonal
Simplification" (1998), and counts for more where it would change an outline.
"""

import numpy as np

from ...core.arrays import Array, normalized
from ...core.edges import following, twins_of
from ...core.groups import group_sums
from ...core.mesh import Mesh, area_vectors
from ...core.raster import runs
from ..common.fitting.low import Shape
from .pulls import Building, Pulls

CHEAPEST = 0.1
"""The share of the edges that a round may collapse."""
LAST_STEPS = 10
STRIDE, DAMPING, SLIDING = 1.2, 0.03, 0.0005
"""How far a step overshoots, and what holds a vertex where nothing pulls: in a step, and in a collapse."""
SOFTNESS = 0.3
"""In voxels."""
STEEPEST_TURN, SHARPEST_FOLD = 0.05, -0.97
"""Cosines: of the most that one change may turn a face, and of the most that two may be folded together."""


def shaped(mesh: Mesh, most: int, building: Building) -> Mesh:
    """It has more than `most` triangles if its holes need more."""
    while (count := len(mesh.triangles)) > most:
        pulls = building.pulls(mesh)
        mesh = _collapsed(_moved(mesh, pulls, SOFTNESS), pulls, most)
        if len(mesh.triangles) == count:
            return mesh
    for step in range(LAST_STEPS):
        mesh = _moved(mesh, building.pulls(mesh), SOFTNESS * 0.9**step)
    return mesh


def _moved(mesh: Mesh, pulls: Pulls, softness: float) -> Mesh:
    """A step of reweighted least squares for each vertex. Distances past `softness` all pull alike, as in an area."""
    stiffness = pulls.weights / np.maximum(np.abs(pulls.distances), softness)
    springs = _springs(mesh, pulls, stiffness)
    forces = _at_vertices(mesh, pulls, pulls.directions * (stiffness * pulls.distances)[:, None])
    moves = STRIDE * np.linalg.solve(_damped(springs, DAMPING), forces[..., None])[..., 0]
    twins, before = twins_of(mesh.triangles) // 3, _normals(mesh.positions[mesh.triangles])
    least = np.minimum(_folds(before, twins), SHARPEST_FOLD) - 1e-9
    while True:
        after = _normals((mesh.positions + moves)[mesh.triangles])
        is_bad = (np.einsum("ij,ij->i", before, after) < STEEPEST_TURN) | (_folds(after, twins) < least)
        if not moves[mesh.triangles[is_bad]].any():
            return Mesh(mesh.positions + moves, mesh.triangles)
        moves[mesh.triangles[is_bad]] = 0


def _collapsed(mesh: Mesh, pulls: Pulls, most: int) -> Mesh:
    """Some of the cheapest edges go, of which no two are beside each other."""
    twins = twins_of(mesh.triangles)
    edges = np.flatnonzero(np.arange(len(twins)) < twins)
    ends = mesh.triangles.ravel()[np.stack([edges, following(edges)], axis=1)]
    springs, starts = _damped(_springs(mesh, pulls, pulls.weights), SLIDING)[ends], mesh.positions[ends]
    places = np.linalg.solve(springs.sum(axis=1), (springs @ starts[..., None]).sum(axis=1))[..., 0]
    offsets = places[:, None] - starts
    costs = np.einsum("eki,ekij,ekj->e", offsets, springs, offsets) * np.einsum("ekii->e", springs) ** 0.5
    turns_face, shared = _consequences(mesh, ends, places)
    # A body that is down to a tetrahedron can only go as a whole.
    is_last = (np.bincount(ends.ravel())[ends] == 3).all(axis=1)
    possible = np.flatnonzero(is_last | (~turns_face & (shared == 2)))
    neighbours: list[set[int]] = [set() for _ in mesh.positions]
    for first, second in ends.tolist():
        neighbours[first].add(second)
        neighbours[second].add(first)
    positions, merged, locked, left = mesh.positions.copy(), np.arange(len(neighbours)), set[int](), len(mesh.triangles)
    for edge in possible[np.argsort(costs[possible], kind="stable")[: int(CHEAPEST * len(edges)) + 1]].tolist():
        first, second = ends[edge].tolist()
        if left > most and locked.isdisjoint((first, second)):
            around = neighbours[first] | neighbours[second]
            merged[list(around) if is_last[edge] else second], positions[first] = first, places[edge]
            left -= 4 if is_last[edge] else 2
            locked |= around
    triangles = merged[mesh.triangles]
    shape = Shape(positions, triangles).picked((triangles != triangles[:, [1, 2, 0]]).all(axis=1))
    return Mesh(shape.positions, shape.triangles)


def _consequences(mesh: Mesh, ends: Array, places: Array) -> tuple[Array, Array]:
    """For each edge: whether its collapse turns a face over, and how many neighbours its ends share.

    With more than two, the collapse would pinch the surface.
    """
    flat = mesh.triangles.ravel()
    order, valences = np.argsort(flat, kind="stable"), np.bincount(flat)
    end, at = runs((np.cumsum(valences) - valences)[ends.ravel()], valences[ends.ravel()])
    edge, corner = end // 2, order[at]
    pairs, counts = np.unique(edge * len(valences) + flat[following(corner)], return_counts=True)
    stays = (mesh.triangles[corner // 3] != ends.ravel()[end ^ 1, None]).all(axis=1)
    edge, corner = edge[stays], corner[stays]
    before = mesh.positions[mesh.triangles[corner // 3]]
    after = before.copy()
    after[np.arange(len(edge)), corner % 3] = places[edge]
    is_turned = np.einsum("ij,ij->i", _normals(before), _normals(after)) < STEEPEST_TURN
    return np.bincount(edge, is_turned, len(ends)) > 0, np.bincount(pairs // len(valences), counts - 1, len(ends))


def _springs(mesh: Mesh, pulls: Pulls, stiffness: Array) -> Array:
    """(vertices, 3, 3): the quadric that holds each vertex."""
    return _at_vertices(mesh, pulls, (pulls.directions * stiffness[:, None])[:, :, None] * pulls.directions[:, None])


def _at_vertices(mesh: Mesh, pulls: Pulls, values: Array) -> Array:
    shared = ((values.T * pulls.shares[:, at]).T for at in range(3))
    return np.sum(
        [group_sums(pulls.vertices[:, at], each, len(mesh.positions)) for at, each in enumerate(shared)], axis=0
    )


def _damped(springs: Array, share: float) -> Array:
    traces = np.trace(springs, axis1=1, axis2=2)
    return springs + np.eye(3) * (share * (traces + 0.1 * traces.mean()))[:, None, None]


def _normals(corners: Array) -> Array:
    return normalized(area_vectors(corners))


def _folds(normals: Array, neighbours: Array) -> Array:
    """For each triangle, the least cosine between it and one beside it."""
    return np.einsum("ti,tki->tk", normals, normals[neighbours.reshape(-1, 3)]).min(axis=1)
