"""Jobs as they are saved in a .blend. The settings' properties are generated from the bakers' declarations."""

import zlib
from functools import cache
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..bakers import BAKERS
from ..bakers.declaration import Takes
from ..core.settings import Setting, describe
from ..pipeline.job import LEDGER_HELP, Common
from ..scene import versions
from ..scene.console import quiet

SPELLINGS = {"gltf": "glTF", "hlod": "HLOD", "lod": "LOD", "uvs": "UVs"}


def title(name: str) -> str:
    return " ".join(SPELLINGS.get(word, word.title()) for word in name.replace("_", " ").replace("-", " ").split())


def enum_items(descriptions: dict[str, str]) -> list[tuple[str, str, str, int]]:
    return [(name, title(name), text, _item_number(name)) for name, text in descriptions.items()]


def _item_number(name: str) -> int:
    """A .blend stores an item's number. Deriving it from the name lets later releases add and reorder items."""
    return zlib.crc32(name.encode()) & 0xFFFFFF


def kind_items() -> list[tuple[str, str, str, int]]:
    return enum_items({kind: baker.summary for kind, baker in BAKERS.items()})


def group_name(kind: str) -> str:
    """The job's property that holds a kind's settings."""
    return kind.replace("-", "_")


def property_names(setting: Setting) -> list[str]:
    """Blender has no vector of enums, so each slot is a property."""
    return [f"{setting.name}_{slot}" for slot in setting.slots] or [setting.name]


def _property(setting: Setting, name: str, default: Any) -> Any:
    shared: dict[str, Any] = {"name": title(name), "description": setting.help, "options": set()}
    if setting.most_items:  # Blender has no list of numbers whose length the user sets.
        return StringProperty(default=setting.shown_default, **shared)
    if setting.kind is str:
        return StringProperty(default=default, **shared)
    if setting.choices:
        return EnumProperty(items=enum_items(dict.fromkeys(setting.choices, "")), default=default.value, **shared)
    if setting.kind is bool:
        return BoolProperty(default=default, **shared)
    number: Any = IntProperty if setting.kind is int else FloatProperty
    return number(default=default, min=setting.least, max=setting.most, **shared)


def _settings_group(name: str, declared: type, pickers: dict[str, Any]) -> type:
    properties = {
        key: _property(setting, key, default)
        for setting in describe(declared)
        for key, default in zip(
            property_names(setting), setting.default if setting.slots else [setting.default], strict=True
        )
    }
    return type(f"BakehouseSettings_{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties | pickers})


@cache
def pickers(kind: str) -> dict[str, Any]:
    """The properties that a kind has besides its settings: its further inputs, and the file of its ledger."""
    baker, kinds = BAKERS[kind], {Takes.MODEL: bpy.types.Object, Takes.MAPS: bpy.types.Image}
    inputs = {
        each.name: PointerProperty(name=title(each.name), description=each.help, type=kinds[each.takes])
        for each in baker.inputs
    }
    options = versions.RELATIVE_PATH_OPTIONS
    ledger = StringProperty(name="Ledger", description=LEDGER_HELP, subtype="FILE_PATH", options=options)
    return inputs | ({"ids": ledger} if baker.ledger else {})


SETTINGS_GROUPS = {"common": _settings_group("common", Common, {})} | {
    group_name(kind): _settings_group(group_name(kind), baker.settings, pickers(kind)) for kind, baker in BAKERS.items()
}
SOURCE_MODES = {
    Takes.MODEL: {
        "objects": "The listed objects and their children",
        "collection": "All that a collection holds",
        "scene": "All that would render",
        "path": "Another bake's folder",
    },
    Takes.MAPS: {
        "material": "The images that a material uses",
        "image": "One image of this file",
        "path": "An image file, a folder of maps, or another bake's folder",
    },
}


@cache  # Blender does not keep the strings of a list that a function gives it.
def source_items(kind: str) -> list[tuple[str, str, str, int]]:
    baker = BAKERS[kind]
    modes = {name: text for each, modes in SOURCE_MODES.items() if each in baker.takes for name, text in modes.items()}
    return enum_items(modes | ({} if baker.needs_source else {"none": "Use what is built in"}))


def _source_items(job: Any, context: bpy.types.Context | None) -> list[tuple[str, str, str, int]]:
    return source_items(job.kind)


def _fit_source(job: Any, context: bpy.types.Context) -> None:
    """Another kind may not take the source that was chosen."""
    with quiet():  # Blender warns of the very value that is looked for.
        job.source = job.source or source_items(job.kind)[0][0]


class BakehouseObject(bpy.types.PropertyGroup):
    """`name` remembers what the object was called, to say so once it has been deleted."""

    object: PointerProperty(type=bpy.types.Object)


class BakehouseJob(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="Names the bake's folder and its files")
    kind: EnumProperty(name="Kind", items=kind_items(), default=next(iter(BAKERS)), options=set(), update=_fit_source)
    source: EnumProperty(name="Source", items=_source_items, default=_item_number("scene"), options=set())
    objects: CollectionProperty(type=BakehouseObject)
    collection: PointerProperty(name="Collection", type=bpy.types.Collection)
    material: PointerProperty(name="Material", type=bpy.types.Material)
    image: PointerProperty(name="Image", type=bpy.types.Image)
    path: StringProperty(name="Path", subtype="FILE_PATH", options=versions.RELATIVE_PATH_OPTIONS)


BakehouseJob.__annotations__.update({name: PointerProperty(type=group) for name, group in SETTINGS_GROUPS.items()})


class BakehouseScene(bpy.types.PropertyGroup):
    jobs: CollectionProperty(type=BakehouseJob)
    active: IntProperty(name="Bake", min=0, options=set())
    folder: StringProperty(
        name="Folder",
        description="Each bake gets a folder of its own in here",
        default="//baked",
        subtype="DIR_PATH",
        options=versions.RELATIVE_PATH_OPTIONS,
    )


CLASSES = (*SETTINGS_GROUPS.values(), BakehouseObject, BakehouseJob, BakehouseScene)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.bakehouse = PointerProperty(type=BakehouseScene)  # pyright: ignore[reportAttributeAccessIssue]


def unregister() -> None:
    del bpy.types.Scene.bakehouse  # pyright: ignore[reportAttributeAccessIssue]
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
