"""Every shape that is on offer for one subject, made and judged only when it is asked for."""

from functools import cached_property

import numpy as np

from ....core.arrays import Array
from .decimated import decimated
from .low import Shape
from .measure import Judged, judged
from .pictures import SIDES
from .pierced import pierced
from .refine import snapped
from .solid import carved
from .subject import Subject
from .sweeps import box, sweeps
from .unions import unions

MOST_BASES = 7


class Pool:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def families(self, counts: list[int]) -> dict[str, list[Shape]]:
        """From the most vertices down. `counts` are those that edge collapse aims at, and none has more."""
        counts = sorted(counts, reverse=True)
        made = list(sweeps(self.subject, counts[0]))
        if not self.subject.is_sheet:
            if self.subject.openings.any():
                made += pierced(self.subject, self._best_unpierced(_grouped(made)), counts[0])
            made += [*decimated(self.subject, self._solid, counts), *unions(self.subject, self._solid, counts)]
        return _grouped(made)

    def tried(self, shape: Shape) -> Judged:
        return judged(snapped(shape, self.subject), self.subject)

    @property
    def box(self) -> Judged:
        return self.tried(box(-self.subject.half, self.subject.half))

    def opened(self, shape: Shape) -> Shape:
        """Without the faces that lie where the source is open."""
        is_kept, corners = np.ones(len(shape.triangles), bool), shape.corners
        for axis, side, _, is_open in self.subject.contacts:
            is_kept &= ~(is_open & (corners[..., axis] * SIDES[side] >= self.subject.half[axis] - 1e-9).all(axis=1))
        return shape.picked(is_kept) if is_kept.any() else shape

    def _best_unpierced(self, families: dict[str, list[Shape]]) -> list[Shape]:
        """The family that would be best if the openings were cut through it, and a box."""

        def promise(shapes: list[Shape]) -> float:
            tried = self.tried(shapes[0])
            return tried.silhouette + tried.depth + tried.cracks + (not tried.blocked)

        best = min(families.values(), key=promise)
        return [snapped(shape, self.subject) for shape in (*best[: -MOST_BASES - 1 : -1], *families["box"])]

    @cached_property
    def _solid(self) -> Array:
        return carved(self.subject)


def _grouped(made: list[tuple[str, Shape]]) -> dict[str, list[Shape]]:
    families: dict[str, list[Shape]] = {}
    for family, shape in sorted(made, key=lambda each: -len(each[1].positions)):
        families.setdefault(family, []).append(shape)
    return families
