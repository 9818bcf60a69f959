"""Brings a closed mesh down to a count of triangles, by turns collapsing edges and moving vertices as they are pulled.

A collapse is judged against the mesh as it now is, after Lindstrom and Turk, "Fast and Memory Efficient Polygonal
Simplification" (1998), and counts for more where it would change an outline.
"""

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.edges import following, twins_of
from ...core.groups import group_max, group_sums
from ...core.mesh import Mesh, area_vectors, edge_vectors
from ...core.raster import runs
from ..common.fitting.low import Shape
from ..common.fitting.pulls import Pulls
from .building import Building

CHEAPEST = 0.08
"""The share of the edges that a round may collapse."""
LAST_STEPS = 10
STRIDE, DAMPING, SLIDING = 1.2, 0.03, 0.0005
"""How far a step overshoots, and what holds a vertex where nothing pulls: in a step, and in a collapse."""
SOFTNESS = 0.3
"""In voxels."""
STEEPEST_TURN = 0.05
"""The cosine of the most that one change may turn a face."""
SHARPEST_RIDGE, SHARPEST_VALLEY = np.radians(165), np.radians(120)
"""The most that two faces may bend. A thin ridge that passes through itself becomes a valley, and is inside out."""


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
    twins, corners = twins_of(mesh.triangles), mesh.positions[mesh.triangles]
    before, folds = _normals(corners), _all_folds(corners, twins)
    while True:
        corners = (mesh.positions + moves)[mesh.triangles]
        is_bad = dots(before, _normals(corners)) < STEEPEST_TURN
        is_bad |= _all_folds(corners, twins) > folds + 1e-9
        if not moves[mesh.triangles[is_bad]].any():
            return Mesh(mesh.positions + moves, mesh.triangles)
        culprits = mesh.triangles[is_bad]
        moves[culprits] *= 0.4 * (np.abs(moves[culprits]).max(axis=2, keepdims=True) > 0.05)


def _collapsed(mesh: Mesh, pulls: Pulls, most: int) -> Mesh:
    """Some of the cheapest edges go, of which no two are beside each other."""
    twins = twins_of(mesh.triangles)
    edges = np.flatnonzero(np.arange(len(twins)) < twins)
    ends = mesh.triangles.ravel()[np.stack([edges, following(edges)], axis=1)]
    springs, starts = _damped(_springs(mesh, pulls, pulls.weights), SLIDING)[ends], mesh.positions[ends]
    places = np.linalg.solve(springs.sum(axis=1), (springs @ starts[..., None]).sum(axis=1))[..., 0]
    offsets = places[:, None] - starts
    costs = np.einsum("eki,ekij,ekj->e", offsets, springs, offsets) * np.einsum("ekii->e", springs) ** 0.5
    is_sound = _is_sound(mesh, twins, ends, places)
    # A body that is down to a tetrahedron can only go as a whole.
    is_last = (np.bincount(ends.ravel())[ends] == 3).all(axis=1)
    possible = np.flatnonzero(is_last | is_sound)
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


def _is_sound(mesh: Mesh, twins: Array, ends: Array, places: Array) -> Array:
    """For each edge, whether its collapse neither pinches the surface, nor turns a face over, nor folds it more."""
    flat, corners = mesh.triangles.ravel(), mesh.positions[mesh.triangles]
    order, valences, normals = np.argsort(flat, kind="stable"), np.bincount(flat), _normals(corners)
    end, at = runs((np.cumsum(valences) - valences)[ends.ravel()], valences[ends.ravel()])
    worst = group_max(end // 2, _all_folds(corners, twins)[order[at] // 3], len(ends))
    # The faces that stay make a fan round the new vertex, each from a first neighbour to a second.
    stays = (mesh.triangles[order[at] // 3] != ends.ravel()[end ^ 1, None]).all(axis=1)
    edge, corner = end[stays].astype(np.int64) // 2, order[at[stays]]
    first, second = flat[following(corner)], flat[following(following(corner))]
    fan = np.stack([places[edge], mesh.positions[first], mesh.positions[second]], axis=1)
    after, keys = _normals(fan), edge * len(valences) + first
    by_key = np.argsort(keys)
    onward = by_key[np.searchsorted(keys[by_key], edge * len(valences) + second) % len(keys)]
    is_bad = dots(normals[corner // 3], after) < STEEPEST_TURN
    # Ends that share a third neighbour would be pinched together.
    is_bad[by_key[1:]] |= np.diff(keys[by_key]) == 0
    beyond = normals[twins[following(corner)] // 3]
    for neighbours, along in ((beyond, fan[:, 2] - fan[:, 1]), (after[onward], fan[:, 0] - fan[:, 2])):
        is_bad |= _folds(after, neighbours, along) > worst[edge] + 1e-9
    return np.bincount(edge, is_bad, len(ends)) == 0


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


def _all_folds(corners: Array, twins: Array) -> Array:
    """The worst of each triangle."""
    normals = _normals(corners)
    folds = _folds(np.repeat(normals, 3, axis=0), normals[twins // 3], edge_vectors(corners).reshape(-1, 3))
    return folds.reshape(-1, 3).max(axis=1)


def _folds(normals: Array, neighbours: Array, along: Array) -> Array:
    """By what angle two faces bend too much. `along` is their edge, as the first runs."""
    sines = dots(np.cross(normals, neighbours), normalized(along))
    bends = np.arctan2(sines, dots(normals, neighbours))
    return np.maximum(np.maximum(bends - SHARPEST_RIDGE, -bends - SHARPEST_VALLEY), 0)
