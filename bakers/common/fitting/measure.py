"""How unlike its subject a shape looks."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array
from ....core.raster import silhouettes
from .low import Shape
from .pictures import both_sides
from .subject import Subject, contact_tolerance

DEPTH_WEIGHT = 1.0
FARTHEST = 0.25
"""A greater difference in depth is another surface, and counts as this much."""
BLOCKED_WEIGHT, CRACK_WEIGHT, FOLD_WEIGHT = 0.15, 0.15, 5.0
ROUNDED_OFF = 0.35
"""The share of an opening that may be covered, or of a contact that may be missed, at no cost."""


@dataclass(frozen=True)
class Judged:
    shape: Shape
    masks: Array
    depths: Array
    silhouette: float
    """One minus the mean intersection over union."""
    depth: float
    blocked: float
    """0 if every opening is open, up to 1 for each that is closed."""
    cracks: float
    """0 if it reaches every contact, up to 1 for each that it falls short of."""
    folded: float
    """The share of the pictures that shows the back of a face."""

    @property
    def loss(self) -> float:
        faults = BLOCKED_WEIGHT * min(self.blocked, 2) + CRACK_WEIGHT * self.cracks + FOLD_WEIGHT * self.folded
        return self.silhouette + DEPTH_WEIGHT * self.depth + faults


def judged(shape: Shape, subject: Subject) -> Judged:
    corners = shape.corners
    masks = silhouettes(corners, subject.views)
    depths, shows_back = both_sides(corners, subject.depth_views)
    shared = np.array([np.count_nonzero(each) for each in masks & subject.masks])
    either = np.array([np.count_nonzero(each) for each in masks]) + subject.pixels - shared
    is_shown = np.isfinite(depths)
    both = is_shown & np.isfinite(subject.depths)
    gaps = np.minimum(np.abs(np.subtract(depths, subject.depths, out=np.zeros_like(depths), where=both)), FARTHEST)
    by_view = gaps.sum(axis=(0, 2, 3)) / np.maximum(both.sum(axis=(0, 2, 3)), 1)
    covered = np.zeros(0)
    if subject.openings.any():
        labels = subject.openings.ravel()
        covered = np.bincount(labels, masks[:3].ravel())[1:] / np.bincount(labels)[1:]
    missed = [
        (depths[side, axis][pixels] < subject.half[axis] - contact_tolerance(subject.half[axis])).mean()
        for axis, side, pixels, _ in subject.contacts
    ]
    return Judged(
        shape,
        masks,
        depths,
        float(subject.weights @ (1 - shared / np.maximum(either, 1))),
        float(subject.weights @ by_view),
        _beyond_rounding(covered),
        _beyond_rounding(np.array(missed)),
        0.0 if subject.is_sheet else np.count_nonzero(shows_back) / max(np.count_nonzero(is_shown), 1),
    )


def _beyond_rounding(shares: Array) -> float:
    return float(np.maximum(shares - ROUNDED_OFF, 0).sum() / (1 - ROUNDED_OFF))
