"""The jobs that a command asks for."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..bakers import baker_of
from ..core.errors import InputError
from ..core.settings import unknown
from ..pipeline.job import NO_SOURCE, Job, Source, default_name, input_at, make_job, source_at

Open = Callable[[tuple[Path, ...]], None]


def wants_file(given: Namespace) -> bool:
    """A kind that needs no source wants one only where something is picked from it."""
    is_picked = given.verb == "bake" or given.objects or given.collection or _names_object(given)
    return is_picked or baker_of(given.verb).needs_source


def _names_object(given: Namespace) -> bool:
    return any(input_at(each, Source()).objects for each in given.inputs.values())


def flag_jobs(files: list[Path], given: Namespace, open_files: Open) -> list[Job]:
    """`bakehouse KIND`: one job, or with --each, one a file or an object."""
    source = source_at(
        files,
        objects=tuple(sorted(set(given.objects))),
        collection=given.collection,
        scene=given.scene,
        material=given.material,
    )
    inputs = {name: input_at(each, source) for name, each in given.inputs.items()}
    # A file that is given for the sake of an input, such as a level for its ground, is not also the source.
    is_holder = _names_object(given) and not (given.objects or given.collection or baker_of(given.verb).needs_source)
    source = source if files and not is_holder else NO_SOURCE
    whole = make_job(given.verb, given.name, source, given.settings, inputs, given.ids)
    if not given.each:
        return [whole]
    if given.name:
        raise InputError("--name would give every job of --each the same folder. Leave it out.")
    if given.ids:
        raise InputError("--ids would give every job of --each the same ledger. Leave it out.")
    if not source.is_given:
        raise InputError("--each needs a source. Name one, or leave --each out.")
    parts = [(path.name if path.is_dir() else path.stem, replace(source, files=(path,))) for path in source.files]
    if given.each == "object":
        parts = [part for _, each in parts for part in _by_object(each, open_files)]
    return [replace(whole, name=default_name(stem, whole.kind), source=part) for stem, part in parts]


def _by_object(source: Source, open_files: Open) -> list[tuple[str, Source]]:
    open_files(source.files)
    from ..scene.selection import pick_objects, scene_named, top_objects

    names = source.objects or top_objects(pick_objects(scene_named(source.scene), (), source.collection))
    if not names:
        raise InputError(f"{source.label}: there are no objects to bake.")
    return [(name, replace(source, objects=(name,), collection="")) for name in names]


def saved_jobs(files: list[Path], only: list[str], out: Path, open_files: Open) -> list[Job]:
    """`bakehouse bake`: the jobs of every scene of each file."""
    jobs: list[Job] = []
    names: list[str] = []
    for path in map(Path.resolve, files):
        if path.suffix.lower() != ".blend":
            raise InputError(f"{path} is not a .blend, so it holds no jobs. To bake a model, name a kind: see --help.")
        open_files((path,))
        from .jobs import job_from, output_folder, stored_jobs

        stored = stored_jobs()
        if not stored:
            raise InputError(f"{path} holds no jobs. Add one in the sidebar, or name a kind: see bakehouse --help.")
        names += [each.name for each in stored]
        # A job that reads another's bake finds it where this command writes, not where the sidebar does.
        moved = {(output_folder(each.id_data) / each.name).resolve(): (out / each.name).resolve() for each in stored}
        for job in (job_from(each) for each in stored if not only or each.name in only):
            source = replace(job.source, files=tuple(moved.get(file, file) for file in job.source.files))
            jobs.append(replace(job, source=source))
    for name in only:
        if name not in names:
            raise unknown("job", name, names)
    return jobs
