"""The one function that runs a job."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..bakers.declaration import Run
from ..core.baked import for_target, plain
from ..core.errors import InputError
from ..core.progress import Progress
from . import ledger, staging
from .cache import stamps_of
from .documents import read_document
from .guards import guarded
from .job import RECORD_NAME, Job
from .job_files import fingerprint, plain_files
from .opening import stamps_as_read
from .record import Bake, read_bake, record_bytes
from .sources import digest_of, loaded_source, naming, origin_of
from .storage import write_files
from .writing import system_errors


def run_job(job: Job, out: Path, progress: Progress, reuse: bool = False) -> tuple[Bake, bool]:
    """Bake into `out/NAME`, from sources that are already open. Also tells whether it did bake.

    With `reuse`, an earlier bake of the same job and content is kept, if its files are intact.
    """
    with system_errors(), claiming(job, out, progress):
        return run_claimed(job, out / job.name, progress, reuse)


@contextmanager
def claiming(job: Job, out: Path, progress: Progress) -> Iterator[None]:
    """Refuse a folder that cannot take the job's bake, and wait for any other run that is writing it."""
    folder = out / job.name
    if _holds_source(folder.resolve(), job):
        raise InputError(f"{folder} holds the source, so it cannot take the bake. Choose another --out or --name.")
    staging.prepare(folder)
    ledger.require_writable(job, folder)
    with staging.claimed(folder, lambda: progress.step(0.0, 0.0, "Waiting its turn")):
        yield


def _holds_source(folder: Path, job: Job) -> bool:
    """A model may lie beside its bake, unless it is a file of the earlier one, which would be replaced."""
    inside = [
        (source, path) for source, _ in job.sources().values() for path in source.files if folder in (path, path.parent)
    ]
    earlier = staging.earlier_bake(folder) if inside else None
    replaced = {file.path for file in earlier.files.values()} if earlier else set()
    return any(
        path in replaced or (source.is_on_disk and (path == folder or not path.is_dir())) for source, path in inside
    )


def run_claimed(job: Job, folder: Path, progress: Progress, reuse: bool) -> tuple[Bake, bool]:
    baker, target = baker_of(job.kind), job.common.target
    handed_on, as_read = ledger.read_ledger(job, folder), stamps_as_read(plain_files(job) or [])
    progress.step(0.0, 0.05, "Reading the source")
    with guarded(job), loaded_source(job) as source:
        digest = digest_of(job, source)
        earlier = staging.earlier_bake(folder) if reuse else None
        is_same = earlier and not earlier.difference(job) and _has_same_source(earlier, job, source, digest)
        if earlier and is_same and earlier.is_intact and _has_kept_ledger(earlier):
            return _with_budget(earlier, job), False
        steps = baker.load()
        with naming(job.label):
            run = Run(job.common.seed, target, progress.step(0.05, 0.9), handed_on)
            baked = for_target(steps.bake(source, job.settings, run), target)
        if baker.reads_for(baked.meshes) != baker.reads:
            digest = digest_of(job, source, baked.meshes)
        progress.step(0.9, 1.0, "Writing")
        metrics = {name: plain(value) for name, value in baked.metrics.items()}
        origin = plain(origin_of(job, source))
        bake = Bake(folder, job, baker.version, digest, origin, {}, baked.shader, baked.channels, metrics)
        of_bytes = fingerprint(job, digest)
        if as_read == stamps_of(plain_files(job) or []):  # Or a source was saved again meanwhile.
            bake = replace(bake, fingerprint=of_bytes)
        ledger.require_allowed(job, kept := baked.documents.get(baker.ledger))
        # The ledger goes first: after a kill, IDs that no bake holds yet do no harm, but IDs that it lacks would.
        with staging.staged(folder, lambda: ledger.keep_ledger(job, kept)) as stage:
            files = write_files(stage, job.name, baked, steps.material(job.settings, baked), target)
            (stage / RECORD_NAME).write_bytes(record_bytes(replace(bake, files=files)))
    progress.report(1.0)
    return read_bake(folder), True


def _has_same_source(earlier: Bake, job: Job, source: Any, digest: str) -> bool:
    baker = baker_of(job.kind)
    if baker.reads_for(earlier.files) == baker.reads:
        return earlier.digest == digest
    try:
        return earlier.digest == digest_of(job, source, earlier.files)
    except InputError:  # Its mesh's materials lack something, but the next bake may have no mesh.
        return False


def _with_budget(bake: Bake, job: Job) -> Bake:
    """A new budget needs only a new record."""
    if bake.job.budget != job.budget:
        bake = replace(bake, job=job)
        with staging.staged(bake.folder) as stage:
            (stage / RECORD_NAME).write_bytes(record_bytes(bake))
    return bake


def _has_kept_ledger(bake: Bake) -> bool:
    role = baker_of(bake.job.kind).ledger
    return not role or (role in bake.files and ledger.is_kept(bake.job, read_document(bake.files[role].path)))
