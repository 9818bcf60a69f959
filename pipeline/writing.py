"""Single files that are written whole or not at all, and the system's refusals as messages."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.errors import BakeError, BakehouseError, InputError
from . import file_names
from .lock import locked

LOCK, STAGE = ".bakehouse-lock", ".bakehouse-stage"
FULL, DENIED = (errno.ENOSPC, errno.EDQUOT), (errno.EACCES, errno.EPERM, errno.EROFS)
LONGEST_WINDOWS_PATH = 259
PATIENCE = (0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds between tries at a file that is in use."""
LITTLE_ROOM = 64 << 20


def write_whole(path: Path, content: bytes) -> None:
    """In place of what is there. A link is replaced, and never followed."""
    with explained(path, "The earlier file is as it was." * os.path.lexists(path)), locked(beside(path, LOCK)):
        (part := beside(path, STAGE)).unlink(missing_ok=True)
        try:
            part.write_bytes(content)
            move(part, path)
        finally:
            with suppress(OSError):
                part.unlink()


def write_named(path: Path, content: bytes) -> None:
    """To a file that the user named, which may be a link, or a pipe such as /dev/stdout."""
    with explained(path):
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        if path.exists() and not path.is_file():
            path.write_bytes(content)
        else:
            write_whole(Path(os.path.realpath(path)) if path.is_symlink() else path, content)


def try_writing(folder: Path) -> None:
    """Raises OSError if it takes no new file."""
    if file_names.IS_WINDOWS:  # Where access is denied, tempfile goes on trying other names there.
        (part := beside(folder / os.urandom(4).hex(), STAGE)).touch()
        part.unlink()
    else:
        tempfile.TemporaryFile(dir=folder).close()


def beside(path: Path, ending: str) -> Path:
    """A hidden name that is ours. It is always the same, so the next run finds what a killed one left."""
    return path.parent / f".{path.name}{ending}"


def move(path: Path, target: Path) -> None:
    """A file over any other, or a folder to a new name.

    Windows moves nothing that is open, and its virus scanners open each new file for a moment.
    """
    step = path.rename if path.is_dir() else path.replace
    for seconds in PATIENCE if file_names.IS_WINDOWS else ():
        with suppress(PermissionError):
            step(target)
            return
        time.sleep(seconds)
    step(target)


def is_link(path: Path) -> bool:
    """A symbolic one, or one of Windows' junctions."""
    return path.is_symlink() or Path(os.path.realpath(path)).parent != Path(os.path.realpath(path.parent))


@contextmanager
def explained(place: Path, afterwards: str = "") -> Iterator[None]:
    """Turn a failure to write into a message. `afterwards` says what is left there."""
    try:
        yield
    except OSError as error:
        kind = InputError if error.errno in DENIED else BakeError
        raise kind(f"{place} cannot be written: {_cause(error)}. {afterwards}".strip()) from error


def _cause(error: OSError) -> str:
    if error.errno in FULL:
        return "the disk is full"
    if error.errno in DENIED:
        return "it is read-only" + ", or another program has it open" * file_names.IS_WINDOWS
    if file_names.IS_WINDOWS and len(str(error.filename)) > LONGEST_WINDOWS_PATH:
        return "the path is longer than Windows allows. Shorten it, or turn on LongPathsEnabled"
    return str(error.strerror or error).rstrip(".")


@contextmanager
def system_errors() -> Iterator[None]:
    """Round whole tasks. A machine that lacks room, memory or permission is no bug, wherever that comes to light."""
    try:
        yield
    except (BakehouseError, BrokenPipeError):
        raise
    except MemoryError as error:
        raise BakeError("Memory ran out. Use smaller settings, or fewer --jobs.") from error
    except Exception as error:
        code = error.errno if isinstance(error, OSError) else None
        # Blender and OpenImageIO have no error of their own for a full disk. Output has `explained` round it.
        if code in FULL or (not code and isinstance(error, OSError | RuntimeError) and lacks_temporary_room()):
            raise no_temporary_room() from error
        if code and isinstance(error, OSError):
            kind = InputError if error.filename else BakeError
            raise kind(f"{error.filename or 'The system'}: {error.strerror}.") from error
        raise


def lacks_temporary_room() -> bool:
    with suppress(OSError):
        return shutil.disk_usage(tempfile.gettempdir()).free < LITTLE_ROOM
    return True


def no_temporary_room() -> BakeError:
    variable = "TEMP" if file_names.IS_WINDOWS else "TMPDIR"
    return BakeError(
        f"Temporary files cannot be written: the disk is full. Make room, or set {variable} to another folder. "
        "Earlier output is as it was."
    )
