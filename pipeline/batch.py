"""Runs many jobs, each after those whose bakes it reads. One that fails stops only those."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path

from ..bakers import baker_of
from ..core.errors import BakeError
from ..core.findings import Report
from ..core.progress import Progress
from . import cache, staging
from .expanding import Entry
from .job import RECORD_NAME, Job
from .job_files import all_source_paths, has_same_bytes, output_stamps
from .looking import Copy
from .opening import is_adopted, open_source
from .order import needs_of
from .pool import Pool
from .record import WRITER_VERSION, Bake


class State(Enum):
    BAKED = "baked"
    CURRENT = "up to date"
    FAILED = "failed"
    SKIPPED = "skipped"
    """A job whose bake it reads did not succeed."""


@dataclass(frozen=True)
class Result:
    entry: Entry
    state: State
    seconds: float = 0.0
    bake: Bake | None = None
    """None where the cache said that it is up to date, and where there is an error."""
    report: Report | None = None
    error: Exception | None = None
    stamps: cache.Stamps | None = None
    """Of all that the job read and wrote."""

    @property
    def passed(self) -> bool:
        return not self.error and (not self.report or self.report.passed)


@dataclass(frozen=True)
class Options:
    force: bool = False
    check: bool = False
    copy: Copy | None = None
    """Of the file that Blender has open, for workers."""
    batch: str = field(default_factory=lambda: os.urandom(16).hex())
    """Tells a worker that outlives this batch when the next one begins."""


def run_batch(entries: Sequence[Entry], pool: Pool, options: Options) -> Iterator[Result]:
    """Each one's result, as it ends. The pool's keys are the entries' indices."""
    needs, failed = needs_of(entries), set[int]()
    trusts_cache = not (options.force or options.check or is_adopted())
    order = TopologicalSorter(needs)
    order.prepare()

    def settled(index: int, result: Result) -> Result:
        order.done(index)
        if result.error:
            failed.add(index)
        return result

    while order.is_active():
        ready = sorted(order.get_ready())
        for index, entry in ((index, entries[index]) for index in ready):
            if lacking := sorted(needs[index] & failed):
                error = BakeError(f"It reads the bake of {entries[lacking[0]].job.name}, which was not made.")
                yield settled(index, Result(entry, State.SKIPPED, error=error))
            elif trusts_cache and cache.recall(*_question(entry)):
                yield settled(index, Result(entry, State.CURRENT))
            elif trusts_cache and (found := _unchanged(entry)):
                yield settled(index, _result(entry, found))
            else:
                pool.submit(
                    index, partial(run_entry, replace(entry, out=entry.out.absolute()), options), entry.time_limit
                )
        if not ready:
            index, outcome = pool.next()
            yield settled(index, _result(entries[index], outcome))


def _result(entry: Entry, outcome: Result | Exception) -> Result:
    if isinstance(outcome, Exception):
        staging.clear_up(entry.folder)
        return Result(entry, State.FAILED, error=outcome)
    cache.remember(*_question(entry), True, outcome.stamps)
    return replace(outcome, entry=entry)


def _question(entry: Entry) -> tuple[str, str]:
    """For the cache: is this folder's bake what this job would make?"""
    return str(entry.folder.absolute()), repr((entry.job, baker_of(entry.job.kind).version, WRITER_VERSION))


def _unchanged(entry: Entry) -> Result | None:
    """With no cache, as in a fresh checkout, hashes can show that a job is up to date. None where they cannot."""
    job, folder = entry.job, entry.folder.absolute()
    record = cache.stamps_of([folder / RECORD_NAME])
    bake = None if job.ledger else staging.earlier_bake(folder)
    if not bake or not bake.fingerprint or bake.difference(job) or bake.job.budget != job.budget:
        return None
    with suppress(OSError):  # The job's own task will name the cause.
        read, written = _source_stamps(job), _written_stamps(bake) | record
        if has_same_bytes(bake) and bake.is_intact and cache.are_current(written):
            return Result(entry, State.CURRENT, bake=bake, stamps=None if read is None else read | written)
    return None


def run_entry(entry: Entry, options: Options, progress: Progress) -> Result:
    """One job's task, from opening its source on."""
    started, job = time.perf_counter(), entry.job
    progress.step(0.0, 0.0, "Opening")
    opened = open_source(job, options.copy.stand_in(job) if options.copy else None, options.batch)
    from .check import check_bake
    from .run import claiming, run_claimed

    with claiming(job, entry.out, progress):
        others = _source_stamps(job, job.opened.files if job.opened else ())
        bake, is_new = run_claimed(job, entry.folder, progress, reuse=not options.force)
        stamps = _written_stamps(bake)
        seconds, report = time.perf_counter() - started, check_bake(bake) if options.check else None
    stamps = None if opened is None or others is None else opened | others | stamps
    return Result(entry, State.BAKED if is_new else State.CURRENT, seconds, bake, report, stamps=stamps)


def _written_stamps(bake: Bake) -> cache.Stamps:
    """They hold only while no run is at work there, and none has left anything."""
    ledger = cache.stamps_of(filter(None, [bake.job.ledger]))
    return output_stamps(bake.folder, bake) | ledger | dict.fromkeys(map(str, staging.leftovers(bake.folder)))


def _source_stamps(job: Job, opened: tuple[Path, ...] = ()) -> cache.Stamps | None:
    """Of what a job is about to read, besides the files that Blender has opened."""
    if (paths := all_source_paths(job, opened)) is None:
        return None
    # A bake changes only under its lock, and then takes longer than a tick to change again.
    baked = [path for path in paths if any((each / RECORD_NAME).is_file() for each in (path, path.parent))]
    settled = cache.settled_stamps(set(paths) - set(baked), time.time_ns())
    return None if settled is None else settled | cache.stamps_of(baked)
