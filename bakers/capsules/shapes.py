"""Capsules as arrays."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array


class Capsules(NamedTuple):
    ends: Array
    """(count, 2, 3): of their axes, at rest."""
    radii: Array
    bones: Array
    """Indices into the skin's. A static model has one, which never moves."""

    def picked(self, chosen: Array | list[int]) -> "Capsules":
        return Capsules(self.ends[chosen], self.radii[chosen], self.bones[chosen])

    def joined(self, others: "Capsules") -> "Capsules":
        return Capsules(*(np.concatenate(pair) for pair in zip(self, others, strict=True)))

    def posed(self, pose: Array) -> "Capsules":
        """A bone's scale across the capsule scales its radius."""
        linear = pose[self.bones, :3, :3]
        ends = np.einsum("kij,kej->kei", linear, self.ends) + pose[self.bones, None, :3, 3]
        return Capsules(ends, self.radii * np.cbrt(abs(np.linalg.det(linear))), self.bones)
