"""The user's own model: a few blades to scatter, or a field that is grown already."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import followed, group_max, group_means, group_min
from ...core.mesh import Mesh
from ...core.targets import Target
from ...scene.merge import Merged, merged
from ...scene.model import Model
from ..common.parts import Parts, loose_parts
from ..common.plants.carrying import carried
from ..common.plants.finding import found_skeleton
from ..common.plants.shapes import shapes_of
from ..common.plants.storing import for_uvs
from .settings import SourceIs
from .stock import Stock, standing_at, stock_of

WEIGHT = "weight"
"""A custom property of an object, after `bakehouse_`."""
TINT = "Tint"
FEW = 32
"""More objects than this are a field, and fewer loose parts are not."""
FOOT = 0.02
"""The lowest share of a blade, whose middle is its root."""


@dataclass(frozen=True)
class Field:
    stock: Stock
    roots: Array
    soil: Mesh | None
    """Whatever in it is no plant: its own ground, and stones."""


def source_mesh(model: Model, target: Target) -> Merged:
    """Its first colours are there to be tinted: a copy of the artist's first, or white."""
    source = merged(model)
    mesh, _ = carried(model, source.mesh, target)
    white = np.broadcast_to(np.float32(1), (len(mesh.triangles), 3, 4))
    (name, first), *others = (mesh.colors or {TINT: white}).items()
    kept = {f"{name[:48]} untinted": first} if mesh.colors else {}
    return replace(source, mesh=replace(mesh, colors={name: first, **dict(others), **kept}))


def is_field(model: Model, source: Merged, choice: SourceIs) -> bool:
    """Under `auto`, a field has no weights, and many parts that are spread wider than a tuft's."""
    if choice != SourceIs.AUTO:
        return choice == SourceIs.FIELD
    if len(model.parts) > FEW:
        return any(part.is_instance for part in model.parts) or not _has_weights(model)
    if _has_weights(model):
        return False
    parts = loose_parts(source.mesh, source.owners)
    owners = np.empty(parts.count, np.intp)
    owners[parts.of_triangle] = source.owners
    heights = _ranges(parts.of_point, parts.points[:, 2], parts.count)
    widths = np.maximum(*(_ranges(owners, each, len(model.parts)) for each in parts.centers.T[:2]))
    return parts.count > FEW and bool(widths.max() > 2 * np.quantile(heights, 0.9))


def blades_of(model: Model, source: Merged) -> tuple[Stock, Array]:
    """Each object is one shape, together with its children. Also gives their weights."""
    parents = np.array([index if part.parent < 0 else part.parent for index, part in enumerate(model.parts)])
    tops, of_part = np.unique(followed(parents), return_inverse=True)
    mesh, labels = source.mesh, of_part[source.owners]
    parts = Parts.labelled(mesh.positions, mesh.triangles, labels)
    shapes = shapes_of(parts)
    weights = np.array([model.parts[top].properties.get(WEIGHT, 1.0) for top in tops])
    for top, weight, rise, length in zip(tops, weights, shapes.rises, shapes.lengths, strict=True):
        name = model.parts[top].name
        if not 0 <= weight < np.inf:
            raise InputError(f"Object {name!r} has a bakehouse_{WEIGHT} of {weight:g}. Give it 0 or more.")
        if weight and rise <= 1e-3 * length:
            raise InputError(f"Object {name!r} lies flat. Stand it up along Z, or give it as --ground.")
    if not weights.any():
        raise InputError(f"Every blade has a bakehouse_{WEIGHT} of 0. Give one of them more.")
    is_foot = parts.points[:, 2] <= (shapes.lowest + FOOT * shapes.rises)[parts.of_point]
    feet = group_means(parts.of_point, parts.points, is_foot * 1.0, len(tops))
    origins = _origins(model)[tops]
    # An origin a little above the foot is the artist's way of saying how deep the blade is planted.
    is_meant = np.linalg.norm(origins - feet, axis=1) < 0.2 * shapes.rises
    roots = np.where(is_meant[:, None], origins, feet)
    return stock_of(mesh, standing_at(mesh, labels, roots, shapes.is_slender | shapes.is_stem)), weights


def field_of(model: Model, source: Merged) -> Field:
    """Its plants are found as Pivot Painter finds them. A flower's petals ride on its stalk."""
    skeleton = for_uvs(source.mesh, found_skeleton(source.mesh, source.owners, _origins(model))).limited(1)
    if skeleton.is_still.all():
        raise InputError("Nothing in it stands up like a blade. If it is the ground, give it as --ground.")
    if not skeleton.is_still.any():
        return Field(stock_of(source.mesh, skeleton), skeleton.pivots, None)
    is_soil, plants = skeleton.is_still[skeleton.of_triangle], ~skeleton.is_still
    mesh, labels = source.picked(~is_soil).mesh, (np.cumsum(plants) - 1)[skeleton.of_triangle[~is_soil]]
    standing = standing_at(mesh, labels, skeleton.pivots[plants], skeleton.is_slender[plants])
    return Field(stock_of(mesh, standing), standing.pivots, source.picked(is_soil).mesh)


def _has_weights(model: Model) -> bool:
    return any(WEIGHT in part.properties for part in model.parts)


def _origins(model: Model) -> Array:
    return (np.array([part.matrix[:3, 3] for part in model.parts]) - model.origin) * model.scale


def _ranges(labels: Array, values: Array, count: int) -> Array:
    return group_max(labels, values, count) - group_min(labels, values, count)
