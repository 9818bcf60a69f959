"""The limits of impostor, last-lod and hlod."""

import bpy
import numpy as np
from build import cube, linked
from buildings import row, scattered, slab

from . import refused, saved


def of_a_cube(kind, *words):
    cube()
    return kind, saved(), *words


@refused("frames of 4 pixels")
def small_frames():
    return of_a_cube("impostor", "--size", 128, "--frames", 32)


@refused("frames of 4096 pixels")
def large_frames():
    return of_a_cube("impostor", "--size", 8192, "--frames", 2)


@refused("Use 3 or more")
def sphere_of_two_frames():
    return of_a_cube("impostor", "--layout", "sphere", "--frames", 2)


@refused("needs vertex colours")
def mask_without_colours():
    return of_a_cube("impostor", "--size", 8192, "--mask", "vertex-red", "none", "none")


@refused("triangles", "5,000,000")
def dense_last_lod():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=100, y_subdivisions=100)
    for _ in range(250):
        linked("Copy", bpy.context.object.data)
    return "last-lod", saved()


@refused("too far apart")
def scattered_last_lod():
    cube(location=(100, 0, 0))
    return of_a_cube("last-lod")


@refused("The smallest cap that works")
def too_few_vertices():
    return of_a_cube("last-lod", "--vertices", 1)


@refused("65,536 pieces", "Split the collection")
def too_many_pieces():
    scattered("Wall", linked("Slab", slab(), hide_render=True), np.indices((256, 256, 1)).reshape(3, -1).T.tolist())
    return "hlod", saved()


@refused("'Stray'", "too far for one proxy")
def stray_piece():
    row("A", "B", "Stray")[2].location.x = 1e4
    return "hlod", saved(), "--size", 8192


@refused("The fewest that work")
def too_few_triangles():
    row("A", "B")
    return "hlod", saved(), "--triangles", 5, "--size", 8192


@refused("distinct meshes", "Raise --size")
def crowded_atlas():
    for index in range(200):
        bpy.ops.mesh.primitive_cone_add(vertices=8 + index, location=(index % 15, index // 15, 0))
    return "hlod", saved(), "--size", 32
