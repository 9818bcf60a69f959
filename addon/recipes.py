"""A scene's jobs to a recipe, and back."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..pipeline.expanding import Entry
from ..pipeline.held import is_held
from ..pipeline.job import Job, Source, folded
from ..pipeline.recipe import read_recipe
from ..pipeline.recipe_writing import recipe_text
from ..pipeline.writing import write_named
from ..scene.selection import scene_named
from .jobs import job_from, output_folder, settings_of, store_job, stored_jobs
from .links import follow_move, text_from


@dataclass
class Imported:
    added: int = 0
    replaced: int = 0
    notes: list[str] = field(default_factory=list)
    """What the sidebar could not hold."""


def export_recipe(scene: Any, path: Path) -> int:
    """Gives how many jobs it wrote. One that has a problem stops it."""
    jobs = [job_from(stored) for stored in settings_of(scene).jobs]
    text = recipe_text(jobs, path.resolve().parent, output_folder(scene))
    write_named(path, text.encode())
    return len(jobs)


def import_recipe(scene: Any, path: Path) -> Imported:
    """A job takes the place of one of the same name. Into an empty list, the recipe's folder comes along."""
    folder, done, plan = output_folder(scene), Imported(), read_recipe(path)
    out = next((entry.out for entry in plan.entries), folder)
    if out.is_absolute() and not settings_of(scene).jobs:
        settings_of(scene).folder = text_from(out.resolve())
    elif out.resolve() != folder.resolve():
        plan = read_recipe(path, folder)
        if out.is_absolute():
            done.notes.append(f"The recipe bakes into {out}. Here its jobs use this list's Folder.")
    done.notes += [f"{file.name} is left out. {error}" for file, error in plan.unreadable.items()]
    for entry in plan.entries:
        try:
            _take(scene, entry, done)
        except InputError as error:
            done.notes.append(f"{entry.job.name} is left out. {error}")
    return done


def _take(scene: Any, entry: Entry, done: Imported) -> None:
    job = entry.job
    named = next((source.scene for source, _ in job.sources().values() if is_held(source) and source.scene), "")
    scene = scene_named(named) if named else scene
    jobs = settings_of(scene).jobs
    if any(each.id_data != scene and folded(each.name) == folded(job.name) for each in stored_jobs()):
        raise InputError("Another scene has a job of that name.")
    place = next((index for index, each in enumerate(jobs) if folded(each.name) == folded(job.name)), len(jobs))
    stored = jobs.add()
    try:
        stored.name, stored.kind = job.name, job.kind
        store_job(stored, job)
        if _in_no_scene(job_from(stored)) != _in_no_scene(job):
            raise InputError("The sidebar would bake something else for it.")
    except InputError:
        jobs.remove(len(jobs) - 1)
        raise
    follow_move(stored)
    if is_known := place < len(jobs) - 1:
        jobs.remove(place)
        jobs.move(len(jobs) - 1, place)
    done.added, done.replaced, settings_of(scene).active = done.added + (not is_known), done.replaced + is_known, place
    if entry.time_limit:
        done.notes.append(f"{job.name} has no time limit here. The sidebar has Cancel for that.")


def _in_no_scene(job: Job) -> Job:
    """A stored job names its scene just where the file has several."""

    def bare(source: Source) -> Source:
        return replace(source, scene="")

    return replace(job, source=bare(job.source), inputs={name: bare(each) for name, each in job.inputs.items()})
