"""Quilts Wang tiles from patches of the source, in three layers.

A square lies over each corner. A strip lies along each edge, and is cut into the squares at its ends. Each tile's
centre is then cut into its four strips. A strip is one piece of the source that a border runs through, so tiles that
share it meet as the source's own texels do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...core.texture import Content
from .cuts import Side, kept_by_cuts
from .exemplar import Exemplar
from .membrane import blend
from .picker import Picker, Search, Slot
from .plan import Plan

DEPTH_COST = 0.6
"""All that a deep cut leaves is shared between tiles."""
JOINT_DEPTH_COST = 6.0
"""A cut that strays from a joint runs into the next course."""


@dataclass(frozen=True)
class Quilt:
    atlases: dict[str, Array]
    centers: Array
    """Over the atlas: the texels that are a tile's own. Their outline is the cut."""
    origins: Array
    """For each tile, the source's row and column of its top left corner, had its centre reached that far."""


def quilt(exemplar: Exemplar, plan: Plan, types: Mapping[str, Any], seed: int, progress: Progress) -> Quilt:
    """`types` gives each atlas's type of texel."""
    layout, tile, reach = plan.layout, plan.tile, plan.reach
    search = Search(exemplar, plan, np.random.default_rng(seed))
    corners = _corners(search, plan)
    upright, level = (_strips(search, plan, corners, axis) for axis in (0, 1))
    size = layout.side * tile
    atlases = {role: np.empty((size, size, each.pixels.shape[2]), types[role]) for role, each in exemplar.maps.items()}
    centers = np.empty((size, size), bool)
    origins = np.empty((layout.count, 2), int)
    grafter = _Grafter(search, plan, (0, 0), (tile, tile), list(Side), slice(plan.guard - 1, reach))
    frame = exemplar.blank((tile, tile))
    # The first tiles get the best patches, so they are not left to gather in the atlas's first row.
    for done, index in enumerate(search.random.permutation(layout.count)):
        for side, strips, color in zip(Side, (upright, upright, level, level), layout.edge_colors[index], strict=True):
            side.of(frame)[..., :reach] = side.of(strips[color])[..., reach:]
        place = tuple(slice(start * tile, (start + 1) * tile) for start in divmod(index, layout.side))
        planes, centers[place], origins[index] = grafter.graft(frame)
        exemplar.store(planes, {role: atlas[place] for role, atlas in atlases.items()})
        progress.report((done + 1) / layout.count)
    return Quilt(atlases, centers, origins % exemplar.shape)


def _corners(search: Search, plan: Plan) -> list[Array]:
    """By colour. Each is centred on its corner, and reaches as far along the edges as a strip's cut may."""
    half = 2 * plan.reach
    shape = 2 * half, 2 * half
    picker = Picker(search, Slot((-half, -half), np.zeros(shape, bool)))
    count = plan.layout.corner_colors.max() + 1
    return [search.exemplar.patch(picker.pick(search.exemplar.blank(shape)), shape) for _ in range(count)]


def _strips(search: Search, plan: Plan, corners: list[Array], axis: int) -> dict[int, Array]:
    """By colour, those that run down (axis 0) or across (axis 1)."""
    layout, reach = plan.layout, plan.reach
    if axis == 0:
        offset, shape, sides, ends = (0, -reach), (plan.tile, 2 * reach), (Side.NORTH, Side.SOUTH), [0, 2]
    else:
        offset, shape, sides, ends = (-reach, 0), (2 * reach, plan.tile), (Side.WEST, Side.EAST), [0, 1]
    # Within a reach of a corner the strips overlap each other, so there they must all be that corner's square.
    grafter = _Grafter(search, plan, offset, shape, sides, slice(reach - 1, 2 * reach))
    strips, under = {}, search.exemplar.blank(shape)
    for color, pair in dict(zip(layout.edge_colors[:, 2 * axis], layout.corner_colors[:, ends], strict=True)).items():
        for side, corner in zip(sides, pair, strict=True):
            side.of(under)[..., : 2 * reach] = side.of(corners[corner])[:, reach : 3 * reach, 2 * reach :]
        strips[color], _, _ = grafter.graft(under)
    return strips


def _fades(exemplar: Exemplar, plan: Plan) -> Array:
    """For each plane. Normals that are mostly grain fade sooner, since their mismatch, spread far, would be a tilt."""
    levels = np.full(len(exemplar.weights), plan.fade)
    for role, planes in exemplar.channels.items():
        is_grainy = exemplar.step_weights[planes.start] < exemplar.weights[planes.start]
        if exemplar.maps[role].content == Content.TANGENT_NORMAL and is_grainy:
            levels[planes] = max(plan.fade - 2, min(plan.fade, 1))
    return levels


class _Grafter:
    """Cuts patches into what lies along some of their sides, at a zone of depths."""

    def __init__(
        self,
        search: Search,
        plan: Plan,
        offset: tuple[int, int],
        shape: tuple[int, int],
        sides: Sequence[Side],
        zone: slice,
    ) -> None:
        self.exemplar, self.levels = search.exemplar, _fades(search.exemplar, plan)
        self.shape, self.zone = shape, zone
        # Only a centre has the tile's borders for its sides.
        joints = search.phase.joints if search.phase and not any(offset) else [None, None]
        on_joint = [each is not None for each in joints]
        self.sides = {side: JOINT_DEPTH_COST if on_joint[side.axis] else DEPTH_COST for side in sides}
        overlap, self.joints = np.zeros((2, *shape), bool)
        for side in sides:
            side.of(overlap)[:, : zone.stop] = True
            side.of(self.joints)[:, : zone.stop // 2] |= on_joint[side.axis]
        self.picker = Picker(search, Slot(offset, overlap))

    def graft(self, under: Array) -> tuple[Array, Array, Array]:
        """The planes with a new patch cut into them, where that patch shows, and where it is from."""
        start = self.picker.pick(under)
        patch = self.exemplar.patch(start, self.shape)
        kept = kept_by_cuts(patch, under, self.exemplar, self.sides, self.zone)
        if self.levels.any():
            blend(patch, under, kept, self.levels, self.exemplar.colors, self.joints)
        band = np.s_[..., : self.zone.stop]
        for side in self.sides:
            np.copyto(side.of(patch)[band], side.of(under)[band], where=~side.of(kept)[band])
        return patch, kept, start
