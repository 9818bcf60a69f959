"""Puts a bake beside its source, in the open file."""

from pathlib import Path

from ..bakers import baker_of
from ..core.errors import InputError
from ..scene.previews import new_preview
from ..scene.selection import scene_named
from .job import Job
from .record import RECORD_NAME, read_bake
from .sources import load_source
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
