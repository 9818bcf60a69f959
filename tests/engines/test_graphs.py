"""The HLSL of the unity and unreal targets, compiled by glslang and drawn by a stand-in for each engine."""

import re
import subprocess
from dataclasses import replace

import pytest
from bakes import NAMED, RIGHT
from graph_mock import Mock, compiled, head_of
from opengl import context
from shots import Staged, assert_verdict

# Tiling is the user's to wire there, chains and bones wear the engine's own materials, and the stand-in has no rig.
SHOTS = [
    shot
    for shot in RIGHT
    if not (shot.is_shadow or shot.is_unseen or shot.turns_bones) and shot.bake != "sign" and shot.role == shot.level
]
each_target = pytest.mark.parametrize("target", ["unity", "unreal"])


@pytest.fixture(scope="module")
def gl():
    with context() as made:
        yield made


@each_target
@pytest.mark.parametrize("shot", SHOTS, ids=lambda shot: shot.name)
def test_the_nodes_draw_what_numpy_draws_of_the_gltf_bake(shot, target, bakes, gl, tmp_path):
    if shot.is_cut and target == "unity":
        pytest.skip("Shader Graph cannot write depth in URP")
    staged = Staged(shot, bakes("gltf"), tmp_path)
    picture = Mock(gl, bakes(target)[shot.bake], staged, tmp_path).picture()
    assert_verdict(shot, staged.wrong_share(picture, "plain", f"{target} stand-in"))


@pytest.mark.parametrize("name", ["impostor", "pivot-painter", "wang-tiles"])
def test_another_targets_textures_fail(name, bakes, gl, tmp_path):
    own, other = (bakes(target)[NAMED[name].bake] for target in ("unity", "unreal"))
    mixed = replace(own, files=other.files | {role: own.files[role] for role in own.files.keys() & {"mesh", "shader"}})
    staged = Staged(
        replace(NAMED[name], name=f"{name} with Unreal's textures", damage=lambda *_: None), bakes("gltf"), tmp_path
    )
    assert_verdict(staged, staged.wrong_share(Mock(gl, mixed, staged, tmp_path).picture(), "plain", "unity stand-in"))


def joined(target, *sources):
    return "\n".join([head_of(target), *sources, "float4 frag() : SV_Target { return 0; }"])


@each_target
def test_all_bakes_fit_into_one_shader_and_twice(target, bakes, tmp_path):
    sources = [
        file.path.read_text("utf-8")
        for bake in bakes(target).values()
        for role, file in bake.files.items()
        if role.endswith("shader")
    ]
    compiled(joined(target, *sources, *sources), "frag", tmp_path)
    kept = subprocess.run(
        ["glslangValidator", "-D", "-E", "-S", "frag", "main.hlsl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert len(set(re.findall(r"void (Bakehouse_\w+_Surface)", kept.stdout))) == len(sources)
