"""Every shape that is on offer for one subject, made and judged only when it is asked for."""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ....core.arrays import Array
from .decimated import decimated
from .low import Offer, Shape
from .measure import Judged, judged
from .pictures import SIDES
from .pierced import pierced
from .refine import snapped
from .solid import carved
from .subject import Subject
from .sweeps import box, sweeps
from .unions import unions

MOST_BASES = 7
AT_LEAST = 3
"""So many families are always tried on a rung."""


class Pool:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._tried: dict[Offer, Judged | None] = {}

    def families(self, counts: list[int]) -> dict[str, list[Offer]]:
        """From the most corners down. `counts` are those that edge collapse aims at, and none has more."""
        subject, counts = self.subject, sorted(counts, reverse=True)
        offers, made = list(sweeps(subject, counts[0])), []
        if not subject.is_sheet:
            if subject.openings.any() and counts[0] >= 16:
                made += pierced(subject, self._best_unpierced(_grouped(offers)), counts[0])
            made += [*decimated(subject, self._solid, counts), *unions(subject, self._solid, counts)]
        return _grouped(offers + [Offer(name, len(shape.positions), lambda shape=shape: shape) for name, shape in made])

    def rungs(self, counts: list[int], above: int = 0) -> Iterator[list[tuple[str, Judged]]]:
        """For each count of corners, each family's largest shape since the count before, from the best."""
        families = self.families(counts)
        for least, most in itertools.pairwise([above, *counts]):
            largest = (next((each for each in offers if each.corners <= most), None) for offers in families.values())
            offers = [each for each in largest if each and each.corners > least]
            # No shape is likely to beat the largest of its family.
            bounds = {each: self._promise(families[each.family][0]) if most > 8 else 0 for each in offers}
            rung: list[tuple[str, Judged]] = []
            for offer in sorted(offers, key=bounds.__getitem__):
                if len(rung) >= AT_LEAST and bounds[offer] > min(each.promise for _, each in rung):
                    break
                rung += [(offer.family, tried)] if (tried := self.tried(offer)) else []
            yield sorted(rung, key=lambda each: each[1].promise)

    def tried(self, offer: Offer) -> Judged | None:
        if offer not in self._tried:
            shape = offer.make()
            self._tried[offer] = shape and judged(snapped(shape, self.subject), self.subject)
        return self._tried[offer]

    @property
    def box(self) -> Judged:
        return judged(box(-self.subject.half, self.subject.half), self.subject)

    def opened(self, shape: Shape) -> Shape:
        """Without the faces that lie where the source is open."""
        is_kept, corners = np.ones(len(shape.triangles), bool), shape.corners
        for axis, side, _, is_open in self.subject.contacts:
            is_kept &= ~(is_open & (corners[..., axis] * SIDES[side] >= self.subject.half[axis] - 1e-9).all(axis=1))
        return shape.picked(is_kept) if is_kept.any() else shape

    def _promise(self, offer: Offer) -> float:
        return tried.promise if (tried := self.tried(offer)) else 0.0

    def _best_unpierced(self, families: dict[str, list[Offer]]) -> list[Shape]:
        """The family that would be best if the openings were cut through it, and a box."""

        def promise(offers: list[Offer]) -> float:
            tried = self.tried(offers[0])
            return tried.silhouette + tried.depth + tried.cracks + (not tried.blocked) if tried else np.inf

        shapes = (offer.make() for offer in (*min(families.values(), key=promise)[-MOST_BASES:], *families["box"]))
        return [snapped(shape, self.subject) for shape in shapes if shape]

    @cached_property
    def _solid(self) -> Array:
        return carved(self.subject)


def _grouped(offers: list[Offer]) -> dict[str, list[Offer]]:
    families: dict[str, list[Offer]] = {}
    for offer in sorted(offers, key=lambda each: -each.corners):
        families.setdefault(offer.family, []).append(offer)
    return families
