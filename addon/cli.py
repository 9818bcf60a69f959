"""The `bakehouse` command, which is also `blender -b FILE --command bakehouse`."""

import io
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from ..core.errors import BakehouseError, InputError
from ..pipeline import tasks
from ..pipeline.blender import require_blender
from ..pipeline.job import Job, require_distinct
from ..pipeline.record import find_bakes, read_bake
from ..pipeline.staging import finish_moves
from ..pipeline.worker import Worker
from . import terminal
from .arguments import parse
from .planning import flag_jobs, saved_jobs, wants_file

INTERRUPTED = 130
Step = Callable[[], bool]
"""One job's or one bake's share of a command. Tells whether it passed."""


def main(words: list[str] | None = None, inside_blender: bool = False) -> int:
    """A step that fails does not stop the others. The exit code is the worst of them all."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the console cannot show is no error.
    code = 0
    try:
        for step in list(_steps(parse(sys.argv[1:] if words is None else words), inside_blender)):
            try:
                code = max(code, 0 if step() else 1)
            except BakehouseError as error:
                terminal.print_error(error)
                code = max(code, error.exit_code)
    except BakehouseError as error:
        terminal.print_error(error)
        return error.exit_code
    except KeyboardInterrupt:
        terminal.print_error("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # Whoever read the output has gone, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except SystemExit:  # After --help or --version.
        return 0
    return code


def _steps(given: Namespace, inside_blender: bool) -> Iterator[Step]:
    if given.verb in ("check", "preview"):
        finish_moves(given.folder)
        for folder in find_bakes(given.folder):
            below = folder.relative_to(given.folder) if folder != given.folder else folder.resolve().name
            yield partial(_check, folder) if given.verb == "check" else partial(_preview, folder, given.out / below)
        return
    opener = _Opener(inside_blender)
    files = given.files or (opener.files_given_to_blender() if wants_file(given) else [])
    jobs = (
        saved_jobs(files, given.only, given.out, opener.open)
        if given.verb == "bake"
        else flag_jobs(files, given, opener.open)
    )
    require_distinct(job.name for job in jobs)
    for job in jobs:
        yield partial(_bake, job, given, opener)


class _Opener:
    """Opens files only when they are not open already. Bakes leave the open file as it was."""

    def __init__(self, inside_blender: bool) -> None:
        self.inside_blender = inside_blender
        self.files: tuple[Path, ...] | None = None

    def files_given_to_blender(self) -> list[Path]:
        if not self.inside_blender:
            raise InputError("Name a file to bake from. See bakehouse --help.")
        from ..scene.files import open_file

        # Blender carries on with its default cube when the file before --command is missing.
        if not (path := open_file()):
            raise InputError("Blender has no file open. Check the path before --command, or name a file after it.")
        self.files = (path.resolve(),)
        return [path.resolve()]

    def open(self, files: tuple[Path, ...]) -> None:
        require_blender()
        from ..scene.files import open_sources

        if files != self.files:
            self.files = None
            open_sources(files)
            self.files = files


def _bake(job: Job, given: Namespace, opener: _Opener) -> bool:
    start = time.perf_counter()
    with terminal.progress_bar(job.name) as progress:
        progress.step(0.0, 0.0, "Opening")
        if job.needs_blender:
            opener.open(job.opened.files if job.opened else ())
        from ..pipeline.check import check_bake
        from ..pipeline.run import run_job

        bake, is_new = run_job(job, given.out, progress, reuse=given.verb == "bake" and not given.force)
    terminal.print_bake(bake, time.perf_counter() - start if is_new else None)
    if not given.check:
        return True
    report = check_bake(bake)
    terminal.print_report(report)
    return report.passed


def _check(folder: Path) -> bool:
    with terminal.progress_bar(folder.name) as progress:
        report = tasks.check_task(read_bake(folder), progress)
    terminal.print_report(report)
    return report.passed


def _preview(folder: Path, out: Path) -> bool:
    """In a worker, since EEVEE aborts its process where it finds no graphics driver."""
    with closing(Worker[list[Path]]()) as worker, terminal.progress_bar(folder.name) as progress:
        written = worker.run(partial(tasks.preview_task, read_bake(folder), out, None), progress)
    print(f"{folder}: previewed")
    terminal.print_files(written)
    return True
