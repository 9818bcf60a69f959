"""Which of a scene's objects a job takes."""

from collections.abc import Iterable, Iterator, Sequence

import bpy

from ..core.errors import InputError
from ..core.settings import unknown
from .previews import PREVIEW_MARK

NEVER_GEOMETRY = ("CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER")


def scene_named(name: str) -> bpy.types.Scene:
    """With no name, the active scene."""
    if name and name not in bpy.data.scenes:
        raise unknown("scene", name, bpy.data.scenes.keys())
    scene = bpy.data.scenes[name] if name else bpy.context.scene
    assert scene
    return scene


def pick_objects(scene: bpy.types.Scene, names: Sequence[str] = (), collection: str = "") -> list[bpy.types.Object]:
    """The named objects with their children, and a collection's; with neither, all that would render.

    What is asked for by name is taken even if it is hidden. What merely comes with it is not.
    """
    _require_libraries()
    picked: set[bpy.types.Object] = set()
    rendered = set(_rendered(_view_layer(scene).layer_collection))
    for name in names:
        if name not in bpy.data.objects:
            raise unknown("object", name, bpy.data.objects.keys())
        named = bpy.data.objects[name]
        children = named.children_recursive
        picked |= {named, *(child for child in children if child in rendered or named not in rendered)}
    if collection:
        if collection not in bpy.data.collections:
            raise unknown("collection", collection, bpy.data.collections.keys())
        picked |= set(_shown(bpy.data.collections[collection]))
    if not names and not collection:
        picked = rendered
    return _usable(item for item in picked if item.name in names or not item.hide_render)


def selected_objects(context: bpy.types.Context) -> list[bpy.types.Object]:
    return _usable(context.selected_objects or ())


def top_objects(objects: Sequence[bpy.types.Object]) -> list[str]:
    """The names of those that have no parent among them, and that may show something, themselves or below."""
    among = set(objects)

    def may_show(item: bpy.types.Object) -> bool:
        return item.type not in ("EMPTY", "ARMATURE", "LATTICE") or item.instance_collection is not None

    tops = (item for item in objects if item.parent not in among)
    return [top.name for top in tops if any(map(may_show, among & {top, *top.children_recursive}))]


def _usable(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    usable = (item for item in objects if item.type not in NEVER_GEOMETRY and PREVIEW_MARK not in item)
    return sorted(usable, key=lambda item: item.name)


def _view_layer(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    """The first that renders. The active one belongs to a window, which a background Blender lacks."""
    return next((layer for layer in scene.view_layers if layer.use), scene.view_layers[0])


def _rendered(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Object]:
    if layer.collection.hide_render:
        return
    if not (layer.exclude or layer.holdout or layer.indirect_only):
        yield from layer.collection.objects
    for child in layer.children:
        yield from _rendered(child)


def _shown(collection: bpy.types.Collection) -> Iterator[bpy.types.Object]:
    yield from collection.objects
    for child in collection.children:
        if not child.hide_render:
            yield from _shown(child)


def _require_libraries() -> None:
    """Blender puts empty placeholders where linked data is missing, which would bake as a gap."""
    for blocks in (bpy.data.collections, bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.node_groups):
        for block in blocks:
            if block.is_missing and block.library:
                raise InputError(
                    f"{block.name!r} is linked from {block.library.filepath}, where it is missing. "
                    "Restore the library, or remove the link."
                )
