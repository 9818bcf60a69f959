"""How unlike its subject a shape looks."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, dots, normalized
from ....core.edges import twins_of
from ....core.mesh import Mesh, area_vectors
from ....core.padding import grown
from ....core.raster import silhouettes
from .low import Shape
from .pictures import Sides, both_sides
from .subject import SECTION_DEPTH, Contact, Subject, contact_tolerance

DEPTH_WEIGHT, LOST_WEIGHT = 1.6, 3.0
NEAR = 5
"""In pixels."""
FARTHEST = 0.25
"""A greater difference in depth is another surface, and counts as this much."""
BLOCKED_WEIGHT, CRACK_WEIGHT, FOLD_WEIGHT = 0.15, 0.3, 15.0
ANY_CRACK = 0.1
"""What even the least crack costs, so that a box would rather be taken."""
ROUNDED_OFF = 0.35
"""The share of an opening that may be covered, or of a contact that may be missed, at no cost."""
FIN = -0.999
"""The cosine between two faces that lie on each other, and would flicker."""
SLIT = 0.15
"""The share of a contact that the shape may come near without reaching it."""


@dataclass(frozen=True)
class Judged:
    shape: Shape
    masks: Array
    depths: Array
    silhouette: float
    """One minus the mean intersection over union."""
    depth: float
    lost: float
    """The share of the subject's silhouettes that is nowhere near the shape's, as a leg that was left out is."""
    blocked: float
    """0 if every opening is open, up to 1 for each that is closed."""
    cracks: float
    """0 if it reaches every contact, up to 1 for each that it falls short of."""
    folded: float
    """The share of the pictures that shows the back of a face."""

    @property
    def loss(self) -> float:
        cracks = ANY_CRACK * (self.cracks > 0) + CRACK_WEIGHT * self.cracks
        return self.mismatch + cracks + FOLD_WEIGHT * self.folded

    @property
    def promise(self) -> float:
        """The loss that refining may leave, since it mends most cracks and folds."""
        return self.mismatch + 0.1 * (self.loss - self.mismatch)

    @property
    def mismatch(self) -> float:
        return (
            self.silhouette
            + DEPTH_WEIGHT * self.depth
            + LOST_WEIGHT * self.lost
            + BLOCKED_WEIGHT * min(self.blocked, 2)
        )


def judged(shape: Shape, subject: Subject) -> Judged:
    corners = shape.corners
    masks = silhouettes(corners, subject.views)
    depths, shows_back = sides = both_sides(corners, subject.depth_views)
    covered = np.zeros(0)
    if subject.openings.any():
        labels = subject.openings.ravel()
        covered = np.bincount(labels, masks[:3].ravel())[1:] / np.bincount(labels)[1:]
    return Judged(
        shape,
        masks,
        depths,
        1 - _mean_share(masks & subject.masks, _counts(masks | subject.masks), subject),
        float(subject.weights @ _depth_errors(depths, subject.depths)),
        _mean_share(subject.masks & ~grown(masks, NEAR), subject.pixels, subject),
        _beyond(covered, ROUNDED_OFF),
        sum(_crack(contact, sides, subject) for contact in subject.contacts),
        shape.is_closed * int(shows_back.sum()) / max(int(np.isfinite(depths).sum()), 1),
    )


def is_sound(shape: Shape, subject: Subject) -> bool:
    """No face shows its back, even in the fine pictures. One that does has folded over, or passes through another."""
    if not shape.is_closed:
        return True
    normals = normalized(area_vectors(shape.corners))
    bends = dots(np.repeat(normals, 3, axis=0), normals[twins_of(shape.triangles) // 3])
    depths, shows_back = both_sides(shape.corners, subject.views)
    return bool(bends.min() > FIN and shows_back.sum() <= 5e-5 * np.isfinite(depths).sum())


def keeps_flat_sides(mesh: Mesh, subject: Subject) -> bool:
    """The subject's large flat faces are flat on the mesh too, and shade so."""
    vectors, normals = area_vectors(mesh.positions[mesh.triangles]), mesh.corner_normals()
    for normal, share in subject.flat_sides():
        shown = np.maximum(vectors @ normal, 0)
        if shown[(normals @ normal > 0.999999).all(axis=1)].sum() < 0.8 * share * shown.sum():
            return False
    return True


def _depth_errors(own: Array, wanted: Array) -> Array:
    """Each view's mean, where both show."""
    both: Array = np.isfinite(own + wanted)
    gaps: Array = np.where(both, own, 0) - np.where(both, wanted, 0)
    sums: Array = np.abs(gaps).clip(max=FARTHEST).sum(axis=(0, 2, 3))
    return sums / both.sum(axis=(0, 2, 3)).clip(min=1)


def _crack(contact: Contact, sides: Sides, subject: Subject) -> float:
    axis, side, pixels, is_open = contact
    short: Array = subject.half[axis] - sides.depths[side, axis][pixels]
    is_missed = (short > contact_tolerance(subject.half[axis])) & ~(sides.shows_back[side, axis][pixels] & is_open)
    return max(_beyond(is_missed.mean(), ROUNDED_OFF), _beyond((is_missed & (short < SECTION_DEPTH)).mean(), SLIT))


def _mean_share(masks: Array, wholes: Array, subject: Subject) -> float:
    return float(np.dot(subject.weights, _counts(masks) / wholes.clip(min=1)))


def _counts(masks: Array) -> Array:
    return np.array([np.count_nonzero(each) for each in masks])


def _beyond(shares: Array | float, free: float) -> float:
    return float(np.maximum(shares - free, 0).sum() / (1 - free))
