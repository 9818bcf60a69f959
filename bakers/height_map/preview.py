"""Rocks in their own materials, with their feet blended into the terrain."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import blender_matrix
from ...core.height_grid import Area, between_texels
from ...core.images import write_image
from ...core.mesh import longest_side
from ...core.poses import placed
from ...core.settings import Unit
from ...core.texture import to_bytes, to_floats, to_srgb
from ...scene import meshes
from ...scene.controls import Dial, add_holder
from ...scene.model import Model, world_points
from ...scene.node_layout import arrange
from ...scene.scratch import add_object
from ...scene.stand_ins import add_stand_ins
from ...scene.surface import read_surface
from ...shading.artist_groups import own_images
from ...shading.backends.nodes import Groups
from ...shading.driven import Driven
from ...shading.eevee_inputs import Bindings, Inputs
from ...shading.studio import Studio, source_collection
from ..common.boulders import boulder_mesh, stone_material
from ..common.one_space import in_one_space
from ..declaration import Sources
from ..stored import Stored
from .shader import CONTROLS, MATERIAL, grounded

TO_SUN = (-0.62, -0.42, 0.66)
PICTURE = (560, 420)
DIALS = {"blend_height": 2.0, "blend_ragged": 1.0, "blend_grain": 4.0, "blend_settle": 1.0}
"""Where each slider ends."""
SHELL = 0.004
"""A rock's copy lies over the rock itself, by this share of its size."""
GROUP = ((0.0, 0.0, 1.0), (1.5, -0.7, 0.5), (-1.4, -0.3, 0.62))
"""The built-in boulders: X, Y and radius, in metres."""
TINTS = np.array([(0.09, 0.2, 0.08), (0.36, 0.38, 0.14), (0.45, 0.3, 0.17), (0.85, 0.83, 0.8)])
CONTOURS = 16


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """It belongs to the level, so it is where the level is."""
    _add_rocks(stored, in_one_space(sources), collection, SHELL)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("blend.png", "relief.png", "preview.blend")]
    write_image(paths[1], _relief(stored))
    sources = in_one_space(sources)
    terrain: Model = sources.main
    center, radius = _subject(stored, sources)
    studio = Studio("Preview", terrain.scene, TO_SUN, shadows=True, samples=4, radius=radius / 2)
    studio.add_instance(source_collection(terrain), np.eye(4))
    holder = _add_rocks(stored, sources, studio.scene.collection, 0.0)
    eye = (center + np.array([0.5, -3.7, 1.15]) * radius - terrain.origin) * terrain.scale
    eye[2] = max(eye[2], float(_heights_at(stored, eye[None])[0]) + radius * terrain.scale)
    studio.aim(tuple(terrain.to_world(eye)), tuple(center))
    pictures = []
    for height in (0.0, holder["blend_height"]):
        holder["blend_height"] = height
        holder.update_tag()
        pictures.append(studio.render(*PICTURE)[..., :3])
    write_image(paths[0], np.hstack(pictures))
    studio.save(paths[2])
    return paths


def _add_rocks(stored: Stored, sources: Sources, collection: bpy.types.Collection, shell: float) -> Any:
    """The user's, or else boulders that can be dragged about. Gives the holder of the dials."""
    terrain: Model = sources.main
    driven, holder = Driven("Ground Blend"), add_holder(collection)
    for name, most in DIALS.items():
        is_length, control = most > 1, CONTROLS[name]
        factor, unit = (terrain.scale, Unit.METRES) if is_length else (1.0, Unit.SHARE)
        dial = Dial(name, float(np.divide(control.default, factor)), control.help, most=most / factor, unit=unit)
        driven.dial(name, holder, dial, factor)
    blend = replace(MATERIAL, surface=grounded)
    bindings = stored.bindings(blend, driven.controls(), own_images(blend, {}))
    if rocks := sources.named.get("rocks"):
        blended = {each: _blended(each, rocks.engine, terrain, bindings) for each in rocks.materials()}
        for copy in add_stand_ins(collection, rocks, blended).values():
            points = meshes.positions(copy)
            lift = shell * longest_side(points) * meshes.read(copy.vertex_normals, "vector", 3)
            meshes.write(copy.vertices, "co", points + lift)
        return holder
    material = _blended(stone_material(), terrain.engine, terrain, bindings)
    for seed, (place, (*_, radius)) in enumerate(zip(_boulder_places(stored), GROUP, strict=True)):
        pose = placed(terrain.to_world(place + np.array([0, 0, -0.05 * radius])), scale=radius / terrain.scale)
        add_object(collection, "Boulder", boulder_mesh(seed, material), pose)
    return holder


def _blended(own: bpy.types.Material | None, engine: str, terrain: Model, bindings: Bindings) -> bpy.types.Material:
    """A copy of a material, whose values pass through the runtime shader's function."""
    copy, nodes, output, bundle = read_surface(own, engine)
    inputs = Inputs(nodes, Groups(), MATERIAL, bindings)
    point = nodes.vector("SUBTRACT", inputs.geometry["Position"], tuple(terrain.origin))
    look = inputs.call(
        grounded,
        point=inputs.to_target(point, terrain.scale * inputs.unit),
        facing=inputs.to_target(inputs.geometry["Normal"]),
        own_color=bundle["color"],
        own_normal=inputs.to_target(nodes.vector("NORMALIZE", bundle["normal"])),
        own_roughness=bundle["roughness"],
    )
    lit = nodes.add("BsdfPrincipled", look["color"][0], bundle["metallic"], look["roughness"][0])
    nodes.feed(lit.inputs["Normal"], inputs.to_blender(look["normal"][0]))
    nodes.feed(lit.inputs["Alpha"], bundle["opacity"])
    nodes.feed(output.inputs["Surface"], lit.outputs[0])
    arrange(nodes.tree)
    return copy


def _subject(stored: Stored, sources: Sources) -> tuple[Array, float]:
    """The foot and the radius of the largest rock, in the source's world."""
    terrain: Model = sources.main
    if not (rocks := sources.named.get("rocks")):
        return terrain.to_world(_boulder_places(stored)[0] + np.array([0, 0, 0.3])), 1.45 / terrain.scale
    widths = {mesh: np.ptp(meshes.positions(mesh), axis=0) for mesh in rocks.meshes()}
    largest = max(rocks.parts, key=lambda part: np.linalg.norm(part.matrix[:3, :3] @ widths[part.mesh]))
    points = next(world_points([largest]))
    low, high = points.min(axis=0), points.max(axis=0)
    center, radius = ((low + high) / 2 - terrain.origin) * terrain.scale, float((high - low)[:2].max()) * 0.55
    center[2] = float(_heights_at(stored, center[None])[0]) + 0.3 * radius * terrain.scale
    return terrain.to_world(center), radius


def _area(stored: Stored) -> tuple[Area, float, float]:
    """Also the height that 0 stands for, and the range, as the files have them."""
    values, (rows, columns, _) = stored.baked.shader, stored.baked.textures["height"].pixels.shape
    corner, unit = values["bounds_corner"] @ blender_matrix(stored.target), stored.target.conventions.units_per_metre
    area = Area(corner[:2], values["bounds_extent"][0] / unit / columns, rows, columns)
    return area, corner[2], values["height_range"] / unit


def _heights_at(stored: Stored, places: Array) -> Array:
    area, low, span = _area(stored)
    shares = to_floats(stored.baked.textures["height"].pixels[..., 0])
    return low + span * between_texels(shares, *area.cells(places[:, 0], places[:, 1]))


def _boulder_places(stored: Stored) -> Array:
    """On gentle ground near the map's middle."""
    (area, *_), slope = _area(stored), stored.baked.textures["slope"].pixels
    (x, y), middle = area.centers(), area.corner + area.extent / 2
    costs = (
        np.hypot(x - middle[0], y - middle[1]) / area.extent.max() + slope[..., 2] / 255 + 2.0 * (slope[..., 3] == 0)
    )
    places = np.array(GROUP)[:, :2] + area.places(*np.divmod(costs.argmin(), area.columns))
    return np.column_stack([places, _heights_at(stored, places)])


def _relief(stored: Stored) -> Array:
    """A shaded map with contour lines, from the heights and the slope on disk."""
    heights, slope = (to_floats(stored.baked.textures[role].pixels) for role in ("height", "slope"))
    tints = np.dstack([np.interp(heights[..., 0], np.linspace(0, 1, len(TINTS)), each) for each in TINTS.T])
    normals = np.dstack([slope[..., :2] * 2 - 1, np.cos(slope[..., 2] * np.pi / 2)])
    light = 0.25 + np.maximum(normals @ normalized(np.array([-1.0, 1.0, 1.0])), 0)
    bands = np.floor(heights[..., 0] * (CONTOURS - 0.01))
    is_line = (np.diff(bands, axis=0, append=bands[-1:]) != 0) | (np.diff(bands, axis=1, append=bands[:, -1:]) != 0)
    return to_bytes(np.dstack([to_srgb(tints * (light * (1 - 0.45 * is_line))[..., None]), slope[..., 3]]))
