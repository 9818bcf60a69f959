"""Chooses among the fitted shapes, by how each looks and by what it costs once it is unwrapped."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....core.arrays import Array
from ....core.errors import InputError
from ....core.mesh import Mesh
from .gauge import Gauge
from .low import UV, Low
from .measure import Judged, is_sound, keeps_flat_sides
from .pool import Pool
from .refine import refined
from .seams import Surface
from .subject import Subject
from .unwrap import NO_CAP, Unwrapped, within

STRETCH_COST, BENT_COST, VERTEX_COST = 0.01, 0.002, 5e-5
"""Added to the measure: for stretch in the charts, for bent normals on large flat faces, and for each vertex."""
ROUNDS = ((8, 2, 0.02), (4, 2, 0.008), (2, 4, 0.004))
"""How many candidates are refined, for how many steps, and how softly."""
FINALISTS = 3
HELD_ERROR, HELD_SILHOUETTE = 0.065, 0.87
"""A shape holds if its error is within this share of the diagonal, and its silhouettes overlap this much."""
RUNGS, FINE_RUNGS = [4, 6, 8, 10, 12, 16, 20, 26, 34, 44], [56, 72, 96, 128, 170]
"""Counts of corners. The fine ones are tried only for an error that was asked for."""
HOPELESS = 10
"""Four times the corners do not cut an error by this factor."""
LADDER = (8, 12, 18, 28, 44, 72, 128)
BENT_PRICE = 1.8
"""A shape counts as this many times its vertices if it bends the source's flat faces, or has more triangles."""
WORTH_A_CORNER = 0.003


@dataclass(frozen=True)
class Candidate:
    family: str
    judged: Judged
    unwrapped: Unwrapped

    @property
    def cost(self) -> float:
        low, stretch, is_exact = self.unwrapped
        return self.judged.loss + STRETCH_COST * stretch + BENT_COST * (not is_exact) + VERTEX_COST * low.vertices


def ladder(triangles: Array, most_vertices: int) -> list[Low]:
    """With ever more triangles and ever less unlikeness. Their error in metres is not measured."""
    fitter, lows, best = Fitter(triangles), [], np.inf
    for rung in fitter.pool.rungs([count for count in LADDER if count <= max(0.7 * most_vertices, LADDER[0])]):
        for family, each in [each for each in rung[:3] if each[1].promise < best]:
            better = refined(each, fitter.subject, 2, 0.01)
            if better.loss < 0.9 * best and (found := fitter.candidate(family, better, most_vertices)):
                low, best = replace(found.unwrapped.low, mesh=fitter.mesh(found), unlikeness=better.loss), better.loss
                lows = [*(other for other in lows if len(other.mesh.triangles) < len(low.mesh.triangles)), low]
                break
    return lows or [fitter.low(fitter.finalists(most_vertices, 0.0)[0])]


class Fitter:
    def __init__(self, triangles: Array) -> None:
        self.subject = Subject(triangles)
        self.pool = Pool(self.subject)

    def finalists(self, vertices: int, error: float) -> list[Candidate]:
        """From the best: under a cap on exported vertices, within an error in metres, or else the fewest that hold."""
        if vertices and not error:
            return self._under(vertices)
        held, tried = self._fewest(error / self.subject.size, vertices or NO_CAP)
        if held:
            return held
        if vertices:
            return self._within(error, self._under(vertices), f" of up to {vertices} vertices")
        # Nothing holds, as for a tree. More vertices are then taken only while each gains something.
        tried.sort(key=lambda each: each[1].loss + (0 if error else WORTH_A_CORNER * len(each[1].shape.positions)))
        nearest = next(filter(None, (self.candidate(*each, NO_CAP) for each in tried)), None) or self._under(72)[0]
        return self._within(error, [nearest]) if error else [nearest]

    def candidate(self, family: str, judged: Judged, cap: int) -> Candidate | None:
        surface = Surface(self.pool.opened(judged.shape))
        unwrapped = within(surface, cap, is_exact=True) or within(surface, cap, is_exact=False)
        return Candidate(family, judged, unwrapped) if unwrapped and is_sound(judged.shape, self.subject) else None

    def mesh(self, candidate: Candidate) -> Mesh:
        """In the source's own axes and unit."""
        subject, mesh = self.subject, candidate.unwrapped.low.mesh
        uvs, normals = {UV: mesh.uvs[UV] * subject.size}, mesh.corner_normals() @ subject.axes
        return replace(mesh, positions=subject.to_source(mesh.positions), uvs=uvs, normals=normals)

    def low(self, candidate: Candidate) -> Low:
        low = candidate.unwrapped.low
        corners = low.mesh.positions[low.mesh.triangles]
        error = max(self._gauge.error(corners), self._askew_gauge.error(corners)) * self.subject.size
        return replace(low, mesh=self.mesh(candidate), error=error, unlikeness=candidate.judged.loss)

    @cached_property
    def _gauge(self) -> Gauge:
        return Gauge(self.subject.triangles)

    @cached_property
    def _askew_gauge(self) -> Gauge:
        """For errors that are recorded. The other has a view along X, which flatters a long row of parts."""
        return Gauge(self.subject.triangles, turn=0.5)

    def _within(self, error: float, candidates: list[Candidate], under_cap: str = "") -> list[Candidate]:
        lows = [self.low(each) for each in candidates]
        if near := [each for each, low in zip(candidates, lows, strict=True) if low.error <= error]:
            return near
        low = min(lows, key=lambda each: each.error)
        mend = "raise --vertices, or leave one of the two out" if under_cap else "or give --vertices instead"
        raise InputError(
            f"No shape{under_cap} comes within --error {error:g}. One of {low.vertices} vertices is "
            f"{low.error:.3g} m off. Allow that, {mend}."
        )

    def _under(self, cap: int) -> list[Candidate]:
        for lower in range(cap, 2, -1):
            if found := self._best_under(lower):
                return found
        least = next(more for more in itertools.count(cap + 1) if self._best_under(more))
        raise InputError(
            f"--vertices {cap} is too few for any shape. The smallest cap that works is --vertices {least}."
        )

    def _best_under(self, cap: int) -> list[Candidate]:
        found, earlier = self._affordable(cap), []
        for count, steps, softness in ROUNDS if found else ():
            found = sorted(found, key=lambda each: each[1].promise)
            # The best as it stands goes on too, in case the faults of the rest cannot be mended.
            safest = min(found, key=lambda each: each[1].loss)
            found = [safest, *(each for each in found if each is not safest)][:count]
            earlier += found
            found = [(family, refined(each, self.subject, steps, softness)) for family, each in found]
        # Refining can make a shape dearer to unwrap, so its earlier states stay in the running.
        ranked = sorted({id(each[1]): each for each in earlier + found}.values(), key=lambda each: each[1].loss)
        finalists: dict[str, Candidate] = {}
        for family, each in ranked:
            if len(finalists) == FINALISTS or any(each.loss > other.cost + 0.01 for other in finalists.values()):
                break
            if family not in finalists and (candidate := self.candidate(family, each, cap)):
                finalists[family] = candidate
        if not finalists and (plain := self.candidate("box", self.pool.box, cap)):
            return [plain]
        return sorted(finalists.values(), key=lambda each: each.cost)

    def _affordable(self, cap: int) -> list[tuple[str, Judged]]:
        """The best shapes that can be unwrapped within the cap. A family offers smaller ones as its larger fail."""
        counts = {max(round(min(cap, 400) * share), 4) for share in (0.8, 0.72, 0.64, 0.56, 0.48, 0.4)}
        families = {family: iter(offers) for family, offers in self.pool.families(list(counts)).items()}
        offers: list[tuple[float, str, Judged]] = []
        found: list[tuple[str, Judged]] = []

        def offer(family: str) -> None:
            if tried := next(filter(None, map(self.pool.tried, families[family])), None):
                heapq.heappush(offers, (tried.promise, family, tried))

        for family in families:
            offer(family)
        while offers and (len(found) < ROUNDS[0][0] or all(each.cracks for _, each in found)):
            _, family, tried = heapq.heappop(offers)
            if len(found) >= ROUNDS[0][0] and tried.cracks:
                continue
            surface = Surface(self.pool.opened(tried.shape))
            if within(surface, cap, is_exact=False) or within(surface, cap, is_exact=True):
                found.append((family, tried))
                next(families[family], None)  # The next is too like it.
            if sum(name == family for name, _ in found) < 2:
                offer(family)
        return found

    def _fewest(self, error: float, cap: int) -> tuple[list[Candidate], list[tuple[str, Judged]]]:
        """The closed shapes with exact normals that hold and have the fewest vertices, and all that were tried."""
        held: list[tuple[float, Candidate]] = []
        tried: list[tuple[str, Judged]] = []
        most = cap
        for rung in self._rungs(error, tried):
            for family, start in _with_a_sweep(rung):
                if not within(Surface(start.shape), most, is_exact=True):
                    continue
                tried.append((family, better := refined(start, self.subject, 4, 0.015)))
                if self._holds(better, error) and (unwrapped := within(Surface(better.shape), most, is_exact=True)):
                    price = self._price(unwrapped.low)
                    held.append((price, Candidate(family, better, unwrapped)))
                    most = min(most, int(price))
            if any(len(each.shape.positions) > 0.75 * most for _, each in rung):
                break
        least = min((price for price, _ in held), default=0)
        return sorted((each for price, each in held if price == least), key=lambda each: each.cost), tried

    def _rungs(self, error: float, tried: list[tuple[str, Judged]]) -> Iterator[list[tuple[str, Judged]]]:
        """The fine ones too, unless those tried so far are hopelessly far from the error."""
        yield from self.pool.rungs(RUNGS)
        if error and tried:
            best = min((each for _, each in tried), key=lambda each: each.loss)
            can_be_exact = len(self.subject.triangles) <= 2 * FINE_RUNGS[-1]
            if can_be_exact or self._gauge.error(best.shape.corners) < HOPELESS * error:
                yield from self.pool.rungs(FINE_RUNGS, RUNGS[-1])

    def _price(self, low: Low) -> float:
        is_simpler = len(low.mesh.triangles) <= len(self.subject.triangles)
        return low.vertices * (1 if is_simpler and keeps_flat_sides(low.mesh, self.subject) else BENT_PRICE)

    def _holds(self, judged: Judged, error: float) -> bool:
        if judged.blocked or judged.cracks or (not error and judged.silhouette > 1 - HELD_SILHOUETTE):
            return False
        corners = judged.shape.corners
        if self._gauge.error(corners) > (error or HELD_ERROR) or (error and self._askew_gauge.error(corners) > error):
            return False
        return is_sound(judged.shape, self.subject)


def _with_a_sweep(rung: list[tuple[str, Judged]]) -> list[tuple[str, Judged]]:
    """The best two, and the best of those with straight walls, whose faces are flat."""
    straight = [each for each in rung[2:] if each[0].startswith(("box", "extrusion", "pierced"))]
    return rung[:2] + straight[:1]
