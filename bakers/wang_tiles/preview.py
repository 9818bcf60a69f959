"""Three wide grounds in EEVEE: the source tiled plainly, Wang tiles, and bombing."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.maps import Maps
from ...core.mesh import Mesh
from ...core.mips import MipChain
from ...core.texture import Content, Texture, to_bytes, to_srgb
from ...scene import meshes
from ...scene.scratch import add_object
from ...shading.images import texture_image
from ...shading.studio import Studio
from ..stored import Stored
from .settings import Lookup
from .shader import drawn_roles, material
from .texels import taken_in

GROUNDS = {"Plain tiling": None, "Wang tiles": Lookup.WANG, "Bombing": Lookup.BOMBING}
TILES = 64
"""Along each ground. A tile is drawn a metre wide."""
SPACING = TILES + 2
TO_SUN = (-0.55, 0.45, 0.7)
PANEL, GAP = (420, 360), 6
# By name: the camera's place over the middle of a ground, and how many of its pixels a tile then spans, at most.
VIEWS = {"near": ((0.0, -4.6, 4.2), 128), "far": ((0.0, -24.0, 44.0), 16)}


def show(stored: Stored, maps: Maps, bearing: float, collection: bpy.types.Collection) -> None:
    assert bpy.context.scene
    for index, (name, lookup) in enumerate(GROUNDS.items()):
        ground = add_object(collection, f"{stored.name} {name.lower()}", _ground(stored, maps, name, lookup))
        ground.location = np.add(bpy.context.scene.cursor.location, _middle(index)).tolist()


def preview(stored: Stored, maps: Maps, out: Path) -> list[Path]:
    assert bpy.context.scene
    studio = Studio("Preview", bpy.context.scene, TO_SUN, shadows=False, samples=4)
    grounds = []
    for index, (name, lookup) in enumerate(GROUNDS.items()):
        grounds.append(add_object(studio.scene.collection, name, _ground(stored, maps, name, lookup)))
        grounds[-1].location = _middle(index).tolist()
    paths = [out / f"{stored.name}_{part}" for part in (*(f"{view}.png" for view in VIEWS), "preview.blend")]
    whole = [ground.data for ground in grounds]
    for path, (eye, tile_pixels) in zip(paths, VIEWS.values(), strict=False):
        # Nodes cannot choose a mip, so each picture gets the one that an engine would read.
        level = max(int(np.log2(stored.baked.metrics["tile_pixels"] / tile_pixels)), 0)
        for ground, (name, lookup) in zip(grounds, GROUNDS.items(), strict=True):
            ground.data = _ground(stored, maps, name, lookup, level)
        panels = []
        for index in range(len(GROUNDS)):
            studio.aim(tuple(_middle(index) + eye), tuple(_middle(index)))
            panels.append(np.pad(studio.render(*PANEL)[..., :3], ((0, 0), (GAP, 0), (0, 0)), constant_values=255))
        write_image(path, np.hstack(panels)[:, GAP:])
    for ground, mesh in zip(grounds, whole, strict=True):
        ground.data = mesh
    studio.aim((0, -3.2 * TILES, 3 * TILES), (0, 0, 0))
    studio.scene.render.resolution_x, studio.scene.render.resolution_y = 1920, 720
    studio.save(paths[-1])
    return paths


def _middle(index: int) -> Array:
    return np.array([(index - 1) * SPACING, 0.0, 0.0])


def _ground(stored: Stored, maps: Maps, name: str, lookup: Lookup | None, level: int = 0) -> bpy.types.Mesh:
    """All three have the same UVs, in which the source's texels are square."""
    width, height = max(each.size for each in maps.by_role.values())
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * TILES / 2
    triangles = np.array([(0, 1, 2), (0, 2, 3)])
    uv = corners[triangles, :2] * stored.baked.shader["tile_uv"][0] * (1, width / height)
    mesh = meshes.to_blender(Mesh(corners, triangles, {"UVMap": uv}), name)
    textures: Mapping[str, Texture] = stored.baked.textures
    drawn = drawn_roles(textures)
    shading = material(lookup, stored.settings.bombing_samples, textures)
    if not lookup:
        textures = {role: taken_in(role, maps.by_role[role]) for role in drawn.values()}
    images = {
        part: texture_image(f"{name} {part}", _mip(textures[role], level))
        for part, role in drawn.items()
        if level or not lookup or part != role
    }
    made = stored.material_in_blender(shading, values={} if lookup else {"green_up": 1.0}, images=images)
    made.name = f"{stored.name} {name.lower()}"
    mesh.materials.append(made)
    return mesh


def _mip(texture: Texture, level: int) -> Texture:
    level = min(level, min(texture.pixels.shape[:2]).bit_length() - 1)
    if not level:
        return texture
    is_srgb = texture.content == Content.COLOR
    rows, columns = np.indices([size >> level for size in texture.pixels.shape[:2]])
    values = MipChain(texture.pixels, is_srgb).texel(columns, rows, level)[..., :3]
    return replace(texture, pixels=to_bytes(to_srgb(values)) if is_srgb else values)
