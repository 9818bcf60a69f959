"""Unreal's import script, run on real bakes against a mock that knows the editor's API."""

import re
import runpy
import shutil
import sys

import pytest
from build import edit_record
from unreal_mock import Editor, Module

from bakehouse.core.targets import Target
from bakehouse.pipeline.engine_scripts import copy_script


@pytest.fixture
def editor(tmp_path, monkeypatch):
    made = Editor(tmp_path)
    monkeypatch.setitem(sys.modules, "unreal", Module(made))
    made.import_bakes = runpy.run_path(str(copy_script(Target.UNREAL, tmp_path)))["import_bakes"]
    return made


def imported(bakes, editor, *suffixes):
    """Each file's recorded settings, with its asset."""
    assert editor.import_bakes(str(bakes("unreal")["hlod"].folder.parent), "/Game/Bakes/") == editor.saved
    files = [file for bake in bakes("unreal").values() for file in bake.files.values() if file.path.suffix in suffixes]
    return [(file.import_settings, editor.assets[file.path]) for file in files]


def test_textures_get_their_recorded_settings(bakes, editor):
    formats = {}
    for wanted, asset in imported(bakes, editor, ".png", ".exr"):
        found = asset.values
        assert found["srgb"] == wanted["srgb"] and found["address_x"] == found["address_y"]
        assert (found["address_x"].name == "TA_WRAP") == (wanted["wrap"] == "repeat")
        assert (found["mip_gen_settings"].name != "TMGS_NO_MIPMAPS") == wanted["mipmaps"]
        assert (found["filter"].name == "TF_NEAREST") == (wanted["filter"] == "nearest")
        assert wanted["compress"] or found["compression_settings"].name not in ("TC_BC7", "TC_NORMALMAP")
        formats[asset.task.values["destination_name"]] = found["compression_settings"].name
    assert (
        formats.items()
        >= {
            "pivot-painter_position": "TC_HDR",
            "pivot-painter_axis": "TC_VECTOR_DISPLACEMENTMAP",
            "wang-relief_cone": "TC_HDR_F32",
            "hlod_normal": "TC_NORMALMAP",
            "impostor_color": "TC_BC7",
        }.items()
    )


def test_meshes_get_their_recorded_settings(bakes, editor):
    for wanted, asset in imported(bakes, editor, ".fbx"):
        options = asset.task.values["options"].values
        assert re.fullmatch(r"/Game/Bakes/[\w-]+", asset.task.values["destination_path"])
        assert options["import_animations"] == ("import_animation" in wanted)
        assert options["import_as_skeletal"] == ("import_skin" in wanted)
        assert asset.builds[0]["use_full_precision_u_vs"] == wanted["full_precision_uvs"]
        if asset.kind == "StaticMesh":
            found = options["static_mesh_import_data"].values
            assert found["vertex_color_import_option"].name == "REPLACE" and not found["generate_lightmap_u_vs"]
            assert found["normal_import_method"].name.endswith("TANGENTS") == ("import_tangents" in wanted)
            assert found["import_mesh_lods"] == ("import_lods" in wanted)
            assert [each["use_full_precision_u_vs"] for each in asset.builds.values()] == [
                wanted["full_precision_uvs"]
            ] * 2
            assert asset.values["positive_bounds_extension"].arguments == (wanted["bounds_margin"],) * 3
            assert vars(asset).get("screen_sizes") == wanted.get("lod_screen_sizes")


def test_shaders_go_where_a_custom_node_finds_them(bakes, editor, tmp_path):
    bake = bakes("unreal")["hlod"]
    editor.import_bakes(str(bake.folder))
    assert (tmp_path / "Shaders/Bakehouse/hlod.ush").read_bytes() == bake.files["shader"].path.read_bytes()
    assert editor.logged[0].endswith(" /Project/Bakehouse/hlod.ush")
    editor.import_bakes(str(bake.folder.parent))
    written = {path.read_bytes() for path in bake.folder.parent.glob("*/*.ush")}
    assert {path.read_bytes() for path in (tmp_path / "Shaders/Bakehouse").iterdir()} == written


def test_what_cannot_be_imported_is_named(bakes, editor, tmp_path):
    with pytest.raises(ValueError, match="holds no bake for Unreal"):
        editor.import_bakes(str(bakes("unity")["hlod"].folder))
    first, second = (shutil.copytree(bakes("unreal")["hlod"].folder, tmp_path / "two" / name) for name in "ab")
    with pytest.raises(ValueError, match="would both become hlod"):
        editor.import_bakes(str(tmp_path / "two"))
    edit_record(second, lambda record: record.update(format=2))
    with pytest.raises(ValueError, match="has format 2"):
        editor.import_bakes(str(second))
    assert not editor.assets
    (first / "hlod_mask.png").unlink()
    with pytest.raises(RuntimeError, match=r"could not import .*hlod_mask\.png"):
        editor.import_bakes(str(first))


def test_the_mock_refuses_what_unreal_lacks(editor):
    unreal = sys.modules["unreal"]
    for misuse in (
        lambda: unreal.TextureFilter.TF_POINT,
        lambda: unreal.Texture2D().set_editor_properties({"s_rgb": True}),
        lambda: unreal.Texture2D().set_editor_properties({"filter": unreal.TextureAddress.TA_WRAP}),
        lambda: unreal.AssetImportTask().get_assets(),
    ):
        with pytest.raises(AssertionError):
            misuse()
