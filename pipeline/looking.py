"""What the sidebar has a worker do: bake, check, and look at what a job reads and wrote."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..core.companions import companions
from ..core.errors import InputError
from ..core.findings import Report
from ..core.progress import Progress
from .cache import Stamps, stamps_of
from .job import Job
from .job_files import output_stamps, source_stamps
from .opening import open_source
from .record import Bake
from .staging import earlier_bake
from .tasks import check_task


@dataclass(frozen=True)
class Copy:
    """The open file as it was at one moment, unsaved edits included."""

    path: Path | None
    """None where no job reads the open file."""
    of: Path

    def stand_in(self, job: Job) -> Path | None:
        return self.path if job.opened and job.opened.files == (self.of,) else None


@dataclass(frozen=True)
class Seen:
    """What a job read and what its folder held, at one moment."""

    job: Job
    stamps: Stamps
    """Of the files outside the open one. While they hold, so does the rest."""
    digest: str = ""
    problem: str = ""
    """Why the source could not be read."""
    altered: tuple[str, ...] = ()
    linked: tuple[Path, ...] = ()
    """The files that its sources' own files name, which the stamps cover too."""


def look_task(job: Job, folder: Path, copy: Copy, progress: Progress) -> Seen:
    from .sources import digest_of, loaded_source

    bake = earlier_bake(folder)
    stamps = source_stamps(job, copy.of) | output_stamps(folder, bake)
    altered = tuple(path.name for path in bake.altered_files()) if bake else ()
    linked: tuple[Path, ...] = ()
    try:
        linked = _open(job, copy)
        stamps |= stamps_of(linked)
        with loaded_source(job) as source:
            return Seen(job, stamps, digest_of(job, source, bake.files if bake else ()), "", altered, linked)
    except InputError as error:
        return Seen(job, stamps, "", str(error), altered, linked)


def seen_bake_task(job: Job, out: Path, copy: Copy, reuse: bool, progress: Progress) -> Seen:
    stamps = source_stamps(job, copy.of)
    progress.step(0.0, 0.0, "Opening")
    stamps |= stamps_of(linked := _open(job, copy))
    from .run import run_job

    bake, _ = run_job(job, out, progress, reuse)
    return Seen(job, stamps | output_stamps(bake.folder, bake), bake.digest, linked=linked)


def _open(job: Job, copy: Copy) -> tuple[Path, ...]:
    """Gives the files that its sources name. Those of the open file are watched from the window."""
    open_source(job, copy.stand_in(job))
    files = [path for source, _ in job.sources().values() for path in source.files if path.is_file()]
    linked = [each for path in files for each in companions(path) or ()]
    if job.opened and not copy.stand_in(job):
        from ..scene.linked_files import linked_files

        linked += linked_files() or ()
    return tuple(linked)


def copy_check_task(bake: Bake, copy: Copy, progress: Progress) -> Report:
    return check_task(bake, progress, copy.stand_in(bake.job))


def thumbnails_task(bake: Bake, side: int, progress: Progress) -> dict[str, bytes]:
    """By role. A file that cannot be read has none."""
    from ..core.images import read_image
    from ..core.map_names import is_image
    from ..core.thumbnails import thumbnail
    from .import_settings import SOURCE_MAP

    made = {}
    for role, file in bake.files.items():
        if is_image(file.path.name) and SOURCE_MAP not in file.import_settings:
            with suppress(InputError):
                made[role] = thumbnail(read_image(file.path), side, bool(file.import_settings.get("srgb"))).tobytes()
    return made
