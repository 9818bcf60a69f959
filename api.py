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

from .bakers import baker_of
from .core.errors import BakeError, BakehouseError, InputError
from .core.findings import Finding, Report
from .core.progress import Listener, Progress
from .pipeline import tasks
from .pipeline.blender import require_blender
from .pipeline.job import NO_SOURCE, Source, input_at, make_job, source_at
from .pipeline.record import Bake, File, read_bake
from .pipeline.staging import finish_moves
from .pipeline.worker import Worker
from .pipeline.writing import system_errors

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


@system_errors()
def bake(
    kind: str,
    source: Object
    | Iterable[Object]
    | Collection
    | Material
    | Image
    | PathLike
    | Iterable[PathLike]
    | Bake
    | None = None,
    *,
    out: PathLike = "baked",
    name: str = "",
    material: str = "",
    ids: PathLike | None = None,
    progress: Listener | None = None,
    **settings: Any,
) -> Bake:
    """Bake objects with their children, a collection, a material, an image, files or another bake into `out/name`.

    Settings are the command's flags, with underscores; a further input is an object, an image or a path.
    Raises InputError for a source or a setting that cannot be used, and BakeError if the work cannot be finished;
    either way, earlier output stays whole.
    """
    folder, baker = Path(out).absolute(), baker_of(kind)
    chosen = _listed(source)
    main = _source(chosen, material) if chosen is not None or baker.needs_source else NO_SOURCE
    further = {each.name: given for each in baker.inputs if (given := settings.pop(each.name, None)) is not None}
    is_file = bool(_paths(chosen)) and not main.is_on_disk
    further = {key: _listed(given) for key, given in further.items()}
    if is_file and not all(map(_paths, further.values())):
        raise InputError("A source in another file cannot be joined to objects or images of the open one.")
    inputs = {key: input_at(_words(given), main) if is_file else _source(given) for key, given in further.items()}
    job = make_job(kind, name, main, settings, inputs, Path(ids) if ids else None)
    if is_file:
        return _in_background(partial(tasks.bake_task, job, folder, None), progress)
    if job.needs_blender:
        require_blender()
    from .pipeline.run import run_job

    return run_job(job, folder, Progress(progress))[0]


@system_errors()
def load(folder: PathLike) -> Bake:
    """Read the bake.json in a folder."""
    finish_moves(Path(folder))
    return read_bake(Path(folder).absolute())


@system_errors()
def check(baked: Bake | PathLike) -> Report:
    """Hold a bake's files against its source. If that is the open file, its present state counts."""
    found = load(baked.folder if isinstance(baked, Bake) else baked)
    if not found.job.needs_blender:
        return tasks.check_task(found, Progress())
    require_blender()
    from .pipeline.check import check_bake
    from .pipeline.held import is_open

    is_here = not found.job.opened or is_open(found.job)
    return check_bake(found) if is_here else _in_background(partial(tasks.check_task, found))


@system_errors()
def preview(baked: Bake | PathLike, out: PathLike) -> list[Path]:
    """Render a bake beside its source with EEVEE, into pictures and a .blend."""
    found = load(baked.folder if isinstance(baked, Bake) else baked)
    from .pipeline.held import stand_in

    with closing(Worker[list[Path]]()) as worker:
        task = partial(tasks.preview_task, found, Path(out).absolute(), stand_in(found.job, worker.folder))
        return worker.run(task, Progress())


def _listed(given: Any) -> Any:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given


def _words(given: Any) -> list[str]:
    """As they were given, since an object's name may look like a path."""
    items = given if isinstance(given, list) else [given]
    return [os.fspath(each.folder if isinstance(each, Bake) else each) for each in items]


def _paths(given: Any) -> list[Path]:
    """Empty unless it is a bake, a path, or a list of nothing but paths."""
    items = given if isinstance(given, list) else [given.folder if isinstance(given, Bake) else given]
    return list(map(Path, items)) if all(isinstance(each, str | os.PathLike) for each in items) else []


def _source(given: Any, material: str = "") -> Source:
    if paths := _paths(given):
        return source_at(paths, material=material)
    from .pipeline.held import held_source

    return held_source(given)


def _in_background(task: Callable[[Progress], Outcome], listener: Listener | None = None) -> Outcome:
    with closing(Worker[Outcome]()) as worker:
        return worker.run(task, Progress(listener))
