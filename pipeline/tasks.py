"""Whole tasks, from opening the source on. Each replaces the open file, so it runs in a process of our own.

`stand_in` is a copy of a file with unsaved edits, which is opened in that file's place. Blender is imported only
once a task runs, so that a caller can hand one to a worker without loading it.
"""

from pathlib import Path

from ..bakers import baker_of
from ..core.findings import Report
from ..core.progress import Progress
from .blender import require_blender
from .job import Job
from .opening import forget_open, open_source
from .record import Bake
from .staging import staged_preview


def bake_task(job: Job, out: Path, stand_in: Path | None, progress: Progress, reuse: bool = False) -> Bake:
    progress.step(0.0, 0.0, "Opening")
    open_source(job, stand_in)
    from .run import run_job

    return run_job(job, out, progress, reuse)[0]


def check_task(bake: Bake, progress: Progress, stand_in: Path | None = None) -> Report:
    from .check import check_bake

    progress.step(0.0, 1.0, "Checking")
    return check_bake(bake, lambda: open_source(bake.job, stand_in))


def preview_task(bake: Bake, out: Path, stand_in: Path | None, progress: Progress) -> list[Path]:
    require_blender()
    open_source(bake.job, stand_in)
    forget_open()  # The preview is built in it.
    from ..shading.studio import require_eevee
    from .guards import guarded
    from .sources import load_source
    from .storage import read_files

    require_eevee()
    progress.step(0.1, 1.0, "Rendering")
    with guarded(bake.job, bake):
        stored, source = read_files(bake), load_source(bake.job)
        with staged_preview(out, bake.job.name) as stage:
            return [out / path.name for path in baker_of(bake.job.kind).load().preview(stored, source, stage)]
