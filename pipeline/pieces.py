"""What the sidebar does with the pieces of a job, in the open file."""

from pathlib import Path

from ..bakers import baker_of
from ..scene.scratch import scratch_data
from .job import Job
from .ledger import read_ledger
from .sources import load_source, naming
from .staging import finish_moves


def assign_ids(job: Job, folder: Path) -> tuple[int, int]:
    """Write into the objects the IDs that a bake here would give. Gives how many pieces took one, of all."""
    step = baker_of(job.kind).load().assign_ids
    assert step
    finish_moves(folder)
    ledger = read_ledger(job, folder)
    with scratch_data():
        source = load_source(job)
        with naming(job.label):
            return step(source, ledger)
