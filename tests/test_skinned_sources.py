"""A source's bones, weights and shape keys, from its rest pose to a file. Blender's own skinning is the judge."""

from dataclasses import replace

import bpy
import build
import numpy as np
import pytest
import rigs

from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.deforming import deformed
from bakehouse.core.errors import InputError
from bakehouse.core.glb import read_glb, write_glb
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.targets import Target
from bakehouse.scene import meshes, resting
from bakehouse.scene.digest import model_digest
from bakehouse.scene.fbx import read_fbx, write_fbx
from bakehouse.scene.files import open_sources
from bakehouse.scene.resting import extract_at_rest
from bakehouse.scene.scratch import all_data, scratch_data
from bakehouse.scene.selection import pick_objects
from bakehouse.scene.skinned import skinned


def at_rest(origin=Origin.WORLD):
    scene = bpy.context.scene
    return extract_at_rest(scene, pick_objects(scene), Placement(origin, 1.0))


def error_in_pose():
    """How far the mesh that was read is from the source, once it is put into the source's pose."""
    with scratch_data():
        model = at_rest()
        points = deformed(skinned(model).mesh, model.rig.pose).positions
    return rigs.distance(points, rigs.shown_points())


def exported(folder, target):
    """The file, and the mesh that went into it."""
    path = folder / f"figure{target.conventions.mesh_suffix}"
    with scratch_data():
        mesh = replace(skinned(at_rest()).mesh, materials=(), slots=None)
        written = replace(mesh, skin=mesh.skin.for_file(target)).transformed(target_matrix(target))
        write_glb(path, written, "figure") if path.suffix == ".glb" else write_fbx(path, written, "figure", target)
    return path, mesh


@pytest.mark.parametrize("target", [Target.GLTF, Target.UNITY, Target.UNREAL])
def test_the_imported_file_takes_the_sources_poses(tmp_path, target):
    rig, body, _ = rigs.figure(location=(1, 2, 0), rotation_euler=(0, 0.2, 0.7), scale=(0.5, 0.5, 0.5))
    rigs.bend(rig, seed=2)  # The pose that it stands in must play no part.
    path, _ = exported(tmp_path, target)
    rigs.bend(rig)
    body.data.shape_keys.key_blocks["Belly"].value = 0.7
    wanted = rigs.shown_points()
    open_sources([path])
    (rig,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert [(each.name, each.parent and each.parent.name) for each in rig.data.bones] == [e[:2] for e in rigs.BONES]
    rigs.bend(rig)  # In each bone's own axes, so those must have been kept too.
    bpy.data.shape_keys[0].key_blocks["Belly"].value = 0.7
    assert rigs.distance(rigs.shown_points(), wanted) < 1e-4


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 2, 0.5)])
def test_keys_and_weights_come_through_modifiers_and_any_scale(scale):
    rig, body, _ = rigs.figure(scale=scale)
    lean = rigs.add_key(body, "Lean", lambda points: points[:, [2, 2, 0]] * 0.2)
    lean.relative_key, lean.vertex_group, lean.value = body.data.shape_keys.key_blocks["Belly"], "Spine", 0.5
    body.modifiers.new("Array", "ARRAY").use_constant_offset = True
    body.modifiers["Array"].use_relative_offset = False
    body.modifiers.move(1, 0)
    rigs.bend(rig)
    assert error_in_pose() < 1e-5


def test_a_morph_turns_the_normals_of_each_side_of_a_hard_edge():
    _, body, head = rigs.figure()
    head.hide_render, body.data.shape_keys.key_blocks["Belly"].value = True, 1
    shown = body.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    wanted = meshes.read(shown.corner_normals, "vector", 3)
    with scratch_data():
        whole = skinned(at_rest())
    assert deformed(whole.mesh).normals == pytest.approx(wanted[whole.loops], abs=1e-4)
    assert abs(whole.mesh.normals - wanted[whole.loops]).max() > 0.5


def test_what_no_group_holds_goes_with_its_object():
    rig, body, head = rigs.figure()
    for group in body.vertex_groups:
        group.remove(range(4))
    rig.data.bones["Spine"].use_deform = False
    build.cube("Hat", location=(0, 0, 1)).parent = head
    held = build.cube("Sword", location=(1, 0, 1)).constraints.new("CHILD_OF")
    held.target, held.subtarget = rig, "Spine"
    build.cube("Plinth", location=(0, 0, -1))
    rigs.bend(rig)
    assert error_in_pose() < 1e-5


def test_an_armature_that_hangs_from_another_joins_its_skeleton():
    rig, _, _ = rigs.figure()
    tail = rigs.armature(name="A tail", parent=rig, parent_type="BONE", parent_bone="Spine")
    rigs.bind(rigs.column("Fur"), tail)
    rigs.bend(rig)
    rigs.bend(tail, seed=5)
    rig.hide_render = True
    assert error_in_pose() < 1e-5
    with scratch_data():
        found = at_rest().rig
    assert found.names[3:] == ("Hip_", "Spine_", "Head_") and found.parents.tolist() == [-1, 0, 1, 1, 3, 4]


@pytest.mark.parametrize("target", [Target.GLTF, Target.UNREAL])
@pytest.mark.parametrize("bones", [0, 10])
def test_files_hold_keys_without_bones_and_the_eight_heaviest_weights(tmp_path, target, bones):
    body = rigs.column()
    rigs.add_key(body, "웃음", lambda points: points * 0.1).value = 0.25
    if bones:
        chain = [(f"B{at}", None, at, at + 1) for at in range(bones)]
        body.modifiers.new("Armature", "ARMATURE").object = rigs.armature(chain)
        for at in range(bones):
            body.vertex_groups.new(name=f"B{at}").add(range(36), (at + 1) / 10, "REPLACE")
    path, _ = exported(tmp_path, target)
    read = (read_glb(path) if target == Target.GLTF else read_fbx(path, target)).transformed(blender_matrix(target))
    assert [(each.name, each.weight) for each in read.skin.morphs] == [("웃음", 0.25)]
    assert rigs.distance(deformed(read).positions, rigs.shown_points()) < 1e-5
    heaviest = np.arange(bones, 2, -1)
    found = dict(zip(read.skin.joints[0].tolist(), read.skin.weights[0], strict=True))
    assert found == pytest.approx(dict(zip((heaviest - 1).tolist(), heaviest / 52, strict=True)))
    assert at_rest().rig.lost_weight == pytest.approx(3 / 55 if bones else 0, abs=1e-4)


def test_the_source_keeps_its_pose_and_the_digest_ignores_it():
    rig, body, _ = rigs.figure(location=(3, 0, 0))
    belly = body.data.shape_keys.key_blocks["Belly"]
    belly.keyframe_insert("value")

    def digest():
        with scratch_data():
            model = at_rest(Origin.AUTO)
            assert model.origin.tolist() == [3, 0, 0] and [part.name for part in model.parts] == ["Body", "Head"]
            return model_digest(model)

    seen = [digest()]
    rigs.bend(rig)
    belly.value = 0.5
    points, blocks = rigs.shown_points(), all_data()
    assert digest() == seen[0]
    assert all_data() == blocks and np.array_equal(rigs.shown_points(), points) and belly.value == 0.5
    for change in (
        lambda: body.vertex_groups["Hip"].add([16], 0.1, "REPLACE"),
        lambda: setattr(belly.data[0], "co", (0, 0, -1)),
        lambda: setattr(rig.data.bones["Hip"], "name", "Pelvis"),
    ):
        change()
        seen.append(digest())
    assert len(set(seen)) == len(seen)


def _weld_a_key(rig, body, monkeypatch):
    rigs.add_key(body, "Pinch", lambda points: -points * (points[:, 2:] < 0.1))
    body.modifiers.new("Weld", "WELD")


def _use_envelopes(rig, body, monkeypatch):
    body.modifiers[0].use_bone_envelopes, body.modifiers[0].use_vertex_groups = True, False


def _add_an_armature(rig, body, monkeypatch):
    body.modifiers.new("Other", "ARMATURE").object = rigs.armature()


def _instance_it(rig, body, monkeypatch):
    (inside := bpy.data.collections.new("Inside")).objects.link(body)
    build.empty(instance_type="COLLECTION", instance_collection=inside)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (_weld_a_key, "'Pinch', the modifiers of 'Body' give other vertices"),
        (_use_envelopes, "bone envelopes"),
        (_add_an_armature, "bent by 2 armatures"),
        (_instance_it, "instances a collection with an armature"),
        (lambda rig, body, monkeypatch: rigs.add_key(body, "Bad", lambda points: np.nan), "'Bad' of 'Body'"),
        (lambda rig, body, monkeypatch: monkeypatch.setattr(resting, "MOST_KEYED", 40), "the limit is 40"),
    ],
)
def test_what_no_engine_could_play_is_refused(monkeypatch, spoil, cause):
    spoil(*rigs.figure()[:2], monkeypatch)
    with pytest.raises(InputError, match=cause):
        at_rest()


@pytest.mark.parametrize("mode", ["EDIT", "WEIGHT_PAINT"])
def test_the_users_mode_plays_no_part(mode):
    _, body, _ = rigs.figure()
    wanted = skinned(at_rest()).mesh
    bpy.context.view_layer.objects.active = body
    bpy.ops.object.mode_set(mode=mode)
    found = skinned(at_rest()).mesh
    assert body.mode == mode and np.array_equal(found.skin.weights, wanted.skin.weights)
    assert np.array_equal(found.skin.morphs[0].offsets, wanted.skin.morphs[0].offsets)


@pytest.mark.parametrize("target", [Target.GLTF, Target.UNITY])
def test_godettes_file_takes_her_pose(assets, tmp_path, target):
    open_sources([assets / "props" / "godette.blend"])
    for bone in bpy.data.armatures[0].bones:
        bone.bbone_segments = 1  # Engines have no bendy bones.
    wanted, rig = rigs.shown_points(), bpy.data.objects["Armature"]
    poses = {each.name: rig.matrix_world @ each.matrix for each in rig.pose.bones}
    open_sources([exported(tmp_path, target)[0]])
    (rig,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    for name, matrix in poses.items():
        rig.pose.bones[name].matrix = rig.matrix_world.inverted() @ matrix
        bpy.context.view_layer.update()
    assert rigs.distance(rigs.shown_points(), wanted) < 1e-3
