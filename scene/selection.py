"""Which of a scene's objects a job takes."""

from collections.abc import Iterable, Iterator, Sequence

import bpy

from ..core.errors import InputError
from ..core.settings import unknown
from .previews import PREVIEW_MARK
from .scratch import all_data
from .versions import animated_curves

NEVER_GEOMETRY = ("CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER")


def scene_named(name: str) -> bpy.types.Scene:
    """With no name, the active scene."""
    if name and name not in bpy.data.scenes:
        raise unknown("scene", name, bpy.data.scenes.keys())
    scene = bpy.data.scenes[name] if name else bpy.context.scene
    assert scene
    return scene


def pick_objects(
    scene: bpy.types.Scene, names: Sequence[str] = (), collection: str = "", moving: bool = False
) -> list[bpy.types.Object]:
    """The named objects with their children, and a collection's; with neither, all that would render.

    What is asked for by name is taken even if it is hidden. What merely comes with it is not, unless all of it is.
    With `moving`, one whose visibility is animated is taken wherever the playhead is.
    """
    picked: set[bpy.types.Object] = set()
    top = first_view_layer(scene).layer_collection
    rendered = set(_rendered(top))
    # Local objects come first in the list, and win over linked ones of the same name.
    by_name, families = dict(reversed(bpy.data.objects.items())), _families()
    for name in names:
        if name not in by_name:
            raise unknown("object", name, by_name)
        family = families[by_name[name]]
        picked |= {by_name[name]} | (family & rendered or family)
    if collection:
        if collection not in bpy.data.collections:
            raise unknown("collection", collection, bpy.data.collections.keys())
        picked |= _of_collection(bpy.data.collections[collection], top)
    if not names and not collection:
        picked = rendered
    _require_libraries({*picked, bpy.data.collections.get(collection) if names or collection else scene})
    named = {by_name[name] for name in names}
    return _usable(item for item in picked if item in named or not item.hide_render or (moving and _blinks(item)))


def selected_objects(context: bpy.types.Context) -> list[bpy.types.Object]:
    return _usable(context.selected_objects or ())


def top_objects(objects: Sequence[bpy.types.Object]) -> list[str]:
    """The names of those that have no parent among them, and that may show something, themselves or below."""
    among, families = set(objects), _families()

    def may_show(item: bpy.types.Object) -> bool:
        return item.type not in ("EMPTY", "ARMATURE", "LATTICE") or item.instance_collection is not None

    tops = (item for item in objects if item.parent not in among)
    return [top.name for top in tops if any(map(may_show, among & families[top]))]


def lineage(item: bpy.types.Object) -> list[bpy.types.Object]:
    """An object, its parent, and so on up."""
    return [item, *lineage(item.parent)] if item.parent else [item]


def _blinks(item: bpy.types.Object) -> bool:
    return any(curve.data_path == "hide_render" for curve in animated_curves(item))


def _families() -> dict[bpy.types.Object, set[bpy.types.Object]]:
    """Each object with all below it. `children_recursive` would scan the whole file for every one."""
    families: dict[bpy.types.Object, set[bpy.types.Object]] = {item: set() for item in bpy.data.objects}
    for item in families:
        for ancestor in lineage(item):
            families[ancestor].add(item)
    return families


def _usable(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    usable = (item for item in objects if item.type not in NEVER_GEOMETRY and PREVIEW_MARK not in item)
    return sorted(usable, key=lambda item: item.name)


def first_view_layer(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    """The first that renders. The active one belongs to a window, which a background Blender lacks."""
    return next((layer for layer in scene.view_layers if layer.use), scene.view_layers[0])


def _rendered(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Object]:
    if layer.collection.hide_render:
        return
    if not (layer.exclude or layer.holdout or layer.indirect_only):
        yield from layer.collection.objects
    for child in layer.children:
        yield from _rendered(child)


def _of_collection(collection: bpy.types.Collection, layer: bpy.types.LayerCollection) -> set[bpy.types.Object]:
    """Unticking a collection unticks its children too, so their ticks count only where it is ticked itself."""
    layers = [layer]
    for each in layers:
        if each.collection == collection and not each.exclude:
            return {*collection.objects, *(item for child in each.children for item in _rendered(child))}
        layers += each.children
    return set(shown_objects(collection))


def shown_objects(collection: bpy.types.Collection) -> Iterator[bpy.types.Object]:
    yield from collection.objects
    for child in collection.children:
        if not child.hide_render:
            yield from shown_objects(child)


def _require_libraries(wanted: set[bpy.types.ID | None]) -> None:
    """Blender puts empty placeholders where linked data is missing, which would bake as a gap."""
    missing = [block for block in all_data() if block.is_missing]
    users = bpy.data.user_map() if missing else {}
    for block in missing:
        affected = [block]
        for each in affected:
            # A scene uses all of its objects, and those that its jobs name.
            affected += [] if isinstance(each, bpy.types.Scene) else users[each].difference(affected)
        if block.library and wanted.intersection(affected):
            raise InputError(
                f"{block.name!r} is linked from {block.library.filepath}, where it is missing. "
                "Restore the library, or remove the link."
            )
