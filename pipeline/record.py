"""bake.json: what was baked, from what, and into which files."""

import hashlib
import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
from ..core.file_hash import file_hash
from .budget import parse_budget
from .documents import json_bytes, read_document
from .file_names import name_rule
from .job import NO_SOURCE, RECORD_NAME, Job, Source, folded, make_job

FORMAT = 1
WRITER_VERSION = 4
"""Raise it when the files of every kind change, so that older bakes are made again."""
SHADER_SUFFIXES = (".glsl", ".gdshader", ".gdshaderinc", ".hlsl", ".ush")
TEXT_SUFFIXES = (*SHADER_SUFFIXES, ".json", ".tres", ".tscn")
SEALED = ("kind", "name", "target", "settings", "origin", "files", "shader", "channels", "metrics")
PICKS = ("scene", "collection", "material", "image", "role")


@dataclass(frozen=True)
class File:
    path: Path
    sha256: str
    import_settings: dict[str, Any] = field(default_factory=dict)

    @property
    def is_intact(self) -> bool:
        return self.is_there if self.is_rewritten_by_engine else self.is_as_written

    @property
    def is_rewritten_by_engine(self) -> bool:
        """Its editor saves the file again unasked."""
        return self.import_settings.get("engine_rewrites") is True

    @property
    def is_there(self) -> bool:
        return os.path.isfile(self.path)  # noqa: PTH113 - Path's own raises for a name that is too long.

    @property
    def is_as_written(self) -> bool:
        """But for its line ends, which Git changes on Windows unless it is told not to."""
        if not self.is_there:
            return False
        if self.path.suffix in TEXT_SUFFIXES and hashlib.sha256(plain_text(self.path)).hexdigest() == self.sha256:
            return True
        return file_hash(self.path) == self.sha256


def plain_text(path: Path) -> bytes:
    """With the line ends that a bake writes."""
    return path.read_bytes().replace(b"\r\n", b"\n")


@dataclass(frozen=True)
class Bake:
    """A finished bake, as its bake.json tells it."""

    folder: Path
    job: Job
    baker_version: int
    digest: str
    """Of the content of all its sources."""
    origin: list[float]
    """In the source file's world."""
    files: dict[str, File]
    """By role."""
    shader: dict[str, Any]
    """The runtime parameters, in the target's axes and unit."""
    channels: dict[str, list[str]]
    metrics: dict[str, float]
    writer_version: int = WRITER_VERSION
    fingerprint: str = ""
    """Of the bytes of its sources, where those alone decide the digest."""
    is_sealed: bool = True
    """What its record says of it is known to be as it was written. Older releases wrote no seal."""

    @property
    def is_intact(self) -> bool:
        return self.is_sealed and not self.altered_files()

    def difference(self, job: Job) -> str:
        """Why this is not what a job would make today, whatever its source holds. Empty if it is."""
        was = self.job
        if was.kind != job.kind:
            return f"it is a bake of {was.kind}, not of {job.kind}"
        if was != job:
            before, now = was.values(), job.values()
            changed = [f"{key} was {before[key]} and is now {now[key]}" for key in now if before[key] != now[key]]
            return ", ".join(changed) or "it was baked from another source, or under another name"
        is_current = (self.baker_version, self.writer_version) == (baker_of(job.kind).version, WRITER_VERSION)
        return "" if is_current else "it was baked by another version of Bakehouse"

    def altered_files(self) -> list[Path]:
        """Those that are missing, or not as they were written."""
        return [file.path for file in self.files.values() if not file.is_intact]


def job_record(job: Job, folder: Path, digest: str = "") -> dict[str, Any]:
    """A job as JSON holds it, with paths relative to a folder."""
    return {
        "kind": job.kind,
        "name": job.name,
        "target": job.common.target,
        "settings": {key: value for key, value in job.values().items() if key != "target"},
        "sources": [
            {"path": path and relative_path(path, folder), "digest": digest}
            | {key: each for key in (*PICKS, "objects") if (each := getattr(source, key))}
            | ({"input": name} if name else {})
            for name, (source, _) in job.sources().items()
            for path in source.files or [None]
        ],
        **({"ids": relative_path(job.ledger, folder)} if job.ledger else {}),
        **({"budget": limits} if (limits := job.budget.limits()) else {}),
    }


def recorded_job(record: Any, folder: Path) -> Job:
    """No path in a record grants a write."""
    entries: dict[str, list[Any]] = {}
    for entry in record["sources"]:
        entries.setdefault(entry.get("input", ""), []).append(entry)
    inputs = {name: _source(folder, each) for name, each in entries.items()}
    source, values = inputs.pop("", NO_SOURCE), {**record["settings"], "target": record["target"]}
    ledger = _absolute(record["ids"], folder) if "ids" in record else None
    budget = parse_budget(record["kind"], record.get("budget", {}))
    job = make_job(record["kind"], _typed(record["name"], str), source, values, inputs, ledger, budget)
    return replace(job, may_write_ledger=False)


def record_bytes(bake: Bake) -> bytes:
    record = {
        "format": FORMAT,
        **job_record(bake.job, bake.folder, bake.digest),
        "baker_version": bake.baker_version,
        "writer_version": bake.writer_version,
        **({"fingerprint": bake.fingerprint} if bake.fingerprint else {}),
        "origin": bake.origin,
        "files": {
            role: {"path": file.path.name, "sha256": file.sha256, "import": file.import_settings}
            for role, file in bake.files.items()
        },
        "shader": bake.shader,
        "channels": bake.channels,
        "metrics": bake.metrics,
    }
    return json_bytes(record | {"seal": seal_of(record)})


def seal_of(record: Any) -> str:
    """Shows an edit, and is no signature. The layout of the text does not count, nor do sources or a budget."""
    return hashlib.sha256(json.dumps([record[key] for key in SEALED], sort_keys=True).encode()).hexdigest()[:16]


def read_bake(folder: Path) -> Bake:
    path = folder / RECORD_NAME
    record = read_document(path)
    try:
        if record["format"] != FORMAT:
            raise InputError(f"it has format {record['format']!r}, and this Bakehouse reads {FORMAT}. Update Bakehouse")
        return _bake(folder, record)
    except InputError as error:
        raise InputError(f"{path} cannot be used: {str(error).rstrip('.')}.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error}). Restore it, or bake again.") from error


def find_bakes(root: Path) -> list[Path]:
    """The folder itself if it is a bake, and every bake below it."""
    if not root.is_dir():
        raise InputError(
            f"{root}: {'this is a file. Give its folder' if root.exists() else 'there is no such folder'}."
        )
    records = (
        path
        for path in root.rglob(RECORD_NAME)
        if not any(part.startswith(".") for part in path.relative_to(root).parts)
    )
    folders = sorted(path.parent for path in records)
    if not folders:
        raise InputError(f"{root} holds no {RECORD_NAME}. Give the folder that a bake was written to.")
    return folders


def _bake(folder: Path, record: Any) -> Bake:
    json.dumps(record, ensure_ascii=False).encode()  # JSON can spell half a character, which no message could hold.
    job, digest = recorded_job(record, folder), next((each["digest"] for each in record["sources"]), "")
    files = {
        role: File(folder / _own_name(each["path"]), _typed(each["sha256"], str), _typed(each["import"], dict))
        for role, each in record["files"].items()
    }
    x, y, z = (_typed(each, int, float) for each in record["origin"])
    return Bake(
        folder,
        job,
        _typed(record["baker_version"], int),
        _typed(digest, str),
        [x, y, z],
        files,
        _typed(record["shader"], dict),
        _typed(record["channels"], dict),
        _typed(record["metrics"], dict),
        _typed(record.get("writer_version", 1), int),
        _typed(record.get("fingerprint", ""), str),
        record.get("seal") == seal_of(record),
    )


def _typed(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(f"{value!r:.40} is out of place")
    return value


def _source(folder: Path, entries: list[Any]) -> Source:
    first = entries[0]
    picked: dict[str, Any] = {key: str(first.get(key, "")) for key in PICKS}
    files = tuple(_absolute(each["path"], folder) for each in entries if each["path"])
    return Source(files, tuple(map(str, first.get("objects", ()))), **picked)


def _own_name(name: str) -> str:
    """A later bake deletes what this one lists, so a record must not be able to point out of its folder."""
    if name_rule(name) or folded(name) == RECORD_NAME:
        raise InputError(f"the file {name!r:.300} is not in the bake's own folder")
    return name


def _absolute(path: str, folder: Path) -> Path:
    if "\0" in path:
        raise ValueError(f"{path!r} is no path")
    return Path(os.path.normpath(folder.resolve() / path))


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # No relative path leads to another Windows drive.
        return path.as_posix()
