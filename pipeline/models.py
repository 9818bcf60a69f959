"""A job's sources that need Blender: from the open file, from another file, or from another bake."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..bakers import baker_of
from ..bakers.declaration import Takes
from ..core.baked import Earlier
from ..core.errors import InputError
from ..core.maps import Maps
from ..core.placement import Origin, Placement
from ..core.settings import unknown
from ..scene.extract import extract
from ..scene.files import imported_scene
from ..scene.material_maps import image_maps, image_roles, material_maps
from ..scene.materials import SOURCE_NAME, engine_of
from ..scene.model import Model
from ..scene.scratch import remove
from ..scene.selection import pick_objects, scene_named
from .job import Job, Source
from .record import read_bake
from .storage import read_files


def from_open_file(job: Job, source: Source, takes: Takes) -> Model | Maps:
    scene = scene_named(source.scene)
    if source.image:
        return image_maps(_named("image", source.image, bpy.data.images))
    if source.material:
        return material_maps(_named("material", source.material, bpy.data.materials), engine_of(scene))
    objects = pick_objects(scene, source.objects, source.collection)
    if Takes.MODEL in takes:
        if source is job.source and (others := [name for each in job.inputs.values() for name in each.objects]):
            taken = set(pick_objects(scene, others))
            named = set(source.objects) - set(others)
            objects = [each for each in objects if each not in taken or each.name in named] or objects
        return extract(scene, objects, _placement(job), as_pieces=bool(baker_of(job.kind).ledger))
    return material_maps(_only_material(objects, engine_of(scene)), engine_of(scene))


def from_file(job: Job, path: Path) -> Model:
    scene = imported_scene(path)
    model = extract(scene, pick_objects(scene), _placement(job), as_pieces=bool(baker_of(job.kind).ledger))
    remove([scene, *scene.objects])
    return replace(model, scene=scene_named(""))


def from_bake(job: Job, source: Source) -> Model:
    bake, role = read_bake(source.files[0]), source.role or "mesh"
    if source.objects or source.collection or source.scene:
        raise InputError("a bake is one mesh, so --objects, --collection and --scene pick nothing. Leave them out.")
    if not baker_of(bake.job.kind).passes_through:
        raise InputError(f"a bake of {bake.job.kind} holds no whole model. Give {job.kind} that bake's source.")
    if altered := bake.altered_files():
        raise InputError(f"{altered[0].name} is not as it was baked. Make that bake again.")
    baked = read_files(bake).baked
    if role not in baked.meshes:
        raise unknown("mesh", role, baked.meshes)
    model = from_file(job, bake.files[role].path)
    for material in filter(None, model.materials()):
        # The open file may have had a material of that name already.
        names = (material.name, re.sub(r"\.\d{3,}$", "", material.name))
        material[SOURCE_NAME] = next((name for name in names if name in baked.meshes[role].materials), names[0])
    return replace(model, earlier=Earlier(bake.job.kind, bake.job.settings, bake.job.common.target, baked))


def _placement(job: Job) -> Placement:
    origin = baker_of(job.kind).origin if job.common.origin == Origin.AUTO else job.common.origin
    return Placement(origin, job.common.scale)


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
