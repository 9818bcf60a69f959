"""The user's own model: a few blades to scatter, or a field that is grown already."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import followed, group_max, group_means, group_min
from ...core.mesh import Mesh, area_vectors
from ...core.targets import Target
from ...scene.merge import merged
from ...scene.model import Model
from ..common.parts import Parts, loose_parts
from ..common.plants.carrying import carried
from ..common.plants.finding import found_skeleton
from ..common.plants.shapes import Shapes, shapes_of
from ..common.plants.skeleton import Skeleton
from ..common.plants.spines import off_spines
from ..common.plants.storing import for_uvs
from ..declaration import Sources
from .settings import SourceIs
from .stock import Stock, standing_at, stock_of

WEIGHT = "weight"
"""A custom property of an object, after `bakehouse_`."""
TINT = "Tint"
FEW = 32
"""A field has more plants than this."""
TALLEST = 5.0
"""In metres. A blade that is longer, and longer than its patch is wide, is in the wrong unit."""
FOOT = 0.02
"""The lowest share of a blade, whose middle is its root."""


@dataclass(frozen=True)
class Field:
    stock: Stock
    roots: Array
    soil: Mesh | None
    """Whatever in it is no plant: its own ground, and stones."""


class Artwork:
    """The main source, about the origin that the bake has."""

    def __init__(self, sources: Sources, target: Target) -> None:
        main, ground = sources.main, sources.named.get("ground")
        self.model: Model = replace(main, origin=ground.origin * ground.scale / main.scale) if ground else main
        source = merged(self.model)
        mesh, self.owners = carried(self.model, source.mesh, target)[0], source.owners
        white = np.broadcast_to(np.float32(1), (len(mesh.triangles), 3, 4))
        name, first = next(iter(mesh.colors.items()), (TINT, white))
        self.has_colors = bool(mesh.colors)
        self.mesh = replace(mesh, colors=mesh.colors | {f"{name[:48]} untinted" if mesh.colors else name: first})
        """Its first colours are there to be tinted. If they are the artist's, a copy comes last."""

    @cached_property
    def pieces(self) -> Parts:
        return loose_parts(self.mesh, self.owners)

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.pieces)

    @cached_property
    def plants(self) -> Skeleton:
        """As Pivot Painter finds them, unless all are plainly blades on level ground."""
        mesh, shapes = self.mesh, self.shapes
        is_level = abs(shapes.lowest - np.median(shapes.lowest)) < FOOT * shapes.lengths
        if (is_level & shapes.is_slender & (shapes.rises > 0.2 * shapes.lengths)).all():
            return standing_at(self.pieces, _feet(self.pieces, shapes), shapes.is_slender)
        return for_uvs(mesh, found_skeleton(mesh, self.owners, self._origins(), loose=shapes)).limited(1)

    @property
    def count(self) -> int:
        """Of the plants that it has as a field."""
        return int(np.sum(~self.plants.is_still))

    def is_field(self, choice: SourceIs) -> bool:
        """Under `auto`, a field has no weights, and many plants: as objects, or spread wider than a tuft's blades."""
        if choice != SourceIs.AUTO:
            return choice == SourceIs.FIELD
        parts = self.model.parts
        has_weights = any(WEIGHT in part.properties for part in parts)
        if (has_weights and not any(part.is_instance for part in parts)) or self.pieces.count <= FEW:
            return False
        owners = self.pieces.of_parts(self.owners)
        widths = [
            group_max(owners, each, len(parts)) - group_min(owners, each, len(parts))
            for each in self.pieces.centers.T[:2]
        ]
        return bool(len(parts) > FEW or np.max(widths) > 2 * np.quantile(self.shapes.rises, 0.9)) and self.count > FEW

    def as_blades(self, room: float) -> tuple[Stock, Array]:
        """Each object is one shape, together with its children. Also gives their weights."""
        objects, mesh = self.model.parts, self.mesh
        parents = np.array([index if part.parent < 0 else part.parent for index, part in enumerate(objects)])
        tops, of_part = np.unique(followed(parents), return_inverse=True)
        wholes = Parts.labelled(mesh.positions, mesh.triangles, of_part[self.owners])
        shapes, weights = shapes_of(wholes), np.array([objects[top].properties.get(WEIGHT, 1.0) for top in tops])
        for top, weight, rise, length in zip(tops, weights, shapes.rises, shapes.lengths, strict=True):
            _require_blade(objects[top].name, weight, rise, length, room)
        if not weights.any():
            raise InputError("Every blade has a bakehouse_weight of 0. Give one of them more.")
        feet, origins = _feet(wholes, shapes), self._origins()[tops]
        # An origin a little above the foot is the artist's way of saying how deep the blade is planted.
        is_meant = np.linalg.norm(origins - feet, axis=1) < 0.2 * shapes.rises
        roots = np.where(is_meant[:, None], origins, feet)
        skeleton = standing_at(wholes, roots, shapes.is_slender | shapes.is_stem)
        return stock_of(mesh, skeleton, self._spreads()), weights

    def as_field(self) -> Field:
        mesh, skeleton = self.mesh, self.plants
        is_soil = skeleton.is_still[skeleton.of_triangle]
        if self.count < 2:
            raise InputError("It has no two blades to cluster. Use --source-is blades, or give it as --ground.")
        if not is_soil.any():
            return Field(stock_of(mesh, skeleton, self._spreads()), skeleton.pivots, None)
        plants, labels = np.unique(skeleton.of_triangle[~is_soil], return_inverse=True)
        grass = mesh.picked(~is_soil)
        soil = mesh.picked(is_soil)
        has_top = abs(area_vectors(soil.positions[soil.triangles])[:, 2]).sum() > 1e-6 * np.ptp(soil.positions) ** 2
        parts = Parts.labelled(grass.positions, grass.triangles, labels)
        standing = standing_at(parts, skeleton.pivots[plants], skeleton.is_slender[plants])
        return Field(stock_of(grass, standing, self._spreads()[~is_soil]), standing.pivots, soil if has_top else None)

    def _spreads(self) -> Array:
        return off_spines(self.shapes, self.shapes.is_upright).astype(np.float32).take(self.pieces.triangles, axis=0)

    def _origins(self) -> Array:
        return (np.array([part.matrix[:3, 3] for part in self.model.parts]) - self.model.origin) * self.model.scale


def artwork_of(sources: Sources, target: Target) -> Artwork | None:
    """A source that is only the ground again, as when that was selected, is none."""
    ground = sources.named.get("ground")
    if not sources.main or (ground and np.array_equal(ground.points(), sources.main.points())):
        return None
    return Artwork(sources, target)


def _feet(parts: Parts, shapes: Shapes) -> Array:
    is_foot = parts.points[:, 2] <= (shapes.lowest + FOOT * shapes.rises)[parts.of_point]
    return group_means(parts.of_point, parts.points, is_foot * 1.0, parts.count)


def _require_blade(name: str, weight: float, rise: float, length: float, room: float) -> None:
    if not 0 <= weight < np.inf:
        raise InputError(f"Object {name!r} has a bakehouse_weight of {weight:g}. Give it 0 or more.")
    if weight and (rise <= 1e-3 * length or (length > room and rise < 0.25 * length)):
        raise InputError(f"Object {name!r} lies flat, unlike a blade. Stand it up along Z, or give it as --ground.")
    if weight and length > max(TALLEST, room):
        raise InputError(
            f"Object {name!r} is {length:,.3g} m long, on a patch of {room:,.3g} m. "
            f"Bring it to its real size with --scale; {0.5 / length:.2g} would make it half a metre."
        )
