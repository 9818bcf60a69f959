"""Remembers what was found in some files for as long as their sizes and times stay the same.

Each entry is a small file in the user's cache folder. Any of them may be deleted, damaged or unwritable at any time:
its first line is a hash of the question and the rest.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

Stamps = dict[str, list[int] | None]
"""By path: the size and the times of a file, or None where there is none."""
SECOND = 10**9
FINE_TICK, COARSE_TICK = SECOND // 50, 2 * SECOND
"""In nanoseconds. A file system's clock stands still for this long, so two saves within it can look alike."""


def cache_folder() -> Path:
    if given := os.environ.get("BAKEHOUSE_CACHE"):
        return Path(given)
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME") or usual
    return Path(os.path.expanduser(base), "bakehouse")  # noqa: PTH111 - Path's own raises where there is no home.


def stamps_of(paths: Iterable[Path]) -> Stamps:
    return {str(path): _stamp(str(path)) for path in paths}


def settled_stamps(paths: Iterable[Path], since: int) -> Stamps | None:
    """Of files that were read from a time on, in nanoseconds. None if one may have changed since then."""
    stamps, now = stamps_of(paths), time.time_ns()
    for _, modified, _ in filter(None, stamps.values()):
        tick = FINE_TICK if modified % SECOND else COARSE_TICK
        if since - tick < modified < now + tick:
            return None
    return stamps


def are_current(stamps: Stamps) -> bool:
    return all(_stamp(path) == stamp for path, stamp in stamps.items())


def recall(subject: str, question: str) -> Any:
    """What `remember` was last told of a subject, if it answered the same question and still holds. Else None."""
    with suppress(OSError, ValueError):
        seal, _, text = _place(subject).read_bytes().decode().partition("\n")
        if seal == _hashed(question + text):
            answer, stamps = json.loads(text)
            return answer if are_current(stamps) else None
    return None


def remember(subject: str, question: str, answer: Any, stamps: Stamps | None) -> None:
    if stamps is not None:
        with suppress(OSError):
            _place(subject).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps([answer, stamps])
            _place(subject).write_bytes(f"{_hashed(question + text)}\n{text}".encode())


def _stamp(path: str) -> list[int] | None:
    """The time of the last change of status shows an edit by a tool that puts the time of modification back."""
    try:
        status = os.stat(path)  # noqa: PTH116 - Three times as fast.
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _hashed(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:32]


def _place(subject: str) -> Path:
    return cache_folder() / _hashed(subject)
