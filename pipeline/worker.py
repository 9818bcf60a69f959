"""Runs tasks in a background Blender, so that the caller's own file stays open and a crash costs one task.

The two talk through files in a temporary folder: a pickled task goes in, and progress and an outcome come out. A
byte on the worker's standard input starts a task, and the end of that input, when the caller dies, ends the worker.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..core.errors import BakeError, BakehouseError
from ..core.progress import Progress
from .blender import own_process
from .writing import lacks_temporary_room, move, no_temporary_room, system_errors

Outcome = TypeVar("Outcome")
PACKAGE = __name__.rsplit(".", 2)[0]
ENTRY = Path(__file__).with_name("worker_entry.py")
POLL_SECONDS = 0.003
KILLED = -9


class Worker(Generic[Outcome]):
    """Make it, put any files that a task needs in `folder`, start one task after another, and close it when done."""

    def __init__(self) -> None:
        with system_errors():
            self._temporary = tempfile.TemporaryDirectory(prefix="bakehouse-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, task: Callable[[Progress], Outcome]) -> None:
        """The task must pickle: a module's function, or a `partial` of one. The last task must have ended."""
        (self.folder / "outcome").unlink(missing_ok=True)
        (self.folder / "task").write_bytes(pickle.dumps(task))
        (self.folder / "progress").write_bytes(b"")
        if not self._process or self._process.poll() is not None:
            self.stop()
            self._process = self._launched()
        assert self._process.stdin
        with suppress(OSError):  # It has just died, which `outcome` will say.
            self._process.stdin.write(b"\n")

    def is_running(self, wait: float = 0.0) -> bool:
        assert self._process
        deadline = time.monotonic() + wait
        while self._process.poll() is None and not (self.folder / "outcome").exists():
            if time.monotonic() >= deadline:
                return True
            time.sleep(POLL_SECONDS)
        return False

    def progress(self) -> tuple[float, str]:
        whole_lines = (self.folder / "progress").read_text("utf-8", "replace").split("\n")[:-1]
        share, _, label = (whole_lines[-1] if whole_lines else "0 Starting").partition(" ")
        return float(share), label

    def outcome(self) -> Outcome:
        """What the finished task returned. What it raised is raised here."""
        assert self._process
        if not (self.folder / "outcome").exists():
            code = self._process.returncode
            if code != KILLED and lacks_temporary_room():
                raise no_temporary_room()
            last_words = (self.folder / "log").read_text("utf-8", "replace").strip().splitlines()[-1:]
            cause = "It was killed, as happens when memory runs out." if code == KILLED else "".join(last_words)
            raise BakeError(f"The background Blender stopped with code {code}. {cause}".strip())
        outcome = pickle.loads((self.folder / "outcome").read_bytes())
        if isinstance(outcome, Exception):
            if not isinstance(outcome, BakehouseError):  # After a bug, its state cannot be trusted.
                self.stop()
            raise outcome
        return outcome

    def run(self, task: Callable[[Progress], Outcome], progress: Progress, time_limit: float = 0.0) -> Outcome:
        """Start, and wait for the outcome. A time limit is in seconds, and 0 is none."""
        with system_errors():
            self.start(task)
        started = time.monotonic()
        while self.is_running(wait=0.1):
            if 0 < time_limit < time.monotonic() - started:
                self.stop()
                raise BakeError(f"It passed its time limit of {time_limit:g} s, and was stopped.")
            if progress.listener:
                share, label = self.progress()
                progress.step(share, share, label)
        return self.outcome()

    def stop(self) -> None:
        """Ends the process, and its task if it has one. The next task starts a new one."""
        if self._process and self._process.stdin:
            self._process.kill()
            self._process.wait()
            self._process.stdin.close()

    def close(self) -> None:
        self.stop()
        self._temporary.cleanup()

    def _launched(self) -> subprocess.Popen[bytes]:
        blender = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
        # -P keeps the entry's own folder off the import path.
        host = (
            [blender, "-b", "--factory-startup", "--disable-autoexec", "--python"]
            if blender
            else [sys.executable, "-P"]
        )
        # With its temporary files in our folder, a task that is stopped leaves nothing behind.
        variables = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.folder))
        with (self.folder / "log").open("wb") as log:
            command = [*host, str(ENTRY), "--", PACKAGE, str(self.folder)]
            return subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=log, stderr=log, env=variables)


def serve(folder: Path) -> None:
    """The background Blender's side. It never returns."""
    own_process()
    # On Windows, loading a library hangs while a thread waits on standard input itself.
    orders, waiting = os.dup(0), threading.Semaphore(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_follow_caller, args=(orders, waiting, folder), daemon=True).start()
    while waiting.acquire():
        (folder / "part").write_bytes(_pickled_outcome(folder))
        move(folder / "part", folder / "outcome")


def _follow_caller(orders: int, waiting: threading.Semaphore, folder: Path) -> None:
    with suppress(OSError):
        while os.read(orders, 1):
            waiting.release()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _pickled_outcome(folder: Path) -> bytes:
    try:
        with system_errors(), (folder / "progress").open("a", 1, "utf-8", "replace", "\n") as reports:
            task: Any = pickle.loads((folder / "task").read_bytes())
            return pickle.dumps(task(Progress(lambda share, label: print(share, label, file=reports))))
    except BakehouseError as error:
        return pickle.dumps(error)
    except Exception:
        return pickle.dumps(RuntimeError(f"In the background Blender:\n{traceback.format_exc()}"))
