"""Previews in the user's own scene. All that one adds is marked, so that it can be found and taken out again."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import bpy

from ..core.errors import InputError
from .scratch import all_data, remove

PREVIEW_MARK = "bakehouse_preview"
"""A custom property, whose value is the job's name. It also keeps a preview's objects out of later bakes."""
MADE_AS = "bakehouse_made_as"
PLAYS = "_bakehouse_plays"
"""A custom property of the collection of a preview that moves as the timeline plays."""


@contextmanager
def new_preview(scene: bpy.types.Scene, name: str) -> Iterator[bpy.types.Collection]:
    """A collection to fill, in place of the job's earlier preview."""
    clear_previews(name)
    before = all_data()
    with new_collection(scene, f"{name} preview") as collection:
        yield collection
    for block in all_data() - before:
        block[PREVIEW_MARK], block[MADE_AS] = name, block.name
        if _follows_time(block):
            collection[PLAYS] = True


@contextmanager
def new_collection(scene: bpy.types.Scene, name: str) -> Iterator[bpy.types.Collection]:
    """One to fill. Of all that is made meanwhile, only what it uses stays; after an error, nothing does."""
    before = all_data()
    try:
        collection = bpy.data.collections.new(name)
        scene.collection.children.link(collection)
        yield collection
    except BaseException:
        remove(all_data() - before)
        raise
    made = all_data() - before
    # Reading a model takes a render, whose result has a user for good.
    remove(rendered := {block for block in made if getattr(block, "type", "") == "RENDER_RESULT"})
    _remove_unused(made - rendered)


def refuse_preview(block: bpy.types.ID) -> None:
    if PREVIEW_MARK in block:
        raise InputError(f"{block.name!r} is part of a preview, which is never baked. Choose its source.")


def previews() -> Iterator[bpy.types.Collection]:
    return (collection for collection in bpy.data.collections if PREVIEW_MARK in collection)


def preview_of(name: str) -> bpy.types.Collection | None:
    """Quick enough to ask while drawing: the collection's name is tried first."""
    named = bpy.data.collections.get(f"{name} preview")
    return next((each for each in chain(filter(None, [named]), previews()) if each.get(PREVIEW_MARK) == name), None)


def clear_previews(name: str | None = None) -> None:
    """One job's, or all. What the user has since added to a preview, or made use of, stays."""
    doomed = {block for block in all_data() if PREVIEW_MARK in block and name in (None, block[PREVIEW_MARK])}
    # A duplicate inherits the mark, but has another name. It is the user's, as is one that they renamed.
    doomed = {block for block in doomed if not isinstance(block, bpy.types.Object) or block.get(MADE_AS) == block.name}
    for collection in [block for block in doomed if isinstance(block, bpy.types.Collection)]:
        if set(collection.objects) - doomed or collection.children:
            doomed.remove(collection)
            for key in [key for key in collection.keys() if "bakehouse_" in key]:  # noqa: SIM118
                del collection[key]
    shown = {block for block in doomed if isinstance(block, bpy.types.Collection | bpy.types.Object)}
    bpy.data.batch_remove(list(shown))
    _remove_unused(doomed - shown)


def _follows_time(block: bpy.types.ID) -> bool:
    drivers = getattr(getattr(block, "animation_data", None), "drivers", ())
    return isinstance(block, bpy.types.Action) or any("frame" in each.driver.expression for each in drivers)


def _remove_unused(blocks: set[bpy.types.ID]) -> None:
    blocks = {block for block in blocks if not isinstance(block, bpy.types.Key)}  # Shape keys go with their mesh.
    while unused := {block for block in blocks if block.users == 0}:
        blocks = blocks - unused
        bpy.data.batch_remove(list(unused))
