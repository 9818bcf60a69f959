"""The limits of cone-step, wang-tiles and fracture."""

from pathlib import Path

import bpy
import build
import numpy as np

from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh
from bakehouse.scene import meshes

from . import refused, saved


def header_only(name, width, height):
    """A grey TGA that would be refused as damaged if it were decoded."""
    Path(name).write_bytes(bytes([0, 0, 3, *[0] * 9]) + np.uint16([width, height]).tobytes() + bytes([8, 0, *[0] * 64]))
    return name


for kind in ("cone-step", "wang-tiles"):

    @refused("the limit is 16384", name=f"huge_map_for_{kind}")
    def huge_map(kind=kind):
        return kind, header_only("height.tga", 16_385, 16_385)


@refused("times as deep as it is wide")
def deep_sculpt():
    bpy.ops.mesh.primitive_cone_add(radius1=1, depth=9)
    return "cone-step", saved(), "--size", 8192


@refused("an atlas of 65536 pixels")
def tile_size_times_colors():
    return "wang-tiles", header_only("color.tga", 8192, 8192), "--tile-size", 4096, "--colors", 4


@refused("need at least 6144x6144")
def source_too_small_for_its_tiles():
    return "wang-tiles", header_only("color.tga", 16_384, 6000), "--tile-size", 4096


@refused("must have one shape")
def maps_of_two_shapes():
    return "wang-tiles", header_only("color.tga", 16_384, 16_384), header_only("height.tga", 16_384, 8192)


@refused("limit of 2,000,000 in all")
def shards_times_frames():
    build.cube()
    return "fracture", saved(), "--shards", 4096, "--frames", 4000


@refused("frames to come to rest")
def a_fall_that_never_ends():
    build.cube()
    bpy.context.scene.render.fps = 240
    return "fracture", saved(), "--shards", 4096, "--height", 100


@refused("free UV channels of 8")
def uv_maps_for_fracture():
    layers = build.cube().data.uv_layers
    for _ in range(3):
        layers.new()
    return "fracture", saved(), "--shards", 4096


def crumbs(count):
    corners, faces = np.vstack([np.zeros(3), np.eye(3)]), np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
    places = 2.0 * np.stack(np.unravel_index(np.arange(count), (20, 20, 20)), axis=1)
    mesh = Mesh(
        (places[:, None] + corners).reshape(-1, 3), (4 * np.arange(count)[:, None, None] + faces).reshape(-1, 3)
    )
    return build.linked("Crumbs", meshes.to_blender(mesh, "Crumbs"))


for pieces in ("islands", "cut"):

    @refused("the limit is 4,096", name=f"too_many_shards_from_{pieces}")
    def too_many_shards(pieces=pieces):
        crumbs(5000)
        return "fracture", saved(), "--pieces", pieces


@refused("limit of 2,000,000 in all")
def shards_times_subframes():
    made = crumbs(4000)
    for frame in (1, 100):
        made.location.x = frame
        made.keyframe_insert("location", frame=frame)
    return "fracture", saved(), "--pieces", "islands", "--end", 100


@refused("Up to 300,000 can be joined")
def dense_parts_that_overlap():
    data = meshes.to_blender(sphere_mesh(1.0, 392, 196), "Ball")
    build.linked("One", data), build.linked("Other", data, location=(1, 0, 0))
    return "fracture", saved()
