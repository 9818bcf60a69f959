"""Small buildings for the HLOD's tests."""

import bpy
import numpy as np
from build import linked, scatter_tree

from bakehouse.core.mesh import Mesh, halved
from bakehouse.core.voxels import voxel_surface
from bakehouse.scene import meshes

QUICK = {"size": 128, "proxy_size": 64, "proxy_triangles": 24}
QUICK_FLAGS = ("--size", 128, "--proxy-size", 64, "--proxy-triangles", 24)


def box(low, high):
    """(12, 3, 3)."""
    corners, quads = voxel_surface(np.ones((1, 1, 1), bool))
    return (low + corners * np.subtract(high, low))[halved(quads)].astype(float)


def mesh_of(triangles, material=None, name="Mesh"):
    """Split at every corner, as an importer may leave it."""
    mesh = meshes.to_blender(Mesh(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3)), name)
    if material:
        mesh.materials.append(material)
    return mesh


def slab(material=None, name="Slab", height=2.0):
    return mesh_of(box((-0.5, -0.1, 0), (0.5, 0.1, height)), material, name)


def row(*names, mesh=None):
    """Linked duplicates, side by side along X."""
    mesh = mesh or slab()
    return [linked(name, mesh, location=(index, 0, 0)) for index, name in enumerate(names)]


def prefab(name, *objects):
    """A collection that is in no scene, and takes these objects out of theirs."""
    collection = bpy.data.collections.new(name)
    for item in objects:
        bpy.context.scene.collection.objects.unlink(item)
        collection.objects.link(item)
    return collection


def instance(name, collection, **place):
    return linked(name, None, instance_type="COLLECTION", instance_collection=collection, **place)


def points(places):
    mesh = bpy.data.meshes.new("Points")
    mesh.from_pydata(places, [], [])
    return mesh


def scattered(name, prototype, places):
    """Geometry Nodes instances of an object, one at each place."""
    owner = linked(name, points(places))
    owner.modifiers.new("Scatter", "NODES").node_group = scatter_tree(prototype)
    return owner


def duplicate(item, name, location):
    """As Shift-D does: with its properties, and a copy of its mesh."""
    copy = item.copy()
    copy.name, copy.location, copy.data = name, location, item.data.copy()
    bpy.context.scene.collection.objects.link(copy)
    return copy
