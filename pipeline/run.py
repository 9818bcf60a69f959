"""The one function that runs a job."""

from dataclasses import replace
from pathlib import Path

from ..bakers import baker_of
from ..core.baked import for_target, plain
from ..core.progress import Progress
from ..scene.digest import model_digest
from . import staging
from .job import Job
from .record import RECORD_NAME, Bake, read_bake, record_text
from .sources import naming_source, source_model
from .storage import write_files


def run_job(job: Job, out: Path, progress: Progress, reuse: bool = False) -> tuple[Bake, bool]:
    """Bake into `out/NAME`, from sources that are already open. Also tells whether it did bake.

    With `reuse`, an earlier bake of the same job and content is kept, if its files are intact.
    """
    baker, folder, target = baker_of(job.kind), out / job.name, job.common.target
    staging.prepare(folder)
    progress.step(0.0, 0.05, "Reading the source")
    with source_model(job) as model:
        digest = model_digest(model)
        earlier = staging.earlier_bake(folder) if reuse else None
        is_same = earlier and (earlier.job, earlier.digest, earlier.baker_version) == (job, digest, baker.version)
        if earlier and is_same and not earlier.altered_files():
            return earlier, False
        steps = baker.load()
        with naming_source(job):
            baked = for_target(steps.bake(model, job.settings, job.common.seed, progress.step(0.05, 0.95)), target)
    progress.step(0.95, 1.0, "Writing")
    metrics = {name: plain(value) for name, value in baked.metrics.items()}
    bake = Bake(folder, job, baker.version, digest, plain(model.origin), {}, baked.shader, baked.channels, metrics)
    with staging.staged(folder) as stage:
        files = write_files(stage, job.name, baked, steps.material(job.settings), target)
        (stage / RECORD_NAME).write_bytes(record_text(replace(bake, files=files)).encode())
    progress.report(1.0)
    return read_bake(folder), True
