"""Runs a task in a background Blender, so that the caller's own file stays open and its window live.

The two talk through files in a temporary folder: a pickled task goes in, and progress and an outcome come out.
"""

import pickle
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..core.errors import BakeError, BakehouseError
from ..core.progress import Progress

Outcome = TypeVar("Outcome")
PACKAGE = __name__.rsplit(".", 2)[0]
ENTRY = Path(__file__).with_name("worker_entry.py")


class Worker(Generic[Outcome]):
    """Make it, put any files that the task needs in `folder`, start it, and close it when done."""

    def __init__(self) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="bakehouse-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, task: Callable[[Progress], Outcome]) -> None:
        """The task must pickle: a module's function, or a `partial` of one."""
        (self.folder / "task").write_bytes(pickle.dumps(task))
        (self.folder / "progress").touch()
        blender = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
        # -P keeps the entry's own folder off the import path.
        host = (
            [blender, "-b", "--factory-startup", "--disable-autoexec", "--python"]
            if blender
            else [sys.executable, "-P"]
        )
        with (self.folder / "log").open("wb") as log:
            command = [*host, str(ENTRY), "--", PACKAGE, str(self.folder)]
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def is_running(self, wait: float = 0.0) -> bool:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(wait)
        return self._process.returncode is None

    def progress(self) -> tuple[float, str]:
        whole_lines = (self.folder / "progress").read_text("utf-8").split("\n")[:-1]
        share, _, label = (whole_lines[-1] if whole_lines else "0 Starting").partition(" ")
        return float(share), label

    def outcome(self) -> Outcome:
        """What the finished task returned. What it raised is raised here."""
        assert self._process
        if not (self.folder / "outcome").exists():
            last_words = (self.folder / "log").read_text("utf-8", "replace").strip().splitlines()[-1:]
            raise BakeError(
                f"The background Blender stopped with code {self._process.returncode}. {''.join(last_words)}"
            )
        outcome = pickle.loads((self.folder / "outcome").read_bytes())
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def run(self, task: Callable[[Progress], Outcome], progress: Progress) -> Outcome:
        """Start, and wait for the outcome."""
        self.start(task)
        while self.is_running(wait=0.1):
            share, label = self.progress()
            progress.step(share, share, label)
        return self.outcome()

    def close(self) -> None:
        """Stops the task, if it is still running."""
        if self._process:
            self._process.kill()
            self._process.wait()
        self._temporary.cleanup()


def serve(folder: Path) -> None:
    """The background Blender's side."""
    tempfile.tempdir = str(folder)  # So that a cancelled task leaves nothing behind.
    outcome: Any
    with (folder / "progress").open("a", encoding="utf-8", buffering=1) as reports:
        try:
            task = pickle.loads((folder / "task").read_bytes())
            outcome = task(Progress(lambda share, label: print(share, label, file=reports)))
        except BakehouseError as error:
            outcome = error
        except Exception:
            outcome = RuntimeError(f"In the background Blender:\n{traceback.format_exc()}")
    (folder / "outcome").write_bytes(pickle.dumps(outcome))
