"""Keeps a source open from one job to the next, in a process of our own. Bakes and checks leave it as it was."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from ..core.companions import companions
from ..core.errors import InputError
from .blender import require_blender
from .cache import Stamps, are_current, settled_stamps, stamps_of
from .job import Job


@dataclass
class _Open:
    files: tuple[Path, ...] | None = None
    read: Stamps | None = None
    """Of these files and all that they link to, where that is known."""
    batch: str = ""
    """Where it is not, they stay open only for the batch that opened them."""
    is_adopted: bool = False
    before: Stamps = field(default_factory=dict)
    """Of these files and their companions, just before they were opened."""


_OPEN = _Open()


def open_source(job: Job, stand_in: Path | None = None, batch: str = "") -> Stamps | None:
    """`stand_in` is a copy of a file with unsaved edits, which is opened in that file's place."""
    if not job.needs_blender:
        return {}
    files = job.opened.files if job.opened else ()
    if job.opened and not (stand_in or files):
        raise InputError(f"{job.name} was baked from a file that was never saved. Save it, and bake again.")
    read = open_files((stand_in,) if stand_in else files, batch)
    return None if stand_in else read


def open_files(files: tuple[Path, ...], batch: str = "") -> Stamps | None:
    """Gives the stamps of all that was read, or None where they could not show every change."""
    is_trusted = _OPEN.is_adopted or (batch and batch == _OPEN.batch)
    if files == _OPEN.files and (is_trusted if _OPEN.read is None else are_current(_OPEN.read)):
        return _OPEN.read
    require_blender()
    from ..scene.files import open_sources
    from ..scene.linked_files import linked_files

    forget_open()
    since, named = time.time_ns(), [companions(path) if path.is_file() else None for path in files]
    _OPEN.before = stamps_of([*files, *(path for group in named for path in group or ())])
    open_sources(files)
    groups = [list(files), linked_files(), *named]
    _OPEN.files, _OPEN.batch = files, batch
    if None not in groups:
        _OPEN.read = settled_stamps((path for group in groups for path in group or ()), since)
    return _OPEN.read


def stamps_as_read(paths: list[Path]) -> Stamps:
    """Of files that are about to be read, or that Blender has read already."""
    return {path: _OPEN.before.get(path, stamp) for path, stamp in stamps_of(paths).items()}


def adopt_open(path: Path) -> None:
    """Take the file that Blender has open as it is now, whatever is on disk."""
    _OPEN.files, _OPEN.read, _OPEN.is_adopted = (path,), None, True


def is_adopted() -> bool:
    """Then a script may have changed it, so what the cache knows of the disk does not count."""
    return _OPEN.is_adopted


def forget_open() -> None:
    """Call this when the open file has been changed or replaced."""
    _OPEN.files, _OPEN.read, _OPEN.is_adopted, _OPEN.before = None, None, False, {}
