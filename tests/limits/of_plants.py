"""The limits of pivot-painter, grass-cluster, lod-mask, shadow-proxy and foliage."""

from pathlib import Path

import numpy as np
from build import cube, linked
from plants import blades, from_faces, sapling

from bakehouse import api
from bakehouse.core.images import write_image

from . import refused, saved


def _saved():
    return saved()


def _spikes(count, spacing=0.1):
    roots = np.column_stack([*np.divmod(np.arange(count), 200), np.zeros(count)]) * spacing
    corners = roots[:, None] + np.array([(-0.02, 0, 0), (0.02, 0, 0), (0, 0, 0.5)])
    return from_faces("Field", corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def _with_uvs(made, count):
    for number in range(count):
        made.data.uv_layers.new(name=f"Map {number}")
    return _saved()


def _crowd():
    data = _spikes(10_001).data
    for number in range(500):
        linked(f"Copy {number}", data, location=(0, 0, number))
    return _saved()


for kind in ("pivot-painter", "grass-cluster", "lod-mask", "shadow-proxy"):
    refused("the limit is 5,000,000", name=f"{kind}-triangles")(lambda kind=kind: (kind, _crowd()))


@refused("30,001 parts", "--storage uvs")
def elements_in_textures():
    _spikes(30_001)
    return "pivot-painter", _saved()


@refused("half floats", "--scale")
def tree_too_tall_for_unreal():
    sapling()
    return "pivot-painter", _saved(), "--target", "unreal", "--scale", 100


@refused("2 free UV channels", "'Map 6'")
def uvs_for_pivots():
    return "pivot-painter", _with_uvs(_spikes(9), 7)


@refused("5 free UV channels", "'Map 3'")
def uvs_for_a_million_blades():
    return "grass-cluster", _with_uvs(blades([(0, 0, 0)]), 4), "--blades", 1_000_000, "--extent", 30


@refused("free UV channels", "'Map 4'")
def uvs_for_thinning():
    return "lod-mask", _with_uvs(_spikes(400), 5)


@refused("the limit is 10,000,000")
def blades_times_segments():
    return "grass-cluster", "--blades", 1_000_000, "--segments", 12


@refused("the limit is 500,000", "--clump-size")
def extent_over_clump_size():
    return "grass-cluster", "--blades", 1_000_000, "--extent", 1000, "--clump-size", 0.01


@refused("the limit is 500,000", "--clump-size")
def clumps_of_a_wide_field():
    _spikes(400, spacing=2)
    return "grass-cluster", _saved()


@refused("at most 2,000,000 triangles")
def blades_for_cards():
    return "grass-cluster", "--blades", 1_000_000, "--cards", 2


@refused("too little to find")
def density_of_one_texel():
    pixels = np.zeros((256, 256, 1), np.uint8)
    pixels[9, 9] = 255
    write_image(Path("density.png"), pixels)
    return "grass-cluster", "--density", "density.png"


@refused("one part", "--method dither")
def one_part():
    cube()
    return "lod-mask", _saved()


@refused("is none", "--shape plate")
def share_of_no_triangle():
    cube()
    return "shadow-proxy", _saved(), "--share", 0.01


@refused("was baked for gltf")
def plant_of_another_target():
    api.bake("grass-cluster", out=".", name="meadow", blades=9, map_size=16)
    api.bake("wind-field", out=".", name="wind", size=32, frames=16, target="unity")
    return "foliage", "meadow", "--field", "wind", "--target", "unity"
