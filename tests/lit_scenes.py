"""Small lit scenes whose light is known, and readers of what is baked of them."""

import bpy
import numpy as np
from build import cube, linked, node_material
from mathutils import Vector

from bakehouse import api
from bakehouse.bakers import baker_of
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.bakers.lightmap.checks import light_at
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import target_matrix
from bakehouse.core.mesh import area_vectors
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from bakehouse.shading.backends.arrays import evaluate

TO_SUN = normalized(np.array([0.5, -0.3, 0.8]))
SUN = np.array([1.0, 0.8, 0.5])
"""What a white face that looks at the sun shows."""


def matte(color):
    return node_material(lambda nodes: nodes.value("BsdfDiffuse", color))


def new_world(color):
    nodes = Nodes(versions.empty_tree(made := bpy.data.worlds.new("World")))
    nodes.add("OutputWorld", nodes.value("Background", color(nodes) if callable(color) else color, 1.0))
    return made


def world(color):
    bpy.context.scene.world = new_world(color)
    return bpy.context.scene.world


def lamp(kind="POINT", energy=100.0, color=(1, 1, 1), **place):
    data = bpy.data.lights.new(kind.title(), kind)
    data.energy, data.color, data.shadow_soft_size = energy, color, 0.0
    return linked(kind.title(), data, **place)


def sun(toward=TO_SUN):
    made = lamp("SUN", np.pi, SUN, rotation_euler=Vector(toward).to_track_quat("Z", "Y").to_euler())
    made.data.angle = 0.0
    return made


def plane(size=4.0, material=None, **place):
    bpy.ops.mesh.primitive_plane_add(size=size, **place)
    made = bpy.context.view_layer.objects.active
    made.data.materials.append(material or matte(0.0))
    return made


def ball(material=None, **place):
    bpy.ops.mesh.primitive_ico_sphere_add(**{"subdivisions": 3, **place})
    made = bpy.context.view_layer.objects.active
    made.data.shade_smooth()
    made.data.materials.append(material or matte(0.0))
    return made


def volume(counts, name="Volume", **place):
    data = bpy.data.lightprobes.new(name, "VOLUME")
    data.resolution_x, data.resolution_y, data.resolution_z = counts
    return linked(name, data, **place)


def in_collection(name, *objects):
    bpy.context.scene.collection.children.link(made := bpy.data.collections.new(name))
    for each in objects:
        each.users_collection[0].objects.unlink(each)
        made.objects.link(each)
    return made


def yard():
    """Nothing in it is symmetric, or of the same colour in two channels. It has the scenarios Day and Night."""
    world((0.03, 0.08, 0.3))
    in_collection("Day", sun())
    in_collection("Night", lamp(energy=70, color=(1, 0.25, 0.05), location=(-1.0, -0.8, 1.2))).hide_render = True
    return [
        plane(3.0, matte((0.6, 0.5, 0.3)), location=(0.2, 0.1, 0.0), rotation=(0.05, 0, 0.3)),
        cube("Crate", matte((0.7, 0.2, 0.1)), location=(0.5, 0.5, 0.6), scale=(1.4, 0.7, 1.3), rotation=(0, 0, 0.4)),
        ball(matte((0.2, 0.4, 0.7)), subdivisions=2, radius=0.4, location=(-0.3, -0.6, 0.5)),
    ]


def failed(bake):
    return [f"{each.name}: {each.detail}" for each in api.check(bake).findings if not each.passed]


class Lightmap:
    """Points spread over a baked mesh, in Blender's axes, with the light that the shader reads there."""

    def __init__(self, bake, count=4000):
        self.stored, random = read_files(bake), np.random.default_rng(0)
        self.mesh = mesh = self.stored.mesh_in_blender("mesh")
        vectors = area_vectors(mesh.positions[mesh.triangles].astype(np.float64))
        areas = np.linalg.norm(vectors, axis=1)
        triangles, shares = random.choice(len(areas), count, p=areas / areas.sum()), random.dirichlet((1, 1, 1), count)
        layers = mesh.positions[mesh.triangles], mesh.corner_normals(), list(mesh.uvs.values())[-1]
        self.points, normals, self.uv = (np.einsum("ni,nij->nj", shares, each[triangles]) for each in layers)
        self.normals, self.faces = normalized(normals), normalized(vectors)[triangles]
        self.x, self.y, self.z = self.points.T
        self.light = self.of(0)

    def of(self, scenario):
        return light_at(self.stored, scenario, self.uv)


def probe_light(bake, points, normals, **controls):
    """Through the look-up that engines get. Points and normals are in Blender's axes, and broadcast."""
    stored = read_files(bake)
    material, matrix = (
        baker_of("light-probes").load().material(stored.settings, stored.baked),
        target_matrix(stored.target),
    )
    given = {"world_point": np.array(points, float) @ matrix, "world_normal": np.array(normals, float) @ matrix}
    return evaluate(material.lookups["BakehouseProbes"], resting_inputs(stored, material) | given | controls)["result"]
