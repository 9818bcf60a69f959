"""From a job's source to a Model or to Maps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..bakers import baker_of
from ..bakers.declaration import Takes
from ..core.errors import InputError
from ..core.map_names import ENDINGS, Purpose, is_image
from ..core.maps import Earlier, Maps, file_map, file_maps
from ..core.settings import unknown
from ..scene.console import quiet
from ..scene.digest import model_digest
from ..scene.extract import extract
from ..scene.material_maps import image_maps, image_roles, material_maps
from ..scene.materials import engine_of
from ..scene.model import Model
from ..scene.scratch import scratch_data
from ..scene.selection import pick_objects, scene_named
from .job import Job, Source
from .record import RECORD_NAME, read_bake


@contextmanager
def loaded_source(job: Job) -> Iterator[Model | Maps]:
    """Whatever is made in Blender meanwhile is removed afterwards."""
    with scratch_data():
        yield load_source(job)


def load_source(job: Job) -> Model | Maps:
    """Unless it is on disk, it is taken from the open file."""
    source, takes = job.source, baker_of(job.kind).takes
    is_maps = source.is_on_disk or source.material or source.image
    if is_maps and Takes.MAPS not in takes:
        raise InputError(
            f"{source.label}: this is not a model. Give {job.kind} a .blend, .glb, .fbx, .obj or USD file."
        )
    if source.is_on_disk:
        with quiet():  # libpng prints its own warnings.
            return _maps_on_disk(source)
    with naming_source(job):
        scene = scene_named(source.scene)
        if source.image:
            return image_maps(_named("image", source.image, bpy.data.images))
        if source.material:
            return material_maps(_named("material", source.material, bpy.data.materials), engine_of(scene))
        objects = pick_objects(scene, source.objects, source.collection)
        if Takes.MODEL in takes:
            return extract(scene, objects, job.common.placement)
        return material_maps(_only_material(objects, engine_of(scene)), engine_of(scene))


def digest_of(job: Job, source: Model | Maps) -> str:
    return source.digest if isinstance(source, Maps) else model_digest(source, baker_of(job.kind).passes_through)


@contextmanager
def naming_source(job: Job) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{job.source.label}: {error}") from error


def _maps_on_disk(source: Source) -> Maps:
    for path in source.files:
        if not (path.is_dir() or is_image(path.name)):
            raise InputError(
                f"{path}: {'one job cannot join this to images' if path.exists() else 'there is no such file'}."
            )
    if source.material or source.objects or source.collection:
        raise InputError(f"{source.label}: --material, --objects and --collection pick within a model. Leave them out.")
    bakes = [path for path in source.files if (path / RECORD_NAME).is_file()]
    if bakes and len(source.files) > 1:
        raise InputError(f"{bakes[0]} is a bake, which must be a job's only source.")
    maps = _baked_maps(bakes[0]) if bakes else file_maps(source.files)
    if source.role and source.role not in maps.by_role:
        raise InputError(f"{source.label}: {unknown('map', source.role, maps.by_role)}")
    return replace(maps, by_role={source.role: maps.by_role[source.role]}) if source.role else maps


def _baked_maps(folder: Path) -> Maps:
    bake, maps = read_bake(folder), {}
    for role, file in sorted(bake.files.items()):
        if is_image(file.path.name):
            is_named = role in ENDINGS and (role != "normal" or file.import_settings.get("normal_map"))
            purpose = Purpose(role, file.import_settings.get("green") == "down") if is_named else Purpose("")
            maps[role] = replace(file_map(file.path, purpose), is_picture=bool(file.import_settings.get("srgb")))
    if not maps:
        raise InputError(f"{folder} is a bake with no maps.")
    return Maps(maps, Earlier(bake.job.kind, bake.job.settings, bake.shader))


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
