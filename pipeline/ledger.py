"""A document that each bake hands on to the next, such as the IDs that game code holds."""

from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
from .documents import json_bytes, read_document
from .job import Job
from .staging import earlier_bake
from .storage import document_path
from .writing import explained, try_writing, write_whole


def read_ledger(job: Job, folder: Path) -> Any:
    """The job's own file comes first. The bake's is found by its name, so a damaged bake.json does not lose it.

    Refuses whatever would forget IDs that were given out.
    """
    role, earlier = baker_of(job.kind).ledger, earlier_bake(folder)
    listed = earlier and earlier.files.get(baker_of(earlier.job.kind).ledger)
    if earlier and listed and earlier.job.kind != job.kind:
        raise InputError(f"{listed.path} is a ledger of IDs, which this bake would delete. Choose another --name.")
    if not role:
        return None
    own = document_path(folder, job.name, role)
    if job.ledger and job.ledger.exists():
        kept = _read(job.ledger)
        if listed and listed.path == own and listed.is_as_written and 0 < _next_id(kept) < _next_id(_read(own)):
            raise InputError(
                f"{own} has given out IDs that {job.ledger} lacks. Copy it over that file, or delete the bake's folder."
            )
        return kept
    if listed and not own.exists():
        raise InputError(f"The ledger {own} is missing. Restore it, or delete the bake's folder to give new IDs.")
    return _read(own) if own.exists() else None


def _read(path: Path) -> dict[str, Any]:
    if not isinstance(document := read_document(path), dict):
        raise InputError(f"{path} is no ledger of IDs. Restore it, or name another file.")
    return document


def _next_id(document: dict[str, Any]) -> int:
    """0 where it has none."""
    found = document.get("next_id")
    return found if isinstance(found, int) else 0


def require_writable(job: Job, folder: Path) -> None:
    if not job.ledger:
        return
    if job.ledger.parent == folder.resolve():
        raise InputError(f"{job.ledger} is in the bake's own folder, which keeps a ledger anyway. Leave --ids out.")
    if not job.may_write_ledger:
        if not job.ledger.exists():
            raise _not_allowed(job.ledger)
        return
    if not job.ledger.parent.is_dir():
        raise InputError(f"{job.ledger.parent}: there is no such folder for --ids. Make it, or mend the path.")
    with explained(job.ledger):
        try_writing(job.ledger.parent)


def require_allowed(job: Job, document: Any) -> None:
    """Only a finished bake tells whether its ledger changes. Call this before any of it is written."""
    if job.ledger and not (job.may_write_ledger or is_kept(job, document)):
        raise _not_allowed(job.ledger)


def _not_allowed(ledger: Path) -> InputError:
    return InputError(
        f"The ledger {ledger} needs writing, and a recipe cannot write outside its output folder. "
        "Allow that with --write-ids. Nothing was written."
    )


def is_kept(job: Job, document: Any) -> bool:
    """Whether the job's own file, if it has one, says this already."""
    return not job.ledger or (job.ledger.exists() and read_document(job.ledger) == document)


def keep_ledger(job: Job, document: Any) -> None:
    """Whole or not at all. A file that would not change is left alone, since version control may have locked it."""
    if job.ledger and job.may_write_ledger and not is_kept(job, document):
        write_whole(job.ledger, json_bytes(document))
