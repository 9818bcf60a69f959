"""The order in which loose parts find their parents: stems, lumps, large sheets, other sheets, and then tufts.

Each hangs only from what came before it, so there is no cycle.
"""

import numpy as np

from ....core.arrays import Array
from ....core.groups import connected, group_argmax
from ..parts import Parts
from .ends import Ends
from .footing import Footing
from .joints import Joints
from .neighbours import pairs_within
from .shapes import Shapes
from .sheets import join_sheets
from .stems import join_stems
from .supports import Supports

BOUGH = 3.0
"""A sheet this many times the usual length may bear others, as a branch that is a card does."""


def find_joints(parts: Parts, shapes: Shapes, ends: Ends, footing: Footing, slots: Array) -> Joints:
    """`slots` has each part's material."""
    is_standing, is_free = footing.is_standing, ~footing.is_still
    joints = Joints(
        np.full(parts.count, -1), footing.bases.copy(), _reach(shapes, footing), np.zeros(parts.count, bool)
    )
    join_stems(joints, parts, shapes, ends, footing)
    # Cards that cross, and lumps in a pile, touch all over. They grow upwards, so their lower ends are likelier.
    rises = ends.points[..., 2] - shapes.lowest[:, None]
    offsets = np.linalg.norm(ends.points[..., :2] - parts.centers[:, None, :2], axis=-1)
    ends.doubts[shapes.is_lump] += 0.25 * (rises + offsets)[shapes.is_lump]
    is_support = shapes.is_stem
    if not is_support.any():
        is_support = is_standing & is_free
        ends.doubts[shapes.is_sheet] += 0.5 * rises[shapes.is_sheet]
    ends.doubts[:] -= ends.doubts.min(axis=1, keepdims=True)
    if is_support.any():
        if len(lumps := np.flatnonzero(shapes.is_lump & ~is_standing & is_free)):
            supports = Supports(parts, shapes, is_support)
            joints.improve(lumps, ends, lambda points, reach, _: supports.nearest(points, reach))
        is_sheet = shapes.is_sheet & ~is_support & is_free
        is_bough = is_sheet & (shapes.lengths > BOUGH * np.median(shapes.lengths[is_sheet] if is_sheet.any() else 0))
        for group in (is_bough, is_sheet & ~is_bough):
            if group.any():
                supports = Supports(parts, shapes, is_support | (joints.holds >= 0), group)
                join_sheets(joints, np.flatnonzero(group), supports, ends, slots)
        _release_grass(joints, np.flatnonzero(is_sheet & is_standing), footing, slots)
    _join_tufts(joints, parts, shapes, footing)
    return joints


def _reach(shapes: Shapes, footing: Footing) -> Array:
    """What stands on the ground must touch a parent. The higher a part floats, the farther off one may be.

    An upright stem that floats is more likely a trunk on higher ground.
    """
    reach = 1.5 * shapes.lengths + 0.4 * footing.heights.clip(0)
    reach = np.where(shapes.is_stem & shapes.is_upright, np.minimum(0.2 * shapes.lengths, 8 * shapes.radii), reach)
    return np.where(footing.is_standing, 0.03 * shapes.lengths, reach)


def _release_grass(joints: Joints, standing: Array, footing: Footing, slots: Array) -> None:
    """A willow's strands all touch a branch. Where only a few of one material do, they merely brush against it."""
    touching = np.bincount(slots[standing], joints.holds[standing] >= 0) / np.maximum(np.bincount(slots[standing]), 1)
    grass = standing[touching[slots[standing]] < 0.3]
    joints.holds[grass], joints.pivots[grass], joints.is_decal[grass] = -1, footing.bases[grass], False


def _join_tufts(joints: Joints, parts: Parts, shapes: Shapes, footing: Footing) -> None:
    """Wide roots that stand in one spot, such as crossed cards, are one plant. Blades stay plants of their own."""
    roots = np.flatnonzero((joints.holds < 0) & footing.is_standing & ~footing.is_still)
    wide = np.flatnonzero(~shapes.is_slender[roots])
    if not len(wide):
        return
    points, reach = joints.pivots[roots], 0.12 * shapes.lengths[roots]
    one, other, gaps = pairs_within(points[wide], reach[wide], points)
    tufts = connected(len(roots), wide[one][gaps <= reach[other]], other[gaps <= reach[other]])
    areas = parts.sums(parts.areas)[roots]
    hosts = roots[group_argmax(tufts, areas + areas.max() * shapes.is_stem[roots], len(roots))[tufts]]
    distances = np.linalg.norm(parts.middles - joints.pivots[parts.of_triangle], axis=1)
    joints.holds[roots] = np.where(hosts == roots, -1, group_argmax(parts.of_triangle, -distances, parts.count)[hosts])
