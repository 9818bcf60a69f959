"""A scratch Cycles scene that is lit as the source's is. It is in the source file's world."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import bpy

from .model import Lighting, Model
from .object_inputs import rewire_object_inputs
from .paint import use_twins
from .portal import cycles_scene
from .scratch import add_object
from .stand_ins import add_stand_ins
from .surface import editable_copy

Dress = Callable[[bpy.types.Material | None, str], bpy.types.Material]
"""From one of the user's materials and the engine whose output counts, to the scratch one that stands for it."""


def own_material(material: bpy.types.Material | None, engine: str) -> bpy.types.Material:
    copy, _ = editable_copy(material, engine)
    assert copy.node_tree
    use_twins(copy.node_tree, {})
    rewire_object_inputs(copy.node_tree)
    return copy


def lit_scene(model: Model, lighting: Lighting, dress: Dress = own_material) -> Any:
    """Make it inside `scratch_data`, set its camera, size and samples, and read it with `portal.render_passes`."""
    scene = cycles_scene("Bakehouse light", model.scene)
    scene.world = lighting.world
    add_lamps(scene.collection, lighting)
    add_surfaces(scene.collection, model, lighting, dress)
    return scene


def add_lamps(collection: bpy.types.Collection, lighting: Lighting) -> list[Any]:
    added = [add_object(collection, lamp.name, lamp.data, lamp.matrix) for lamp in lighting.lamps]
    for item, lamp in zip(added, lighting.lamps, strict=True):
        hide_from(item, lamp.unseen_by)
    return added


def add_surfaces(collection: bpy.types.Collection, model: Model, lighting: Lighting, dress: Dress) -> None:
    dressed = cache(lambda material: dress(material, model.engine))
    for unseen_by, parts in lighting.parts.items():
        before, some = set(collection.objects), replace(model, parts=parts)
        add_stand_ins(collection, some, {used: dressed(used) for used in some.materials()})
        for instancer in set(collection.objects) - before:
            hide_from(instancer, unseen_by)


def hide_from(item: bpy.types.Object, rays: Iterable[str]) -> None:
    for ray in rays:
        setattr(item, f"visible_{ray}", False)
