"""Painted weights: a mesh's vertex groups and attributes, as one number at each corner.

Python can read a vertex group only one vertex at a time, so Geometry Nodes copy it into an attribute.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array, blocks
from . import meshes
from .nodes import geometry_nodes
from .scratch import add_object, remove

COPY = "bakehouse_weight_copy"
NUMBERS = ("FLOAT", "INT", "INT8", "BOOLEAN", "FLOAT_COLOR", "BYTE_COLOR")
GROUPS_AT_ONCE = 64
STRUCTURE = ("material_index", "sharp_face", "sharp_edge")


def group_names(mesh: bpy.types.Mesh) -> list[str]:
    return groups_by_mesh([mesh])[mesh]


def groups_by_mesh(asked: Sequence[bpy.types.Mesh]) -> dict[bpy.types.Mesh, list[str]]:
    """A mesh holds their names, but only an object tells. One serves all, since removing it searches the whole file."""
    if not asked:
        return {}
    holder, names = bpy.data.objects.new("Weights", asked[0]), {}
    for mesh in asked:
        holder.data = mesh
        names[mesh] = [group.name for group in holder.vertex_groups]
    bpy.data.objects.remove(holder)
    return names


def weight_names(mesh: Any) -> list[str]:
    attributes = (each.name for each in mesh.attributes if each.data_type in NUMBERS)
    return group_names(mesh) + [name for name in attributes if not (name.startswith(".") or name in STRUCTURE)]


def corner_weights(mesh: bpy.types.Mesh, name: str) -> Array:
    """For each of the faces' corners. A colour gives its brightness, and a name that the mesh lacks gives 0."""
    with _copied(mesh, [name], "CORNER") as (values,):
        return values


def vertex_weights(mesh: bpy.types.Mesh, names: Sequence[str]) -> tuple[Array, Array, Array]:
    """Every weight above 0 in these groups: its vertex, its group's place among them, and itself."""
    found = [(np.empty(0, int), np.empty(0, int), np.empty(0, np.float32))]
    for some in blocks(len(names), GROUPS_AT_ONCE):
        with _copied(mesh, names[some], "POINT") as columns:
            for group, values in enumerate(columns, some.start):
                held = np.flatnonzero(values > 0)
                found.append((held, np.full(len(held), group), values[held]))
    vertices, groups, weights = map(np.concatenate, zip(*found, strict=True))
    return vertices, groups, weights


@contextmanager
def _copied(mesh: bpy.types.Mesh, names: Sequence[str], domain: str) -> Iterator[Iterator[Array]]:
    nodes = geometry_nodes("Weights")
    geometry = nodes.value("NodeGroupInput")
    for index, name in enumerate(names):
        weight = nodes.value("GeometryNodeInputNamedAttribute", name)
        geometry = nodes.value(
            "GeometryNodeStoreNamedAttribute", geometry, None, f"{COPY}{index}", weight, domain=domain
        )
    nodes.add("NodeGroupOutput", geometry)
    scene: Any = bpy.data.scenes.new("Weights")
    holder: Any = add_object(scene.collection, "Weights", mesh)
    holder.modifiers.new("Weights", "NODES").node_group = nodes.tree
    scene.view_layers[0].update()
    copies = holder.evaluated_get(scene.view_layers[0].depsgraph).data.attributes
    yield (meshes.read(copies[f"{COPY}{index}"].data, "value").ravel() for index in range(len(names)))
    remove([scene, holder, nodes.tree])
