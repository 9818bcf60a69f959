"""A document that each bake hands on to the next, such as the IDs that game code holds."""

import tempfile
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
from .job import Job
from .record import json_bytes
from .staging import explained
from .storage import document_path, read_document


def read_ledger(job: Job, folder: Path) -> Any:
    """The job's own file comes first. The bake's is found by its name, so a damaged bake.json does not lose it."""
    role = baker_of(job.kind).ledger
    paths = [job.ledger, document_path(folder, job.name, role)] if role else []
    return next((read_document(path) for path in paths if path and path.exists()), None)


def require_writable(job: Job, folder: Path) -> None:
    if not job.ledger:
        return
    if job.ledger.parent == folder.resolve():
        raise InputError(f"{job.ledger} is in the bake's own folder, which keeps a ledger anyway. Leave --ids out.")
    if not job.ledger.parent.is_dir():
        raise InputError(f"{job.ledger.parent}: there is no such folder for --ids. Make it, or mend the path.")
    with explained(job.ledger):
        tempfile.TemporaryFile(dir=job.ledger.parent).close()


def is_kept(job: Job, document: Any) -> bool:
    """Whether the job's own file, if it has one, says this already."""
    return not job.ledger or (job.ledger.exists() and read_document(job.ledger) == document)


def keep_ledger(job: Job, document: Any) -> None:
    """Whole or not at all. A file that would not change is left alone, since version control may have locked it."""
    if job.ledger and not is_kept(job, document):
        with explained(job.ledger), tempfile.TemporaryDirectory(prefix=".bakehouse-", dir=job.ledger.parent) as stage:
            (written := Path(stage) / "ledger").write_bytes(json_bytes(document))
            written.replace(job.ledger)
