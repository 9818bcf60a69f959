"""Makes squat elements stiffer. The wind goes by length, and would pull out of shape what is as wide as it is long."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, blocks, dots
from ...core.mesh import Mesh, edge_vectors
from ...shading.library.wind import CURVES, TURNS, strength_for_turn
from ..common.parts import AT_ONCE
from ..common.plants.motion import Motion
from ..common.plants.skeleton import Skeleton

MOST_STRETCH, MOST_SLIP = 0.09, 0.015
"""In a strong wind: the mean change of an element's edges, and how far a joint opens, as a share of the parent."""


def stiffened(mesh: Mesh, skeleton: Skeleton, motion: Motion) -> Motion:
    strains = np.maximum(_stretches(mesh, skeleton, motion) / MOST_STRETCH, _slips(mesh, skeleton, motion) / MOST_SLIP)
    most = strength_for_turn(1 / np.maximum(strains, 1e-9), motion.lengths)
    return replace(motion, gives=np.minimum(motion.gives, most))


def _stretches(mesh: Mesh, skeleton: Skeleton, motion: Motion) -> Array:
    """For a turn of one radian at the tip, from the worst side."""
    is_bent = (motion.gaits != TURNS)[skeleton.of_triangle] & ~skeleton.is_held.any(axis=1)
    chosen, changes, totals = np.flatnonzero(is_bent), np.zeros(skeleton.count), np.full(skeleton.count, 1e-30)
    for some in blocks(len(chosen), AT_ONCE):
        own = skeleton.of_triangle[chosen[some]]
        corners = mesh.positions[mesh.triangles[chosen[some]]] - skeleton.pivots[own, None]
        corners /= np.maximum(motion.lengths[own], 1e-30)[:, None, None]
        change, total = _edge_changes(corners, skeleton.axes[own, None], (motion.gaits[own] == CURVES)[:, None])
        changes += np.bincount(own, change, skeleton.count)
        totals += np.bincount(own, total, skeleton.count)
    return changes / totals


def _edge_changes(corners: Array, axes: Array, curves: Array) -> tuple[Array, Array]:
    """How much longer or shorter each triangle's edges get, and how long they are, in lengths of its element.

    An arc stretches what runs along it, by its distance from the axis. A shear stretches diagonals, most at the top.
    """
    edges = edge_vectors(corners)
    middles, squares = corners + edges / 2, dots(edges, edges) + 1e-30
    heights, along = dots(middles, axes), abs(dots(edges, axes))
    aside, across = np.sqrt(abs(dots(middles, middles) - heights**2)), np.sqrt(abs(squares - along**2))
    changes = np.where(curves, aside * along, heights.clip(0, 1) * across) * along / np.sqrt(squares)
    return changes.sum(axis=1), np.sqrt(squares).sum(axis=1)


def _slips(mesh: Mesh, skeleton: Skeleton, motion: Motion) -> Array:
    """The same for a root that turns whole on a wide foot. The foot stays down, and would lose what hangs from it."""
    rocks = (skeleton.levels == 0) & skeleton.has_children & (motion.gaits == TURNS)
    if not rocks.any():
        return np.zeros(skeleton.count)
    feet = skeleton.farthest(skeleton.distances(mesh) * (motion.sway == 0))
    return rocks * 0.5 * feet / np.maximum(motion.spans, 1e-30)
