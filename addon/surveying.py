"""Keeps each job's Status true to the file and to the disk, outside of drawing."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..bakers import BAKERS
from ..core.errors import InputError
from ..pipeline.cache import stamps_of
from ..pipeline.job import RECORD_NAME, folded
from ..pipeline.job_files import output_stamps, source_stamps
from ..pipeline.order import writers_read
from ..pipeline.staging import earlier_bake
from .activity import ACTIVITY, Status, key_of
from .jobs import job_from, output_folder, settings_of, stored_jobs
from .labels import place_of
from .sources import Problem, blocks_of


def refresh(stored: Any, names: Counter[str] | None = None) -> Status:
    """Asks the disk for sizes and times, and reads bake.json if those say so."""
    status = ACTIVITY.statuses.setdefault(key_of(stored), Status())
    status.job = status.problem = folder = None
    try:
        folder = output_folder(stored.id_data).resolve() / stored.name
        if (names or _names())[folded(stored.name)] > 1:
            raise Problem(f"Another bake is called {stored.name!r}, so they would share a folder. Rename one.", "name")
        status.job = job_from(stored)
    except InputError as error:
        status.problem = getattr(error, "place", None) or place_of(stored.kind, str(error)), str(error)
    if status.job:
        status.blocks = frozenset(block.session_uid for block in blocks_of(stored))
    _read_disk(status, folder)
    return status


def survey(scene_uid: int) -> Iterator[None]:
    """One job at a step. It holds none of Blender's data across steps, since undo frees that."""
    names, index = _names(), 0
    while (scene := scene_of(scene_uid)) and index < len(settings_of(scene).jobs):
        refresh(settings_of(scene).jobs[index], names)
        index += 1
        yield
    keys = {key_of(stored) for stored in stored_jobs()}
    ACTIVITY.statuses = {key: each for key, each in ACTIVITY.statuses.items() if key in keys or each.work}
    writers = {status.folder: status for status in ACTIVITY.statuses.values() if status.folder}
    for status in ACTIVITY.statuses.values():
        found = writers_read(status.job, writers) if status.job else []
        status.reads = [other for other in found if other is not status]


def scene_of(uid: int) -> Any:
    return next((scene for scene in bpy.data.scenes if scene.session_uid == uid), None)


def follows_playhead(status: Status) -> bool:
    return not (status.job and BAKERS[status.job.kind].frames(status.job.settings))


def _names() -> Counter[str]:
    return Counter(folded(stored.name) for stored in stored_jobs())


def _read_disk(status: Status, folder: Path | None) -> None:
    if not folder:
        status.folder, status.bake, status.stamps = None, None, {}
        return
    # Stamped before it is read, or a record that landed in between would pass for read.
    record = stamps_of([folder / RECORD_NAME])
    if folder != status.folder or not record.items() <= status.stamps.items():
        earlier, status.folder, status.bake = status.bake, folder, earlier_bake(folder)
        if status.bake != earlier:
            status.report, status.seconds = None, 0.0
    status.stamps = output_stamps(folder, status.bake) | record | stamps_of(status.seen.linked if status.seen else ())
    if status.job:
        status.stamps |= source_stamps(status.job, Path(bpy.data.filepath).resolve())
