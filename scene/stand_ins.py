"""Scratch geometry that stands where a model's parts do, with other materials.

The parts are Geometry Nodes instances. As objects, thousands would take minutes to make, and none could be sheared.
"""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from . import meshes, versions
from .model import Model
from .nodes import geometry_nodes

WHICH, MATRIX = "bakehouse_mesh", "bakehouse_matrix"


def add_stand_ins(
    collection: bpy.types.Collection, model: Model, materials: Mapping[bpy.types.Material | None, bpy.types.Material]
) -> dict[bpy.types.Mesh, bpy.types.Mesh]:
    """Gives the copy that stands in for each of the model's meshes."""
    copies = {mesh: mesh.copy() for mesh in model.meshes()}
    prototypes, dresser = bpy.data.collections.new("Source meshes"), meshes.Dresser()
    for number, (mesh, copy) in enumerate(copies.items()):
        dresser.dress(copy, [materials[used] for used in mesh.materials])
        versions.keep_hard_normals(copy)
        prototypes.objects.link(bpy.data.objects.new(f"Source mesh {number:07}", copy))  # Picked in order of name.
    instancer = bpy.data.objects.new("Source", _placements(model))
    modifier: Any = instancer.modifiers.new("Parts", "NODES")
    modifier.node_group = _instancing(prototypes)
    collection.objects.link(instancer)
    return copies


def _placements(model: Model) -> bpy.types.Mesh:
    """A vertex for each part, whose attributes its instance takes over."""
    points: Any = bpy.data.meshes.new("Source parts")
    points.vertices.add(len(model.parts))
    numbers = {mesh: number for number, mesh in enumerate(model.meshes())}
    points.attributes.new(WHICH, "INT", "POINT").data.foreach_set("value", [numbers[part.mesh] for part in model.parts])
    matrices = np.array([part.matrix.T for part in model.parts])
    meshes.write(points.attributes.new(MATRIX, "FLOAT4X4", "POINT").data, "value", matrices)
    for name in sorted({name for part in model.parts for name in part.inputs}):
        values = np.array([part.inputs.get(name, (0, 0, 0, 0)) for part in model.parts])
        meshes.write(points.attributes.new(name, "FLOAT_COLOR", "POINT").data, "color", values)
    return points


def _instancing(prototypes: bpy.types.Collection) -> bpy.types.NodeTree:
    nodes = geometry_nodes("Source parts")
    which, matrix = (
        nodes.value("GeometryNodeInputNamedAttribute", name, data_type=kind)
        for name, kind in ((WHICH, "INT"), (MATRIX, "FLOAT4X4"))
    )
    choices = nodes.value("GeometryNodeCollectionInfo", prototypes, True, True)
    instances = nodes.value("GeometryNodeInstanceOnPoints", nodes.value("NodeGroupInput"), None, choices, True, which)
    nodes.add("NodeGroupOutput", nodes.value("GeometryNodeSetInstanceTransform", instances, None, matrix))
    return nodes.tree
