import shutil
import sys
from contextlib import closing

import bpy
import pytest
from build import ROOT, SAMPLE, SMALL, balls, cube, save

from bakehouse import api
from bakehouse.core.progress import Progress
from bakehouse.pipeline.worker import Worker


def test_objects_that_a_script_holds(tmp_path):
    reports = []
    root = balls()
    cube("Not asked for", size=50)
    bake = api.bake("impostor", [root], out=tmp_path, progress=lambda *report: reports.append(report), **SMALL)
    assert bake.folder == tmp_path / "Root_impostor" and bake.job.settings.frames == 4 and bake.shader["radius"] < 2
    assert all(file.path.is_file() for file in bake.files.values())
    shares = [share for share, _ in reports]
    assert shares == pytest.approx(sorted(shares)) and shares[-1] == 1
    assert api.load(bake.folder) == bake and api.check(bake).passed
    root.children[0].location.x += 0.1
    assert [finding.name for finding in api.check(bake.folder).findings if not finding.passed] == ["source"]


def test_a_bake_from_an_unsaved_file_cannot_be_checked_elsewhere(run):
    api.bake("impostor", cube(), **SMALL)
    code, out, _ = run("check", "baked")
    assert code == 1 and "never saved" in out


@pytest.mark.slow
def test_a_file_is_baked_without_closing_the_open_one(tmp_path):
    balls()
    source = save(tmp_path / "other.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    mine = cube("Mine")
    assert api.check(api.bake("impostor", source, out=tmp_path, **SMALL)).passed
    with pytest.raises(api.InputError, match="no such file"):
        api.bake("impostor", tmp_path / "absent.glb")
    assert list(bpy.data.objects) == [mine]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"frame": 4}, "Did you mean 'frames'"),
        ({"frames": 4.5}, "whole number"),
        ({"frames": True}, "whole number"),
        ({"lightmap_card": "yes"}, "true or false"),
        ({"mask": "occlusion"}, "takes 3 values"),
    ],
)
def test_bad_settings_raise_typed_errors(settings, cause):
    with pytest.raises(api.InputError, match=cause):
        api.bake("impostor", cube(), **settings)


@pytest.mark.parametrize("source", [[], None, [42]])
def test_bad_sources_raise_typed_errors(source):
    with pytest.raises(api.InputError, match="must be objects"):
        api.bake("impostor", source)


def test_a_worker_that_dies_is_an_error_and_leaves_nothing():
    with closing(Worker()) as worker, pytest.raises(api.BakeError, match="stopped with code 1"):
        worker.run(sys.exit, Progress())
    assert not worker.folder.exists()


def test_the_manuals_example(tmp_path, monkeypatch):
    (tmp_path / "sample_blends").mkdir()
    shutil.copy(SAMPLE, tmp_path / "sample_blends")
    monkeypatch.chdir(tmp_path)
    exec((ROOT / "docs" / "api.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})
    assert (tmp_path / "baked" / "tree_impostor" / "tree_impostor_mesh.fbx").is_file()
