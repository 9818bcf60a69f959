"""From a job's source to a Model."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.errors import InputError
from ..scene.extract import extract
from ..scene.model import Model
from ..scene.scratch import scratch_data
from ..scene.selection import pick_objects, scene_named
from .job import Job


@contextmanager
def source_model(job: Job) -> Iterator[Model]:
    """The job's part of the open file. Whatever is made in Blender meanwhile is removed afterwards."""
    with scratch_data():
        yield extract_source(job)


def extract_source(job: Job) -> Model:
    source = job.source
    with naming_source(job):
        scene = scene_named(source.scene)
        return extract(scene, pick_objects(scene, source.objects, source.collection), job.common.placement)


@contextmanager
def naming_source(job: Job) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{job.source.label}: {error}") from error
