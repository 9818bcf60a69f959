"""Between the pickers of a stored job and its Sources. Nothing here reads a mesh or a file.

A holder has a `source` mode and the properties for each mode. It is a job, or an input that can be several objects.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..bakers import BAKERS
from ..bakers.declaration import Input, Takes
from ..core.errors import InputError
from ..core.settings import unknown
from ..pipeline.held import is_held, name_of, source_in_scene
from ..pipeline.job import NO_SOURCE, Source, source_at
from ..scene.previews import refuse_preview
from .labels import SOURCE, title
from .links import path_from, path_place, text_from
from .properties import POINTED, source_items
from .setting_properties import group_name

FEW = 16
"""Objects that are looked up in their scene one by one. For more, listing the scene is quicker."""


class Problem(InputError):
    """One that knows the picker or the setting that mends it."""

    def __init__(self, message: str, place: str = SOURCE) -> None:
        super().__init__(message)
        self.place = place


def group_of(stored: Any) -> Any:
    return getattr(stored, group_name(stored.kind))


def input_named(stored: Any, name: str) -> Input:
    inputs = {each.name: each for each in BAKERS[stored.kind].inputs}
    if name not in inputs:
        raise unknown("input", name, inputs)
    return inputs[name]


def source_of(stored: Any) -> Source:
    return _held(stored, stored.name, SOURCE)


def inputs_of(stored: Any) -> dict[str, Source]:
    inputs = {each.name: _input(stored, each) for each in BAKERS[stored.kind].inputs}
    return {name: source for name, source in inputs.items() if source.is_given}


def blocks_of(stored: Any) -> Iterator[bpy.types.ID]:
    """All that its pickers point at. The scene stands for all that would render."""
    holders, group = [stored], group_of(stored)
    if BAKERS[stored.kind].lit:  # Any lamp, and the world.
        yield stored.id_data
    for each in BAKERS[stored.kind].inputs:
        if each.many:
            holders.append(getattr(group, each.name))
        elif not each.bake_of and (chosen := getattr(group, each.name)):
            yield chosen
    for holder in holders:
        if holder.source == "objects":
            yield from filter(None, (entry.object for entry in holder.objects))
        elif holder.source == "scene":
            yield stored.id_data
        elif holder.source in POINTED and (chosen := getattr(holder, holder.source)):
            yield chosen


def set_objects(holder: Any, objects: Iterable[bpy.types.Object]) -> None:
    holder.source = "objects"
    holder.objects.clear()
    for each in objects:
        entry = holder.objects.add()
        entry.name, entry.object = each.name, each


def set_source(stored: Any, source: Source) -> None:
    """Refuses what its pickers cannot hold."""
    _set_held(stored, source, [mode for mode, *_ in source_items(stored.kind)], "Its source")


def set_input(stored: Any, each: Input, source: Source) -> None:
    group, called = group_of(stored), f"Its {title(each.name)}"
    if each.many:
        _set_held(getattr(group, each.name), source, ["objects", "collection", "path"], called)
        return
    mode, wanted = _mode_of(source, called), "objects" if Takes.MODEL in each.takes else "image"
    if mode == "path" and len(source.files) == 1:
        setattr(*path_place(group, each), _texts(source)[0])
    elif mode == wanted and len(source.objects) <= 1 and not each.bake_of:
        setattr(group, each.name, _found(wanted.rstrip("s"), source.image or min(source.objects)))
    else:
        raise InputError(f"{called} can be one {wanted.rstrip('s')} or one file in the sidebar, and it names more.")


def _held(holder: Any, called: str, place: str) -> Source:
    scene, mode = holder.id_data, holder.source
    if mode == "none":
        return NO_SOURCE
    if mode == "scene":
        return source_in_scene(scene)
    if mode == "objects":
        if not holder.objects:
            raise Problem(f"{called} has no objects. Select some, and press Use Selection.", place)
        named = [(entry.object, entry.name) for entry in holder.objects]
        return source_in_scene(scene, _names_in(scene, named, called, place))
    if mode == "path":
        if not holder.path:
            raise Problem(f"{called} has no path. Choose another bake, or a file.", place)
        return source_at(path_from(each.path) for each in (holder, *holder.more_paths) if each.path)
    if not (chosen := getattr(holder, mode)):
        was = getattr(holder, f"{mode}_was")
        lack = f"needs the {mode} {was!r}, which was deleted" if was else f"has no {mode}"
        raise Problem(f"{called} {lack}. Choose one.", place)
    return source_in_scene(scene, (), **{mode: _name_of(chosen, place)})


def _input(stored: Any, each: Input) -> Source:
    group, scene = group_of(stored), stored.id_data
    if each.many:
        return _held(getattr(group, each.name), title(each.name), each.name)
    chosen, was = (None, "") if each.bake_of else (getattr(group, each.name), getattr(group, f"{each.name}_was"))
    if isinstance(chosen, bpy.types.Image):
        return source_in_scene(scene, image=_name_of(chosen, each.name))
    if chosen:
        return source_in_scene(scene, _names_in(scene, [(chosen, chosen.name)], stored.name, each.name))
    if text := getattr(*path_place(group, each)):
        return source_at([path_from(text)])
    if was:
        raise Problem(f"{stored.name} needs {was!r}, which was deleted. Choose another, or none.", each.name)
    return NO_SOURCE


def _names_in(scene: Any, named: list[tuple[Any, str]], called: str, place: str) -> list[str]:
    """A job's own pointer keeps a deleted object in the file, but in no scene."""
    present = set(scene.objects) if len(named) > FEW else {item and scene.objects.get(item.name) for item, _ in named}
    for item, first_name in named:
        name = item and _name_of(item, place)
        if not item or item not in present:
            names = f"{name!r}, once {first_name!r}" if name and name != first_name else repr(first_name)
            raise Problem(f"{called} needs the object {names}, which was deleted. Choose its source again.", place)
    return [item.name for item, _ in named]


def _name_of(block: bpy.types.ID, place: str) -> str:
    try:
        refuse_preview(block)
        return name_of(block)
    except InputError as error:
        raise Problem(str(error), place) from error


def _mode_of(source: Source, called: str) -> str:
    picks = [mode for mode in ("objects", *POINTED) if getattr(source, mode)]
    if not source.is_given:
        return "none"
    if not is_held(source):
        if picks or source.scene:
            raise InputError(f"{called} is a part of {source.label}, and the sidebar picks only within the open file.")
        return "path"
    if len(picks) > 1:
        raise InputError(f"{called} names both {picks[0]} and a {picks[1]}, and the sidebar holds one or the other.")
    return picks[0] if picks else "scene"


def _set_held(holder: Any, source: Source, modes: list[str], called: str) -> None:
    if (mode := _mode_of(source, called)) not in modes:
        raise InputError(f"{called} is given by its {mode}, and the sidebar takes one of: {', '.join(modes)}.")
    holder.source = mode
    if mode == "objects":
        set_objects(holder, [_found("object", name) for name in source.objects])
    elif mode == "path":
        holder.path, *more = _texts(source)
        for text in more:
            holder.more_paths.add().path = text
    elif mode in POINTED:
        setattr(holder, mode, _found(mode, getattr(source, mode)))


def _texts(source: Source) -> list[str]:
    return [text_from(path) + f":{source.role}" * bool(source.role) for path in source.files]


def _found(what: str, name: str) -> Any:
    if not (block := getattr(bpy.data, f"{what}s").get(name)):
        raise InputError(f"This file has no {what} {name!r}.")
    return block
