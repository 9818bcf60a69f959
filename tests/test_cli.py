import json
import os
import subprocess
import sys

import bpy
import numpy as np
import pytest
from build import SAMPLE, SMALL_FLAGS, balls, cube, save

from bakehouse import api
from bakehouse.core.images import read_image
from bakehouse.pipeline import blender
from bakehouse.shading import studio

TINY = ("--frames", 2, "--size", 32)


def test_a_bake_and_its_record(run, tmp_path):
    balls()
    source = save(tmp_path / "oak.blend")
    before = source.read_bytes()
    code, out, error = run("impostor", "oak.blend", *SMALL_FLAGS, "--mask", "height", "none", "roughness", "--check")
    assert (code, error) == (0, "") and "check passed" in out
    record = json.loads((tmp_path / "baked" / "oak_impostor" / "bake.json").read_text())
    assert [record[key] for key in ("format", "kind", "name", "target")] == [1, "impostor", "oak_impostor", "gltf"]
    assert (
        record["settings"].items() >= {"layout": "hemi", "frames": 4, "mask": ["height", "none", "roughness"]}.items()
    )
    assert record["sources"][0]["path"] == "../../oak.blend"
    assert {role: file["import"].get("srgb") for role, file in record["files"].items()} == {
        "color": True,
        "normal": False,
        "mask": False,
        "mesh": None,
        "shader": None,
    }
    assert all(file["path"] in out for file in record["files"].values())
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "required"),
        (("imposter", "a.glb"), "Did you mean 'impostor'"),
        (("impostor",), "Name a file"),
        (("impostor", "absent.glb"), "absent.glb: there is no such file"),
        (("impostor", __file__), "not a model"),
        (("impostor", SAMPLE, "--frame", 4), "unrecognized"),
        (("impostor", SAMPLE, "--frames", "many"), "--frames"),
        (("impostor", SAMPLE, "--frames", 33), "Use 2 to 32"),
        (("impostor", SAMPLE, "--size", 100000), "Use 32 to 8192"),
        (("impostor", SAMPLE, "--size", 64, "--frames", 32), "frames of 2 pixels"),
        (("impostor", SAMPLE, "--scale", "nan"), "--scale nan is out of range"),
        (("impostor", SAMPLE, "--layout", "cube"), "hemi, sphere, ring"),
        (("impostor", SAMPLE, "--layout", "ring", "--godot-octahedral"), "no ring layout"),
        (("impostor", SAMPLE, "--layout", "sphere", "--frames", 2), "from below only"),
        (("impostor", SAMPLE, "--objects", "Tre"), "Did you mean 'Tree'"),
        (("impostor", SAMPLE, "--collection", "Forest"), "no collection 'Forest'"),
        (("impostor", SAMPLE, "--mask", "vertex-red", "none", "none"), "needs vertex colours"),
        (("impostor", SAMPLE, "--out", __file__), "is a file"),
        (("impostor", SAMPLE, SAMPLE), "--each file"),
        (("impostor", "a/Oak.glb", "b/oak.glb", "--each", "file"), "would share a folder"),
        (("bake", SAMPLE, "--only", "tree"), "no job 'tree'"),
        (("bake", "model.glb"), "holds no jobs"),
        (("check", "."), "holds no bake.json"),
        (("preview", "absent"), "no such folder"),
    ],
)
def test_bad_usage_gets_exit_2_and_the_cause(words, cause, run, tmp_path):
    code, out, error = run(*words)
    assert (code, out) == (2, "")
    assert cause in error and len(error.splitlines()) <= 2
    assert list(tmp_path.iterdir()) == []


def test_picking_within_a_file(run, tmp_path):
    balls()
    group = bpy.data.collections.new("Rocks")
    bpy.context.scene.collection.children.link(group)
    group.objects.link(cube("a/b", size=4))
    save(tmp_path / "level.blend")

    def radius(*words):
        assert run("impostor", "level.blend", *SMALL_FLAGS, *words)[0] == 0
        return api.load("baked/level_impostor").shader["radius"] * 30 / 32

    assert radius("--objects", "Ball0") == pytest.approx(0.5, rel=0.01)
    assert radius("--collection", "Rocks") == pytest.approx(2 * 3**0.5)
    assert run("impostor", "level.blend", *TINY, "--each", "object", "--out", "each")[0] == 0
    assert sorted(os.listdir("each")) == ["Root_impostor", "a_b_impostor"]  # noqa: PTH208


@pytest.mark.slow
def test_several_files_make_one_job_or_one_each(run, tmp_path):
    for name, x in (("left", -2), ("right", 2)):
        bpy.ops.wm.read_homefile(use_empty=True)
        cube(location=(x, 0, 0))
        bpy.ops.wm.obj_export(filepath=str(tmp_path / f"{name}.obj"))
    assert run("impostor", "left.obj", "right.obj", *SMALL_FLAGS, "--name", "both")[0] == 0
    assert api.load("baked/both").shader["radius"] > 2.5
    code, out, error = run("impostor", "left.obj", "absent.obj", "right.obj", *TINY, "--each", "file")
    assert code == 2 and "absent.obj" in error and out.count("baked in") == 2, "a failure does not stop the rest"
    assert run("check", "baked")[1].count("check passed") == 3


@pytest.mark.slow
def test_the_samples_job_is_baked_only_when_it_has_changed(run, tmp_path):
    from bakehouse.addon.jobs import stored_jobs

    bpy.ops.wm.open_mainfile(filepath=str(SAMPLE))

    def bake(*flags, size=64):
        stored_jobs()[0].impostor.size = size
        code, out, _ = run("bake", save(tmp_path / "tree.blend"), *flags)
        assert code == 0
        return "baked in" in out

    assert [bake(), bake("--only", "tree_impostor"), bake("--force"), bake(size=80), bake(size=80)] == [
        True,
        False,
        True,
        True,
        False,
    ]
    (tmp_path / "baked" / "tree_impostor" / "tree_impostor_mask.png").unlink()
    assert bake(size=80)
    bpy.data.objects["Leaves"].location.z = 0.1
    assert bake(size=80)


@pytest.mark.slow
def test_preview(run, tmp_path):
    balls()
    assert run("impostor", save(tmp_path / "oak.blend"), "--size", 512)[0] == 0
    assert run("preview", "baked")[::2] == (0, "")
    folder = tmp_path / "previews" / "oak_impostor"
    source, impostor, difference = np.split(read_image(folder / "oak_impostor_views.png").astype(float), 3)
    drawn = abs(source - source[0, 0]).sum(axis=-1) > 30
    assert 0.15 < drawn.mean() < 0.6
    assert 0 < abs(source - impostor)[drawn].mean() < 8 and abs(difference - abs(source - impostor)).max() <= 1
    assert read_image(folder / "oak_impostor_scene.png").std(axis=(0, 1)).min() > 10
    bpy.ops.wm.open_mainfile(filepath=str(folder / "oak_impostor_preview.blend"))
    assert "Impostor" in bpy.context.scene.objects and "Impostor Surface" in bpy.data.node_groups
    assert all(image.packed_file for image in bpy.data.images if image.type == "IMAGE")


@pytest.mark.skipif(sys.platform != "linux", reason="the libraries are Linux's")
def test_missing_system_libraries_are_named(monkeypatch):
    def missing(name):
        raise (OSError if name.startswith("lib") else ImportError)("libXi.so.6: cannot open shared object file")

    with monkeypatch.context() as patch, pytest.raises(api.BakeError, match=r"libEGL\.so\.1"):
        patch.setattr(studio.ctypes, "CDLL", missing)
        studio.require_eevee()
    with monkeypatch.context() as patch, pytest.raises(api.BakeError, match=r"libXi\.so\.6"):
        patch.setattr(blender.importlib, "import_module", missing)
        blender.require_blender()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = os.openpty()
    cube()
    words = ["impostor", save(tmp_path / "block.blend"), *TINY]
    subprocess.run([sys.executable, "-m", "bakehouse", *map(str, words)], cwd=tmp_path, stderr=theirs, check=True)
    drawn = os.read(ours, 1 << 16).decode()
    assert "Frames" in drawn and "[" + "#" * 24 + "] 100%" in drawn
