"""Gives a shape its charts and its normals. They split at the same seams, so that no vertex is paid for twice."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, dots, normalized
from ....core.edges import fans, patches
from ....core.groups import group_min, group_sums
from ....core.mesh import Mesh, triangle_areas
from ....core.tangents import exported_vertices
from ....core.views import axes_toward
from .flatten import flattened, overlap
from .low import UV, Low, Shape, welded
from .seams import Surface

SHARP = np.cos(np.radians(125))
"""An edge that bends more has a normal for each side."""
GOOD_LEAN, WORST_LEAN = 0.55, 0.25
"""Cosines between a shared normal and a face. A normal map cannot turn a normal by more than a right angle."""
MOST_STRETCH = 0.42
NO_CAP = 1 << 30
MOST_TO_CUT = 64
"""A mesh of more vertices is projected, which is quicker and costs more of them."""


class Unwrapped(NamedTuple):
    low: Low
    stretch: float
    is_exact: bool
    """Its large flat faces have their own normals."""


def unwrapped(positions: Array, triangles: Array, normals: Array | None = None) -> Low:
    """Any mesh, less its triangles of no area. Corner normals that are given are kept."""
    corners = positions[triangles].astype(np.float32).astype(np.float64)
    is_kept = has_area(corners)
    surface = Surface(welded(corners[is_kept]))
    can_cut = len(surface.shape.positions) <= MOST_TO_CUT and surface.is_manifold
    low = found.low if can_cut and (found := within(surface, NO_CAP, is_exact=True)) else _projected(surface)
    if normals is None:
        return low
    mesh = Mesh(low.mesh.positions, low.mesh.triangles, low.mesh.uvs, normals[is_kept], has_tangents=True)
    return Low(mesh, low.charts, exported_vertices(mesh))


def has_area(corners: Array) -> Array:
    """For each triangle, as a file's 32-bit floats will hold it."""
    areas = triangle_areas(corners.astype(np.float32).astype(np.float64))
    return areas > 1e-9 * areas.max()


def within(surface: Surface, most: int, is_exact: bool) -> Unwrapped | None:
    """With at most this many exported vertices, if that can be done."""
    faces = surface.large_faces * is_exact
    forced = surface.borders(faces) | (surface.bends < SHARP)
    found = _cut_along(surface, forced, faces, most)
    if not found and (rims := surface.rims & ~forced).any():
        found = _cut_along(surface, forced | rims, faces, most)
    return found and Unwrapped(*found, is_exact or not surface.large_faces.any())


def _cut_along(surface: Surface, forced: Array, faces: Array, most: int, tries: int = 3) -> tuple[Low, float] | None:
    seams = surface.seams_within(forced, faces > 0, most)
    if seams is None or not tries:
        return None
    fan = fans(surface.twins, ~seams)
    is_steep = _shared_normals(surface, fan)[1] < WORST_LEAN
    if not is_steep.any():
        return _laid_flat(surface, seams, most)
    # Where no one normal suits all the faces round a vertex, its sharpest edges are cut as well.
    more = is_steep[fan] & (
        surface.bends <= group_min(fan, np.where(seams, 2, surface.bends), len(is_steep))[fan] + 0.1
    )
    return _cut_along(surface, forced | more | more[surface.twins], faces, most, tries - 1)


def _laid_flat(surface: Surface, seams: Array, most: int) -> tuple[Low, float] | None:
    while surface.vertices(seams) <= most:
        fan = fans(surface.twins, ~seams)
        normals, leans = _shared_normals(surface, fan)
        if leans.min() < WORST_LEAN or not (flat := flattened(surface, seams, MOST_STRETCH)):
            break
        if not flat.crossing:
            charts = patches(surface.twins, ~seams)
            return _low(surface.shape, flat.places, normals[fan], charts, len(normals)), flat.stretch
        seams = surface.parted(seams, *flat.crossing)
    return None


def _projected(surface: Surface) -> Low:
    """A chart for each patch that faces the same side of a cube."""
    sides = np.vstack([np.eye(3), -np.eye(3)])
    cosines = surface.normals @ sides.T
    side = _voted(surface, cosines, _voted(surface, cosines, _voted(surface, cosines, cosines.argmax(axis=1))))
    flat = np.einsum("tij,tkj->tik", surface.shape.corners, axes_toward(sides)[side, :2])
    places, seams = (flat[..., 0] + 1j * flat[..., 1]).ravel(), surface.borders(side)
    while crossing := overlap(places, seams, patches(surface.twins, ~seams)):
        seams = surface.parted(seams, *crossing)
    fan, charts = fans(surface.twins, ~seams), patches(surface.twins, ~seams)
    # A slanted chart is enlarged to its true area.
    shown = np.bincount(charts, surface.areas * cosines[np.arange(len(side)), side])
    places *= np.repeat(np.sqrt(np.bincount(charts, surface.areas) / shown)[charts], 3)
    return _low(surface.shape, places, _shared_normals(surface, fan)[0][fan], charts, int(fan.max()) + 1)


def _voted(surface: Surface, cosines: Array, side: Array) -> Array:
    """A lone triangle goes with its neighbours, if it can be seen from their side."""
    neighbours = np.where(surface.is_open, np.arange(len(surface.twins)), surface.twins).reshape(-1, 3) // 3
    votes = (np.eye(6)[side[neighbours]] * surface.lengths.reshape(-1, 3, 1)).sum(axis=1)
    return ((normalized(votes) + cosines) * (cosines > 0.45)).argmax(axis=1)


def _low(shape: Shape, places: Array, normals: Array, charts: Array, vertices: int) -> Low:
    uv = np.stack([places.real, places.imag], axis=1).reshape(-1, 3, 2)
    mesh = Mesh(shape.positions, shape.triangles, {UV: uv}, normals.reshape(-1, 3, 3), has_tangents=True)
    return Low(mesh, charts, vertices)


def _shared_normals(surface: Surface, fan: Array) -> tuple[Array, Array]:
    """Each fan's normal, which favours its large faces, and the least cosine between it and one of them."""
    faces, count = np.repeat(surface.normals, 3, axis=0), int(fan.max()) + 1
    weights = (
        surface.angles * np.sqrt(np.bincount(surface.flat_faces, surface.areas))[surface.flat_faces, None]
    ).ravel()
    normals = normalized(group_sums(fan, faces * weights[:, None], count))
    for _ in range(12):
        shortfalls = GOOD_LEAN - dots(normals[fan], faces)
        if shortfalls.max() < 0.05:
            break
        np.multiply(weights, np.exp(1.5 * np.maximum(shortfalls, 0)), out=weights)
        normals[:] = normalized(group_sums(fan, faces * weights[:, None], count))
    return normals, group_min(fan, dots(normals[fan], faces), count)
