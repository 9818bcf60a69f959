"""Tells open solids, which a lid closes unseen, from sheets, which a lid would spoil. Sheets are given a back.

A kit's wall lacks only its bottom. A shutter, a pit under a grate and a vase of one wall have no inside at all.
"""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.edges import following
from ...core.groups import group_max, group_min, group_sums
from ...core.mesh import Mesh, area_vectors, halved
from ...core.raster import nearest_triangles
from ...core.views import Views, spread_directions
from .closing import open_edges
from .filling import edges_of
from .layers import bare_faces, flipped, interpolated, joined, vertex_normals

VIEWS, SIDE = 16, 192
LEVEL = 1e-4
"""As a share of the size: a lid that is this near to a face lies on it."""
SPOILED, CAPPED = 0.01, 0.08
"""Over the pixels of an island's own faces: how many its lids may spoil, and may take if they face up."""
WARPED = 0.25
"""Over an island's own area: how much of its lids may lie out of their plane."""
THICKNESS, THINNEST = 0.015, 0.001
"""As shares of a sheet's size, and of the object's."""


def spoiled_by_lids(corners: Array, is_lid: Array, islands: Array, size: float) -> Array:
    """For each island: its lids hide faces that were meant to be seen, cap a vessel, or span a warped card."""
    count, vectors = int(islands.max()) + 1, area_vectors(corners)
    areas, openings = np.linalg.norm(vectors, axis=1), group_sums(islands[is_lid], vectors[is_lid], count)
    is_askew = is_lid & (dots(normalized(vectors), normalized(openings)[islands]) < 0.999)
    own_area, lid_area, askew_area = (np.bincount(islands, areas * each, count) for each in (~is_lid, is_lid, is_askew))
    own, spoiled, lidded = _pixels(corners, is_lid, islands, size)
    is_vessel = (openings[:, 2] > lid_area / 2) & (lidded > CAPPED * own)
    is_card = (lid_area > own_area / 2) & (askew_area > WARPED * own_area)
    return (spoiled > SPOILED * own) | is_vessel | is_card


def _pixels(corners: Array, is_lid: Array, islands: Array, size: float) -> tuple[Array, Array, Array]:
    """For each island, as seen from all round: the pixels of its fronts, those that its lids spoil, and its lids'.

    Through a hole one sees backs, and among them the odd front of a beam. So each back that a lid hides excuses one.
    """
    views, vectors = Views.around(corners.reshape(-1, 3), spread_directions(VIEWS), SIDE), area_vectors(corners)

    def drawn(chosen: Array) -> tuple[Array, Array, Array]:
        depths, nearest = nearest_triangles(corners[chosen], views)
        shown = np.flatnonzero(chosen)[nearest]
        sides = np.sign(dots(vectors[shown], views.axes[:, None, None, 2])) * (nearest >= 0)
        return depths, islands[shown], sides

    def counted(owners: Array, chosen: Array) -> Array:
        return np.bincount(owners[chosen], minlength=int(islands.max()) + 1)

    (depths, owners, sides), (lid_depths, lid_owners, lid_sides) = drawn(~is_lid), drawn(is_lid)
    shows = lid_depths > depths - LEVEL * size
    is_wrong = shows & ((lid_sides < 0) | (lid_depths < depths + LEVEL * size))
    hidden = counted(lid_owners, shows & (sides > 0)) - counted(lid_owners, shows & (sides < 0))
    return counted(owners, sides > 0), counted(lid_owners, is_wrong) + np.maximum(hidden, 0), counted(lid_owners, shows)


def backing(mesh: Mesh, chosen: Array, islands: Array, size: float) -> Mesh:
    """What makes thin solids of some triangles: backs and rims that look as their fronts do. It adds points."""
    fronts, count = interpolated(mesh, chosen), len(mesh.positions)
    used, firsts = np.unique(fronts.triangles, return_index=True)
    owners, places = islands[chosen][firsts // 3], mesh.positions[used]
    spans = [group_max(owners, each, owners.max() + 1) - group_min(owners, each, owners.max() + 1) for each in places.T]
    depths = np.maximum(THICKNESS * np.max(spans, axis=0)[owners], THINNEST * size)
    points = np.concatenate([mesh.positions, places - vertex_normals(mesh, chosen)[used] * depths[:, None]])
    behind = np.zeros(count, int)
    behind[used] = count + np.arange(len(used))
    backs = flipped(replace(fronts, positions=points, triangles=behind[fronts.triangles]), np.ones(len(chosen), bool))
    return joined(backs, _rims(replace(fronts, positions=points), behind))


def _rims(fronts: Mesh, behind: Array) -> Mesh:
    """From each open edge to the one behind it. They stretch that edge's UVs and colours."""
    keys, order = np.unique(edges_of(fronts.triangles) @ (1 << 32, 1), return_index=True)
    edges = order[np.searchsorted(keys, open_edges(fronts.triangles) @ (1, 1 << 32))]
    corners = np.stack([following(edges), edges], axis=1)
    ends = fronts.triangles.ravel()[corners]
    triangles = halved(np.hstack([ends, behind[ends[:, ::-1]]]))
    rims = interpolated(fronts, np.repeat(edges // 3, 2), np.eye(3)[halved(corners[:, [0, 1, 1, 0]] % 3)])
    return replace(rims, triangles=triangles, normals=bare_faces(fronts, fronts.positions, triangles).normals)
