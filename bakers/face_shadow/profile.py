"""A face's depth as seen from the front, and the nose in it. Lengths are in half widths of the head."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.height_grid import between_texels, heights_from_above, without_holes

REACH = 1.5
"""From the skull's centre to each edge of the picture."""
BESIDE = 0.22
"""How far from its ridge a nose has ended."""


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

    def nose(self) -> Nose:
        """Lips and a chin stand out from their sides too, but lie farther back."""
        levels = -self.across

        def at(x: float, values: Array = self.depths) -> Array:
            return sum(self.read(values, np.full(len(levels), side), levels) for side in (x, -x)) / np.float32(2)

        ridge, near, far = at(0), at(BESIDE), at(2 * BESIDE)
        heights = ridge - near - (near - far).clip(0) / 3  # Less what a round face falls away by.
        is_inside = at(2 * BESIDE, self.is_face.astype(np.float32)) > 0.5
        if not is_inside.any():
            return Nose(0.0, 0.0, 0.7)
        is_front = ridge > ridge[is_inside].max() - 0.45
        row = int(np.argmax(np.where(is_inside & is_front, heights + 0.15 * ridge, -np.inf)))
        is_front &= at(0, self.is_face.astype(np.float32)) > 0.5
        bottom = levels[is_front].min(initial=levels[row])
        if heights[row] < 0.015:
            level = min(bottom + 0.55, -0.1)
            return Nose(level, 0.0, 0.55)
        return Nose(float(levels[row]), float(heights[row]), float(np.clip(levels[row] - bottom, 0.5, 1.0)))
