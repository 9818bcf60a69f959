"""A matcap: a ball in one material, seen from the front in a studio."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...core.arrays import Array
from ...core.domes import sphere_mesh
from ...core.images import read_image
from ...core.maps import Maps
from ...core.padding import padded
from ...core.settings import unknown
from ...core.texture import to_bytes, to_floats, to_rgba, to_srgb
from ...scene import meshes, versions
from ...scene.materials import exported_name
from ...scene.model import Model
from ...scene.nodes import Nodes
from ...scene.paint import use_twins
from ...scene.rendering import new_scene, render
from ...scene.scratch import add_object
from ...scene.surface import editable_copy
from ...shading.library.toon import METAL
from .parts import Piece

SAMPLES = 48
LAMPS = (((-0.55, -0.5, 0.67), 2.2, 0.8), ((0.8, 0.35, 0.1), 0.5, 0.6), ((0.3, -0.35, -0.9), 0.25, 0.9))
"""The way to each, its strength, and its width in radians. The camera looks along Y."""
SKY = ((0.0, 0.16), (0.44, 0.0), (0.5, 0.01), (0.53, 0.42), (1.0, 0.1))
"""From the nadir to the zenith. The dark band under a bright horizon is what makes a ball read as metal."""


def largest_metal(pieces: list[Piece]) -> str:
    """Its name, if there is one. A ball would show a texture's whole atlas, so only a plain one will do."""
    metals = [each for each in pieces if each.is_plain and each.probed.finish[0, 1] > METAL]
    return exported_name(max(metals, key=lambda each: each.area).material) if metals else ""


def matcap_source(model: Model, given: Model | Maps | None, name: str) -> Any:
    """An image, a material, or None for polished steel."""
    if given:
        return given if isinstance(given, Maps) else given.materials()[0]
    worn = {exported_name(each): each for each in model.materials() if each}
    if name and name not in worn:
        raise unknown("material on the character called", name, worn)
    return worn.get(name)


def matcap_pixels(source: Any, model: Model, size: int) -> Array:
    """sRGB bytes. The corners carry the ball's edge on, so that filtering finds no background."""
    if isinstance(source, Maps):
        pixels = to_rgba(next(iter(source.by_role.values())).pixels)[..., :3]
        return to_bytes(to_srgb(to_floats(pixels)) if pixels.dtype.kind == "f" else to_floats(pixels))
    scene = _studio(model.scene, size)
    ball = meshes.to_blender(sphere_mesh(1.0, 64, 32), "Ball")
    ball.materials.append(_copy(source, model.engine) if source else _steel())
    add_object(scene.collection, "Ball", ball)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder) / "matcap.png")
        render(scene)
        pixels = to_floats(read_image(Path(scene.render.filepath)))
    return to_bytes(padded(pixels[..., :3], pixels[..., 3] > 0.9))


def _copy(material: bpy.types.Material, engine: str) -> bpy.types.Material:
    copy = editable_copy(material, engine)[0]
    use_twins(copy.node_tree, {})
    copy.displacement_method = "BUMP"
    return copy


def _steel() -> bpy.types.Material:
    material = bpy.data.materials.new("Steel")
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", (0.85, 0.85, 0.88), 1.0, 0.25))
    return material


def _studio(like: bpy.types.Scene, size: int) -> Any:
    scene: Any = new_scene("Matcap", like)
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.image_settings.color_mode = "RGBA"
    scene.cycles.samples, scene.cycles.max_bounces = SAMPLES, 2
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2.0
    scene.camera.location, scene.camera.rotation_euler = (0, -4, 0), (np.pi / 2, 0, 0)
    for way, strength, width in LAMPS:
        lamp: Any = bpy.data.lights.new("Lamp", "SUN")
        lamp.energy, lamp.angle = strength, width
        add_object(scene.collection, "Lamp", lamp).rotation_euler = Vector(way).to_track_quat("Z", "Y").to_euler()
    world: Any = bpy.data.worlds.new("Studio")
    scene.world, world.cycles.sampling_method = world, "NONE"
    nodes = Nodes(versions.empty_tree(world))
    height = nodes.add("SeparateXYZ", nodes.add("TexCoord").outputs["Generated"]).outputs["Z"]
    ramp = nodes.add("ValToRGB", nodes.math("MULTIPLY_ADD", height, 0.5, 0.5))
    stops = ramp.color_ramp.elements
    for place, _ in SKY[1:-1]:
        stops.new(place)
    for stop, (_, grey) in zip(stops, SKY, strict=True):
        stop.color = (grey, grey, grey, 1.0)
    nodes.add("OutputWorld", nodes.value("Background", ramp.outputs[0], 1.0))
    return scene
