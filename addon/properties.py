"""Jobs as they are saved in a .blend. The settings' properties are generated from the bakers' declarations."""

import zlib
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
from ..core.settings import Setting, describe
from ..pipeline.job import Common
from ..scene import versions

SPELLINGS = {"gltf": "glTF"}


def title(name: str) -> str:
    return SPELLINGS.get(name) or name.replace("_", " ").replace("-", " ").title()


def enum_items(descriptions: dict[str, str]) -> list[tuple[str, str, str, int]]:
    """A .blend stores an item's number. Deriving it from the name lets later releases add and reorder items."""
    return [(name, title(name), text, zlib.crc32(name.encode()) & 0xFFFFFF) for name, text in descriptions.items()]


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
    if setting.choices:
        return EnumProperty(items=enum_items(dict.fromkeys(setting.choices, "")), default=default.value, **shared)
    if setting.kind is bool:
        return BoolProperty(default=default, **shared)
    number: Any = IntProperty if setting.kind is int else FloatProperty
    return number(default=default, min=setting.least, max=setting.most, **shared)


def _settings_group(name: str, declared: type) -> type:
    properties = {
        key: _property(setting, key, default)
        for setting in describe(declared)
        for key, default in zip(
            property_names(setting), setting.default if setting.slots else [setting.default], strict=True
        )
    }
    return type(f"BakehouseSettings_{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties})


SETTINGS_GROUPS = {
    name: _settings_group(name, declared)
    for name, declared in {
        "common": Common,
        **{group_name(kind): baker.settings for kind, baker in BAKERS.items()},
    }.items()
}
SOURCE_MODES = {
    "objects": "The listed objects and their children",
    "collection": "All that a collection holds",
    "scene": "All that would render",
}


class BakehouseObject(bpy.types.PropertyGroup):
    """`name` remembers what the object was called, to say so once it has been deleted."""

    object: PointerProperty(type=bpy.types.Object)


class BakehouseJob(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="Names the bake's folder and its files")
    kind: EnumProperty(name="Kind", items=kind_items(), default=next(iter(BAKERS)), options=set())
    source: EnumProperty(name="Source", items=enum_items(SOURCE_MODES), default="scene", options=set())
    objects: CollectionProperty(type=BakehouseObject)
    collection: PointerProperty(name="Collection", type=bpy.types.Collection)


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
