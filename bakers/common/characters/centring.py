"""A model moved to the world's origin, where Cycles' single floats are fine enough to tell its surfaces apart."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....core.arrays import Array
from ....core.poses import placed
from ....scene.materials import used_nodes
from ....scene.model import Model
from ....scene.nodes import Nodes

PLACES = {"NEW_GEOMETRY": "Position", "OBJECT_INFO": "Location"}
"""The nodes' outputs that are points of the world."""


def centred(model: Model, middle: Array) -> Model:
    """With this point of bake space at the origin of both spaces. Its materials still see the world as it was."""
    away = model.to_world(middle)
    readers = [each for each in model.materials() if any(map(_reads_world, used_nodes(each, model.engine)))]
    moved = {each: _moved(each, away) for each in readers}
    meshes = {mesh: _wearing(mesh, moved) for mesh in model.meshes()}
    parts = [replace(part, mesh=meshes[part.mesh], matrix=placed(-away) @ part.matrix) for part in model.parts]
    return replace(model, parts=parts, origin=np.zeros(3))


def _reads_world(node: Any) -> bool:
    if node.type in PLACES:
        return node.outputs[PLACES[node.type]].is_linked
    if node.type == "VECT_TRANSFORM":
        return node.vector_type == "POINT" and (node.convert_from == "OBJECT") != (node.convert_to == "OBJECT")
    return node.type == "TEX_COORD" and node.object is not None


def _wearing(mesh: Any, materials: dict[Any, Any]) -> Any:
    if not any(each in materials for each in mesh.materials):
        return mesh
    copy = mesh.copy()
    for index, each in enumerate(mesh.materials):
        copy.materials[index] = materials.get(each, each)
    return copy


def _moved(material: Any, away: Array) -> Any:
    copy = material.copy()
    trees = [copy.node_tree]
    for tree in trees:
        for node in list(tree.nodes):
            if getattr(node, "node_tree", None):
                node.node_tree = node.node_tree.copy()
                trees.append(node.node_tree)
            elif _reads_world(node):
                _make_up_for(Nodes(tree), node, away)
    return copy


def _make_up_for(nodes: Nodes, node: Any, away: Array) -> None:
    shift = tuple(away.tolist())
    if node.type == "TEX_COORD":
        frame = bpy.data.objects.new("Texture space", None)
        place = placed(-away) @ np.array(node.object.matrix_world)
        frame.matrix_world, node.object = Matrix(place.tolist()), frame
    elif node.type == "VECT_TRANSFORM" and node.convert_to == "OBJECT":
        given = node.inputs[0]
        point = given.links[0].from_socket if given.links else tuple(given.default_value)
        nodes.feed(given, nodes.vector("SUBTRACT", point, shift))
    else:
        output = node.outputs[PLACES.get(node.type, 0)]
        for socket in [link.to_socket for link in output.links]:
            nodes.feed(socket, nodes.vector("ADD", output, shift))
