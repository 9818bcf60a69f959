"""From the user's objects to a Model in its rest pose, with its Rig.

Copies of the objects are put to rest, so the user's own keep their pose, keyed or not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.placement import Origin, Placement
from .evaluating import evaluate_for_render
from .extract import extract
from .model import Model, Part
from .rig import Binding, Rig
from .shape_keys import pin, read_keys, shape_keys_of
from .skeleton import Skeleton, armatures_of, carrier_of, deformer_of, unscaled
from .weights import group_names, vertex_weights

MOST_INFLUENCES = 8
MOST_KEYED = 20_000_000
"""Vertices times shape keys. Each takes about 100 bytes on its way out."""
WEIGHTLESS = 1e-4
"""Blender leaves a vertex where it is if its weights sum to less."""
SIMULATIONS = ("CLOTH", "SOFT_BODY")
Copies = dict[Any, Any]


def extract_at_rest(
    source: bpy.types.Scene, objects: Sequence[bpy.types.Object], placement: Placement, *, needs_materials: bool = True
) -> Model:
    """As `extract`, but with armatures in their rest position and shape keys at 0."""
    _refuse_instanced_rigs(objects)
    shapes = [item for item in objects if item.type != "ARMATURE"]
    skeleton = Skeleton(armatures_of(shapes))
    if not (skeleton.armatures or any(map(shape_keys_of, shapes))):
        return extract(source, objects, placement, needs_materials=needs_materials)
    copies = _resting_copies([*shapes, *skeleton.armatures])
    model = extract(source, [copies[item] for item in shapes], placement, needs_materials=needs_materials)
    parts, owners = _as_the_users(model.parts, {copy.name: item for item, copy in copies.items()})
    if (keyed := sum(len(part.mesh.vertices) for part in parts) * len(_key_names(owners))) > MOST_KEYED:
        raise InputError(
            f"Its vertices times its shape keys are {keyed:,}, and the limit is {MOST_KEYED:,}. "
            "Bake the face apart from the body, or mute some keys."
        )
    rests, posed, places = _evaluated_bones(source, skeleton, copies)
    is_anchored = placement.origin == Origin.AUTO and len(places) == 1
    model = replace(model, parts=parts, origin=places[0] if is_anchored else model.origin)
    bindings, lost = list[Binding](), 0.0
    for part, owner in zip(parts, owners, strict=True):
        joints, weights, dropped = _influences(part, owner, skeleton)
        keys = () if part.is_instance else read_keys(source, copies[owner], part.mesh, owner.name)
        bindings.append(Binding(joints, weights, keys))
        lost = max(lost, dropped)
    still = np.tile(np.eye(4), (len(skeleton.names) - len(rests), 1, 1))
    before, after = (np.concatenate([np.linalg.inv(model.place()) @ each, still]) for each in (rests, posed))
    bones = tuple(skeleton.names), np.array(skeleton.parents, int), unscaled(before), after @ np.linalg.inv(before)
    return replace(model, rig=Rig(*bones, tuple(bindings), lost, tuple(skeleton.armatures)))


def _key_names(owners: list[bpy.types.Object]) -> set[str]:
    return {key.name for owner in owners for key in shape_keys_of(owner)}


def _refuse_instanced_rigs(objects: Sequence[bpy.types.Object]) -> None:
    """They would be baked in their pose, with no bones."""
    for item in objects:
        inside = item.instance_collection if item.instance_type == "COLLECTION" else None
        if inside and armatures_of(list(inside.all_objects)):
            raise InputError(
                f"Object {item.name!r} instances a collection with an armature. "
                "Make the instance real, give it a library override, or bake the collection itself."
            )


def _references(item: Any) -> Iterator[tuple[Any, str]]:
    """Each place where an object's modifiers and constraints name another."""
    targets = [target for each in item.constraints for target in getattr(each, "targets", ())]
    for holder in (*item.modifiers, *item.constraints, *targets):
        for each in holder.bl_rna.properties:
            if each.type == "POINTER" and isinstance(getattr(holder, each.identifier), bpy.types.Object):
                yield holder, each.identifier


def _resting_copies(objects: list[Any]) -> Copies:
    """Of these and of all that they follow, each led to the others' copies."""
    copies: Copies = {}
    for item in objects:
        if item not in copies:
            copies[item] = item.copy()
            objects += filter(None, [item.parent, *(getattr(*each) for each in _references(item))])
    for item, copy in copies.items():
        copy.hide_render = False
        if item.parent:  # A new parent resets the other two.
            copy.parent, copy.parent_type = copies[item.parent], item.parent_type
            copy.parent_bone, copy.matrix_parent_inverse = item.parent_bone, item.matrix_parent_inverse
        for holder, field in list(_references(copy)):
            setattr(holder, field, copies.get(getattr(holder, field), copy))
        for modifier in (each for each in copy.modifiers if each.type in SIMULATIONS):
            modifier.show_render = False
        if item.type == "ARMATURE":
            copy.data = item.data.copy()
            copy.data.animation_data_clear()
            copy.data.pose_position = "REST"
        if keys := shape_keys_of(item):
            pin(copy, keys[0].id_data.reference_key)
    return copies


def _as_the_users(parts: list[Part], originals: dict[str, Any]) -> tuple[list[Part], list[Any]]:
    """Named after the user's objects and in their order, and each one's object."""
    order = sorted(range(len(parts)), key=lambda index: originals[parts[index].name].name)
    places, owners = {old: new for new, old in enumerate(order)}, [originals[parts[index].name] for index in order]
    return [
        replace(parts[index], name=owner.name, parent=places.get(parts[index].parent, -1))
        for index, owner in zip(order, owners, strict=True)
    ], owners


def _evaluated_bones(source: bpy.types.Scene, skeleton: Skeleton, copies: Copies) -> tuple[Array, Array, Array]:
    """In the world: the bones at rest, the bones as they stand, and the armatures' origins."""
    own, found = list(skeleton.armatures), list[Array]()
    resting = [copies[each] for each in own]
    # A hidden armature's pose is evaluated only for a mesh that it bends, and all of it only for envelopes.
    users: list[Any] = [bpy.data.objects.new("Pose", bpy.data.meshes.new("Pose")) for _ in own]
    for user, armature in zip(users, own, strict=True):
        bending = user.modifiers.new("Pose", "ARMATURE")
        bending.object, bending.use_bone_envelopes = armature, True

    def read(depsgraph: bpy.types.Depsgraph) -> None:
        still, posed = ([each.evaluated_get(depsgraph) for each in items] for items in (resting, own))
        found.extend(
            [*map(skeleton.matrices, (still, posed)), np.array([each.matrix_world.col[3][:3] for each in still])]
        )

    evaluate_for_render(source, [*resting, *users], read)
    if flat := [name for name, rest in zip(skeleton.names, found[0], strict=True) if not abs(np.linalg.det(rest)) > 0]:
        raise InputError(f"The armature of the bone {flat[0]!r} has no size. Check its scale.")
    return found[0], found[1], found[2]


def _influences(part: Part, owner: bpy.types.Object, skeleton: Skeleton) -> tuple[Array, Array, float]:
    """Joints, weights, and the most weight that a vertex lost. What no group holds goes with its object."""
    count, armature = len(part.mesh.vertices), None if part.is_instance else deformer_of(owner)
    if not skeleton.armatures:
        return np.zeros((count, 0), int), np.zeros((count, 0), np.float32), 0.0
    bones = skeleton.deforming(armature) if armature else {}
    names = [name for name in group_names(part.mesh) if name in bones]
    vertices, groups, shares = vertex_weights(part.mesh, names)
    totals = np.bincount(vertices, shares, count)
    order = np.lexsort((-shares, vertices))
    ranks = np.arange(len(order)) - np.searchsorted(vertices[order], vertices[order])
    kept, ranks = order[ranks < MOST_INFLUENCES], ranks[ranks < MOST_INFLUENCES]
    shape = (count, int(ranks.max(initial=0)) + 1)
    joints, weights = np.zeros(shape, int), np.zeros(shape, np.float32)
    joints[vertices[kept], ranks] = np.array([bones[name] for name in names], int)[groups[kept]]
    weights[vertices[kept], ranks] = shares[kept]
    is_loose = totals <= WEIGHTLESS
    lost = float((1 - weights.sum(axis=1)[~is_loose] / totals[~is_loose]).max(initial=0.0))
    if is_loose.any():
        joints[is_loose], weights[is_loose] = 0, 0
        joints[is_loose, 0], weights[is_loose, 0] = skeleton.place_of(carrier_of(owner)), 1
    return joints, weights / weights.sum(axis=1, keepdims=True), round(lost, 5)
