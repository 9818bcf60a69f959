"""Hangs stems from each other. A parent is thicker, or as thick and nearer the foot, so there is no cycle."""

from dataclasses import replace
from functools import partial

import numpy as np

from ....core.arrays import Array
from ....core.groups import followed
from ..parts import Parts
from .ends import Ends
from .footing import Footing
from .joints import Joints
from .shapes import Shapes
from .supports import Contacts, Supports

TIER = 1.25
"""Stems are searched in tiers of thickness, each this much thicker than the next."""


def join_stems(joints: Joints, parts: Parts, shapes: Shapes, ends: Ends, footing: Footing) -> None:
    stems, radii, is_standing = np.flatnonzero(shapes.is_stem), shapes.radii, footing.is_standing
    if len(stems) < 2:
        return
    tiers = np.floor(np.log(radii[stems].max() / np.maximum(radii, 1e-30)) / np.log(TIER) + 0.01)
    foot = footing.bases[stems[radii[stems].argmax()]]
    ranks = np.argsort(np.lexsort((np.linalg.norm(parts.centers - foot, axis=1), ~is_standing, tiers)))
    groups = 2 * tiers + ~is_standing
    searches = {
        group: Supports(parts, shapes, shapes.is_stem & (groups == group)) for group in np.unique(groups[stems])
    }

    def doubting_thin(contacts: Contacts, owners: Array) -> Contacts:
        """Twigs cross each other where they leave a branch, so a parent that is hardly thicker is unlikely."""
        shares = np.minimum(radii[owners] / np.maximum(radii[parts.of_triangle[contacts.triangles]], 1e-30), 1)
        return replace(contacts, costs=contacts.costs + 2 * radii[owners] * shares**4)

    def among_all(supports: Supports, points: Array, reach: Array, owners: Array) -> Contacts:
        return doubting_thin(supports.nearest(points, reach), owners)

    def among_peers(supports: Supports, points: Array, reach: Array, owners: Array) -> Contacts:
        limits = np.minimum(reach, 3 * radii[owners])
        return doubting_thin(supports.nearest_before(points, limits, ranks, ranks[owners]), owners)

    for group, supports in searches.items():
        # Blades in one tuft touch each other too, so one that stands on another must be far thinner.
        least = group // 2 + np.where(is_standing & (group % 2 == 0), 4, 1)
        joints.improve(stems[(tiers >= least)[stems]], ends, partial(among_all, supports))
    for group, supports in searches.items():
        is_loose = (tiers == group // 2) & ~is_standing & (joints.costs > 2 * radii)
        joints.improve(stems[is_loose[stems]], ends, partial(among_peers, supports))
    _join_buds(joints, parts, shapes, ends, is_standing)


def _join_buds(joints: Joints, parts: Parts, shapes: Shapes, ends: Ends, is_standing: Array) -> None:
    """What is left in the air may be thicker than the stalk that it touches, as a cattail is."""
    roots = followed(np.where(joints.holds < 0, np.arange(parts.count), parts.of_triangle[joints.holds]))
    buds, is_grounded = (
        np.flatnonzero(shapes.is_stem & (joints.holds < 0) & ~is_standing),
        shapes.is_stem & is_standing[roots],
    )
    if len(buds) and is_grounded.any():
        supports = Supports(parts, shapes, is_grounded)
        joints.costs[buds] = np.minimum(joints.costs[buds], shapes.radii[buds])

        def search(points: Array, reach: Array, owners: Array) -> Contacts:
            contacts = supports.nearest(points, reach)
            # A trunk on a slope may brush its neighbour's twigs, and is no bud of those.
            is_borne = shapes.lengths[roots[parts.of_triangle[contacts.triangles]]] > 1.5 * shapes.lengths[owners]
            return replace(contacts, costs=np.where(is_borne, contacts.costs, np.inf))

        joints.improve(buds, ends, search)
