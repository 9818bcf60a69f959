"""Between a job as it is saved in a .blend and a Job."""

import atexit
import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import bpy

from ..bakers import baker_of
from ..core.errors import InputError
from ..core.settings import Setting, describe
from ..pipeline.held import name_of, source_in_scene
from ..pipeline.job import NO_SOURCE, Common, Job, Source, folded, make_job, source_at
from . import properties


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
    stored = settings_of(context.scene)
    return stored.jobs[stored.active] if stored.active < len(stored.jobs) else None


def settings_groups(stored: Any) -> list[tuple[type, Any]]:
    """Each declaration that applies to a job, with the property group that holds its values."""
    return [
        (baker_of(stored.kind).settings, getattr(stored, properties.group_name(stored.kind))),
        (Common, stored.common),
    ]


def job_from(stored: Any) -> Job:
    """Reads no mesh and no file, so a panel may call it while drawing."""
    values: dict[str, object] = {}
    for declared, group in settings_groups(stored):
        for setting in describe(declared):
            # Blender keeps single floats, in which 0.01 is a hair less.
            given = [getattr(group, name) for name in properties.property_names(setting)]
            given = [float(f"{each:.6g}") if isinstance(each, float) else each for each in given]
            given = _numbers(str(given[0]), setting) if setting.most_items else given
            values[setting.name] = given if setting.slots or setting.most_items else given[0]
    group = settings_groups(stored)[0][1]
    picked = {name: chosen for name in properties.pickers(stored.kind) if (chosen := getattr(group, name))}
    ledger = _path(picked.pop("ids")) if "ids" in picked else None
    inputs = {name: _input(stored, chosen) for name, chosen in picked.items()}
    return make_job(stored.kind, stored.name, _source(stored), values, inputs, ledger)


def add_job(scene: Any, kind: str, wanted_name: str) -> Any:
    """It becomes the active one. A name that is taken gets a number."""
    taken, stored = {folded(job.name) for job in stored_jobs()}, settings_of(scene)
    names = itertools.chain([wanted_name], (f"{wanted_name}_{number}" for number in itertools.count(2)))
    job = stored.jobs.add()
    job.name, job.kind = next(name for name in names if folded(name) not in taken), kind
    stored.active = len(stored.jobs) - 1
    return job


def set_values(stored: Any, values: Mapping[str, Any]) -> None:
    """From plain values, as `Job.values` gives them."""
    for declared, group in settings_groups(stored):
        for setting in describe(declared):
            given = values[setting.name] if setting.slots else [values[setting.name]]
            given = [" ".join(map(str, given[0]))] if setting.most_items else given
            for name, value in zip(properties.property_names(setting), given, strict=True):
                setattr(group, name, value)


def set_objects(stored: Any, objects: Iterable[bpy.types.Object]) -> None:
    stored.source = "objects"
    stored.objects.clear()
    for each in objects:
        entry = stored.objects.add()
        entry.name, entry.object = each.name, each


def output_folder(scene: Any) -> Path:
    """A bake records where its source is, so the file must have a place even if the folder does not depend on it."""
    if not bpy.data.filepath:
        raise InputError("This file has never been saved. Save it before baking.")
    return Path(bpy.data.filepath).parent / bpy.path.abspath(settings_of(scene).folder)


def _numbers(text: str, setting: Setting) -> list[Any]:
    try:
        return [setting.kind(word) for word in text.replace(", ", " ").split()]
    except ValueError as error:
        label = properties.title(setting.name)
        raise InputError(f"{label} takes numbers such as {setting.shown_default}, not {text!r}.") from error


def _path(text: str) -> Path:
    return Path(bpy.path.abspath(text).replace("\\", "/"))


def _input(stored: Any, chosen: bpy.types.ID) -> Source:
    scene = stored.id_data
    if isinstance(chosen, bpy.types.Image):
        return source_in_scene(scene, image=name_of(chosen))
    if scene.objects.get(chosen.name) != chosen:
        raise InputError(f"{stored.name} needs the object {chosen.name!r}, which was deleted. Choose another.")
    return source_in_scene(scene, [name_of(chosen)])


def _source(stored: Any) -> Source:
    scene = stored.id_data
    if stored.source == "none":
        return NO_SOURCE
    if stored.source == "scene":
        return source_in_scene(scene)
    if stored.source != "objects":
        if not (chosen := getattr(stored, stored.source)):
            raise InputError(f"{stored.name} has no {stored.source}. Choose one.")
        if stored.source == "path":
            return source_at([_path(chosen)])
        return source_in_scene(scene, (), **{stored.source: name_of(chosen)})
    if not stored.objects:
        raise InputError(f"{stored.name} has no objects. Select some, and press Use Selection.")
    present = set(scene.objects)  # The job's own pointer keeps a deleted object in the file, but in no scene.
    for entry in stored.objects:
        if entry.object not in present:
            raise InputError(
                f"{stored.name} needs the object {entry.name!r}, which was deleted. Choose its source again."
            )
    return source_in_scene(scene, (name_of(entry.object) for entry in stored.objects))
