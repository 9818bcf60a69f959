"""Every shape that is on offer for one subject, made and judged only when it is asked for."""

from functools import cached_property

import numpy as np

from ....core.arrays import Array
from .decimated import decimated
from .low import Shape
from .measure import Judged, judged
from .pictures import SIDES
from .refine import snapped
from .solid import carved
from .subject import Subject
from .sweeps import sweeps


class Pool:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def families(self, counts: list[int]) -> dict[str, list[Shape]]:
        """From the most vertices down. `counts` are those that edge collapse aims at, and none has more."""
        counts = sorted(counts, reverse=True)
        made = list(sweeps(self.subject, counts[0]))
        made += [] if self.subject.is_sheet else decimated(self.subject, self._solid, counts)
        families: dict[str, list[Shape]] = {}
        for family, shape in sorted(made, key=lambda each: -len(each[1].positions)):
            families.setdefault(family, []).append(shape)
        return families

    def tried(self, shape: Shape) -> Judged:
        return judged(snapped(shape, self.subject), self.subject)

    def opened(self, shape: Shape) -> Shape:
        """Without the faces that lie where the source is open."""
        is_kept, corners = np.ones(len(shape.triangles), bool), shape.corners
        for axis, side, _, is_open in self.subject.contacts:
            is_kept &= ~(is_open & (corners[..., axis] * SIDES[side] >= self.subject.half[axis] - 1e-9).all(axis=1))
        return shape.picked(is_kept) if is_kept.any() else shape

    @cached_property
    def _solid(self) -> Array:
        return carved(self.subject)
