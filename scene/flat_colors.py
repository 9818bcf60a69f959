"""One image for a material whose nodes adjust or mix its images, since no mesh file can hold those nodes."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.mesh import Mesh, halved
from ..core.padding import padded
from ..core.texture import to_srgb
from . import meshes
from .color_wiring import ENGINE, MESH_READERS, Tile, opacity_source, tile_of
from .materials import exported_name, placed_nodes, used_nodes
from .mean_colors import SQUARE, readable
from .portal import cycles_scene, render_passes
from .scratch import add_object, scratch_data
from .surface import read_surface
from .wiring import Placed

LARGEST_SIDE = 4096
FAINTEST = 1 / 32
"""Under less alpha than this, Cycles has rounded a texel's colour away."""


class FlatColor(NamedTuple):
    image: bpy.types.Image
    reader: Placed
    """The source's image node through whose coordinates it is read."""
    has_alpha: bool


def flat_colors(mesh: Mesh) -> dict[Any, FlatColor]:
    """For those of its materials that need one. Call it inside `scratch_data`."""
    tiles = {each: tile for each in mesh.materials if each and (tile := tile_of(each, list(mesh.uvs)))}
    return {each: _flat(each, tiles[each]) for each in readable(list(tiles))}


def _flat(material: Any, tile: Tile) -> FlatColor:
    with scratch_data():
        color, alpha = _rendered(material, tile)
    cutter = opacity_source(placed_nodes(material, ENGINE))
    has_alpha = bool(cutter and cutter.owner in tile.readers)
    color = to_srgb(padded(color, alpha > FAINTEST).clip(0, 1))
    name = f"{bpy.path.clean_name(exported_name(material))}_color"
    image: Any = bpy.data.images.new(name, *alpha.shape[::-1], alpha=has_alpha)
    image.pixels.foreach_set(np.dstack([color, alpha if has_alpha else np.ones_like(alpha)]).astype("f4").ravel())
    image.pack()
    image.filepath_raw = f"//{name}.png"
    return FlatColor(image, tile.readers[0], has_alpha)


def _rendered(material: Any, tile: Tile) -> tuple[Array, Array]:
    """Linear colour and alpha, from the bottom row up."""
    columns, rows = tile.size.clip(1, LARGEST_SIDE).astype(int).tolist()
    # Cycles renders no fewer than 4 pixels a side. Those past the tile are cut off below.
    width, height = max(columns, 4), max(rows, 4)
    scene = cycles_scene("Bakehouse flat colour", bpy.data.scenes.new("Still"))
    scene.render.use_persistent_data, scene.render.resolution_x, scene.render.resolution_y = False, width, height
    # The very first sample is in the middle of a pixel, and so of a texel.
    scene.cycles.max_bounces, scene.cycles.samples = 0, 1 if tile.size.max() <= LARGEST_SIDE else 8
    aov = scene.view_layers[0].aovs.add()
    aov.name, aov.type = "alpha", "VALUE"
    scene.camera.location, camera = (width / 2, height / 2, 1), scene.camera.data
    camera.type, camera.sensor_fit, camera.ortho_scale = "ORTHO", "HORIZONTAL", width
    add_object(scene.collection, "Swatch", _swatch(material, tile, (columns, rows)))
    passes = {name: each.reshape(height, width, -1)[:rows, :columns] for name, each in render_passes(scene).items()}
    return passes["Combined"][..., :3], passes["alpha"][..., 0].clip(0, 1)


def _swatch(material: Any, tile: Tile, size: tuple[int, int]) -> bpy.types.Mesh:
    """The tile, with a metre to a texel and white vertex colours, glowing in the material's colour."""
    corners, used = halved(np.arange(4)[None]), used_nodes(material, ENGINE)
    uvs: Array = (SQUARE @ tile.to_uvs[:2, :2].T + tile.to_uvs[:2, 2])[corners]
    layers = {getattr(each, "uv_map", "") or "UVMap" for each in used}
    tints = (each for each in used if each.type in MESH_READERS)
    colors = {getattr(each, "layer_name", "") or getattr(each, "attribute_name", "") or "Color" for each in tints}
    white = dict.fromkeys(colors, np.ones((2, 3, 4)))
    square = Mesh(np.insert(SQUARE * size, 2, 0, axis=1), corners, dict.fromkeys(layers, uvs), colors=white)
    glowing, nodes, output, bundle = read_surface(material, ENGINE)
    nodes.add("OutputAOV", None, bundle["alpha"], aov_name="alpha")
    nodes.feed(output.inputs["Surface"], nodes.value("Emission", bundle["color"], 1.0))
    data = meshes.to_blender(square, "Swatch")
    data.materials.append(glowing)
    return data
