"""The limits of docs/sources.md."""

import bpy
from build import cube, linked
from grounds import curve
from moving import frames, keyed
from rigs import add_key

from . import refused, saved


def grid(side):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, calc_uvs=False)
    return bpy.context.view_layer.objects.active


def crowd():
    data = grid(250).data
    for _ in range(800):
        linked("Copy", data)


@refused("vertices with its instances", "50,000,000")
def vertices():
    crowd()
    return "impostor", saved()


@refused("vertices with its instances", "50,000,000")
def vertices_that_move():
    crowd()
    return "trail", saved()


@refused("triangles with its instances", "5,000,000")
def triangles_that_pass_through():
    data = grid(250).data
    for _ in range(40):
        linked("Copy", data)
    return "pivot-painter", saved()


@refused("4,000,000 in all", "fewer frames")
def objects_times_samples():
    data = cube().data
    for _ in range(4100):
        linked("Copy", data)
    frames(1, 1000)
    return "wind-volume", saved(), "--size", 8, "--layers", 4


@refused("over 16 GB", "fewer frames")
def shapes_that_deform():
    sheet = grid(700)
    keyed(add_key(sheet, "Rise", lambda points: points[:, ::-1]), "value", {1: 0, 4000: 1})
    frames(1, 4000)
    return "wind-volume", saved(), "--size", 8, "--layers", 4


@refused("vertices times its shape keys", "20,000,000")
def vertices_times_shape_keys():
    sheet = grid(20)
    for index in range(200):
        sheet.shape_key_add(name=f"Key {index}", from_mix=False)
    sheet.modifiers.new("Smooth", "SUBSURF").render_levels = 4
    return "toon-mesh", saved()


@refused("pieces", "1,000,000")
def pieces_of_curves():
    line = curve([(0, 0), (1, 0)])
    spline = line.data.splines.new("BEZIER")  # Blender itself takes seconds to open a NURBS of this length.
    spline.bezier_points.add(1100)
    for index, point in enumerate(spline.bezier_points):
        point.co = (index, 1, 0)
    line.data.resolution_u = spline.resolution_u = 1024
    return "flow-map", saved()
