"""Which of the file's data an edit may have reached. It errs towards too much: a worker then finds the truth."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..pipeline.cache import Stamps, stamps_of
from ..scene.previews import PREVIEW_MARK
from ..scene.rendering import SCENE_SETTINGS

Outline = dict[int, tuple[Any, tuple[int, ...]]]
"""By `session_uid`: what the dependency graph does not report of a block, and the blocks that this concerns."""
EVERYTHING = -1


class Changes:
    """Handlers only note numbers. The work waits for `take`."""

    def __init__(self) -> None:
        self.edited: set[int] = set()
        self.played: set[int] = set()
        """What only a change of frame has touched."""
        self.is_pending = False
        self._outline: Outline = _outline()
        self._files: Stamps = _files()

    def note(self, depsgraph: Any, is_frame_change: bool) -> None:
        noted = self.played if is_frame_change else self.edited
        noted.update(update.id.original.session_uid for update in depsgraph.updates if _is_telling(update))
        self.is_pending = True

    def note_files(self) -> None:
        """Images and libraries that another program has written."""
        before, self._files = self._files, _files()
        if any(before.get(path, stamp) != stamp for path, stamp in self._files.items()):
            self.edited.add(EVERYTHING)
            self.is_pending = True

    def take(self) -> tuple[set[int], set[int]]:
        """All that edits have reached since the last call, and all that the playhead has."""
        before, self._outline = self._outline, _outline()
        for uid in before.keys() | self._outline.keys():
            if before.get(uid) != self._outline.get(uid):
                self.edited.update([uid], *(each[uid][1] for each in (before, self._outline) if uid in each))
        noted, self.edited, self.played, self.is_pending = (self.edited, self.played), set(), set(), False
        users = _users() if any(noted) else {}
        return _reached(noted[0], users), _reached(noted[1], users)


def _is_telling(update: Any) -> bool:
    """Any new relation is reported for the scene, its collections and every object's shading. The outline has those."""
    if isinstance(update.id, bpy.types.Object):
        return update.is_updated_geometry or update.is_updated_transform
    return not isinstance(update.id, bpy.types.Scene | bpy.types.Collection)


def _reached(uids: set[int], users: dict[int, list[int]]) -> set[int]:
    reached, waiting = set(uids), list(uids)
    while waiting:
        found = set(users.get(waiting.pop(), ())) - reached
        reached |= found
        waiting += found
    return reached


def _users() -> dict[int, list[int]]:
    """A parent counts as a user of its children. Nothing goes on from a scene, or from a preview."""
    users = {
        block.session_uid: [each.session_uid for each in (*found, getattr(block, "parent", None)) if each]
        for block, found in bpy.data.user_map().items()
        if not isinstance(block, bpy.types.Scene) and PREVIEW_MARK not in block
    }
    for owner in (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights):  # Its own tree is no block of the file.
        if owner.node_tree:
            users[owner.node_tree.session_uid] = [owner.session_uid]
    return users


def _outline() -> Outline:
    outline: Outline = {
        item.session_uid: (_looks(item), (item.parent.session_uid,) if item.parent else ()) for item in bpy.data.objects
    }
    outline |= {image.session_uid: ((image.is_dirty, image.filepath), ()) for image in bpy.data.images}
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        members = [each.session_uid for each in (*collection.objects, *collection.children) if PREVIEW_MARK not in each]
        outline[collection.session_uid] = (collection.hide_render, collection.instance_offset[:], members), ()
    for scene in bpy.data.scenes:
        worlds = [scene.world, *(layer.world_override for layer in scene.view_layers)]
        lit_by = [(world.session_uid, _numbers(world)) for world in filter(None, worlds)], scene.view_layers.keys()
        lit_by += (scene.camera and scene.camera.session_uid,)
        outline[scene.session_uid] = (outline.pop(scene.collection.session_uid)[0], lit_by), ()
    outline |= {light.session_uid: ((light.energy, light.color[:]), ()) for light in list[Any](bpy.data.lights)}
    outline[EVERYTHING] = [list(_settings(scene)) for scene in bpy.data.scenes], ()
    return outline


def _looks(item: Any) -> tuple[Any, ...]:
    shown = item.hide_render, item.visible_camera, item.is_holdout, item.is_shadow_catcher
    shown += item.visible_diffuse, item.visible_glossy, item.visible_transmission, item.visible_shadow
    ours = [
        (key, value) for key, value in item.items() if key.startswith("bakehouse_") and isinstance(value, int | float)
    ]
    return item.name, item.color[:], item.pass_index, shown, item.empty_display_type, item.empty_display_size, ours


def _numbers(world: Any) -> list[Any]:
    """Edits to the world of a view layer that is not shown are never reported."""
    sockets = [socket for node in (world.node_tree.nodes if world.node_tree else ()) for socket in node.inputs]
    values = (socket.default_value for socket in sockets if socket.type in ("VALUE", "RGBA", "VECTOR"))
    return [world.color[:], *(each if isinstance(each, float) else each[:] for each in values)]


def _settings(scene: Any) -> Iterator[Any]:
    """Those that any source may depend on."""
    yield scene.unit_settings.system, scene.unit_settings.scale_length, scene.render.engine
    yield scene.frame_start, scene.frame_end, scene.use_gravity, scene.gravity[:]
    yield [getattr(scene.render, name) for name in SCENE_SETTINGS]
    if world := scene.rigidbody_world:
        yield world.enabled, world.time_scale, world.substeps_per_frame, world.solver_iterations
        yield world.point_cache.frame_start, world.point_cache.frame_end, world.point_cache.is_baked
    for view_layer in scene.view_layers:
        yield view_layer.use
        layers = [view_layer.layer_collection]
        for layer in layers:
            layers += layer.children
            if layer.exclude or layer.holdout or layer.indirect_only or layer.collection.hide_render:
                yield layer.collection.session_uid


def _files() -> Stamps:
    return stamps_of(Path(path.replace("\\", "/")) for path in bpy.utils.blend_paths(absolute=True))
