"""A source that has pivot data, and how the wind moves it."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_means
from ...core.mesh import triangle_areas
from ...scene.merge import merged
from ...scene.model import Model
from ..common.plants.blowing import Wind
from ..common.plants.carrying import as_stored, carried
from ..common.plants.neighbours import nearest_of
from ..stored import Stored

Gust = tuple[tuple[float, float, float], float]
"""A wind, at a moment."""
GUSTS = tuple(((math.cos(turn), math.sin(turn), 0.0), 3.7 * turn) for turn in range(6))
OTHER_GUSTS = (((1.2, -0.5, 0.0), 10.0), ((0.1, 1.0, 0.0), 21.0))
MOST_TRIANGLES = 20_000


def sways(model: Model) -> bool:
    return model.earlier is not None and "sway" in model.earlier.baked.channels


def source_of(stored: Stored, model: Model) -> Stored:
    """A proxy's source, with the proxy's files for its tables."""
    mesh, wind = carried(model, merged(model).mesh, stored.target)
    assert wind
    return replace(as_stored(mesh, wind, stored.target), paths=stored.paths)


def drift(wind: Wind, points: Array, corners: Array, gusts: Iterable[Gust] = GUSTS) -> Array:
    """How far each point moves with the data of a corner: three numbers for each gust."""
    return np.concatenate([wind.moved(points, corners, *gust) - points for gust in gusts], axis=-1)


def missed_motion(proxy: Stored, source: Stored) -> float:
    """As a share of the source's. Each of the proxy's triangles is held against the source's that are nearest to it."""
    (middles, moves, _), (source_middles, source_moves, areas) = _blown(proxy), _blown(source)
    nearest = nearest_of(source_middles, middles)
    wanted = group_means(nearest, source_moves, areas, len(middles))[nearest]
    missed, whole = (np.linalg.norm(each, axis=1) @ areas for each in (moves[nearest] - wanted, source_moves))
    return float(missed / (whole + 1e-12))


def _blown(stored: Stored) -> tuple[Array, Array, Array]:
    """The middles of some of a mesh's triangles, how they move, and their areas."""
    mesh = stored.mesh_in_blender("mesh")
    count = len(mesh.triangles)
    chosen = np.random.default_rng(0).permutation(count)[:MOST_TRIANGLES]
    corners = mesh.positions[mesh.triangles[chosen]]
    moves = drift(Wind(stored), corners, chosen[:, None] * 3 + np.arange(3), OTHER_GUSTS)
    return corners.mean(axis=1), moves.mean(axis=1), triangle_areas(corners)
