"""Unity's importer, compiled by Mono against a mock of the editor, and run on real bakes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from bakehouse.core.targets import Target
from bakehouse.pipeline.engine_scripts import copy_script


@pytest.fixture(scope="module")
def imported(bakes, tmp_path_factory):
    """From paths, what the importer left for each."""
    folder = tmp_path_factory.mktemp("editor")
    sources = [copy_script(Target.UNITY, folder), Path(__file__).with_name("UnityMock.cs")]
    flags = ["-define:UNITY_EDITOR", "-warnaserror", "-r:System.Web.Extensions", f"-out:{folder / 'editor.exe'}"]
    subprocess.run(["mcs", *flags, *sources], check=True)
    levels = len(bakes("unity")["last-lod"].files["chain"].import_settings["lod_distances"])

    def run(*paths):
        given = os.environ | {"LEVELS": str(levels), "LC_ALL": "C.UTF-8"}
        return json.loads(subprocess.check_output(["mono", folder / "editor.exe", *paths], env=given))

    return run


def files_of(bakes, *suffixes):
    return [file for bake in bakes("unity").values() for file in bake.files.values() if file.path.suffix in suffixes]


def test_textures_get_their_recorded_settings(bakes, imported):
    files, formats = files_of(bakes, ".png", ".exr"), set()
    for file, found in zip(files, imported(*(file.path for file in files)), strict=True):
        wanted = file.import_settings
        assert (found["sRGBTexture"], found["mipmapEnabled"]) == (wanted["srgb"], wanted["mipmaps"])
        assert found["wrapMode"].lower() == wanted["wrap"] and not found["alphaIsTransparency"]
        assert (found["filterMode"] == "Point") == (wanted["filter"] == "nearest")
        assert (found["textureType"] == "NormalMap") == wanted["normal_map"]
        assert (found["textureCompression"] != "Uncompressed") == wanted["compress"]
        assert found["npotScale"] == "None" and found["maxTextureSize"] == found["platform"]["maxTextureSize"] == 16384
        assert found["context"] == {"sources": [str(file.path.with_name("bake.json"))], "warnings": []}
        if not wanted["compress"]:
            formats.add(
                (file.path.suffix, wanted["bits"], found["platform"]["format"], found["platform"]["overridden"])
            )
    known = {(".png", 8, "Automatic", False), (".png", 16, "RGBA64", True), (".exr", 16, "RGBAHalf", False)}
    assert known <= formats <= {*known, (".exr", 32, "RGBAFloat", False)}


def test_meshes_get_their_recorded_settings(bakes, imported):
    files = files_of(bakes, ".fbx")
    assert {file.import_settings["full_precision_uvs"] for file in files} == {True, False}
    for file, found in zip(files, imported(*(file.path for file in files)), strict=True):
        wanted = file.import_settings
        assert (found["meshCompression"], found["importNormals"], found["globalScale"]) == ("Off", "Import", 1)
        assert not found["generateSecondaryUV"] and not found["optimizeMeshPolygons"]
        assert (found["importTangents"] == "Import") == ("import_tangents" in wanted)
        assert found["importAnimation"] == ("import_animation" in wanted)
        assert found["isReadable"] == wanted["full_precision_uvs"]
        assert found["grown"] == pytest.approx(2 * wanted["bounds_margin"], rel=1e-5)


def test_a_level_ends_where_the_next_begins(bakes, imported):
    chain = bakes("unity")["last-lod"].files["chain"]
    (found,) = imported(chain.path)
    # The mock's group is half as large as its bounds' diagonal.
    assert found["transitions"] == pytest.approx(
        [size / 2 for size in chain.import_settings["lod_screen_sizes"][1:]] + [0], rel=2e-3
    )


def test_other_files_are_left_alone(bakes, imported, tmp_path):
    listed = bakes("unity")["hlod"].files["state"].path
    damaged = shutil.copytree(listed.parent, tmp_path / "hlod")
    (damaged / "bake.json").write_text('{"format": 1, "files": {')
    paths = {
        "unlisted": listed.with_name("mine.png"),
        "no bake": tmp_path / "mine.png",
        "not yet whole": tmp_path / "oak" / "oak_color.png",
        "damaged": damaged / listed.name,
        "for Unreal": bakes("unreal")["hlod"].files["state"].path,
    }
    found = dict(zip(paths, imported(*paths.values()), strict=True))
    assert all(each["sRGBTexture"] and each["maxTextureSize"] == 2048 for each in found.values())
    assert [name for name, each in found.items() if each["context"]["warnings"]] == ["damaged", "for Unreal"]
    assert [name for name, each in found.items() if not each["context"]["sources"]] == ["no bake"]
