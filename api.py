"""Bakehouse for scripts. Nothing here changes or replaces the open file.

from bakehouse import api

baked = api.bake("impostor", [bpy.data.objects["Oak"]], out="baked", frames=12, target="unity")
print(baked.files["color"].path, api.check(baked).passed)
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .core.errors import BakeError, BakehouseError, InputError
from .core.findings import Finding, Report
from .core.progress import Listener, Progress
from .pipeline import tasks
from .pipeline.blender import require_blender
from .pipeline.job import make_job, source_at
from .pipeline.record import Bake, File, read_bake
from .pipeline.staging import finish_moves
from .pipeline.worker import Worker

if TYPE_CHECKING:
    from bpy.types import Collection, Image, Material, Object

__all__ = [
    "Bake",
    "BakeError",
    "BakehouseError",
    "File",
    "Finding",
    "InputError",
    "Report",
    "bake",
    "check",
    "load",
    "preview",
]

PathLike = str | os.PathLike[str]
Outcome = TypeVar("Outcome")


def bake(
    kind: str,
    source: Object | Iterable[Object] | Collection | Material | Image | PathLike | Iterable[PathLike] | Bake,
    *,
    out: PathLike = "baked",
    name: str = "",
    material: str = "",
    progress: Listener | None = None,
    **settings: object,
) -> Bake:
    """Bake objects with their children, a collection, a material, an image, files or another bake into `out/name`.

    Settings are the command's flags, with underscores. Raises InputError for a source or a setting that cannot be
    used, and BakeError if the work cannot be finished; either way, earlier output stays whole.
    """
    folder = Path(out).absolute()
    given: Any = source.folder if isinstance(source, Bake) else source
    given = [given] if isinstance(given, str | os.PathLike) else list(given) if isinstance(given, Iterable) else given
    if isinstance(given, list) and given and all(isinstance(each, str | os.PathLike) for each in given):
        job = make_job(kind, name, source_at(map(Path, given), material=material), settings)
        if not job.source.is_on_disk:
            return _in_background(partial(tasks.bake_task, job, folder, None), progress)
        return tasks.bake_task(job, folder, None, Progress(progress))
    from .pipeline.held import held_source
    from .pipeline.run import run_job

    return run_job(make_job(kind, name, held_source(given), settings), folder, Progress(progress))[0]


def load(folder: PathLike) -> Bake:
    """Read the bake.json in a folder."""
    finish_moves(Path(folder))
    return read_bake(Path(folder).absolute())


def check(baked: Bake | PathLike) -> Report:
    """Hold a bake's files against its source. If that is the open file, its present state counts."""
    found = load(baked.folder if isinstance(baked, Bake) else baked)
    if found.job.source.is_on_disk:
        return tasks.check_task(found, Progress())
    require_blender()
    from .pipeline.check import check_bake
    from .pipeline.held import is_open

    return check_bake(found) if is_open(found.job.source) else _in_background(partial(tasks.check_task, found))


def preview(baked: Bake | PathLike, out: PathLike) -> list[Path]:
    """Render a bake beside its source with EEVEE, into pictures and a .blend."""
    found = load(baked.folder if isinstance(baked, Bake) else baked)
    from .pipeline.held import stand_in

    with closing(Worker[list[Path]]()) as worker:
        task = partial(tasks.preview_task, found, Path(out).absolute(), stand_in(found.job.source, worker.folder))
        return worker.run(task, Progress())


def _in_background(task: Callable[[Progress], Outcome], listener: Listener | None = None) -> Outcome:
    with closing(Worker[Outcome]()) as worker:
        return worker.run(task, Progress(listener))
