"""From the user's objects to Curves, as a render would evaluate them. A curve needs no faces for this."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.curves import Curves, Pieces
from ..core.errors import InputError
from ..core.placement import Placement
from ..core.poses import placed_points
from . import meshes
from .digest import digest, far_places
from .evaluating import evaluate_for_render
from .extract import NoFacesError, extract, metres_per_unit, origin_among, own_properties
from .nodes import geometry_nodes
from .selection import lineage

CURVE_TYPES = ("CURVE", "CURVES")
RADIUS = "bakehouse_radius"
MOST_PIECES = 1_000_000


def read_curves(
    source: bpy.types.Scene, objects: Sequence[bpy.types.Object], placement: Placement, *, needs_materials: bool = True
) -> Curves:
    """Call it inside `scratch_data`. A curve object counts as its line alone, whatever its bevel."""
    owners = [item for item in objects if item.type in CURVE_TYPES or item.instance_collection or _has_nodes(item)]
    lines = _lines(source, owners)
    for item, (ends, radii) in lines.items():
        if not (np.isfinite(ends).all() and np.isfinite(radii).all()):
            raise InputError(f"The curve {item.name!r} has coordinates that are not numbers. Delete those points.")
    if (count := sum(len(ends) for ends, _ in lines.values())) > MOST_PIECES:
        raise InputError(f"Its curves have {count:,} pieces, and the limit is {MOST_PIECES:,}. Lower their resolution.")
    try:
        solids = [item for item in objects if item.type not in CURVE_TYPES]
        model = extract(source, solids, placement, needs_materials=needs_materials)
    except NoFacesError:
        model = None
    if not (lines or model):
        raise InputError("There are no curves and no faces to bake. Pick curves, or obstacles that render.")
    ends = np.concatenate([np.zeros((0, 2, 3)), *(ends for ends, _ in lines.values())])
    radii = np.concatenate([np.zeros(0), *(radii for _, radii in lines.values())])
    origin = model.origin if model else _origin(placement, set(lines), ends)
    scale, properties = metres_per_unit(source) * placement.scale, list(map(own_properties, lines))
    whose = np.repeat(np.arange(len(lines)), [len(ends) for ends, _ in lines.values()])
    pieces = Pieces((ends - origin) * scale, radii, whose)
    each = (digest(*line, own) for line, own in zip(lines.values(), properties, strict=True))
    summed = digest(*sorted(each), origin, np.array([scale]), *(far_places(pieces.ends) if lines else ()))
    return Curves(pieces, properties, origin, scale, summed, model)


def _has_nodes(item: bpy.types.Object) -> bool:
    return any(each.type == "NODES" for each in item.modifiers)


def _origin(placement: Placement, owners: set[bpy.types.Object], ends: Array) -> Array:
    locations = {each: np.array(each.matrix_world, np.float64)[:3, 3] for item in owners for each in lineage(item)}
    return origin_among(placement.origin, owners, locations, ends.min(axis=(0, 1)), ends.max(axis=(0, 1)))


def _lines(source: bpy.types.Scene, owners: list[bpy.types.Object]) -> dict[bpy.types.Object, tuple[Array, Array]]:
    """For each object that has any: its pieces in the world, and their radii."""
    readers = {_reader(bare := _bare(item)): (item, bare) for item in owners}
    lines: dict[bpy.types.Object, tuple[Array, Array]] = {}

    def collect(depsgraph: bpy.types.Depsgraph) -> None:
        for reader, (item, bare) in readers.items():
            wire: Any = reader.evaluated_get(depsgraph).data
            if len(wire.edges):
                edges = meshes.read(wire.edges, "vertices", 2, np.int32)
                matrix = np.array(bare.evaluated_get(depsgraph).matrix_world, np.float64)
                # The radius of hair, or of what nodes make, is a thickness in metres and no factor.
                radii = meshes.read(wire.attributes[RADIUS].data, "value")[edges, 0].mean(axis=1)
                points = placed_points(meshes.positions(wire), matrix[None])[0]
                lines[item] = points[edges], radii if item.type == "CURVE" else np.ones_like(radii)

    if readers:
        evaluate_for_render(source, list(readers), collect)
    return lines


def _bare(item: Any) -> bpy.types.Object:
    """A curve with a bevel or a fill is a mesh by the time that nodes see it. Its copy has neither."""
    if item.type != "CURVE":
        return item
    copy = item.copy()
    copy.data = curve = item.data.copy()
    curve.bevel_mode, curve.bevel_depth, curve.extrude = "ROUND", 0.0, 0.0
    if curve.dimensions == "2D":
        curve.fill_mode = "NONE"
    return copy


def _reader(item: bpy.types.Object) -> bpy.types.Object:
    """An object whose edges are the other's curves, in that one's space."""
    nodes = geometry_nodes("Curves")
    whole = nodes.value("GeometryNodeRealizeInstances", nodes.add("GeometryNodeObjectInfo", item).outputs["Geometry"])
    curves = nodes.add("GeometryNodeSeparateComponents", whole).outputs["Curve"]
    noted = nodes.value("GeometryNodeStoreNamedAttribute", curves, None, RADIUS, nodes.value("GeometryNodeInputRadius"))
    nodes.add("NodeGroupOutput", nodes.value("GeometryNodeCurveToMesh", noted))
    reader = bpy.data.objects.new("Curves", bpy.data.meshes.new("Curves"))
    modifier: Any = reader.modifiers.new("Curves", "NODES")
    modifier.node_group = nodes.tree
    return reader
