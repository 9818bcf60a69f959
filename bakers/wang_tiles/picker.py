"""Chooses where in the source each patch comes from.

Every place is given a cost at once, in the guide. Costs are in units of the source's variance.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from .exemplar import Exemplar
from .guide import Guide
from .phase import find_phase
from .plan import Plan
from .scaling import reduced

CONTRAST = 0.25
"""Of an overlap's own variance. Least squares would make this 0.5, and then pick the blandest places every time."""
UNUSUAL = 1.0
"""Of an overlap that is lighter, darker, busier or barer than the source is. Such borders show as lanes."""
BORDER_STEP = 0.97
ROUGH_BORDER, SMOOTH_BORDER = 7.0, 0.9
"""Of a step across a tile's border that is above that share of the source's mean step, or below it.

A pattern's calm lines are its own, and make no lanes.
"""
LATTICE = 1.0
"""Of looking like the patches at the same place in the other tiles. What all tiles share is a lattice."""
REUSE, TWIN = 0.25, 1.0
"""Of taking texels that an earlier patch took, and of taking nearly all of them."""
CHANCE = 0.01
OFF_JOINT = 2.0
"""Of a border that should run along a joint, and is unlike the usual one."""
NEAR_JOINT = 4.0
"""Of joints beside a border that crosses irregular courses. With the centres' own, they would leave slivers."""
ANCHOR_SAY = 0.5
"""In aligning a patch: the weight of the anchor, beside that of what the patch overlaps."""
SHIFT = 0.1
"""The gain in the correlation of edges that the largest shift must bring."""


class Slot(NamedTuple):
    """A part that every tile has."""

    offset: tuple[int, int]
    """From the tile's top left corner to the patch's."""
    overlap: Array
    """Over the patch: where it lies on what is there already."""

    @property
    def borders(self) -> list[int]:
        """The axes along which a tile's border halves the patch."""
        return [axis for axis, offset in enumerate(self.offset) if offset]


class Search:
    """What is known of the source, whichever patch is wanted."""

    def __init__(self, exemplar: Exemplar, plan: Plan, random: np.random.Generator) -> None:
        self.exemplar, self.tile, self.random = exemplar, plan.tile, random
        self.guide = guide = Guide(exemplar, plan.tile)
        self.limits = [
            (-np.inf, np.inf) if wraps else (2 * plan.reach, size - plan.tile - plan.reach)
            for wraps, size in zip(exemplar.wraps, exemplar.shape, strict=True)
        ]
        """Down and across: the first and the last line on which a tile can start, with its patches in the source."""
        starts = [np.arange(count) * guide.scale for count in guide.shape]
        fits = [(each >= low) & (each <= high) for each, (low, high) in zip(starts, self.limits, strict=True)]
        self.phase = find_phase(exemplar, guide, np.outer(*fits), plan) if any(plan.repeats) else None
        self.allowed = self.phase.agrees if self.phase else np.outer(*fits)
        """Over the guide: where a tile may start."""
        busy = np.mean(guide.steps, axis=(0, 1)) - 1
        width = max(plan.tile // guide.scale // 8, 1)
        slow = guide.sums(np.concatenate([guide.features, busy[None]]), np.full((width, width), 1 / width**2))
        unusual = np.roll(np.square(slow).sum(axis=0), width // 2, (0, 1))
        self.texel_costs = CONTRAST * np.square(guide.features).sum(axis=0) + UNUSUAL * unusual

    @cached_property
    def anchor_features(self) -> Array:
        assert self.phase
        return self.guide.strongest(self.exemplar.patch(self.phase.anchor, (self.tile, self.tile)))


class Picker:
    """Picks the patches of one slot, each in the light of those before it."""

    def __init__(self, search: Search, slot: Slot) -> None:
        self.search, self.slot = search, slot
        weights = reduced(slot.overlap[..., None].astype(np.float32), search.guide.scale)[0]
        self.weights = weights / max(weights.sum(), 1)
        self.costs = self._lasting_costs()
        self.total = np.zeros((len(search.guide.features), *weights.shape), np.float32)
        """The sum of the patches so far."""

    def pick(self, under: Array) -> Array:
        """The top left texel of the patch that best suits the planes that it will overlap."""
        guide, shape = self.search.guide, self.weights.shape
        costs = self.costs + guide.products(LATTICE * self.total / self.weights.size - guide.of(under) * self.weights)
        place = np.array(np.unravel_index(costs.argmin(), guide.shape))
        if not self.search.phase:  # Bricks are meant to line up.
            self.total += guide.window(guide.features, place, shape)
        away = [abs(np.arange(count) - start) for count, start in zip(guide.shape, place, strict=True)]
        down, across = (
            np.maximum(1 - np.minimum(each, len(each) - each) / size, 0, dtype=np.float32)
            for each, size in zip(away, shape, strict=True)
        )
        self.costs += np.outer(REUSE * down, across) + np.outer(TWIN * down**4, across**4)
        start = place * guide.scale + np.array(self.slot.offset) % guide.scale
        return self._aligned(start, under) if self.search.phase else start

    def _lasting_costs(self) -> Array:
        search, guide, slot, shape = self.search, self.search.guide, self.slot, self.weights.shape
        offset = [each // guide.scale for each in slot.offset]
        costs = guide.sums(search.texel_costs, np.full(shape, 1 / self.weights.size) if slot.borders else self.weights)
        costs += sum(self._border_costs(axis, -offset[axis]) for axis in slot.borders)
        costs += CHANCE * search.random.standard_normal(guide.shape)
        return np.where(np.roll(search.allowed, offset, (0, 1)), costs, np.inf).astype(np.float32)

    def _border_costs(self, axis: int, line: int) -> Array:
        """Of the border that runs before a line of the patch."""
        guide, phase = self.search.guide, self.search.phase

        def mean_over(planes: Array, first: int, last: int) -> Array:
            band = np.zeros(self.weights.shape)
            band.swapaxes(0, axis)[first : last + 1] = 1
            return guide.sums(planes, band / band.sum())

        excess = mean_over(guide.steps[axis], line, line) - BORDER_STEP
        costs = np.maximum(ROUGH_BORDER * excess, 0 if phase else -SMOOTH_BORDER * excess).mean(axis=0)
        if phase and (joint := phase.joints[axis]) is not None:
            unlike = np.square(guide.features - joint[:, None, None]).sum(axis=0)
            costs += OFF_JOINT * mean_over(unlike, line - 1, line)
        elif phase and phase.joints[1 - axis] is not None:
            near = mean_over(guide.steps[axis].mean(axis=0), line - line // 2, line + line // 2)
            costs += NEAR_JOINT * (near + excess.mean(axis=0))
        return costs

    @cached_property
    def _margins(self) -> Array:
        return (self.search.tile - np.array(self.slot.overlap.shape)) // 2

    @cached_property
    def _round_anchor(self) -> Array:
        """The strongest features of a tile's worth of the source, about where this slot lies in the anchor's tile."""
        return np.roll(self.search.anchor_features, tuple(self._margins - self.slot.offset), (1, 2)) * ANCHOR_SAY

    def _aligned(self, start: Array, under: Array) -> Array:
        """To the very texel, since a joint that is one off shows.

        A tile's worth of the source round the patch is matched to the anchor's, and to what the patch overlaps.
        """
        search, exemplar, slot, tile = self.search, self.search.exemplar, self.slot, self.search.tile
        margins, wanted = self._margins, self._round_anchor
        if not slot.borders:
            wanted = np.where(slot.overlap, search.guide.strongest(under), wanted)
        most = 3 * search.guide.scale
        found = search.guide.strongest(exemplar.patch(start - margins - most, (tile + 2 * most, tile + 2 * most)))
        costs = -_edge_likeness(wanted, found)
        shifts = np.arange(-most, most + 1)
        for axis, (low, high) in enumerate(search.limits):
            lines = start[axis] - slot.offset[axis] + shifts
            shift_costs = np.where((lines < low) | (lines > high), np.inf, SHIFT * abs(shifts) / most)
            costs += np.expand_dims(shift_costs, 1 - axis)
        return start - most + np.unravel_index(costs.argmin(), costs.shape)


def _edge_likeness(small: Array, large: Array) -> Array:
    """For each place of some planes within larger ones, the correlation of their edges."""
    shape, products, energies = large.shape[1:], 0.0, np.full(2, 1e-12)
    for axis in (1, 2):
        edges = [np.diff(each, axis=axis) for each in (small, large)]
        products += (np.fft.rfft2(edges[0], shape).conj() * np.fft.rfft2(edges[1], shape)).sum(axis=0)
        energies += [np.square(each).sum() for each in edges]
    places = np.subtract(shape, small.shape[1:]) + 1
    return np.fft.irfft2(products, shape)[: places[0], : places[1]] / np.sqrt(energies.prod())
