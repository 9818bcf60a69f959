"""Users' names stay text in every kind's files, shaders and reports, and in any place."""

import html
import json
import sys
from xml.etree import ElementTree

import bpy
import pytest
from batches import height_map
from build import cube, save
from every_case import CASES

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.targets import Target
from bakehouse.pipeline.reports.checked import Checked
from bakehouse.pipeline.reports.for_machines import junit_bytes
from bakehouse.pipeline.reports.page import page_bytes
from bakehouse.scene.console import quiet

AWKWARD = " 큰 木 'Qq' #1 {0} %s $x &lt;" + ' "<b>"*' * (sys.platform != "win32")


@pytest.mark.slow
@pytest.mark.parametrize("kind", BAKERS)
def test_every_kind_takes_them(kind, tmp_path, monkeypatch):
    """In the job's name, its folder, and all that its source holds. The kinds take turns at the targets."""
    real = api.bake

    def bake(kind, source=None, **given):
        for block in (*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials):
            if AWKWARD not in block.name:
                block.name += AWKWARD + "\\/"
        return real(kind, source, **given | {"name": kind + AWKWARD})

    monkeypatch.setattr(api, "bake", bake)
    (folder := tmp_path / f"in{AWKWARD}").mkdir()
    target = list(Target)[list(BAKERS).index(kind) % len(Target)]
    baked = next(case for case in CASES.values() if case.kind == kind).baked(folder, target)
    report = api.check(baked)
    assert [each for each in report.findings if not each.passed] == []
    for role, file in baked.files.items():
        assert file.path.name.replace('"', "'").startswith(baked.job.name.replace('"', "'"))
        if role.endswith(("shader", "include")):
            assert not {"큰", "木"} & set(text := file.path.read_text("utf-8")) and "'Qq'" not in text
    checked = [Checked(baked.folder, baked.job.name, kind, findings=report.findings)]
    assert b"<b>" not in (page := page_bytes(checked)) and html.escape(baked.job.name).encode() in page
    assert ElementTree.fromstring(junit_bytes(checked))[0].get("name") == baked.folder.as_posix()


@pytest.mark.parametrize("suffix", ["BLEND", "GLB", "FBX", "OBJ", "PNG"])
def test_sources_and_recipes_may_have_them_and_suffixes_in_capitals(suffix, run, tmp_path, in_process):
    cube()
    (folder := tmp_path / f"in{AWKWARD}").mkdir()
    plain = tmp_path / f"plain.{suffix.lower()}"
    writers = {"GLB": bpy.ops.export_scene.gltf, "FBX": bpy.ops.export_scene.fbx}
    with quiet():
        if suffix == "OBJ":
            bpy.ops.wm.obj_export(filepath=str(plain), export_materials=False)
        elif suffix in writers:
            writers[suffix](filepath=str(plain))
        else:
            (height_map if suffix == "PNG" else save)(plain)
    source = plain.rename(folder / f"a{AWKWARD}.{suffix}")
    kind = "cone-step" if suffix == "PNG" else "pivot-painter"
    text = f'[[job]]\nkind = "{kind}"\nsource = {json.dumps(source.name, ensure_ascii=False)}'
    (recipe := folder / f"{AWKWARD}.TOML").write_text(text, "utf-8")
    code, out, error = run("bake", recipe)
    assert (code, error) == (0, "") and f"a{AWKWARD}_{kind}: baked" in out
    assert api.load(tmp_path / "baked" / f"a{AWKWARD}_{kind}").job.source.files == (source,)


def test_names_that_differ_only_by_case_or_by_composition_are_refused(run, tmp_path):
    height_map(tmp_path / "h.png")
    for first, second in (("Oak", "oak"), ("\u00e9", "e\u0301")):
        assert run("cone-step", "h.png", "--name", first)[0] == 0
        code, _, error = run("cone-step", "h.png", "--name", second)
        assert code == 2 and "would share a folder" in error
