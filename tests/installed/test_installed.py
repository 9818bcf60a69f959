"""The built zip, installed in a real Blender. pytest-blender runs this inside that Blender; see .ci/run."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

HERE = Path(__file__).parent
PACKAGE = "bl_ext.user_default.bakehouse"
SMALL = ("--frames", "4", "--size", "128")


@pytest.fixture
def sample(tmp_path):
    return Path(shutil.copy(HERE.parents[1] / "sample_blends" / "tree.blend", tmp_path))


def blender(folder, *words):
    return subprocess.run(
        [bpy.app.binary_path, *map(str, words)], cwd=folder, capture_output=True, text=True, timeout=600, check=False
    )


def test_the_extension_is_the_installed_one():
    assert PACKAGE in bpy.context.preferences.addons
    assert Path(sys.modules[PACKAGE].__file__).is_relative_to(bpy.utils.resource_path("USER"))


def test_operators(sample):
    bpy.ops.wm.open_mainfile(filepath=str(sample))
    job = bpy.context.scene.bakehouse.jobs[0]
    job.impostor.size = 256
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    assert (sample.parent / "baked" / "tree_impostor" / "tree_impostor_color.png").is_file()
    assert "tree_impostor preview" in bpy.context.scene.objects


def test_paint_is_baked_and_a_saved_preview_is_not(tmp_path):
    bpy.ops.wm.read_homefile()
    paint, tree = bpy.data.images.new("Paint", 4, 4), bpy.context.object.active_material.node_tree
    (node := tree.nodes.new("ShaderNodeTexImage")).image = paint
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "cube.blend"))
    bpy.ops.bakehouse.add_job(kind="impostor")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.source, job.impostor.frames, job.impostor.size = "scene", 2, 32
    paint.pixels[:] = (0, 1, 0, 1) * 16
    assert bpy.ops.bakehouse.bake(preview=True) == {"FINISHED"} and paint.is_dirty and not paint.packed_file
    paint.pack()
    bpy.ops.wm.save_mainfile()
    done = blender(tmp_path, "-b", tmp_path / "cube.blend", "--command", "bakehouse", "bake", "--out", "again")
    assert done.returncode == 0, done.stdout + done.stderr
    first, second = (tmp_path / out / job.name / f"{job.name}_color.png" for out in ("baked", "again"))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_the_command_takes_the_open_file(sample, target):
    done = blender(sample.parent, "-b", sample, "--command", "bakehouse", "impostor", "--target", target, *SMALL)
    assert done.returncode == 0, done.stderr
    done = blender(sample.parent, "-b", "--command", "bakehouse", "check", "baked")
    assert done.returncode == 0 and "check passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("target", ["godot", "unreal"])
def test_a_mesh_passes_through_with_no_window(sample, target):
    done = blender(
        sample.parent, "-b", sample, "--command", "bakehouse", "pivot-painter", "--target", target, "--check"
    )
    assert done.returncode == 0 and "check passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("target", ["godot", "unity"])
def test_a_materials_maps_go_through_wang_tiles_into_cones(tmp_path, target):
    ground = shutil.copy(HERE.parents[1] / "sample_blends" / "ground.blend", tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(ground))
    material = bpy.context.scene.bakehouse.jobs[0].material.name
    for words in (
        ("wang-tiles", "--material", material, "--tile-size", 32, "--name", "tiles"),
        ("cone-step", "baked/tiles"),
    ):
        done = blender(tmp_path, "-b", ground, "--command", "bakehouse", *words, "--target", target, "--check")
        assert done.returncode == 0 and "check passed" in done.stdout, done.stdout + done.stderr


def test_the_pivot_tools(sample):
    bpy.ops.wm.open_mainfile(filepath=str(sample))
    bpy.context.scene.bakehouse.active = 1
    tools = bpy.ops.bakehouse
    assert (
        tools.bake() == tools.preview() == tools.show_parts() == tools.editable_copy() == tools.bake() == {"FINISHED"}
    )
    assert (sample.parent / "baked" / "tree_pivots_edited" / "tree_pivots_edited_position.exr").is_file()


def test_the_command_runs_saved_jobs(sample):
    done = blender(sample.parent, "-b", sample, "--command", "bakehouse", "bake", "--check")
    assert done.returncode == 0 and "tree_impostor: check passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("pieces", [0]),
        ("house", [0]),
        ("meadow", ["marsh"]),
        ("bush", ["bush_lods", "bush_pivots", "bush_shadow"]),
    ],
)
def test_a_samples_jobs_from_the_buttons_and_with_no_window(tmp_path, file, names):
    copy = shutil.copy(HERE.parents[1] / "sample_blends" / f"{file}.blend", tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(copy))
    stored, only = bpy.context.scene.bakehouse, []
    for name in names:
        stored.active = stored.jobs.find(stored.jobs[name].name)
        assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
        only += ["--only", stored.jobs[name].name]
    done = blender(tmp_path, "-b", copy, "--command", "bakehouse", "bake", *only, "--out", "again", "--check")
    assert done.returncode == 0 and done.stdout.count("check passed") == len(names), done.stdout + done.stderr


def test_grass_needs_no_file(tmp_path):
    done = blender(tmp_path, "-b", "--command", "bakehouse", "grass-cluster", "--blades", 500, "--check")
    assert done.returncode == 0 and "check passed" in done.stdout, done.stdout + done.stderr


def test_the_command_imports_models(tmp_path):
    bpy.ops.wm.read_homefile()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "cube.glb"))
    done = blender(tmp_path, "-b", "--command", "bakehouse", "impostor", "cube.glb", *SMALL, "--check")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_missing_file_does_not_bake_the_default_cube(tmp_path):
    done = blender(tmp_path, "-b", "absent.blend", "--command", "bakehouse", "impostor")
    assert done.returncode != 0 and not (tmp_path / "baked").exists()


def test_the_manuals_commands_run(tmp_path):
    manual = runpy.run_path(str(HERE.with_name("manual.py")))
    manual["copy_samples"](tmp_path)
    shown = [words for page in manual["PAGES"] for words in manual["commands_of"](page, "blender") if "-b" in words]
    assert shown
    for words in shown:
        done = blender(tmp_path, *words)
        assert done.returncode == 0, done.stdout + done.stderr
