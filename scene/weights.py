"""Painted weights: a mesh's vertex groups and attributes, as one number at each corner.

Python can read a vertex group only one vertex at a time, so Geometry Nodes copy it into an attribute.
"""

from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from . import meshes
from .nodes import Nodes
from .scratch import add_object, remove

COPY = "bakehouse_weight_copy"
NUMBERS = ("FLOAT", "INT", "INT8", "BOOLEAN", "FLOAT_COLOR", "BYTE_COLOR")
STRUCTURE = ("material_index", "sharp_face", "sharp_edge")


def group_names(mesh: bpy.types.Mesh) -> list[str]:
    """The mesh holds them, but only an object tells."""
    holder = bpy.data.objects.new("Weights", mesh)
    names = [group.name for group in holder.vertex_groups]
    bpy.data.objects.remove(holder)
    return names


def weight_names(mesh: Any) -> list[str]:
    attributes = (each.name for each in mesh.attributes if each.data_type in NUMBERS)
    return group_names(mesh) + [name for name in attributes if not (name.startswith(".") or name in STRUCTURE)]


def corner_weights(mesh: bpy.types.Mesh, name: str) -> Array:
    """For each of the faces' corners. A colour gives its brightness, and a name that the mesh lacks gives 0."""
    tree: Any = bpy.data.node_groups.new("Weights", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    nodes = Nodes(tree)
    weight, geometry = nodes.value("GeometryNodeInputNamedAttribute", name), nodes.value("NodeGroupInput")
    stored = nodes.value("GeometryNodeStoreNamedAttribute", geometry, None, COPY, weight, domain="CORNER")
    nodes.add("NodeGroupOutput", stored)
    scene: Any = bpy.data.scenes.new("Weights")
    holder: Any = add_object(scene.collection, "Weights", mesh)
    holder.modifiers.new("Weights", "NODES").node_group = tree
    scene.view_layers[0].update()
    copy = holder.evaluated_get(scene.view_layers[0].depsgraph).data.attributes[COPY]
    values = meshes.read(copy.data, "value").ravel()
    remove([scene, holder, tree])
    return np.asarray(values)
