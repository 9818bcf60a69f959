"""The source as parts that can go, with the pivot data that it has or is given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_max, group_means, group_min
from ...core.mesh import Mesh
from ...core.targets import Target
from ...scene.merge import Merged
from ...scene.model import Model
from ..common.parts import Parts, loose_parts
from ..common.plants.carrying import as_stored, carried
from ..common.plants.choices import Hierarchy
from ..common.plants.decoding import decoded
from ..common.plants.hierarchy import skeleton_of
from ..common.plants.motion import motion_of
from ..common.plants.shapes import Shapes, shapes_of
from ..common.plants.skeleton import Skeleton
from ..common.plants.storing import WindData, for_uvs, in_uvs


@dataclass(frozen=True)
class Plant:
    mesh: Mesh
    skeleton: Skeleton
    wind: WindData | None
    shapes: Shapes
    """Of the mesh's loose parts."""

    @property
    def pieces(self) -> Parts:
        """An element may be several loose parts, as a flower is, or a share of one, as a welded branch is."""
        return self.shapes.parts

    @cached_property
    def centers(self) -> Array:
        return group_means(self.skeleton.of_triangle, self.pieces.middles, self.pieces.areas, self.skeleton.count)

    @cached_property
    def spans(self) -> Array:
        return self.skeleton.spans(self.mesh)

    @cached_property
    def is_fixed(self) -> Array:
        """What never goes: limbs of one skin, which would leave holes; the ground and pots; and what bears those."""
        skeleton, pieces, labels = self.skeleton, self.pieces, self.skeleton.of_triangle
        first, last = (each(pieces.of_triangle, labels, pieces.count) for each in (group_min, group_max))
        is_fixed = group_max(labels, (first != last)[pieces.of_triangle], skeleton.count) > 0
        if skeleton.is_still.mean() <= 0.5:  # Where most parts are still, as pebbles are, those are what is thinned.
            is_fixed |= skeleton.is_still
        for level in range(int(skeleton.levels.max()), 0, -1):
            is_fixed[skeleton.parents[is_fixed & (skeleton.levels == level)]] = True
        return is_fixed

    @cached_property
    def tips(self) -> Array:
        """The elements that can go and bear none: blades and leaves."""
        return np.flatnonzero(~self.is_fixed & ~self.skeleton.has_children)

    @cached_property
    def is_field(self) -> bool:
        """Most parts stand on the ground, and far apart for their size. In a tuft they share their roots."""
        roots = self.tips[self.skeleton.levels[self.tips] == 0]
        if len(roots) <= len(self.tips) / 2:
            return False
        width, depth, height = np.ptp(self.skeleton.pivots[roots], axis=0)
        return bool(min(width, depth) > 2 * max(np.median(self.spans[roots]), height))

    @cached_property
    def places(self) -> Array:
        """The point that stands for each element, in judging how evenly they are spread."""
        stands = (self.skeleton.levels == 0) & self.is_field
        return np.where(stands[:, None], self.skeleton.pivots, self.centers)


def plant_of(model: Model, source: Merged, hierarchy: Hierarchy, seed: int, target: Target) -> Plant:
    mesh, wind = swaying(model, source.mesh, target)
    shapes = shapes_of(loose_parts(mesh, source.owners))
    if wind:
        return Plant(mesh, decoded(as_stored(mesh, wind, target)), wind, shapes)
    found = skeleton_of(model, replace(source, mesh=mesh), hierarchy, shapes)
    blades = for_uvs(mesh, found).ordered()
    # Blades need only two more numbers to sway. For a tree or a bush, those would cost the pivots of its leaves.
    if blades.levels.any() or blades.count < 0.5 * found.count:
        return Plant(mesh, found.ordered(), None, shapes)
    randoms = np.random.default_rng(seed).random(blades.count)
    return Plant(mesh, blades, in_uvs(mesh, blades, motion_of(mesh, blades), randoms), shapes)


def swaying(model: Model, mesh: Mesh, target: Target) -> tuple[Mesh, WindData | None]:
    """The mesh without an earlier bake's data, and that data if the wind can read it."""
    mesh, wind = carried(model, mesh, target)
    return mesh, wind if wind and "sway" in wind.vertex_data else None
