"""The jobs that a command asks for."""

from argparse import Namespace
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..bakers import BAKERS, baker_of
from ..core.errors import InputError
from ..core.progress import Progress
from ..core.settings import unknown
from ..pipeline.cache import Stamps
from ..pipeline.expanding import (
    USUAL_NAME,
    Each,
    Entry,
    Plan,
    by_file,
    by_object,
    main_source,
    part_name,
    read_files,
    stem_of_part,
)
from ..pipeline.job import Job, Source, input_at, make_job, require_distinct, source_at
from ..pipeline.opening import open_files
from ..pipeline.pool import Pool
from ..pipeline.recipe import USUAL_OUT, read_recipe
from ..pipeline.record import job_record, recorded_job
from .arguments import version

JOB_FILES = (".blend", ".toml")


def wants_file(given: Namespace, has_file: bool) -> bool:
    """A kind that can do without a source wants one if something is picked from it, or if Blender has one open."""
    if given.verb not in BAKERS:
        return True
    is_picked = given.objects or given.collection or any(each.is_picked for each in _inputs(given, Source()).values())
    baker = baker_of(given.verb)
    return bool(is_picked) or baker.needs_source or (has_file and bool(baker.takes))


def flag_jobs(files: list[Path], given: Namespace, pool: Pool) -> Plan:
    """`bakehouse KIND`: one job, or with --each, one a file or an object."""
    source = source_at(
        files,
        objects=tuple(sorted(set(given.objects))),
        collection=given.collection,
        scene=given.scene,
        material=given.material,
    )

    def entry(name: str, part: Source) -> Entry:
        inputs = _inputs(given, part)
        job = make_job(given.verb, name, main_source(given.verb, part, inputs), given.settings, inputs, given.ids)
        return Entry(job, given.out or USUAL_OUT, given.time_limit)

    plan = Plan([entry(given.name, source)])
    if not given.each:
        return plan
    if given.name:
        raise InputError("--name would give every job of --each the same folder. Leave it out.")
    if given.ids:
        raise InputError("--ids would give every job of --each the same ledger. Leave it out.")
    if not source.files:
        raise InputError("--each needs a source. Name one, or leave --each out.")
    each = Each(given.each)
    parts = by_object(by_file(source), pool, plan, given.time_limit) if each == Each.OBJECT else by_file(source)
    names = (part_name(USUAL_NAME, given.verb, part.files[0], stem_of_part(part, each)) for part in parts)
    plan.entries = list(map(entry, names, parts))
    _require_apart(plan.entries)
    return plan


def _inputs(given: Namespace, holder: Source) -> dict[str, Source]:
    inputs = {}
    for each in baker_of(given.verb).inputs:
        words, collection = given.inputs.get(each.name, []), given.inputs.get(f"{each.name}:collection", "")
        if words:
            inputs[each.name] = source_at(map(Path, words)) if each.bake_of else input_at(words, holder)
        if collection and words and not inputs[each.name].objects:
            raise InputError(f"--{each.name}-collection picks within the source's file, so it cannot join another.")
        if collection:
            within = inputs.get(each.name, Source(holder.files, scene=holder.scene))
            inputs[each.name] = replace(within, collection=collection)
    return inputs


def declared_jobs(files: list[Path], given: Namespace, pool: Pool) -> Plan:
    """`bakehouse bake`: the jobs of recipes, and of every scene of each .blend."""
    for path in files:
        if path.suffix.lower() not in JOB_FILES:
            raise InputError(
                f"{path} is no .blend or .toml recipe, so it holds no jobs. To bake a model, name a kind: see --help."
            )
    blends = {path: path.resolve() for path in files if path.suffix.lower() == ".blend"}
    subjects = {path: repr(("jobs", resolved, version())) for path, resolved in blends.items()}
    saved = read_files(
        {subjects[path]: partial(_saved_jobs, resolved) for path, resolved in blends.items()}, pool, given.time_limit
    )
    plan, names, only = Plan(), list[str](), given.only
    for path in files:
        if path not in blends:
            recipe = read_recipe(path, given.out, pool, given.time_limit)
            plan.entries += recipe.entries
            plan.unreadable |= recipe.unreadable
        elif isinstance(listed := saved[subjects[path]], Exception):
            plan.unreadable[path] = listed
        else:
            names += [each["name"] for each in listed]
            _add_saved(plan, [each for each in listed if not only or each["name"] in only], listed, path, given)
    names += [entry.job.name for entry in plan.entries]
    for name in only:
        if name not in names and not plan.unreadable:
            raise unknown("job", name, names)
    plan.entries = [entry for entry in plan.entries if not only or entry.job.name in only]
    if given.write_ids:
        plan.entries = [replace(entry, job=replace(entry.job, may_write_ledger=True)) for entry in plan.entries]
    _require_apart(plan.entries)
    return plan


def _saved_jobs(path: Path, progress: Progress) -> tuple[list[dict[str, Any]], Stamps | None]:
    """Each one's name, its folder in the sidebar, and its record or else what is wrong with it."""
    stamps = open_files((path,))
    from .jobs import job_from, output_folder, stored_jobs

    listed = []
    for stored in stored_jobs():
        listed.append({"name": stored.name, "folder": str((output_folder(stored.id_data) / stored.name).resolve())})
        try:
            job = job_from(stored)
            listed[-1] |= {"job": job_record(job, path.parent), "may_write_ledger": job.may_write_ledger}
        except InputError as error:
            listed[-1]["problem"] = str(error)
    if not listed:
        raise InputError(f"{path} holds no jobs. Add one in the sidebar, or name a kind: see bakehouse --help.")
    return listed, stamps


def _add_saved(plan: Plan, wanted: list[Any], listed: list[Any], path: Path, given: Namespace) -> None:
    """A job that reads another's bake finds it where this command writes, not where the sidebar does."""
    out = given.out or USUAL_OUT
    moved = {Path(each["folder"]): (out / each["name"]).resolve() for each in listed}
    for each in wanted:
        if "problem" in each:
            plan.unreadable[path / each["name"]] = InputError(f"{path}: {each['problem']}")
        else:
            job = replace(recorded_job(each["job"], path.resolve().parent), may_write_ledger=each["may_write_ledger"])
            plan.entries.append(Entry(_moved(job, moved), out, given.time_limit))


def _moved(job: Job, folders: dict[Path, Path]) -> Job:
    def moved(source: Source) -> Source:
        files = (folders.get(file) or folders.get(file.parent, file.parent) / file.name for file in source.files)
        return replace(source, files=tuple(files))

    return replace(job, source=moved(job.source), inputs={name: moved(each) for name, each in job.inputs.items()})


def _require_apart(entries: list[Entry]) -> None:
    outs = {out: out.resolve() for out in {entry.out for entry in entries}}
    for out in set(outs.values()):
        require_distinct(entry.job.name for entry in entries if outs[entry.out] == out)
    for ledger, count in Counter(entry.job.ledger for entry in entries if entry.job.ledger).most_common(1):
        if count > 1:
            raise InputError(f"Two jobs would share the ledger {ledger}. Give each its own.")
