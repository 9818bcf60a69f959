"""The limits of the character kinds."""

from pathlib import Path

import bpy
import build
import faces
import numpy as np

from bakehouse.core.domes import sphere_mesh
from bakehouse.scene import meshes

from . import refused, saved


def ball(name, rings):
    return build.linked(name, meshes.to_blender(sphere_mesh(1.0, 2 * rings, rings), name))


def masks(count, rows, columns):
    return faces.write_masks(Path("masks"), {at: np.eye(rows, columns, at, bool) for at in range(count)})


for kind in ("face-shadow", "toon"):

    @refused("the limit is 500,000", name=f"dense_face_for_{kind}")
    def dense_face(kind=kind):
        ball("Face", 355)
        return kind, saved()


for kind, count in (("toon", 4), ("toon-maps", 8), ("toon-mesh", 7)):

    @refused("free UV channels of 8", name=f"uv_maps_for_{kind}")
    def uv_maps(kind=kind, count=count):
        layers = ball("Body", 100).data.uv_layers
        while len(layers) < count:
            layers.new()
        return kind, saved(), *["--size", 4096] * (kind != "toon-mesh")


@refused("129 parts", "at most 128")
def materials():
    data = ball("Body", 8).data
    for index in range(129):
        data.materials.append(bpy.data.materials.new(f"Cloth {index}"))
    data.polygons.foreach_set("material_index", np.arange(len(data.polygons), dtype=np.int32) % 129)
    return "toon-maps", saved(), "--size", 4096


@refused("times its shape keys", "the limit is 20,000,000")
def shape_keys():
    ball("Body", 225)
    face = build.cube("Face")
    for _ in range(201):
        face.shape_key_add()
    return "toon-mesh", saved()


@refused("33 masks", "the limit is 32")
def many_masks():
    return "face-shadow", masks(33, 64, 64)


@refused("8192 a side")
def wide_masks():
    return "face-shadow", masks(2, 4, 8193)


@refused("536,870,912 texels in all")
def many_large_masks():
    first = (folder := masks(1, 8192, 8192)) / "mask_0.png"
    for index in range(1, 9):
        (folder / f"mask_{index}.png").write_bytes(first.read_bytes())
    return "face-shadow", folder
