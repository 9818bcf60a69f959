"""How each element of a skeleton is to move: the sway of its corners, and whether it curves."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array
from ....core.mesh import Mesh
from ....shading.library.pivots import LEVELS
from ....shading.library.wind import CURVES, LEAST_SWAY, SHEARS, STURDY, TURNS
from .skeleton import Skeleton

BLADE_GIVE, BROAD_GIVE = 2.2, 0.4
"""Grass is softer than a twig of its length. What spreads sideways, such as a fir's skirt, is stiffer."""
STRETCHES = 5
"""A parent curves only if it has a vertex in at least 4 of this many stretches of its length."""


@dataclass(frozen=True)
class Motion:
    lengths: Array
    """Each element's extent along its axis."""
    sway: Array
    """(triangles, 3): from 0 at the pivot to 1 at the tip. Only a corner that is held has exactly 0."""
    gaits: Array
    gives: Array
    """How readily it yields to the wind, for its length. 0 where it is still."""
    spans: Array
    """How far each element reaches from its pivot."""


def motion_of(mesh: Mesh, skeleton: Skeleton) -> Motion:
    labels, count = skeleton.of_triangle, skeleton.count
    along, owners = skeleton.along(mesh), np.repeat(labels, 3)
    lengths = skeleton.farthest(along).clip(0)
    shares = (along / np.maximum(lengths, 1e-30)[labels, None]).clip(0, 1)
    spans = skeleton.spans(mesh)
    is_root, is_lengthwise = (skeleton.levels == 0) | skeleton.is_beside_root(spans), lengths > 0.5 * spans
    bears = np.bincount(skeleton.parents[~is_root], minlength=count) > 0
    is_upright = is_root & (skeleton.axes[:, 2] > 0.7)
    # Children follow the curve. Where it has too few rings to do so itself, they would slide off it.
    is_ringed = np.zeros((count, STRETCHES), bool)
    is_ringed.put(owners * STRETCHES + np.minimum(shares.ravel() * STRETCHES, STRETCHES - 1).astype(np.intp), True)
    can_curve = is_lengthwise & ((is_ringed.sum(axis=1) >= STRETCHES - 1) | ~bears)
    is_planted = (is_upright & is_lengthwise & (can_curve | skeleton.is_slender))[labels, None] & (shares < 0.01)
    sway = np.where(skeleton.is_held | is_planted, 0, np.maximum(shares, LEAST_SWAY))
    is_still = skeleton.farthest(sway) == 0
    gaits = np.select([~can_curve, skeleton.is_slender, is_upright], [TURNS, CURVES, SHEARS], TURNS)
    is_blade = is_root & skeleton.is_slender & ~bears & (lengths < STURDY)
    gives = np.select([is_still, is_blade, ~is_lengthwise], [0.0, BLADE_GIVE, BROAD_GIVE], 1.0)
    # A stub that bears a whole crown must not swing as a stub would.
    return Motion(lengths, sway, gaits, gives * np.minimum(1.5 * spans / _reaches(skeleton, spans), 1), spans)


def _reaches(skeleton: Skeleton, spans: Array) -> Array:
    """How far each element reaches from its pivot with all that it bears."""
    reaches, above = np.maximum(spans, 1e-30), skeleton.parents
    for _ in range(LEVELS - 1):
        np.maximum.at(reaches, above, np.linalg.norm(skeleton.pivots - skeleton.pivots[above], axis=1) + spans / 2)
        above = skeleton.parents[above]
    return reaches
