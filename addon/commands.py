"""Finds what a command is to work on, and chooses where that work runs."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from ..core.errors import InputError
from ..core.progress import Progress
from ..core.targets import Target
from ..pipeline import tasks
from ..pipeline.batch import Options
from ..pipeline.documents import json_bytes
from ..pipeline.engine_scripts import copy_script
from ..pipeline.expanding import Plan
from ..pipeline.looking import Copy
from ..pipeline.opening import adopt_open, forget_open
from ..pipeline.openjd import job_template
from ..pipeline.pool import Pool, WorkerPool
from ..pipeline.recipe import read_recipe
from ..pipeline.record import find_bakes, read_bake
from ..pipeline.staging import finish_moves, refuse_link
from ..pipeline.writing import write_named, write_whole
from . import terminal
from .baking import bake_all
from .planning import JOB_FILES, declared_jobs, flag_jobs, wants_file


def run_command(given: Namespace, inside_blender: bool) -> int:
    """Gives the exit code."""
    if given.verb == "script":
        print(copy_script(Target(given.target), given.out))
        return 0
    forget_open()
    with closing(WorkerPool(given.jobs or 1)) as workers:
        if given.verb == "preview":
            return _preview(given.folder, given.out, workers)
        if given.verb == "openjd":
            return _export(given, workers)
        return _bake_or_check(given, inside_blender, workers)


def _bake_or_check(given: Namespace, inside_blender: bool, workers: Pool) -> int:
    is_open = not given.files and wants_file(given, inside_blender and _was_given_file())
    files = [_open_file(given, inside_blender)] if is_open else given.files
    folders, files = _bakes_and_job_files(files) if given.verb == "check" else ([], files)
    reader = Pool() if is_open or _is_quicker_here(files, given) else workers
    plan = (declared_jobs if given.verb in ("bake", "check") else flag_jobs)(files, given, reader)
    is_lone = len(folders) + len(plan.entries) <= 1 and not workers.is_started
    with ExitStack() as held:
        pool = Pool() if (is_open or is_lone) and not _wants_workers(given, plan) else workers
        if given.scheduler:
            workers.close()
            pool = held.enter_context(closing(_cluster(given.scheduler)))
        if given.verb == "check":
            from .checking import check_all

            return check_all(folders, plan, pool, given)
        copy = held.enter_context(_copy_of_open(files[0])) if is_open and pool is workers else None
        return bake_all(plan, pool, Options(given.verb != "bake" or given.force, given.check, copy))


def _bakes_and_job_files(paths: list[Path]) -> tuple[list[Path], list[Path]]:
    roots = [path for path in paths if path.is_dir() or path.suffix.lower() not in JOB_FILES]
    folders = dict.fromkeys(folder for root in roots for folder in _bakes_in(root))
    return list(folders), [path for path in paths if path not in roots]


def _is_quicker_here(files: list[Path], given: Namespace) -> bool:
    """To list jobs. A Blender that is loaded saves a worker's start, and a lone file has no others to take down."""
    return "bpy" in sys.modules and len(files) == 1 and files[0].suffix.lower() != ".toml" and not given.time_limit


def _wants_workers(given: Namespace, plan: Plan) -> bool:
    """Only a job in a process of its own can be stopped at its time limit."""
    return bool(given.jobs or given.time_limit or any(entry.time_limit for entry in plan.entries))


@contextmanager
def _copy_of_open(path: Path) -> Iterator[Copy]:
    """For workers, with whatever a script has changed in it."""
    from ..scene.files import save_copy

    with tempfile.TemporaryDirectory(prefix="bakehouse-", ignore_cleanup_errors=True) as folder:
        save_copy(stand_in := Path(folder) / "source.blend")
        yield Copy(stand_in, path)


def _was_given_file() -> bool:
    """To Blender, even one that it could not open."""
    from ..scene.files import open_file

    return bool(open_file()) or any(word.lower().endswith(".blend") for word in sys.argv)


def _open_file(given: Namespace, inside_blender: bool) -> Path:
    if not inside_blender:
        wanted = "a folder to check" if given.verb == "check" else "a file to bake from"
        raise InputError(f"Name {wanted}. See bakehouse --help.")
    from ..scene.files import open_file

    # Blender carries on with its default cube when the file before --command is missing.
    if not (path := open_file()):
        raise InputError("Blender has no file open. Check the path before --command, or name a file after it.")
    adopt_open(path.resolve())
    return path.resolve()


def _bakes_in(root: Path) -> list[Path]:
    finish_moves(root)
    return find_bakes(root)


def _cluster(address: str) -> Pool:
    from ..pipeline.cluster import ClusterPool

    pool = ClusterPool(address)
    if not pool.has_workers:
        terminal.print_error(f"The scheduler at {address} has no workers yet. Waiting for one.")
    return pool


def _export(given: Namespace, workers: Pool) -> int:
    plan = read_recipe(given.recipe, given.out, workers)
    path = given.template or given.recipe.with_suffix(".openjd.json")
    for error in plan.unreadable.values():  # A farm would leave its jobs out without a word.
        raise error
    if path.suffix.lower() != ".json":
        raise InputError(f"{path}: a template is JSON. End its name in .json.")
    flags = ["--check"] * given.check + ["--write-ids"] * given.write_ids
    template = job_template(given.recipe, plan.entries, path.parent, flags)
    (write_named if given.template else write_whole)(path, json_bytes(template))
    print(f"{path}: {len(plan.entries)} tasks in {len(template['steps'])} steps")
    if fenced := [each.job for each in plan.entries if not (each.job.may_write_ledger or given.write_ids)]:
        terminal.print_error(
            f"{fenced[0].name} will fail if its ledger needs writing, since that lies outside the output folder. "
            "To allow it, export with --write-ids."
        )
    return 0


def _preview(root: Path, out: Path, workers: Pool) -> int:
    """In a worker, since EEVEE aborts its process where it finds no graphics driver."""
    folders, code = _bakes_in(root), 0
    places = {folder: folder.relative_to(root) if folder != root else Path(folder.resolve().name) for folder in folders}
    previews = {folder: partial(_previewed, folder, out, place) for folder, place in places.items()}
    with terminal.progress_bar(workers, len(folders), lambda folder: folder.name) as bar:
        for folder, outcome in workers.each(previews):
            bar.advance()
            if isinstance(outcome, Exception):
                code = max(code, terminal.print_failure(outcome))
            else:
                print(f"{folder}: previewed")
                terminal.print_files(outcome)
    return code


def _previewed(folder: Path, out: Path, place: Path, progress: Progress) -> list[Path]:
    """Into that place below `out`."""
    for each in (place, *place.parents[:-1]):
        refuse_link(out / each)
    return tasks.preview_task(read_bake(folder), out / place, None, progress)
