"""Jobs as they are saved in a .blend. Their properties are generated from the bakers' declarations."""

from collections.abc import Callable
from functools import cache
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..bakers import BAKERS
from ..bakers.declaration import Baker, Input, Takes
from ..pipeline.budget import Budget
from ..pipeline.job import LEDGER_HELP, Common
from ..scene import versions
from ..scene.console import quiet
from ..scene.previews import PREVIEW_MARK
from .labels import title
from .links import follow_move
from .setting_properties import Items, enum_items, group_name, item_number, properties_of

USUAL_FOLDER = "//baked"
SOURCE_MODES = {
    Takes.MODEL: {
        "objects": "The listed objects and their children",
        "collection": "All that a collection holds",
        "scene": "All that would render",
        "path": "Another bake's folder, or a model's file",
    },
    Takes.MAPS: {
        "material": "The images that a material uses",
        "image": "One image of this file",
        "path": "Another bake's folder, a file, or a folder of maps",
    },
}
MODE_LABELS = {"scene": "Whole Scene", "path": "Bake or File"}
POINTED = {"collection": bpy.types.Collection, "material": bpy.types.Material, "image": bpy.types.Image}


def kind_items() -> Items:
    return enum_items({kind: baker.summary for kind, baker in BAKERS.items()})


def is_image_editor(context: bpy.types.Context) -> bool:
    return isinstance(context.space_data, bpy.types.SpaceImageEditor)


def kinds_in(context: bpy.types.Context) -> dict[str, Baker]:
    """Those that this editor's sidebar offers."""
    return (
        {kind: each for kind, each in BAKERS.items() if Takes.MAPS in each.takes}
        if is_image_editor(context)
        else BAKERS
    )


@cache  # Blender does not keep the strings of a list that a function gives it.
def source_items(kind: str) -> Items:
    baker = BAKERS[kind]
    if baker.wraps:
        return enum_items({"path": "Another bake's folder"}, {"path": "Bake"})
    modes = {name: text for each, modes in SOURCE_MODES.items() if each in baker.takes for name, text in modes.items()}
    return enum_items(modes | ({} if baker.needs_source else {"none": "Use what is built in"}), MODE_LABELS)


def _group(name: str, properties: dict[str, Any]) -> type:
    return type(f"Bakehouse{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties})


def _path(name: str, description: str, subtype: Any = "FILE_PATH", **more: Any) -> Any:
    options = versions.RELATIVE_PATH_OPTIONS
    return StringProperty(name=name, description=description, subtype=subtype, options=options, **more)


def _pointer(name: str, kind: type, description: str) -> dict[str, Any]:
    """Blender clears a pointer to what is deleted, and tells nobody. `NAME_was` keeps its name, to say so."""

    def remember(holder: Any, _context: Any) -> None:
        setattr(holder, f"{name}_was", getattr(getattr(holder, name), "name", ""))

    pointer = PointerProperty(name=title(name), description=description, type=kind, update=remember, poll=_is_source)
    return {name: pointer, f"{name}_was": StringProperty(options={"HIDDEN"})}


def _is_source(_holder: Any, block: bpy.types.ID) -> bool:
    return PREVIEW_MARK not in block


class BakehouseObject(bpy.types.PropertyGroup):
    """`name` remembers what the object was called, to say so once it has been deleted."""

    object: PointerProperty(type=bpy.types.Object)


BakehousePath = _group("Path", {"path": _path("Path", "A further file of the source")})


def _source_properties(items: Items | Callable[..., Items], default: str) -> dict[str, Any]:
    """Those of a job's own source, and of an input that can be several objects."""
    texts = SOURCE_MODES[Takes.MODEL] | SOURCE_MODES[Takes.MAPS]
    shared: dict[str, Any] = {"name": "Source", "description": "What to read", "options": set()}
    return {
        "source": EnumProperty(items=items, default=item_number(default), **shared),
        "objects": CollectionProperty(type=BakehouseObject),
        "path": _path("Path", "Another bake's folder, a file, or a folder of maps. End it in :ROLE for one part"),
        "more_paths": CollectionProperty(type=BakehousePath),
        **{key: each for name, kind in POINTED.items() for key, each in _pointer(name, kind, texts[name]).items()},
    }


_MANY_MODES = {"none": "Leave it out"} | {
    key: text for key, text in SOURCE_MODES[Takes.MODEL].items() if key != "scene"
}
BakehouseSource = _group("Source", _source_properties(enum_items(_MANY_MODES, MODE_LABELS), "none"))


def _input_properties(each: Input) -> dict[str, Any]:
    if each.bake_of:
        return {each.name: _path(title(each.name), each.help, "DIR_PATH")}
    if each.many:
        return {each.name: PointerProperty(name=title(each.name), description=each.help, type=BakehouseSource)}
    kind = bpy.types.Object if Takes.MODEL in each.takes else bpy.types.Image
    in_file = _path(f"{title(each.name)} File", f"{each.help}. From a file or a bake, if none is picked in this one")
    return _pointer(each.name, kind, each.help) | {f"{each.name}_path": in_file}


def _kind_group(baker: Baker) -> type:
    inputs = {key: made for each in baker.inputs for key, made in _input_properties(each).items()}
    allowed = "Let bakes write the ledger. It is off where an imported recipe named a file outside its output folder"
    write_ids = BoolProperty(name="Write Ledger", description=allowed, default=True)
    ledger = {"ids": _path("Ledger", LEDGER_HELP), "write_ids": write_ids} if baker.ledger else {}
    return _group(f"Settings_{group_name(baker.kind)}", properties_of(baker.settings) | inputs | ledger)


SETTINGS_GROUPS = {
    "common": _group("Settings_common", properties_of(Common)),
    "budget": _group("Settings_budget", properties_of(Budget)),
    **{group_name(kind): _kind_group(baker) for kind, baker in BAKERS.items()},
}


def _fit_source(job: Any, _context: Any) -> None:
    """Another kind may not take the source that was chosen."""
    with quiet():  # Blender warns of the very value that is looked for.
        job.source = job.source or source_items(job.kind)[0][0]


def _renamed(job: Any, _context: Any) -> None:
    follow_move(job)


def _moved(stored: Any, _context: Any) -> None:
    for job in stored.jobs:
        follow_move(job)


class BakehouseJob(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="Names the bake's folder and its files", update=_renamed)
    kind: EnumProperty(name="Kind", items=kind_items(), default=next(iter(BAKERS)), options=set(), update=_fit_source)
    known_at: StringProperty(description="Its folder, as the jobs that read it know it", options={"HIDDEN"})
    exact: StringProperty(description="As JSON, numbers with more digits than Blender keeps", options={"HIDDEN"})


BakehouseJob.__annotations__.update(
    _source_properties(lambda job, _context: source_items(job.kind), "scene")
    | {name: PointerProperty(type=group) for name, group in SETTINGS_GROUPS.items()}
)


class BakehouseScene(bpy.types.PropertyGroup):
    jobs: CollectionProperty(type=BakehouseJob)
    active: IntProperty(name="Bake", description="Double-click to rename it", min=0, options=set())
    folder: _path(
        "Folder", "Each bake gets a folder of its own in here", "DIR_PATH", default=USUAL_FOLDER, update=_moved
    )


CLASSES = (BakehouseObject, BakehousePath, BakehouseSource, *SETTINGS_GROUPS.values(), BakehouseJob, BakehouseScene)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.bakehouse = PointerProperty(type=BakehouseScene)  # pyright: ignore[reportAttributeAccessIssue]


def unregister() -> None:
    del bpy.types.Scene.bakehouse  # pyright: ignore[reportAttributeAccessIssue]
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
