"""The manual's code that makes capsules follow their bones, run in three.js and in Godot on a toon mesh."""

import json
import re

import bpy
import numpy as np
import pytest
import rigs
from build import ROOT
from test_godot import GODOT, godot

from bakehouse import api
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.targets import Target

TURN = 0.5
IN_GODOT = """extends SceneTree

%s
func _initialize() -> void:
	await process_frame
	var scenes := [load("res://figure/figure_scene.tscn").instantiate(), load("res://fit/fit_scene.tscn").instantiate()]
	scenes.map(root.add_child)
	var skeleton: Skeleton3D = scenes[0].find_children("*", "Skeleton3D")[0]
	var ground: MeshInstance3D = scenes[1].find_children("*", "MeshInstance3D")[0]
	var bone := skeleton.find_bone("Spine")
	skeleton.set_bone_pose_rotation(bone, skeleton.get_bone_pose_rotation(bone) * Quaternion(Vector3.RIGHT, %f))
	follow(load("res://fit/fit_capsules.json").data, skeleton, ground)
	var found := []
	for n in 3:
		for end in ["start", "end"]:
			var value = ground.get_active_material(0).get_shader_parameter("capsule_n" + str(n) + "_" + end)
			found.append([value.x, value.y, value.z])
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()
"""


def code_in(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "capsules.md").read_text("utf-8"), re.S)[0]


def baked(folder, target):
    """The mesh's file, the list's, and where the capsules' ends are once Blender has turned the spine."""
    rig = rigs.figure()[0]
    mesh = api.bake("toon-mesh", rig, out=folder, name="figure", target=target).files["mesh"].path
    listed = api.bake("capsules", rig, out=folder, name="fit", target=target, count=3).files["capsules"].path
    rig.pose.bones["Spine"].rotation_quaternion = (np.cos(TURN / 2), np.sin(TURN / 2), 0, 0)
    bpy.context.view_layer.update()
    wanted = []
    for each in json.loads(listed.read_text())["capsules"]:
        bone = rig.pose.bones[each["bone"]]
        pose = np.array(bone.matrix @ bone.bone.matrix_local.inverted())
        wanted += [pose[:3] @ [*each[end] @ blender_matrix(Target.GLTF), 1] for end in ("start", "end")]
    return mesh, listed, np.array(wanted) @ target_matrix(Target.GLTF)


def test_in_three(node, tmp_path):
    mesh, listed, wanted = baked(tmp_path, "gltf")
    found = json.loads(node("follow.cjs", code_in("js"), mesh, listed, str(TURN)))
    assert np.array(found) == pytest.approx(wanted, abs=1e-4)


@pytest.mark.skipif(not GODOT, reason="BAKEHOUSE_GODOT does not name a Godot command")
def test_in_godot(tmp_path):
    wanted = baked(tmp_path, "godot")[2]
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "follow.gd").write_text(IN_GODOT % (code_in("gdscript"), TURN))
    godot(tmp_path, "--headless", "--import")
    godot(tmp_path, "--headless", "--script", "follow.gd")
    assert np.array(json.loads((tmp_path / "found.json").read_text())) == pytest.approx(wanted, abs=1e-4)
