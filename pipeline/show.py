"""Puts a bake, its shader, or the parts that it would find, into the open file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..bakers import baker_of
from ..bakers.declaration import Sources, Takes
from ..bakers.stored import Stored
from ..core.errors import InputError
from ..core.settings import unknown
from ..scene.extract import metres_per_unit
from ..scene.material_maps import image_purposes
from ..scene.previews import new_collection, new_preview
from ..scene.selection import scene_named
from ..shading.artist_groups import feature_group, features_of, own_images, runtime_group
from .held import is_open
from .job import NO_SOURCE, RECORD_NAME, Job
from .models import Loader
from .record import read_bake
from .sources import load_source, naming
from .staging import finish_moves
from .storage import read_files


def show_bake(job: Job, folder: Path, bearing: float) -> bpy.types.Collection:
    """`bearing` is the side to put it on, as an angle from +X."""
    stored = _stored(job, folder)
    with new_preview(scene_named(job.source.scene), job.name) as collection:
        source = _source(replace(job, settings=stored.settings))
        with naming(job.name):
            baker_of(job.kind).load().show(stored, source, bearing, collection)
    return collection


def show_parts(job: Job, bearing: float) -> bpy.types.Collection:
    step = baker_of(job.kind).load().show_parts
    assert step
    with new_preview(scene_named(job.source.scene), job.name) as collection:
        source = _source(job)
        with naming(job.label):
            step(source, job.settings, bearing, collection)
    return collection


def make_editable(job: Job, bearing: float) -> tuple[bpy.types.Collection, dict[str, Any]]:
    """The copy's collection, and the settings that bake it as it is."""
    step = baker_of(job.kind).load().editable_copy
    assert step
    with new_collection(scene_named(job.source.scene), f"{job.name} parts") as collection:
        collection.hide_render = True  # Or a job that takes the whole scene would get the plant twice.
        source = _source(job)
        with naming(job.label):
            return collection, step(source, job.settings, bearing, collection)


def bake_group(
    job: Job, folder: Path, wearer: Any, material: bpy.types.Material | None, feature: str = ""
) -> bpy.types.NodeTree:
    """The bake's shader, or one feature of it, as a node group. The material lends it the maps that no bake holds."""
    stored, scene = _stored(job, folder), scene_named(job.source.scene)
    steps = baker_of(job.kind).load()
    shader = (steps.node_material or steps.material)(stored.settings, stored.baked)
    own = {each.role: image for image, each in image_purposes(material, "EEVEE").items()} if material else {}
    images: Any = dict.fromkeys(shader.own_maps) | own_images(shader, own)
    images = {role: image for role, image in images.items() if role not in stored.baked.textures}
    exported = stored.baked.meshes["mesh"].uvs if "mesh" in stored.baked.meshes else {}
    worn = list(getattr(getattr(wearer, "data", None), "uv_layers", {}).keys())
    # A layer that only repeats the first can be read on the artist's own mesh too.
    first = next(iter(exported.values()), None)
    added = ["" if np.array_equal(uv, first) else name for name, uv in exported.items()][len(worn) :]
    if feature and feature not in features_of(shader):
        raise unknown(
            f"feature of {job.name} called", feature, features_of(shader).keys() & baker_of(job.kind).features
        )
    reader = replace(shader, vertex=None, surface=features_of(shader)[feature]) if feature else shader
    bindings = replace(stored.bindings(reader, {}, images), uv_names=worn + added, world_scale=metres_per_unit(scene))
    if feature:
        return feature_group(job.name, feature, shader, bindings, scene)
    return runtime_group(job.name, shader, bindings, scene)


def _stored(job: Job, folder: Path) -> Stored:
    finish_moves(folder)
    bake = read_bake(folder) if (folder / RECORD_NAME).is_file() else None
    if not bake or bake.job.kind != job.kind:
        raise InputError(f"{job.name} has not been baked into {folder.parent} yet. Press Bake first.")
    return read_files(bake)


def _source(job: Job) -> Any:
    """A model in another file is imported for the while, since that file cannot be opened here."""
    if not job.opened or is_open(job):
        return load_source(job)
    baker, files = baker_of(job.kind), job.source.files
    if len(files) != 1 or files[0].suffix.lower() == ".blend" or Takes.MODEL not in baker.takes:
        raise InputError(f"{job.label} is not in this file, so nothing can stand beside it. Use: bakehouse preview")
    main = Loader(job).from_file(files[0], baker.takes)
    if baker.needs_source and not baker.inputs:
        return main
    others: Any = load_source(replace(job, source=NO_SOURCE))
    return Sources(main, others.named)
