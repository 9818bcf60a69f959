"""What surrounds all of a baker's steps: baking, checking and previewing."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.blas import one_thread
from ..core.errors import BakehouseError, InputError
from .job import RECORD_NAME, Job
from .record import Bake
from .staging import earlier_bake
from .writing import system_errors


@contextmanager
def guarded(job: Job, bake: Bake | None = None) -> Iterator[None]:
    """`bake` is the one that the steps read, besides any among the job's sources.

    Steps trust what Bakehouse wrote. So an exception is a bug, unless one of those bakes has been edited since.
    """
    try:
        with system_errors(), one_thread():
            yield
    except BakehouseError:
        raise
    except Exception as error:
        sources = (earlier_bake(path) for source, _ in job.sources().values() for path in source.files)
        for each in (each for each in (bake, *sources) if each and not each.is_intact):
            cause = f"{type(error).__name__}: {next(iter(str(error).splitlines()), ''):.200}"
            raise InputError(
                f"{each.folder / RECORD_NAME} does not fit its files ({cause}). Restore them, or bake again."
            ) from error
        raise
