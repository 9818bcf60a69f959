"""The files that a job reads and writes, as far as they can be told without Blender."""

import hashlib
from collections.abc import Container
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from ..core.companions import companions
from ..core.file_hash import file_hash
from ..core.map_names import is_image
from .cache import Stamps, stamps_of
from .job import RECORD_NAME, Job, is_file_name
from .record import Bake


def source_paths(job: Job, without: Container[Path] = ()) -> list[Path]:
    """Its sources, and what counts in those that are folders. No file is read, so the sidebar may ask at any time."""
    paths = []
    for path in (path for source, _ in job.sources().values() for path in source.files if path not in without):
        paths.append(path)
        with suppress(OSError):
            paths += sorted(filter(_counts, path.iterdir()), key=str)
    return paths


def _counts(path: Path) -> bool:
    return not path.name.startswith(".") and (is_file_name(path.name) or path.suffix == ".json")


def all_source_paths(job: Job, without: Container[Path] = ()) -> list[Path] | None:
    """With the files that a glTF names. None for any other model, since only Blender knows what that reads."""
    paths = source_paths(job, without)
    for source, _ in job.sources().values():
        for path in (path for path in source.files if path not in without):
            if not (is_image(path.name) or path.is_dir()):
                is_gltf = path.suffix.lower() in (".glb", ".gltf") and path.is_file()
                if (named := companions(path) if is_gltf else None) is None:
                    return None
                paths += named
    return paths


def plain_files(job: Job) -> list[Path] | None:
    """The files whose bytes alone decide what the job reads. None where there is more to it, as in an open .blend."""
    paths = all_source_paths(job) if all(source.files for source, _ in job.sources().values()) else None
    return None if paths is None else [path for path in paths if not path.is_dir()]


def fingerprint(job: Job, digest: str) -> str:
    """Ties a digest to the bytes and the picks that gave it, so Blender need not read those again. May be empty."""
    with suppress(OSError, ValueError):
        if (files := plain_files(job)) is not None and all(path.is_file() for path in files):
            picks = [(name, astuple(replace(source, files=()))) for name, (source, _) in job.sources().items()]
            hashes = [(path.name, file_hash(path)) for path in files]
            return hashlib.sha256(ascii([digest, picks, hashes]).encode()).hexdigest()
    return ""


def has_same_bytes(bake: Bake) -> bool:
    """Whether its sources are, byte for byte, those that were baked. If not, their content may still be."""
    return bake.is_sealed and bool(bake.fingerprint) and bake.fingerprint == fingerprint(bake.job, bake.digest)


def source_stamps(job: Job, open_file: Path) -> Stamps:
    return stamps_of(source_paths(job, (open_file,)))


def output_stamps(folder: Path, bake: Bake | None) -> Stamps:
    return stamps_of([folder / RECORD_NAME, *(file.path for file in (bake.files.values() if bake else ()))])
