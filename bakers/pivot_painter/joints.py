"""Each loose part's parent, and the point by which it hangs.

A part can hang only from one that ranks before it, so there is no cycle: standing stems come first, then other stems
from thick to thin, then lumps, then sheets. Of its ends, the one wins whose gap to a parent, plus its doubt, is least.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from mathutils.kdtree import KDTree

from ...core.arrays import Array, distinct_rows
from ...core.groups import connected, group_argmax, group_means, group_min
from ..common.parts import Parts
from .ends import Ends
from .footing import Footing
from .shapes import Shapes
from .supports import Contacts, Supports

TIER = 1.25
"""Stems are searched in tiers of thickness, each this much thicker than the next."""
VOTERS, QUORUM = 160, 6
"""How many cards are asked which point of their texture is the stalk, and how many must share that texture."""
Search = Callable[[Array, Array, Array], Contacts]
"""From points, how far to look from each, and whose they are."""


@dataclass(frozen=True)
class Joints:
    """One row for each part."""

    holds: Array
    """The triangle that it hangs from, or -1 for a root."""
    pivots: Array
    costs: Array
    is_decal: Array

    def improve(self, members: Array, ends: Ends, search: Search) -> None:
        """Try the members' ends, likeliest first, skipping any that could not beat the best so far."""
        for column in np.argsort(ends.doubts[members], axis=1, kind="stable").T:
            reach = self.costs[members] - ends.doubts[members, column]
            is_hopeful = reach > 0
            tried, end = members[is_hopeful], column[is_hopeful]
            if not len(tried):
                return
            contacts = search(ends.points[tried, end], reach[is_hopeful], tried)
            costs = contacts.gaps + ends.doubts[tried, end]
            won = costs < self.costs[tried]
            winners = tried[won]
            self.holds[winners], self.pivots[winners] = contacts.triangles[won], ends.points[winners, end[won]]
            self.costs[winners] = costs[won]


def find_joints(parts: Parts, shapes: Shapes, ends: Ends, footing: Footing, slots: Array) -> Joints:
    """`slots` has each part's material."""
    is_standing, count = footing.is_standing, parts.count
    # What stands on the ground must touch a parent. The higher a part floats, the farther off one may be.
    reach = np.where(is_standing, 0.03 * shapes.lengths, 1.5 * shapes.lengths + 0.4 * footing.heights)
    joints = Joints(np.full(count, -1), footing.bases.copy(), reach, np.zeros(count, bool))
    _join_stems(joints, parts, shapes, ends, is_standing)
    is_support = shapes.is_stem
    if not is_support.any():
        is_support = is_standing & ~footing.is_still
        ends.doubts[:] = footing.lowness / 2 + ends.doubts  # Cards cross all along each other, and grow upwards.
        ends.doubts[:] -= ends.doubts.min(axis=1, keepdims=True)
    if is_support.any():
        lumps = np.flatnonzero(shapes.is_lump & ~is_standing)
        if len(lumps):
            joints.improve(lumps, ends, _among(Supports(parts, shapes, is_support)))
        is_support = is_support | (shapes.is_lump & (joints.holds >= 0))
        # One frond may droop to the ground. Where most sheets stand on it, they are grass, whatever they brush against.
        is_grass = is_standing & (2 * (is_standing & shapes.is_sheet).sum() > shapes.is_sheet.sum())
        sheets = np.flatnonzero(shapes.is_sheet & ~is_support & ~footing.is_still & ~is_grass)
        if len(sheets):
            search = _among(Supports(parts, shapes, is_support))
            _count_votes(sheets, shapes, ends, slots, search)
            joints.improve(sheets, ends, search)
            _find_decals(joints, sheets, parts, shapes, search)
    _join_tufts(joints, parts, shapes, footing)
    return joints


def _among(supports: Supports) -> Search:
    return lambda points, reach, _: supports.nearest(points, reach)


def _find_decals(joints: Joints, sheets: Array, parts: Parts, shapes: Shapes, search: Search) -> None:
    """A knot or a patch of moss lies on a stem that is wide enough to bear it, and must not flap."""
    radii = shapes.radii[parts.of_triangle[joints.holds[sheets]]]
    small = sheets[(joints.holds[sheets] >= 0) & (shapes.lengths[sheets] < 4 * radii)]
    for share in (1, 1.8):
        points = joints.pivots[small] + share * (parts.centers[small] - joints.pivots[small])
        contacts = search(points, reach := 0.15 * shapes.lengths[small], small)
        small = small[
            (contacts.gaps < reach) & (parts.of_triangle[contacts.triangles] == parts.of_triangle[joints.holds[small]])
        ]
    joints.is_decal[small] = True


def _join_tufts(joints: Joints, parts: Parts, shapes: Shapes, footing: Footing) -> None:
    """Wide roots that stand in one spot, such as crossed cards, are one plant. Blades stay plants of their own."""
    roots = np.flatnonzero((joints.holds < 0) & footing.is_standing & ~footing.is_still)
    wide = np.flatnonzero(~shapes.is_slender[roots])
    if not len(wide):
        return
    tree, points, reach = KDTree(len(roots)), joints.pivots[roots], 0.12 * shapes.lengths[roots]
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    near = [
        (one, other)
        for one in wide.tolist()
        for _, other, gap in tree.find_range(points[one], reach[one])
        if gap <= reach[other]
    ]
    tufts = connected(len(roots), *np.array(near, np.intp).reshape(-1, 2).T)
    areas = parts.sums(parts.areas)[roots]
    hosts = roots[group_argmax(tufts, areas + areas.max() * shapes.is_stem[roots], len(roots))[tufts]]
    lowest = group_argmax(
        parts.of_triangle, -np.linalg.norm(parts.middles - joints.pivots[parts.of_triangle], axis=1), parts.count
    )
    joints.holds[roots] = np.where(hosts == roots, -1, lowest[hosts])


def _join_stems(joints: Joints, parts: Parts, shapes: Shapes, ends: Ends, is_standing: Array) -> None:
    stems, radii = np.flatnonzero(shapes.is_stem), shapes.radii
    if len(stems) < 2:
        return
    tiers = np.floor(np.log(radii[stems].max() / np.maximum(radii, 1e-30)) / np.log(TIER) + 0.01)
    foot = joints.pivots[stems[radii[stems].argmax()]]
    # Among stems of one thickness, such as the joints of a cane, the one nearer the foot holds the other.
    ranks = np.argsort(np.lexsort((np.linalg.norm(parts.centers - foot, axis=1), tiers, ~is_standing)))
    groups = 2 * tiers + ~is_standing
    searches = {
        group: Supports(parts, shapes, shapes.is_stem & (groups == group)) for group in np.unique(groups[stems])
    }
    for group, supports in sorted(searches.items(), key=lambda item: (item[0] % 2, item[0])):
        tier, is_aloft = divmod(group, 2)
        # Blades in one tuft touch each other too, so what stands needs a parent of twice its thickness.
        may_hang = np.where(is_standing, (not is_aloft) & (tiers >= tier + 4), (not is_aloft) | (tiers > tier))

        def search(points: Array, reach: Array, owners: Array, supports: Supports = supports) -> Contacts:
            return _doubting_thin(supports.nearest(points, reach), owners, parts, radii)

        joints.improve(stems[may_hang[stems]], ends, search)
    for group, supports in searches.items():

        def search(points: Array, reach: Array, owners: Array, supports: Supports = supports) -> Contacts:
            contacts = supports.nearest_before(points, np.minimum(reach, 3 * radii[owners]), ranks, ranks[owners])
            return _doubting_thin(contacts, owners, parts, radii)

        joints.improve(stems[((groups == group) & ~is_standing & (joints.costs > radii))[stems]], ends, search)


def _doubting_thin(contacts: Contacts, owners: Array, parts: Parts, radii: Array) -> Contacts:
    """Twigs cross each other where they leave a branch, so a parent that is hardly thicker is unlikely."""
    shares = np.minimum(radii[owners] / np.maximum(radii[parts.of_triangle[contacts.triangles]], 1e-30), 1)
    return Contacts(contacts.triangles, contacts.gaps + radii[owners] * shares**4)


def _count_votes(sheets: Array, shapes: Shapes, ends: Ends, slots: Array, search: Search) -> None:
    """Cards with one texture have their stalk at one point of it: that which is nearest to a stem on average."""
    places = np.rint(ends.uvs[sheets].clip(-1e6, 1e6) * 12 + 0.1)
    keys = np.dstack([places, np.broadcast_to(slots[sheets, None], places.shape[:2])]).astype(np.int32)
    kept, keys = distinct_rows(keys.reshape(-1, 3))
    keys = keys.reshape(len(sheets), -1)
    # By height, so that the order of the source's faces has no say.
    voters = np.argsort(shapes.lowest[sheets])[:: -(-len(sheets) // VOTERS)]
    rows, columns = np.nonzero(np.isfinite(ends.doubts[sheets[voters]]))
    asked, votes = sheets[voters[rows]], keys[voters[rows], columns]
    gaps = search(ends.points[asked, columns], np.full(len(asked), np.inf), asked).gaps
    shares = (gaps - group_min(rows, gaps, len(voters))[rows]) / np.maximum(shapes.lengths[asked], 1e-30)
    means = group_means(votes, shares[:, None], np.ones(len(votes)), len(kept))[:, 0]
    is_known = (np.bincount(votes, minlength=len(kept)) >= QUORUM)[keys] & np.isfinite(ends.doubts[sheets])
    least = np.min(means[keys], axis=1, where=is_known, initial=1e30, keepdims=True)
    ends.doubts[sheets] += np.where(is_known, means[keys] - least, 0) * shapes.lengths[sheets, None]
    ends.doubts[sheets] -= ends.doubts[sheets].min(axis=1, keepdims=True)
