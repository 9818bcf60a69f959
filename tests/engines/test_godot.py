"""The godot target in Godot itself: each folder is copied into an empty project, imported, and its scene drawn."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from bakes import RIGHT, WRONG
from lookups import Lookups
from shots import Staged, assert_verdict

from bakehouse import api
from bakehouse.core.images import read_image

GODOT = shlex.split(os.environ.get("BAKEHOUSE_GODOT", ""))
METHODS = {"gl_compatibility": "Compatibility", "forward_plus": "Forward+"}
SHOTS = [*RIGHT, *WRONG]
pytestmark = pytest.mark.skipif(not GODOT, reason="BAKEHOUSE_GODOT does not name a Godot command")


def godot(project, *words):
    command = [*GODOT, "--path", project, "--audio-driver", "Dummy", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, check=False)
    assert done.returncode == 0 and "ERROR" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done.stdout


def scene_of(files, role):
    """A skinned mesh's own file is its scene."""
    return files.get("scene" if role == "mesh" else f"{role}_scene", files.get(role)).path.name


@pytest.fixture(scope="module")
def project(bakes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "project.godot").write_text("config_version=5\n")
    for script in Path(__file__).parent.glob("*.gd"):
        shutil.copy(script, folder)
    staged = [Staged(shot, bakes("godot"), folder, rows_from_top=True) for shot in SHOTS]
    requests = [each.request(at) | {"scene": scene_of(each.baked.files, each.role)} for at, each in enumerate(staged)]
    (folder / "shots.json").write_text(json.dumps(requests))
    for sidecar in folder.rglob("*_source_color*.import"):  # numpy does not fill the colour in under a cut-out.
        sidecar.write_text(sidecar.read_text().replace("fix_alpha_border = true", "fix_alpha_border = false"))
    godot(folder, "--headless", "--import")
    return folder, staged


@pytest.fixture(scope="module", params=METHODS)
def drawn(request, project):
    folder, staged = project
    printed = godot(folder, "--rendering-method", request.param, "--script", "shoot.gd")
    renderer = METHODS[request.param]
    assert renderer in printed, "Godot fell back to another renderer."
    reports = json.loads((folder / "reports.json").read_text())
    return renderer, {each.name: (each, each.picture(at), reports[at]) for at, each in enumerate(staged)}


@pytest.mark.parametrize("shot", SHOTS, ids=lambda shot: shot.name)
def test_godot_draws_what_numpy_does(shot, drawn):
    renderer, results = drawn
    staged, picture, report = results[shot.name]
    assert_verdict(shot, staged.wrong_share(picture, "godot", renderer))
    if not (shot.is_shadow or shot.is_unseen):
        assert report["triangles"] == staged.triangles + 2 * shot.is_cut


@pytest.mark.parametrize("method", METHODS)
def test_a_shader_of_the_users_reads_two_winds_and_a_trail(method, bakes, project):
    folder, wanted = project[0], Lookups(bakes("godot"))
    paths = [f"res://some where/{name}/{bake.files['include'].path.name}" for name, bake in wanted.bakes.items()]
    code = "shader_type canvas_item;\n" + "".join(f'#include "{path}"\n' for path in paths)
    (folder / "mine.gdshader").write_text(f"{code}void fragment() {{ COLOR = {wanted.color('UV')}; }}")
    maps = {name: f"res://some where/{file.path.parent.name}/{file.path.name}" for name, file in wanted.files.items()}
    (folder / "maps.json").write_text(json.dumps(maps))
    godot(folder, "--rendering-method", method, "--script", "lookups.gd")
    wanted.assert_matches(read_image(folder / "lookups.out.png") / 255)


def test_an_import_changes_none_of_a_bakes_files_and_keeps_its_settings(project):
    for folder in {each.folder for each in project[1] if not each.damage}:
        bake = api.load(folder)
        assert not bake.altered_files()
        listed = {"bake.json", *(file.path.name for file in bake.files.values())}
        assert {path.suffix for path in folder.iterdir() if path.name not in listed} <= {".import", ".uid"}
        for sidecar in folder.glob("*.import"):
            text = sidecar.read_text("utf-8")
            assert "uid://" in text and ("detect_3d/compress_to=0" in text or "meshes/generate_lods=false" in text)
