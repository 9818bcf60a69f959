"""Puts a bake, or the parts that it would find, beside its source in the open file."""

from pathlib import Path
from typing import Any

import bpy

from ..bakers import baker_of
from ..core.errors import InputError
from ..scene.previews import new_collection, new_preview
from ..scene.selection import scene_named
from .job import Job
from .record import RECORD_NAME, read_bake
from .sources import load_source, naming
from .staging import finish_moves
from .storage import read_files


def show_bake(job: Job, folder: Path, bearing: float) -> None:
    """`bearing` is the side to put it on, as an angle from +X."""
    finish_moves(folder)
    if not (folder / RECORD_NAME).is_file():
        raise InputError(f"{job.name} has not been baked into {folder.parent} yet. Press Bake first.")
    bake = read_bake(folder)
    stored = read_files(bake)
    with new_preview(scene_named(job.source.scene), job.name) as collection:
        baker_of(bake.job.kind).load().show(stored, load_source(job), bearing, collection)


def show_parts(job: Job, bearing: float) -> None:
    step = baker_of(job.kind).load().show_parts
    assert step
    with new_preview(scene_named(job.source.scene), job.name) as collection:
        source = load_source(job)
        with naming(job.label):
            step(source, job.settings, bearing, collection)


def make_editable(job: Job, bearing: float) -> tuple[bpy.types.Collection, dict[str, Any]]:
    """The copy's collection, and the settings that bake it as it is."""
    step = baker_of(job.kind).load().editable_copy
    assert step
    with new_collection(scene_named(job.source.scene), f"{job.name} parts") as collection:
        collection.hide_render = True  # Or a job that takes the whole scene would get the plant twice.
        source = load_source(job)
        with naming(job.label):
            return collection, step(source, job.settings, bearing, collection)
