"""Between a job as it is saved in a .blend and a Job."""

import atexit
import itertools
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import bpy

from ..bakers import BAKERS, baker_of
from ..core.errors import InputError
from ..core.settings import Setting, describe, parse_settings
from ..pipeline.budget import Budget, budgets_of
from ..pipeline.held import is_held
from ..pipeline.job import MODEL_SUFFIXES, NO_SOURCE, Common, Job, folded, make_job
from . import properties
from .labels import label_of
from .links import path_from, text_from
from .setting_properties import property_names
from .sources import Problem, group_of, inputs_of, set_input, set_source, source_of

SINGLE_FLOAT = 2e-7
"""The most by which Blender's rounding changes a number, as a share of it."""


def stored_jobs() -> list[Any]:
    """Those of every scene of the open file. Works where the add-on is not enabled, too."""
    if not hasattr(bpy.types.Scene, "bakehouse"):
        properties.register()
        atexit.register(_unregister)
    return [job for scene in bpy.data.scenes for job in settings_of(scene).jobs]


def _unregister() -> None:
    """The bpy 4.5 module never exits while a class is registered."""
    if hasattr(bpy.types.Scene, "bakehouse"):
        properties.unregister()


def settings_of(scene: Any) -> Any:
    return scene.bakehouse


def active_job(context: bpy.types.Context) -> Any:
    """None too for a job of a kind that only a later Bakehouse has."""
    stored = settings_of(context.scene)
    job = stored.jobs[stored.active] if stored.active < len(stored.jobs) else None
    return job if job and job.kind in BAKERS else None


def settings_groups(stored: Any) -> list[tuple[type, Any]]:
    """Each declaration that applies to a job, with the property group that holds its values."""
    return [(baker_of(stored.kind).settings, group_of(stored)), (Common, stored.common)]


def job_from(stored: Any) -> Job:
    """Reads no mesh and no file."""
    if stored.kind not in BAKERS:
        raise Problem(f"{stored.name} is of a kind that this Bakehouse lacks. Update Bakehouse.")
    try:
        Job(stored.kind, stored.name, NO_SOURCE, None, Common())
    except InputError as error:
        raise Problem(str(error), "name") from error
    values = {key: value for pair in settings_groups(stored) for key, value in _values(stored, *pair)}
    limits = {key: value for key, value in _values(stored, Budget, stored.budget) if key in budgets_of(stored.kind)}
    ledger = getattr(group_of(stored), "ids", "")
    source, inputs, budget = source_of(stored), inputs_of(stored), parse_settings(Budget, limits)
    if not is_held(source) and any(path.suffix.lower() in MODEL_SUFFIXES for path in source.files):
        for name in (name for name, each in inputs.items() if each.is_picked):
            raise Problem(f"The source is {source.label}, so nothing of this file can join it. Import it.", name)
    job = make_job(stored.kind, stored.name, source, values, inputs, path_from(ledger) if ledger else None, budget)
    return replace(job, may_write_ledger=group_of(stored).write_ids) if ledger else job


def store_job(stored: Any, job: Job) -> None:
    """Into a new job of its kind. Refuses what the sidebar cannot hold."""
    set_source(stored, job.source)
    for each in BAKERS[job.kind].inputs:
        if each.name in job.inputs:
            set_input(stored, each, job.inputs[each.name])
    if job.ledger:
        group_of(stored).ids, group_of(stored).write_ids = text_from(job.ledger), job.may_write_ledger
    set_values(stored, job.values())
    _set_values(stored, Budget, stored.budget, asdict(job.budget))


def add_job(scene: Any, kind: str, wanted_name: str) -> Any:
    """It becomes the active one. A name that is taken gets a number."""
    taken, stored = {folded(job.name) for job in stored_jobs()}, settings_of(scene)
    names = itertools.chain([wanted_name], (f"{wanted_name}_{number}" for number in itertools.count(2)))
    job = stored.jobs.add()
    job.name, job.kind = next(name for name in names if folded(name) not in taken), kind
    if kind in BAKERS and not BAKERS[kind].takes:
        job.source = "none"
    stored.active = len(stored.jobs) - 1
    return job


def copy_properties(source: Any, copy: Any, left_out: tuple[str, ...] = ()) -> None:
    """All that is set, even where it makes no sense yet."""
    for each in source.bl_rna.properties:
        name = each.identifier
        if name == "rna_type" or name in left_out or name.startswith("shown_") or not source.is_property_set(name):
            continue
        value = getattr(source, name)
        if each.type == "COLLECTION":
            for item in value:
                copy_properties(item, getattr(copy, name).add())
        elif isinstance(value, bpy.types.PropertyGroup):
            copy_properties(value, getattr(copy, name), left_out)
        else:
            setattr(copy, name, value)


def set_values(stored: Any, values: Mapping[str, Any]) -> None:
    """From plain values, as `Job.values` gives them. What is left out stays as it is."""
    for declared, group in settings_groups(stored):
        _set_values(stored, declared, group, values)


def output_folder(scene: Any) -> Path:
    """A bake records where its source is, so the file must have a place even if the folder does not depend on it."""
    if not bpy.data.filepath:
        raise Problem("This file has never been saved. Save it before baking.", "file")
    return Path(bpy.data.filepath).parent / path_from(settings_of(scene).folder)


def _values(stored: Any, declared: type, group: Any) -> Iterator[tuple[str, object]]:
    exact = json.loads(stored.exact or "{}")
    for setting in describe(declared):
        given = [getattr(group, name) for name in property_names(setting)]
        if setting.most_items:
            given = _numbers(given[0], setting)
        elif setting.kind is float:
            wanted = (exact.get(_key(declared, name)) for name in property_names(setting))
            given = list(map(_as_meant, given, wanted))
        yield setting.name, given if setting.slots or setting.most_items else given[0]


def _set_values(stored: Any, declared: type, group: Any, values: Mapping[str, Any]) -> None:
    for setting in (each for each in describe(declared) if each.name in values):
        given = values[setting.name] if setting.slots else [values[setting.name]]
        given = [" ".join(map(str, given[0]))] if setting.most_items else given
        for name, value in zip(property_names(setting), given, strict=True):
            setattr(group, name, value)
            if isinstance(value, float) and _as_meant(getattr(group, name), None) != value:
                stored.exact = json.dumps(json.loads(stored.exact or "{}") | {_key(declared, name): value})


def _key(declared: type, name: str) -> str:
    return f"{declared.__name__}.{name}"


def _as_meant(single: float, exact: float | None) -> float:
    """Blender keeps single floats, in which 0.01 is a hair less. An exact value holds until the user changes it."""
    return exact if exact is not None and math.isclose(single, exact, rel_tol=SINGLE_FLOAT) else float(f"{single:.6g}")


def _numbers(text: str, setting: Setting) -> list[Any]:
    try:
        return [setting.kind(word) for word in text.replace(", ", " ").split()]
    except ValueError as error:
        message = f"{label_of(setting)} takes numbers such as {setting.shown_default}, not {text!r}."
        raise Problem(message, setting.name) from error
