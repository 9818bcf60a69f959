"""Hangs leaves and cards from their supports. A tree's leaves are alike, so a sample of them teaches the rest."""

from dataclasses import replace

import numpy as np

from ....core.arrays import Array, distinct_rows
from ....core.groups import group_argmax, group_means, group_min
from ..parts import Parts
from .ends import Ends
from .joints import Joints, Search
from .shapes import Shapes
from .supports import BURIED, Contacts, Supports

VOTERS, QUORUM = 160, 6
"""How many cards are sampled, and how many must agree on a thing."""


def join_sheets(joints: Joints, sheets: Array, supports: Supports, ends: Ends, slots: Array) -> None:
    """`slots` has each part's material."""
    if not len(sheets):
        return
    parts, shapes = supports.parts, supports.shapes
    # By height, so that the order of the source's faces has no say.
    voters = sheets[np.argsort(shapes.lowest[sheets])[:: -(-len(sheets) // VOTERS)]]
    rows, columns = np.nonzero(np.isfinite(ends.doubts[voters]))
    contacts = supports.nearest(ends.points[voters[rows], columns], np.full(len(rows), np.inf))
    shares = (contacts.costs - group_min(rows, contacts.costs, len(voters))[rows]) / np.maximum(
        shapes.lengths[voters[rows]], 1e-30
    )
    _doubt_by_texture(sheets, (voters[rows], columns), shares, shapes, ends, slots)
    best = group_argmax(rows, -contacts.costs - ends.doubts[voters[rows], columns], len(voters))
    radii = shapes.radii[parts.of_triangle[contacts.triangles[best]]]
    joints.improve(
        sheets, ends, _as_usual(supports, contacts.gaps[best], radii, float(np.median(shapes.lengths[voters])))
    )
    _find_decals(joints, sheets, parts, shapes, supports)


def _doubt_by_texture(
    sheets: Array, asked: tuple[Array, Array], shares: Array, shapes: Shapes, ends: Ends, slots: Array
) -> None:
    """Cards with one texture have their stalk at one point of it: that which is nearest to a stem on average."""
    places = np.rint(ends.uvs[sheets].clip(-1e6, 1e6) * 12 + 0.1)
    keys = np.dstack([places, np.broadcast_to(slots[sheets, None], places.shape[:2])]).astype(np.int32)
    kept, keys = distinct_rows(keys.reshape(-1, 3))
    keys = keys.reshape(len(sheets), -1)
    votes = keys[np.searchsorted(sheets, asked[0]), asked[1]]
    means = group_means(votes, shares[:, None], np.ones(len(votes)), len(kept))[:, 0]
    is_known = (np.bincount(votes, minlength=len(kept)) >= QUORUM)[keys] & np.isfinite(ends.doubts[sheets])
    least = np.min(means[keys], axis=1, where=is_known, initial=1e30, keepdims=True)
    ends.doubts[sheets] += np.where(is_known, means[keys] - least, 0) * shapes.lengths[sheets, None]
    ends.doubts[sheets] -= ends.doubts[sheets].min(axis=1, keepdims=True)


def _as_usual(supports: Supports, gaps: Array, radii: Array, length: float) -> Search:
    """Where the sampled leaves all sit at about one depth in stems of about one size, another contact is chance."""
    (low, high), thickest = np.quantile(gaps, (0.1, 0.9)), 1.5 * float(np.quantile(radii, 0.85))
    if len(gaps) < 4 * QUORUM or high - low > 0.15 * length:
        return lambda points, reach, _: supports.nearest(points, reach)

    def search(points: Array, reach: Array, owners: Array) -> Contacts:
        contacts = supports.nearest(points, reach + max(high, -low, 0))
        is_thick = supports.shapes.radii[supports.parts.of_triangle[contacts.triangles]] > thickest
        under = np.maximum(low - contacts.gaps, 0)
        costs = np.maximum(contacts.gaps - high, 0) + np.minimum(under, 0.03 * length) + BURIED * under
        return replace(
            contacts, costs=costs + BURIED * abs(contacts.gaps - (low + high) / 2) + 0.04 * length * is_thick
        )

    return search


def _find_decals(joints: Joints, sheets: Array, parts: Parts, shapes: Shapes, supports: Supports) -> None:
    """A knot or a patch of moss lies on a stem that is wide enough to bear it, and must not flap."""
    hosts = parts.of_triangle[joints.holds]
    is_decal = (joints.holds >= 0) & (shapes.lengths < 4 * shapes.radii[hosts]) & ~shapes.is_sheet[hosts]
    small = sheets[is_decal[sheets]]
    for share in (1, 1.8):
        reach = 0.15 * shapes.lengths[small]
        contacts = supports.nearest(joints.pivots[small] + share * (parts.centers[small] - joints.pivots[small]), reach)
        is_decal[small] &= (contacts.costs < reach) & (parts.of_triangle[contacts.triangles] == hosts[small])
    joints.is_decal[small] = is_decal[small]
