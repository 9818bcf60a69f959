"""Makes a closed surface that faces outwards of what users bring: split seams, doubled faces, flipped ones, holes."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows, normalized
from ...core.groups import connected, group_argmax, group_means, group_sums
from ...core.mesh import Mesh, triangle_areas
from ..common.parts import edge_ends, welded
from ..common.point_grid import PointGrid
from .filling import edges_of, filled, onward_edges, unmatched
from .layers import turned

SEAM = 1e-5
"""As a share of the mesh's size: open edges that are this near are one seam."""


class Shell(NamedTuple):
    """On the mesh's own positions."""

    triangles: Array
    parents: Array
    """The mesh's triangle that each is."""
    is_flipped: Array
    islands: Array


class Holes(NamedTuple):
    edges: Array
    """Directed as the faces that close them must run."""
    loops: Array
    """Each edge's."""
    centres: Array
    areas: Array
    """As vectors."""
    is_slit: Array
    """It has no width: a vertex on one side meets an edge on the other."""


def near_labels(points: Array, reach: float) -> Array:
    """A label from 0, shared by points that are within reach of each other."""
    if not len(points):
        return np.zeros(0, int)
    columns = (points - points.min(axis=0)).T
    grid = PointGrid(columns, reach, np.zeros(3))
    pairs = [
        (one[squares < reach**2], grid.order[other[squares < reach**2]]) for one, other, squares in grid.near(columns)
    ]
    return connected(len(points), *map(np.concatenate, zip(*pairs, strict=True)))


def shell_of(mesh: Mesh, size: float) -> Shell:
    """Welded, with one of each doubled face, and with neighbours that agree on which side is out."""
    triangles = _seams_joined(mesh.positions, welded(mesh, np.zeros(len(mesh.triangles), int)), size)
    usable = np.flatnonzero((triangles != np.roll(triangles, 1, axis=1)).all(axis=1))
    if not len(usable):
        return Shell(triangles[usable], usable, usable > 0, usable)
    kept = usable[_undoubled(triangles[usable])]
    is_flipped, islands = _oriented(mesh.positions, triangles[kept])
    return Shell(turned(triangles[kept], is_flipped), kept, is_flipped, islands)


def open_edges(triangles: Array) -> Array:
    """Those that no face runs back along, reversed."""
    return unmatched(edges_of(triangles)[:, ::-1], np.zeros(triangles.size, int))[0]


def holes_of(points: Array, triangles: Array, size: float) -> Holes:
    edges = open_edges(triangles)
    loops = connected(len(edges), np.arange(len(edges)), onward_edges(edges, np.zeros(len(edges), int)))
    count, (starts, ends) = int(loops.max(initial=-1)) + 1, points[edges.T]
    lengths = np.linalg.norm(ends - starts, axis=1)
    centres = group_means(loops, (starts + ends) / 2, lengths, count)
    fans = np.cross(starts - centres[loops], ends - centres[loops]) / 2
    widths = np.bincount(loops, np.linalg.norm(fans, axis=1), count) / np.bincount(loops, lengths, count)
    return Holes(edges, loops, centres, group_sums(loops, fans, count), widths < SEAM * size)


def lids_of(points: Array, holes: Holes, size: float) -> tuple[Array, Array]:
    """More points, and the triangles that close the holes. Those in one plane get one lid, as a pipe's end needs."""
    if not len(holes.edges):
        return points, np.zeros((0, 3), int)
    normals, afar = (
        normalized(holes.areas + np.array([0, 0, 1e-19])),
        points.mean(axis=0) + size * np.array([1.3, 1.7, 1.9]),
    )
    planes = near_labels(normals * ((holes.centres - afar) * normals).sum(axis=1, keepdims=True), SEAM * size)
    widest = group_argmax(planes, np.linalg.norm(holes.areas, axis=1), int(planes.max()) + 1)
    return filled(points, holes.edges, planes[holes.loops], normals[widest])[:2]


def _seams_joined(points: Array, triangles: Array, size: float) -> Array:
    """Two objects that share a seam have each rounded it in their own way."""
    ends = edge_ends(triangles)
    firsts, same = distinct_rows(ends)
    loose = np.unique(ends[firsts[np.bincount(same) == 1]])
    labels, onto = near_labels(points[loose], SEAM * size), np.arange(len(points))
    onto[loose] = loose[np.unique(labels, return_index=True)[1]][labels]
    return onto[triangles]


def _undoubled(triangles: Array) -> Array:
    """Faces that lie back to back are the two sides of one surface, or else the wall between two solids."""
    firsts, same = distinct_rows(np.sort(triangles, axis=1).astype(np.int32))
    if len(firsts) == len(same):
        return firsts
    is_rising = (triangles < np.roll(triangles, -1, axis=1)).sum(axis=1) == 2
    is_paired = np.bincount(same, np.where(is_rising, 1, -1)) == 0
    edges, of_corner = distinct_rows(edge_ends(triangles[firsts]))
    islands = connected(len(firsts), np.arange(len(of_corner)) // 3, edges[of_corner] // 3)

    def odd_edges(is_kept: Array) -> Array:
        return np.bincount(islands[edges // 3], np.bincount(of_corner, np.repeat(is_kept, 3)) % 2)

    is_walled = (odd_edges(~is_paired) <= odd_edges(islands >= 0)) & (np.bincount(islands, ~is_paired) > 0)
    return firsts[~(is_paired & is_walled[islands])]


def _oriented(points: Array, triangles: Array) -> tuple[Array, Array]:
    """Which to flip, so that each island faces as most of its area does; and the islands."""
    ends, count = edge_ends(triangles), len(triangles)
    firsts, same = distinct_rows(ends)
    corners, partners, is_forward = np.arange(len(same)), firsts[same], triangles.ravel() == ends[:, 0]
    later = corners[corners != partners]
    islands = connected(count, later // 3, partners[later] // 3)
    paired = later[np.bincount(same)[same[later]] == 2]
    disagrees = is_forward[paired] == is_forward[partners[paired]]
    if not disagrees.any():
        return np.zeros(count, bool), islands
    # Each face stands twice, as it is and flipped, and is joined to the states of its neighbours that agree with it.
    own, other = paired // 3 * 2, partners[paired] // 3 * 2
    sides = connected(2 * count, np.append(own, own + 1), np.append(other + disagrees, other + ~disagrees))
    areas = np.bincount(sides[::2], triangle_areas(points[triangles]), 2 * count)
    kept, flipped = areas[sides[::2]], areas[sides[1::2]]
    return (flipped > kept) | ((flipped == kept) & (sides[1::2] < sides[::2])), islands
