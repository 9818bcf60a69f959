"""A face's depth as seen from the front, and the nose in it. Lengths are in half widths of the head."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.height_grid import between_texels, heights_from_above, without_holes
from ...core.padding import grown
from .smoothing import softened

REACH = 1.5
"""From the skull's centre to each edge of the picture."""
BESIDE = 0.22
"""How far from its ridge a nose has ended."""
LEAST_NOSE, USUAL_CHIN = 0.015, 0.55


class Nose(NamedTuple):
    level: float
    """Of its tip."""
    height: float
    """Over the skin beside it."""
    chin: float
    """How far below the tip the face ends."""


@dataclass(frozen=True)
class Profile:
    depths: Array
    """How far forward the skin is. Rows run down, and columns to the character's left."""
    is_face: Array

    @classmethod
    def of(cls, corners: Array, side: int) -> "Profile":
        found = heights_from_above([corners[..., [0, 2, 1]]], np.full(2, -REACH), 2 * REACH, side)
        return cls(without_holes(found[..., None])[..., 0], np.isfinite(found))

    @property
    def step(self) -> float:
        return 2 * REACH / len(self.depths)

    @property
    def across(self) -> Array:
        """Each column's place. The rows' are the same, negated."""
        return (np.arange(len(self.depths)) + 0.5) * self.step - REACH

    def read(self, values: Array, x: Array, z: Array) -> Array:
        """From a picture like its own."""
        return between_texels(values, (REACH - z) / self.step - 0.5, (x + REACH) / self.step - 0.5)

    def skew(self) -> float:
        """How far it is from symmetric."""
        both = self.is_face & self.is_face[:, ::-1]
        unlike = np.where(both, abs(self.depths - self.depths[:, ::-1]).clip(0, 0.1), 0.1)
        return float(unlike[self.is_face].mean()) if self.is_face.any() else 1.0

    def detail(self) -> float:
        """How uneven the skin is, away from its outline. A face is more so than the back of a head."""
        inner = ~grown(~self.is_face, 3)
        return float(abs(self.depths - softened(self.depths, 2))[inner].sum())

    def ridges(self) -> Array:
        """What stands out along the middle, over the parabola that the skin beside it follows."""
        near, far = (self._at(self.depths, x)[:, None] for x in (BESIDE, 2 * BESIDE))
        inside = (1 - (self.across / BESIDE) ** 2).clip(0)
        return (self.depths - near - (near - far).clip(0, 0.3) / 3 * inside).clip(0) * (4 * inside).clip(0, 1)

    def nose(self) -> Nose:
        """Lips and a chin stand out from their sides too, but lie farther back."""
        levels, ridge, heights = -self.across, self._at(self.depths, 0), self._at(self.ridges(), 0)
        is_front = self._at(self.is_face.astype(np.float32), BESIDE) > 0.5
        if not is_front.any():
            return Nose(0.0, 0.0, USUAL_CHIN)
        is_front &= ridge > ridge[is_front].max() - 0.45
        row, bottom = int(np.argmax(np.where(is_front, heights + 0.3 * ridge, -np.inf))), float(levels[is_front].min())
        if heights[row] < LEAST_NOSE:
            return Nose(min(bottom + USUAL_CHIN, -0.1), 0.0, USUAL_CHIN)
        return Nose(float(levels[row]), float(heights[row]), float(np.clip(levels[row] - bottom, 0.5, 0.9)))

    def _at(self, values: Array, x: float) -> Array:
        """For each row, the mean of the two sides at this distance from the middle."""
        left, right = (self.read(values, np.full(len(values), side), -self.across) for side in (x, -x))
        return (left + right) / 2
