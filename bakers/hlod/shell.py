"""The outside of a building, as one dense closed surface.

A kit is open and overlaps itself, so it has no inside to fill. Here a voxel is outside if enough of the sky sees it.
A room behind a window is not, and a court or the space under a balcony is. All is in voxels.
"""

import numpy as np

from ...core.arrays import Array, blocks, dots, in_threads
from ...core.groups import connected, group_sums
from ...core.mesh import Mesh, area_vectors, halved
from ...core.padding import grown
from ...core.views import axes_toward, spread_directions
from ...core.voxels import dilated, relaxed, voxel_surface
from ..common.fitting.low import Shape

_LEVEL = np.arange(12) * np.pi / 6
SKY = np.vstack(
    [np.stack([np.cos(_LEVEL), np.sin(_LEVEL), 0 * _LEVEL], axis=1), spread_directions(23, 0.15), (0, 0, 1)]
)
"""None looks up, since many buildings have no underside."""
LEAST_VIEWS = 4
GATE = 2
"""One view is enough where it passes clear through, with this many pixels to spare all round."""
PIXEL = 1.25
"""Wide enough that a slanted wall's voxels leave no pinholes."""
THICKNESS = 0.15
"""The share of its distance that a vertex keeps from the source, so that the sides of a sheet do not meet."""
RELIEF = 3
"""How deep a wall's own details may go. Rooms begin behind that."""
SMALLEST = 0.001
"""A separate body with less than this share of the surface is left out."""
POINTS_AT_ONCE = 1 << 16


def outer_solid(points: Array, shape: tuple[int, ...]) -> Array:
    """The voxels that hold a point, and those that the sky hardly sees."""
    touched = np.zeros(shape, bool)
    touched[tuple(points.astype(np.intp).T)] = True
    walls, air = (np.array(np.nonzero(mask), np.float32) for mask in (touched, ~touched))
    matrices = (axes_toward(SKY) / [[PIXEL], [PIXEL], [1]]).astype(np.float32)
    views = np.sum(in_threads(lambda matrix: _sightings(air, walls, matrix, shape), matrices), axis=0)
    solid = touched.copy()
    solid[~touched] = views < LEAST_VIEWS
    return solid


def shell_of(solid: Array, points: Array) -> Mesh:
    """The solid's surface, drawn in to the points that lie by it. Hollows and specks are left out."""
    corners, quads = voxel_surface(solid)
    positions = _drawn_in(corners, relaxed(corners, quads), points, tuple(np.add(solid.shape, 1)))
    triangles = halved(quads)
    body = connected(len(corners), quads[:, :3].ravel(), quads[:, 1:].ravel())[triangles[:, 0]]
    lattice = corners[triangles].astype(np.float64)
    volumes = group_sums(body, dots(lattice[:, 0], area_vectors(lattice)), body.max() + 1)
    sizes = np.bincount(body)
    is_kept = (volumes > 0) & (sizes >= min(SMALLEST * len(body), sizes.max()))
    kept = Shape(positions, triangles).picked(is_kept[body])
    return Mesh(kept.positions, kept.triangles)


def core_of(solid: Array) -> Mesh | None:
    """The surface of the voxels that lie deeper than any relief."""
    inner = ~dilated(np.pad(~solid, 1, constant_values=True), RELIEF)[1:-1, 1:-1, 1:-1]
    if not inner.any():
        return None
    corners, quads = voxel_surface(inner)
    return Mesh(corners.astype(np.float64), halved(quads))


def _sightings(air: Array, walls: Array, matrix: Array, shape: tuple[int, ...]) -> Array:
    """Both are (3, count)."""
    reach = matrix[:2] * np.float32(shape)
    low, side = np.minimum(reach, 0).sum(axis=1, keepdims=True) - 0.5, int(np.abs(reach).sum(axis=1).max()) + 2

    def pixels(places: Array) -> Array:
        x, y = (matrix[:2] @ places - low).astype(np.int32)
        return y * side + x

    depths = np.full(side * side, -np.inf, np.float32)
    np.maximum.at(depths, pixels(walls), matrix[2] @ walls)
    is_clear = grown(~grown(np.isfinite(depths).reshape(side, side), GATE), GATE)
    at = pixels(air)
    return (matrix[2] @ air > depths.take(at) - 1) + is_clear.take(at) * np.int16(LEAST_VIEWS)


def _drawn_in(corners: Array, smooth: Array, points: Array, shape: tuple[int, ...]) -> Array:
    """Each corner goes to the points of its eight voxels, and mostly to the nearest: those behind them are hidden."""
    numbers = np.full(shape, -1, np.int32)
    numbers[tuple(corners.T)] = np.arange(len(corners))
    steps = np.ravel_multi_index(tuple(np.indices((2, 2, 2)).reshape(3, -1)), shape)
    rounded = smooth.astype(np.float32)

    def sums(some: slice) -> Array:
        """For each corner, the weighted offsets to some of the points, and the weights."""
        around = numbers.take(np.ravel_multi_index(tuple(points[some].astype(np.intp).T), shape)[:, None] + steps)
        pairs = np.flatnonzero(around >= 0)
        corner = around.take(pairs)
        offsets = points[some].take(pairs // 8, axis=0) - rounded.take(corner, axis=0)
        weights = np.exp(-6 * dots(offsets, offsets).astype(np.float64))
        return np.array([np.bincount(corner, each * weights, len(corners)) for each in (*offsets.T, 1)])

    total = np.sum(in_threads(sums, blocks(len(points), POINTS_AT_ONCE)), axis=0)
    return smooth + (1 - THICKNESS) * (total[:3] / np.maximum(total[3], 1e-300)).T
