"""The patch in the wind, tiled, thinned and as cards, in EEVEE."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.images import write_image
from ...core.mesh import Mesh, longest_side
from ...core.poses import beside, placed
from ...core.texture import to_bytes
from ...scene.controls import add_distance
from ...scene.merge import merged
from ...scene.scratch import add_object
from ...shading.images import file_image
from ...shading.library.wind import PERIOD
from ...shading.studio import Studio, diffuse_material
from ..common.plants.blowing import Wind
from ..common.plants.decoding import vertex_data
from ..common.plants.filming import RATE, Puppet, framed, wind_frames
from ..common.plants.rig import add_rig, at_rest, dressed, moving_mesh
from ..declaration import Sources
from ..stored import Stored
from .artists import Artwork, artwork_of
from .materials import card_material, grass_material, tinted
from .painting import bare
from .shader import material

WIDTH, HEIGHT = 896, 504
TO_SUN = (-0.6, -0.25, 0.7)
SOIL = (0.04, 0.045, 0.018)
FILMED = 700
"""The animation shows this many blades from the middle."""


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """Grown grass stands on its ground. Without any model, it is at the 3D cursor."""
    artwork, ground = artwork_of(sources, stored.target), sources.named.get("ground")
    model, mesh = ground or sources.main, _dressed(stored, artwork)
    scene: Any = model.scene if model else bpy.context.scene
    scale = model.scale if model else scene.unit_settings.scale_length
    pose = model.place() if model else placed(scene.cursor.location[:], scale=1 / scale)
    if artwork and (not ground or artwork.is_field(stored.settings.source_is)):
        pose = pose @ beside(np.concatenate([mesh.positions, artwork.mesh.positions]), bearing)
    viewer = add_object(collection, "Viewer", None, pose @ placed(_middle(stored) + np.array([0, 0, 1.7]), scale=0.3))
    viewer.show_name = True
    add_distance(viewer, (np.sin(bearing), -np.cos(bearing), 0), 0.0, 8 * stored.settings.thin_start / scale)
    _add_grass(stored, mesh, collection, scene, [pose], scale, viewer)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    names = ("meadow.png", "clumps.png", "distance.png", "wind.png", "preview.blend")
    paths = [out / f"{stored.name}_{name}" for name in names]
    mesh = _dressed(stored, artwork_of(sources, stored.target))
    side, middle = _side(stored, mesh), _middle(stored) + np.array([0, 0, 0.5 * stored.baked.shader["blade_length"]])
    near, studio = min(1.8 * side, 11 * stored.baked.shader["blade_length"]), _studio(sources, mesh, True)
    eye = tuple(middle + np.array([0.1, -1.0, 0.34]) * near)
    _add(studio, mesh, _tiles(stored, (-0.5, 0.5)))
    studio.aim(eye, tuple(middle))
    write_image(paths[0], studio.render(WIDTH, HEIGHT))
    write_image(paths[1], _from_above(stored, sources, mesh))
    write_image(paths[2], _far_away(stored, mesh))
    write_animation(paths[3], _frames(stored, mesh), RATE)
    outdoors = _studio(sources, mesh, True)
    scene = outdoors.scene
    _add_grass(stored, mesh, scene.collection, scene, _tiles(stored, (0, -1, 1)), 1.0, scene.camera)
    outdoors.aim(eye, tuple(middle))
    scene.frame_end = round(PERIOD * scene.render.fps / scene.render.fps_base)
    outdoors.save(paths[4])
    return paths


def _dressed(stored: Stored, artwork: Artwork | None) -> Mesh:
    if artwork:
        colors = zip(artwork.mesh.colors, stored.baked.meshes["mesh"].colors.values(), strict=False)
        mesh = replace(dressed(stored, artwork.model), colors=dict(colors))
    else:
        mesh = replace(stored.mesh_in_blender("mesh"), materials=(grass_material(),))
    return replace(mesh, materials=tuple(tinted(each, bool(stored.settings.soften)) for each in mesh.materials))


def _cards(stored: Stored) -> Mesh:
    image = file_image(stored.paths["cards_color"], stored.baked.textures["cards_color"])
    return replace(stored.mesh_in_blender("cards"), materials=(card_material(image),))


def _add_grass(
    stored: Stored,
    mesh: Mesh,
    collection: bpy.types.Collection,
    scene: bpy.types.Scene,
    poses: list[Array],
    scale: float,
    viewer: bpy.types.Object,
) -> None:
    """With the wind's empties about the first pose, and any cards behind the last."""
    side, shader = _side(stored, mesh), material(stored.settings, stored.baked)
    controls = add_rig(stored, collection, scene, poses[0], side, scale, viewer)
    data = moving_mesh(stored, mesh, controls, scale, shader)
    for pose in poses:
        add_object(collection, f"{stored.name} preview", data, pose)
    if stored.settings.cards:
        cards = moving_mesh(stored, _cards(stored), controls, scale, shader)
        behind = round(len(poses) ** 0.5 + 1) // 2 * side
        add_object(collection, f"{stored.name} cards", cards, poses[0] @ placed((0, behind, 0)))


def _side(stored: Stored, mesh: Mesh) -> float:
    return stored.settings.extent if stored.baked.shader["tiles"] else longest_side(mesh.positions)


def _roots(stored: Stored) -> Array:
    return vertex_data(stored)["pivot"][:, 0] @ blender_matrix(stored.target)


def _middle(stored: Stored) -> Array:
    """The root that is nearest to the middle of them all."""
    roots = _roots(stored)
    return roots[np.linalg.norm(roots - roots.mean(axis=0), axis=1).argmin()]


def _tiles(stored: Stored, steps: tuple[float, ...]) -> list[Array]:
    if not stored.baked.shader["tiles"]:
        return [np.eye(4)]
    return [placed(np.array([x, y, 0]) * stored.settings.extent) for x, y in itertools.product(steps, steps)]


def _studio(sources: Sources, mesh: Mesh, shadows: bool) -> Studio:
    """On dark soil, as under real grass."""
    studio = Studio("Preview", bpy.context.scene, TO_SUN, shadows, samples=4)
    if "ground" in sources.named:
        ground = merged(bare(sources.named["ground"])).mesh
    else:
        corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 50 * np.ptp(mesh.positions)
        lowest = np.array([0, 0, np.quantile(mesh.positions[:, 2], 0.02)])
        ground = Mesh(corners + lowest, np.array([(0, 1, 2), (0, 2, 3)]))
    _add(studio, replace(ground, materials=(diffuse_material("Soil", SOIL),), slots=None), [np.eye(4)])
    return studio


def _data(mesh: Mesh) -> bpy.types.Mesh:
    return at_rest(mesh, "Grass", mesh.materials)


def _add(studio: Studio, mesh: Mesh, poses: list[Array]) -> None:
    data = _data(mesh)
    for pose in poses:
        studio.add_mesh("Grass", data, pose)


def _from_above(stored: Stored, sources: Sources, mesh: Mesh) -> Array:
    """Four tiles, and beside them the clump map over the same ground: a colour a clump, and dark at its site."""
    shader, studio, tiles = stored.baked.shader, _studio(sources, mesh, False), _tiles(stored, (-0.5, 0.5))
    repeats, center = round(len(tiles) ** 0.5), np.array(shader["map_center"]) @ blender_matrix(stored.target)
    side = repeats * shader["map_extent"] / stored.target.conventions.units_per_metre
    _add(studio, mesh, tiles)
    top = mesh.positions[:, 2].max() + np.ptp(mesh.positions[:, 2]) + side
    studio.aim((center[0], center[1], top), (center[0], center[1], mesh.positions[:, 2].min()), side)
    studio.scene.camera.rotation_euler = (0, 0, 0)
    pixels = stored.baked.textures["clumps"].pixels
    places = ((np.arange(HEIGHT) + 0.5) / HEIGHT * repeats % 1 * len(pixels)).astype(int)
    texels = pixels[np.ix_(places, places)] / 255
    hues = 0.6 + 0.3 * np.cos(2 * np.pi * (texels[..., 2:] + np.arange(3) / 3))
    shades = (0.3 + 7 * np.linalg.norm(texels[..., :2] - 0.5, axis=-1, keepdims=True)).clip(0, 1)
    return np.hstack([studio.render(HEIGHT, HEIGHT)[..., :3], to_bytes(hues * shades)])


def _far_away(stored: Stored, mesh: Mesh) -> Array:
    """From left to right: every blade, the quarter that the shader leaves, and any cards."""
    wind = Wind(stored, material=material(stored.settings, stored.baked))
    wind.inputs["lod_scale"] = 1e-9
    left = np.flatnonzero(wind.data["rank"][:, 0] < stored.baked.shader["thin_least"])
    shown = [_data(mesh), *([Puppet(mesh, wind, left).posed((0, 0, 0), 0.0)] if len(left) else [])]
    shown += [_data(_cards(stored))] if stored.settings.cards else []
    studio, side = Studio("Far", bpy.context.scene, TO_SUN, False, samples=8), 1.2 * _side(stored, mesh)
    center = (mesh.positions.min(axis=0) + mesh.positions.max(axis=0)) / 2
    for column, each in enumerate(shown):
        studio.add_mesh(
            "Grass", each, placed(((column - (len(shown) - 1) / 2) * 1.2 * side, 0, 0), 0.3) @ placed(-center)
        )
    studio.aim((0, -10 * side, 1.5 * side), (0, 0, 0), 1.2 * side * len(shown))
    return studio.render(WIDTH, WIDTH // 2 // len(shown))


def _frames(stored: Stored, mesh: Mesh) -> list[Array]:
    distances = np.linalg.norm(_roots(stored) - _middle(stored), axis=1)
    reaches = np.unique(distances)
    near = np.flatnonzero(distances <= reaches[:FILMED][-1])
    baked = replace(stored.baked, meshes={"mesh": stored.baked.meshes["mesh"].picked(near)})
    return wind_frames(replace(stored, baked=baked), mesh.picked(near), bpy.context.scene, *framed(mesh.picked(near)))
