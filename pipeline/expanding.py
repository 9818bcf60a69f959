"""From one request to its jobs: one for each file, or for each object. Flags and recipes share this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
from ..core.progress import Progress
from . import cache
from .file_names import usable
from .job import NO_SOURCE, Job, Source
from .opening import is_adopted, open_files
from .pool import Pool

USUAL_NAME = "{stem}_{kind}"
PLACEHOLDER = re.compile(r"\{(stem|file|folder|kind)\}")
Reader = Callable[[Progress], tuple[Any, cache.Stamps | None]]
"""A task that gives what JSON can hold, and the stamps of the files that it found it in."""


class Each(StrEnum):
    FILE = "file"
    OBJECT = "object"


@dataclass(frozen=True)
class Entry:
    """A job in a batch."""

    job: Job
    out: Path
    time_limit: float = 0.0
    """In seconds, or 0 for none."""

    @property
    def folder(self) -> Path:
        return self.out / self.job.name


@dataclass
class Plan:
    entries: list[Entry] = field(default_factory=list)
    unreadable: dict[Path, Exception] = field(default_factory=dict)
    """Files whose jobs could not be listed. They do not stop the others."""


def main_source(kind: str, source: Source, inputs: Mapping[str, Source]) -> Source:
    """A file that is given for the sake of an input, such as a level for its ground, is not also the source.

    It is where the kind takes what moves, or curves, since the level holds that too.
    """
    baker = baker_of(kind)
    is_holder = any(each.is_picked and each.files == source.files for each in inputs.values())
    is_wanted = not is_holder or source.is_picked or baker.needs_source or baker.takes_faceless
    return source if source.files and is_wanted else NO_SOURCE


def by_file(source: Source) -> list[Source]:
    return [replace(source, files=(path,)) for path in source.files]


def by_object(sources: Sequence[Source], pool: Pool, plan: Plan, time_limit: float) -> list[Source]:
    """One for each named object, or else for each top-level one with its children."""
    readers = {repr(source): partial(_top_objects, source) for source in sources if not source.objects}
    found, parts = read_files(readers, pool, time_limit), []
    for source in sources:
        names = source.objects or found[repr(source)]
        if isinstance(names, Exception):
            plan.unreadable[source.files[0]] = names
        else:
            parts += [replace(source, objects=(name,), collection="") for name in names]
    return parts


def part_name(template: str, kind: str, path: Path, stem: str) -> str:
    """`stem` is the file's, the folder's or the object's name. Whatever else is in braces stays as it is."""
    words = {"stem": stem, "file": path.stem, "folder": path.parent.name, "kind": kind}
    return PLACEHOLDER.sub(lambda match: usable(words[match[1]]), template).lstrip(". ")


def stem_of_part(source: Source, each: Each) -> str:
    path = source.files[0]
    return source.objects[0] if each == Each.OBJECT else path.name if path.is_dir() else path.stem


def read_files(readers: Mapping[str, Reader], pool: Pool, time_limit: float) -> dict[str, Any]:
    """Each one's answer or exception. Blender opens only the files that have changed since they were last read."""
    found = {subject: None if is_adopted() else cache.recall(subject, "") for subject in readers}
    for subject, outcome in pool.each(
        {key: reader for key, reader in readers.items() if found[key] is None}, time_limit
    ):
        found[subject] = outcome if isinstance(outcome, Exception) else outcome[0]
        if not isinstance(outcome, Exception):
            cache.remember(subject, "", *outcome)
    return found


def _top_objects(source: Source, progress: Progress) -> tuple[list[str], cache.Stamps | None]:
    stamps = open_files(source.files)
    from ..scene.selection import pick_objects, scene_named, top_objects

    names = top_objects(pick_objects(scene_named(source.scene), (), source.collection))
    if not names:
        raise InputError(f"{source.label}: there are no objects to bake.")
    return names, stamps
