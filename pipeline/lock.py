"""A lock between processes, which the system lifts when its holder dies. Its file is there only while it is held."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

RETRY_SECONDS = 0.05
HELD = (errno.EAGAIN, errno.EWOULDBLOCK, errno.EACCES, errno.EDEADLK)
UNSUPPORTED = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


@contextmanager
def locked(path: Path, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Makes the file's folder if need be, and removes that again if it stays empty."""
    if path.is_symlink():  # Opening it would make a file wherever it leads.
        path.unlink(missing_ok=True)
    made = [folder for folder in path.parents if not folder.exists()]
    while (descriptor := _acquired(path)) is None:
        waiting()
        time.sleep(RETRY_SECONDS)
    try:
        yield
    finally:
        # Windows cannot delete a file that is open. Elsewhere it must go first, or it could be another holder's.
        steps = (lambda: os.close(descriptor), path.unlink)
        for step in (*(steps if sys.platform == "win32" else reversed(steps)), *(folder.rmdir for folder in made)):
            with suppress(OSError):
                step()


def _acquired(path: Path) -> int | None:
    try:
        descriptor = _opened(path)
    except (FileNotFoundError, FileExistsError, PermissionError):
        # Another holder may just have removed the empty folder, or on Windows be deleting the file.
        time.sleep(RETRY_SECONDS)
        descriptor = _opened(path)
    with suppress(FileNotFoundError):
        # The last holder may have deleted the file since we opened it.
        if _takes(descriptor) and os.path.samestat(os.fstat(descriptor), path.stat()):
            return descriptor
    os.close(descriptor)
    return None


def _opened(path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _takes(descriptor: int) -> bool:
    """A file system that has no locks can still be baked into, by one run at a time."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in (*HELD, *UNSUPPORTED):
            raise
        return error.errno in UNSUPPORTED
    return True
