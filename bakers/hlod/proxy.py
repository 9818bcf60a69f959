"""The far proxy: the outside of the whole building, within a count of triangles."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks, distinct_rows
from ...core.groups import connected
from ...core.mesh import Mesh
from ...core.occupancy import unit_spaced
from ...core.poses import placed_points
from ...core.progress import Progress
from ...core.voxels import closed
from ...scene.decimate import decimations
from ..common.fitting.sweeps import box
from .building import Building
from .kit import Module
from .shaping import shaped
from .shell import core_of, outer_solid, shell_of

VOXELS_PER_TRIANGLE, MOST_VOXELS = 600, 800_000
"""In the whole grid. A finer one only gives a small proxy more detail to get rid of."""
LONGEST = 2.2
"""The grid's longest side, over that of a cube of as many voxels."""
POINTS_PER_VOXEL = 3
"""Along a side."""
POINTS_AT_ONCE = 1 << 20
RADII = (0, 1, 2, 4, 8, 16)
"""Of the gaps to close, in voxels. The first is taken that leaves few enough holes and separate bodies."""
TRIANGLES_PER_HOLE = 30
HEAD_START = 3
"""Blender's own edge collapse, which is quicker and knows no outlines, stops at this many times the count."""


class Proxy(NamedTuple):
    mesh: Mesh
    shell: Mesh
    """The dense surface that it was made from."""
    rooms: Mesh | None
    """The surface of all that lies well inside that."""


def proxy_of(modules: Sequence[Module], bounds: Array, most: int, progress: Progress) -> Proxy:
    """`bounds` is the building's lowest and highest corner."""
    size = bounds[1] - bounds[0]
    side = min(VOXELS_PER_TRIANGLE * max(most, 40), MOST_VOXELS) ** (1 / 3)
    cell = max(float(size.prod()) ** (1 / 3), float(size.max()) / LONGEST) / side
    shape = tuple(((size / cell).astype(int) + 3).tolist())
    # Off centre by a quarter, so that a flat source does not lie between two voxels.
    corner = bounds.mean(axis=0) - (np.array(shape) / 2 + 0.25) * cell
    points = _surface_points(modules, corner, cell, shape)
    solid = outer_solid(points, shape)
    progress.report(0.2)
    shell = shell_of(solid, points)

    def in_metres(mesh: Mesh) -> Mesh:
        return replace(mesh, positions=mesh.positions * cell + corner)

    rooms = core_of(solid)
    return Proxy(in_metres(_within(most, solid, shell, points)), in_metres(shell), rooms and in_metres(rooms))


def _within(most: int, solid: Array, finest: Mesh, points: Array) -> Mesh:
    building = Building(points, finest)
    for radius in RADII:
        shell = shell_of(closed(solid, radius), points) if radius else finest
        if _holes(shell) * TRIANGLES_PER_HOLE <= most or radius == RADII[-1]:
            start = decimations(shell, [min(HEAD_START * most, most + 2000)])[0]
            mesh = shaped(Mesh(start.positions.astype(np.float64), start.triangles), most, building)
            if len(mesh.triangles) <= most:
                return mesh
    return shaped(Mesh(*box(finest.positions.min(axis=0), finest.positions.max(axis=0))), most, building)


def _holes(shell: Mesh) -> int:
    """Handles, by Euler's formula, and a third for each body past the first, which needs fewer triangles."""
    bodies = (
        int(connected(len(shell.positions), shell.triangles[:, :2].ravel(), shell.triangles[:, 1:].ravel()).max()) + 1
    )
    return bodies - (len(shell.positions) - len(shell.triangles) // 2) // 2 + (bodies - 1) // 3


def _surface_points(modules: Sequence[Module], corner: Array, cell: float, shape: tuple[int, ...]) -> Array:
    """In voxels, and a third of one apart. A module is sampled once, however often it is placed."""
    spacing, fine = cell / POINTS_PER_VOXEL, tuple(POINTS_PER_VOXEL * side for side in shape)
    is_taken, found = np.zeros(np.prod(fine), bool), []
    for module in modules:
        own = spacing / np.linalg.norm(module.placements[:, :3, :3], 2, axis=(1, 2)).max()
        low = module.triangles.min(axis=(0, 1))
        batches = unit_spaced(((module.triangles - low) / own).astype(np.float32))
        samples = _one_in_each_cell(np.concatenate([_one_in_each_cell(each) for each in batches if len(each)]))
        for some in blocks(len(module.parts), max(POINTS_AT_ONCE // len(samples), 1)):
            points = (placed_points(samples * own + low, module.placements[some]).reshape(-1, 3) - corner) / spacing
            cells = np.ravel_multi_index(tuple(points.astype(np.intp).T), fine, mode="clip")
            found.append(points[~is_taken[cells]].astype(np.float32))
            is_taken[cells] = True
    return np.concatenate(found) / np.float32(POINTS_PER_VOXEL)


def _one_in_each_cell(points: Array) -> Array:
    return points[distinct_rows(points.astype(np.int32))[0]]
