"""A job's source, from the file that Blender has open."""

from typing import Any

import bpy

from ..bakers import baker_of
from ..bakers.declaration import Takes
from ..core.errors import InputError
from ..core.maps import Maps
from ..core.settings import unknown
from ..scene.extract import extract
from ..scene.material_maps import image_maps, image_roles, material_maps
from ..scene.materials import engine_of
from ..scene.model import Model
from ..scene.selection import pick_objects, scene_named
from .job import Job


def from_open_file(job: Job) -> Model | Maps:
    source, takes = job.source, baker_of(job.kind).takes
    scene = scene_named(source.scene)
    if source.image:
        return image_maps(_named("image", source.image, bpy.data.images))
    if source.material:
        return material_maps(_named("material", source.material, bpy.data.materials), engine_of(scene))
    objects = pick_objects(scene, source.objects, source.collection)
    if Takes.MODEL in takes:
        return extract(scene, objects, job.common.placement)
    return material_maps(_only_material(objects, engine_of(scene)), engine_of(scene))


def _named(what: str, name: str, blocks: Any) -> Any:
    if name not in blocks:
        raise unknown(what, name, blocks.keys())
    return blocks[name]


def _only_material(objects: list[bpy.types.Object], engine: str) -> bpy.types.Material:
    used = {slot.material for item in objects for slot in item.material_slots if slot.material}
    textured = sorted((each for each in used if image_roles(each, engine)), key=lambda each: each.name)
    if len(textured) != 1:
        listed = ", ".join(repr(each.name) for each in textured[:8])
        raise InputError(f"Choose a material with --material: {listed}." if listed else "No material uses an image.")
    return textured[0]
