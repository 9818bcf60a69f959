"""`bakehouse check`."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..core.errors import BakehouseError, InputError
from ..core.findings import Report
from ..pipeline.expanding import Plan
from ..pipeline.job import RECORD_NAME, Job
from ..pipeline.pool import Pool
from ..pipeline.reports.checked import Checked, check_folder, failures_first
from ..pipeline.reports.for_machines import json_bytes, junit_bytes
from ..pipeline.reports.page import page_bytes
from ..pipeline.writing import write_named, write_whole
from . import terminal

PAGE_NAME = "index.html"
NAMED_FAILURES = 20
Writer = Callable[[Sequence[Checked]], bytes]


def check_all(folders: list[Path], plan: Plan, pool: Pool, given: Namespace) -> int:
    """Bakes that were found in folders, and those of declared jobs. Gives the exit code."""
    writers, bakes = _writers(given), _bakes(folders, plan)
    code = max(map(terminal.print_failure, plan.unreadable.values()), default=0)
    results = [Checked(path, path.name).stopped_by(error) for path, error in plan.unreadable.items()]
    limits = {entry.folder: entry.time_limit for entry in plan.entries}
    for index, (folder, job) in enumerate(bakes):
        task = partial(check_folder, folder.absolute(), job, given.report is not None)
        pool.submit(index, task, given.time_limit or limits.get(folder, 0.0))
    with terminal.progress_bar(pool, len(bakes), lambda index: bakes[index][0].name) as bar:
        while pool.pending:
            index, outcome = pool.next()
            bar.advance()
            folder, job = bakes[index]
            if isinstance(outcome, Exception):
                results.append(Checked.of(folder, job).stopped_by(outcome))
                code = max(
                    code, terminal.print_failure(outcome, "" if isinstance(outcome, InputError) else str(folder))
                )
            else:
                results.append(replace(outcome, folder=folder))
                terminal.print_report(Report(folder, outcome.findings))
                code = max(code, 0 if outcome.passed else 1)
    results = failures_first(results)
    _print_summary(results)
    return max([code, *(_write(path, writer(results)) for path, writer in writers.items())])


def _bakes(folders: list[Path], plan: Plan) -> list[tuple[Path, Job | None]]:
    """A folder that a job declares is checked once, against that job."""
    declared = {entry.folder.resolve() for entry in plan.entries}
    found = {folder.resolve(): folder for folder in folders if folder.resolve() not in declared}
    return [*((folder, None) for folder in found.values()), *((entry.folder, entry.job) for entry in plan.entries)]


def _writers(given: Namespace) -> dict[Path, Writer]:
    """A place that cannot take a report is refused before the work, which may be long."""
    wanted = (
        ("--junit", given.junit, junit_bytes),
        ("--json", given.json, json_bytes),
        ("--report", given.report and given.report / PAGE_NAME, page_bytes),
    )
    writers: dict[Path, Writer] = {}
    for flag, path, writer in (each for each in wanted if each[1]):
        if path.is_dir() or path.resolve() in map(Path.resolve, writers):
            raise InputError(f"{path} is a folder, or takes another report. Give {flag} a file of its own.")
        if path.name.lower() == RECORD_NAME:
            raise InputError(f"{path} would be taken for a bake. Give {flag} another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The folder {path.parent} cannot be made: {error.strerror}. Change {flag}.") from error
        writers[path] = writer
    return writers


def _write(path: Path, content: bytes) -> int:
    """The page's name is ours, so a link that has it is not followed."""
    try:
        (write_whole if path.name == PAGE_NAME else write_named)(path, content)
    except BakehouseError as error:
        return terminal.print_failure(error)
    print(f"Wrote {path}")
    return 0


def _print_summary(results: Sequence[Checked]) -> None:
    """At the end of a long log, what a reader came for."""
    failed = [each for each in results if not each.passed]
    if len(results) > 1:
        print(f"{len(results) - len(failed):,} passed, {len(failed):,} failed")
        for each in failed[:NAMED_FAILURES]:
            print(f"  {each.folder}: {', '.join(finding.name for finding in each.failures) or 'not checked'}")
        if len(failed) > NAMED_FAILURES:
            print(f"  and {len(failed) - NAMED_FAILURES:,} more")
