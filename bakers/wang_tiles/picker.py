"""Chooses where in the source each patch comes from.

Every place is given a cost at once, in the guide. Costs are in units of the source's variance.
"""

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
ROUGH_BORDER, SMOOTH_BORDER = 3.0, 0.9
"""Of a step across a tile's border that is above that share of the source's mean step, or below it."""
LATTICE = 1.0
"""Of looking like the patches at the same place in the other tiles. What all tiles share is a lattice."""
REUSE, TWIN = 0.25, 1.0
"""Of taking texels that an earlier patch took, and of taking nearly all of them."""
CHANCE = 0.01
PROBES = 512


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
        first, beyond = 2 * plan.reach + guide.scale, plan.tile + plan.reach + guide.scale
        starts = [np.arange(count) * guide.scale for count in guide.shape]
        fits = [
            exemplar.wraps[axis] | (starts[axis] >= first) & (starts[axis] <= size - beyond)
            for axis, size in enumerate(exemplar.shape)
        ]
        self.phase = find_phase(guide, np.outer(*fits), plan) if any(plan.repeats) else None
        self.allowed = self.phase.agrees if self.phase else np.outer(*fits)
        """Over the guide: where a tile may start."""
        busy = np.mean(guide.steps, axis=(0, 1)) - 1
        width = max(plan.tile // guide.scale // 8, 1)
        slow = guide.sums(np.concatenate([guide.features, busy[None]]), np.full((width, width), 1 / width**2))
        unusual = np.roll(np.square(slow).sum(axis=0), width // 2, (0, 1))
        self.texel_costs = CONTRAST * np.square(guide.features).sum(axis=0) + UNUSUAL * unusual


class Picker:
    """Picks the patches of one slot, each in the light of those before it."""

    def __init__(self, search: Search, slot: Slot) -> None:
        self.search, self.slot = search, slot
        weights = reduced(slot.overlap[..., None].astype(np.float32), search.guide.scale)[0]
        self.weights = weights / max(weights.sum(), 1)
        self.overlapping = np.flatnonzero(slot.overlap)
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
        return self._aligned(place * guide.scale, under)

    def _lasting_costs(self) -> Array:
        search, guide, slot, shape = self.search, self.search.guide, self.slot, self.weights.shape
        offset = [each // guide.scale for each in slot.offset]
        costs = guide.sums(search.texel_costs, np.full(shape, 1 / self.weights.size) if slot.borders else self.weights)
        for axis in slot.borders:
            border = np.zeros(shape)
            border.swapaxes(0, axis)[-offset[axis]] = 1 / shape[1 - axis]
            excess = guide.sums(guide.steps[axis], border) - BORDER_STEP
            costs += np.maximum(ROUGH_BORDER * excess, -SMOOTH_BORDER * excess).mean(axis=0)
        costs += CHANCE * search.random.standard_normal(guide.shape)
        return np.where(np.roll(search.allowed, offset, (0, 1)), costs, np.inf).astype(np.float32)

    def _aligned(self, start: Array, under: Array) -> Array:
        """To the very texel, since a joint that is one off shows. Borders follow the anchor, and centres them."""
        search, exemplar, slot = self.search, self.search.exemplar, self.slot
        start = start + np.array(slot.offset) % search.guide.scale
        if not slot.borders:
            rows, columns = np.divmod(search.random.choice(self.overlapping, PROBES), under.shape[2])
            wanted = under[:, rows, columns]
        elif search.phase:
            probes = search.random.integers(slot.overlap.shape, size=(PROBES, 2))
            rows, columns = probes.T
            wanted = exemplar.at(*(search.phase.anchor + (probes + slot.offset) % search.tile).T)
        else:
            return start
        around, step = np.mgrid[-1:2, -1:2].reshape(2, 9).T, search.guide.scale
        while step := step // 2:
            tried = start + around * step
            found = exemplar.at(tried[:, :1] + rows, tried[:, 1:] + columns)
            errors = np.einsum("ctp,c->t", np.square(found - wanted[:, None]), np.square(exemplar.weights))
            roughness = sum(self._roughness(tried, axis) for axis in slot.borders)
            start = tried[(errors / PROBES / len(exemplar.maps) + roughness).argmin()]
        return start

    def _roughness(self, starts: Array, axis: int) -> Array:
        """For each start, the cost of the step across the border that it gives."""
        exemplar, slot = self.search.exemplar, self.slot
        line = np.zeros((2, slot.overlap.shape[1 - axis]), int)
        line[axis], line[1 - axis] = -slot.offset[axis], np.arange(line.shape[1])
        after = starts.T[..., None] + line[:, None]
        steps = abs(exemplar.at(*after) - exemplar.at(*(after - np.eye(2, dtype=int)[axis, :, None, None])))
        by_map = np.array([steps[channels].mean(axis=(0, 2)) for channels in exemplar.channels.values()])
        return ROUGH_BORDER * np.maximum(by_map / self.search.guide.mean_steps[axis, :, None] - 1, 0).mean(axis=0)
