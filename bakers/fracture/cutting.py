"""Cuts a solid into the pieces of its Voronoi cells."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, distinct_rows, normalized
from ...core.groups import connected, group_argmax
from ...core.mesh import Mesh, longest_side
from ..common.parts import welded
from .columns import Columns
from .facets import facets_of
from .layers import bare_faces, interpolated, joined
from .shards import masses
from .solid import Solid
from .walls import walls_of

DUST = 1e-13
"""The volume of a piece too small for floats to give it a shape, in a mesh of size 1."""


class Cut(NamedTuple):
    mesh: Mesh
    """Neighbours still share their vertices."""
    of_triangle: Array
    is_inside: Array
    contacts: Array
    cells: Array


def cut(solid: Solid, sites: Array) -> Cut:
    mesh = solid.mesh
    centre, size = mesh.positions.mean(axis=0), longest_side(mesh.positions)
    # A power of 2 scales without rounding.
    scale = 2.0 ** -round(np.log2(size))
    points, scaled = (mesh.positions - centre) * scale, (sites - centre) * scale
    facets = facets_of(points, mesh.triangles, scaled)
    walls = walls_of(
        facets, points, mesh.triangles, scaled, lambda places: solid.columns.windings(places / scale + centre)
    )
    places, pairs = walls.points / scale + centre, np.concatenate([walls.cells, walls.cells[:, ::-1]])
    outer = replace(interpolated(mesh, facets.parents, facets.shares), positions=places, triangles=facets.triangles)
    facing = normalized(sites[pairs[:, 1]] - sites[pairs[:, 0]])
    whole = joined(outer, bare_faces(mesh, places, np.concatenate([walls.triangles, walls.triangles[:, ::-1]]), facing))
    cells, is_inside = np.append(facets.cells, pairs[:, 0]), np.arange(len(whole.triangles)) >= len(facets.cells)
    pieces = _pieces(walls.points, whole.triangles, cells)
    contacts = np.unique(pieces[is_inside].reshape(2, -1).T, axis=0)
    # Where a cut meets a face with no area, it leaves two vertices in one place.
    triangles = welded(whole, np.zeros(len(pieces), int))
    whole = replace(whole, triangles=triangles)
    kept = np.flatnonzero((pieces >= 0) & (triangles != np.roll(triangles, 1, axis=1)).all(axis=1))
    return Cut(
        whole if len(kept) == len(pieces) else interpolated(whole, kept),
        pieces[kept],
        is_inside[kept],
        contacts[(contacts >= 0).all(axis=1)],
        cells[kept][group_argmax(pieces[kept], kept, pieces.max() + 1)],
    )


def _pieces(points: Array, triangles: Array, cells: Array) -> Array:
    """Each triangle's shard, in the order of the cells, or -1 for dust."""
    firsts, vertices = distinct_rows(np.stack([triangles.ravel(), np.repeat(cells, 3)], axis=1).astype(np.int32))
    corners = vertices.reshape(-1, 3)
    shells = connected(len(firsts), corners[:, :2].ravel(), corners[:, 1:].ravel())[corners[:, 0]]
    count = int(shells.max()) + 1
    volumes, samples = masses(points[triangles], shells, count)[0], group_argmax(shells, shells, count)
    solid = np.flatnonzero(volumes > DUST)
    numbers = np.full(count, -1)
    numbers[solid[np.lexsort((-volumes[solid], cells[samples[solid]]))]] = np.arange(len(solid))
    hollows = np.flatnonzero(volumes < -DUST)
    if len(hollows):  # One that no cut reaches belongs to the shell next above it.
        is_solid = volumes[shells] > DUST
        found = Columns(points, triangles[is_solid]).crossings(points[triangles[samples[hollows]]].mean(axis=1))
        is_roof = (found.heights > 0) & (cells[is_solid][found.triangles] == cells[samples[hollows]][found.points])
        roofed, first = np.unique(found.points[is_roof], return_index=True)
        numbers[hollows[roofed]] = numbers[shells[is_solid][found.triangles[is_roof][first]]]
    return numbers[shells]
