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
from .measure import Judged
from .pool import Pool
from .refine import refined
from .seams import Surface
from .subject import Subject
from .unwrap import NO_CAP, Unwrapped, within

STRETCH_COST, BENT_COST, VERTEX_COST = 0.01, 0.002, 5e-5
"""Added to the measure: for stretch in the charts, for bent normals on large flat faces, and for each vertex."""
ROUNDS = ((7, 2, 0.02), (4, 2, 0.008), (2, 4, 0.004))
"""How many candidates are refined, for how many steps, and how softly."""
FINALISTS = 3
HELD_ERROR, HELD_SILHOUETTE = 0.065, 0.87
"""A shape holds if its error is within this share of the diagonal, and its silhouettes overlap this much."""
RUNGS = ((4, 6, 8, 10, 12, 16, 20, 26, 34, 44), (56, 72, 96, 128, 170))
"""Counts of corners, in the batches in which they are made."""


@dataclass(frozen=True)
class Candidate:
    family: str
    judged: Judged
    unwrapped: Unwrapped

    @property
    def cost(self) -> float:
        low, stretch, is_exact = self.unwrapped
        return self.judged.loss + STRETCH_COST * stretch + BENT_COST * (not is_exact) + VERTEX_COST * low.vertices


def fit(triangles: Array, vertices: int = 0, error: float = 0.0) -> Low:
    """Under a cap on exported vertices, or within an error in metres, or else the fewest that hold the shape."""
    fitter = Fitter(triangles)
    return fitter.low(fitter.finalists(vertices, error)[0])


def ladder(triangles: Array, most_vertices: int) -> list[Low]:
    """With ever more triangles and ever less unlikeness."""
    fitter, lows, best = Fitter(triangles), [], np.inf
    for rung in fitter.rungs(
        [count for count in (6, 8, 12, 18, 28, 44, 72, 128) if count <= max(0.7 * most_vertices, 8)]
    ):
        for family, each in (each for each in rung if each[1].loss < 0.9 * best):
            if found := fitter.candidate(family, refined(each, fitter.subject, 2, 0.01), most_vertices):
                low, best = fitter.low(found), found.judged.loss
                lows = [*(other for other in lows if len(other.mesh.triangles) < len(low.mesh.triangles)), low]
                break
    return lows or [fit(triangles, most_vertices)]


class Fitter:
    def __init__(self, triangles: Array) -> None:
        self.subject = Subject(triangles)
        self.pool = Pool(self.subject)

    def finalists(self, vertices: int, error: float) -> list[Candidate]:
        """From the best. With both a cap and an error, the cap comes first."""
        if vertices and not error:
            return self._under(vertices)
        held, nearest = self._fewest(error / self.subject.size, vertices or NO_CAP)
        if held or vertices:
            return held or self._under(vertices)
        if error:
            low = self.low(nearest or self._under(NO_CAP)[0])
            raise InputError(
                f"No shape comes within --error {error:g}. The nearest is {low.error:.3g} m off, with {low.vertices} "
                "vertices. Allow more, or give --vertices too."
            )
        return [nearest] if nearest else self._under(2 * RUNGS[0][-1])

    def candidate(self, family: str, judged: Judged, cap: int) -> Candidate | None:
        surface = Surface(self.pool.opened(judged.shape))
        unwrapped = within(surface, cap, is_exact=True) or within(surface, cap, is_exact=False)
        return unwrapped and Candidate(family, judged, unwrapped)

    def rungs(self, counts: list[int], above: int = 0) -> Iterator[list[tuple[str, Judged]]]:
        """For each count of corners, each family's largest shape since the count before, from the best."""
        families = self.pool.families(counts)
        for least, most in itertools.pairwise([above, *counts]):
            largest = {
                family: shape
                for family, shapes in families.items()
                for shape in reversed(shapes)
                if least < len(shape.positions) <= most
            }
            tried = [(family, self.pool.tried(shape)) for family, shape in largest.items()]
            yield sorted(tried, key=lambda each: each[1].loss)

    def mesh(self, candidate: Candidate) -> Mesh:
        """In the source's own axes and unit."""
        subject, mesh = self.subject, candidate.unwrapped.low.mesh
        uvs, normals = {UV: mesh.uvs[UV] * subject.size}, mesh.corner_normals() @ subject.axes
        return replace(mesh, positions=subject.to_source(mesh.positions), uvs=uvs, normals=normals)

    def low(self, candidate: Candidate) -> Low:
        low = candidate.unwrapped.low
        error = self._gauge.error(low.mesh.positions[low.mesh.triangles]) * self.subject.size
        return replace(low, mesh=self.mesh(candidate), error=error, unlikeness=candidate.judged.loss)

    @cached_property
    def _gauge(self) -> Gauge:
        return Gauge(self.subject.triangles)

    def _under(self, cap: int) -> list[Candidate]:
        if found := self._best_under(cap):
            return found
        least = next(more for more in itertools.count(cap + 1) if self._best_under(more))
        raise InputError(f"No shape has as few as {cap} vertices. The smallest cap that works is --vertices {least}.")

    def _best_under(self, cap: int) -> list[Candidate]:
        found, earlier = self._affordable(cap), []
        for count, steps, softness in ROUNDS:
            found = sorted(found, key=lambda each: each[1].loss)[:count]
            earlier += found
            found = [(family, refined(each, self.subject, steps, softness)) for family, each in found]
        # Refining can make a shape dearer to unwrap, so its earlier states stay in the running.
        ranked = sorted({id(each[1]): each for each in earlier + found}.values(), key=lambda each: each[1].loss)
        finalists: dict[str, Candidate] = {}
        for family, each in ranked:
            if len(finalists) == FINALISTS or (finalists and each.loss > ranked[0][1].loss + 0.01):
                break
            if family not in finalists and (candidate := self.candidate(family, each, cap)):
                finalists[family] = candidate
        return sorted(finalists.values(), key=lambda each: each.cost)

    def _affordable(self, cap: int) -> list[tuple[str, Judged]]:
        """The best shapes that can be unwrapped within the cap. A family offers smaller ones as its larger fail."""
        counts = {max(round(min(cap, 400) * share), 4) for share in (0.8, 0.72, 0.64, 0.56, 0.48, 0.4)}
        families = {family: iter(shapes) for family, shapes in self.pool.families(list(counts)).items()}
        offers: list[tuple[float, str, Judged]] = []
        found: list[tuple[str, Judged]] = []

        def offer(family: str) -> None:
            for shape in itertools.islice(families[family], 1):
                tried = self.pool.tried(shape)
                heapq.heappush(offers, (tried.loss, family, tried))

        for family in families:
            offer(family)
        while offers and len(found) < ROUNDS[0][0]:
            _, family, tried = heapq.heappop(offers)
            if within(Surface(self.pool.opened(tried.shape)), cap, is_exact=False):
                found.append((family, tried))
            else:
                offer(family)
        return found

    def _fewest(self, error: float, cap: int) -> tuple[list[Candidate], Candidate | None]:
        """The closed shapes with exact normals that hold, and have the fewest vertices. Else the nearest."""
        held: list[Candidate] = []
        missed: list[tuple[str, Judged]] = []
        batches = RUNGS if error else RUNGS[:1]
        for rung in itertools.chain.from_iterable(map(self.rungs, map(list, batches), (0, RUNGS[0][-1]))):
            if rung and min(len(each.shape.positions) for _, each in rung) >= cap:
                break
            for family, start in rung[:3]:
                if not within(Surface(start.shape), cap, is_exact=True):
                    continue
                better = refined(start, self.subject, 4, 0.015)
                missed.append((family, better))
                if not self._holds(better, error):
                    continue
                if unwrapped := within(Surface(better.shape), cap, is_exact=True):
                    held.append(Candidate(family, better, unwrapped))
                    cap = unwrapped.low.vertices
        if held:
            return sorted(
                (each for each in held if each.unwrapped.low.vertices == cap), key=lambda each: each.cost
            ), None
        ranked = sorted(
            missed, key=lambda each: each[1].loss + 10 * VERTEX_COST * len(each[1].shape.positions) * (not error)
        )
        return [], next(filter(None, (self.candidate(*each, cap) for each in ranked)), None)

    def _holds(self, judged: Judged, error: float) -> bool:
        if judged.blocked or judged.cracks or (not error and judged.silhouette > 1 - HELD_SILHOUETTE):
            return False
        return self._gauge.error(judged.shape.corners) <= (error or HELD_ERROR)
