"""From the zip to a preview in a real window, with a new profile each time.

CI takes the first visit. With BAKEHOUSE_SCREENSHOTS set to a folder, every kind is visited, and pictured there.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BLENDER = shutil.which("blender")
VISITS = {
    "impostor": ("tree", ["Tree"], {"size": 256}),
    "pivot-painter": ("bush", ["Bush"], {}),
    "lod-mask": ("grass", ["Grass"], {}),
    "shadow-proxy": ("bush", ["Bush"], {"size": 256, "detail": 64}),
    "grass-cluster": ("tracks", [], {"blades": 800, "extent": 1.2}),
    "last-lod": ("pieces", ["Chimney"], {"size": 64}),
    "hlod": ("pieces", [""], {"size": 128, "proxy_size": 64}),
    "wang-tiles": ("ground", ["Wall"], {"tile_size": 64}),
    "trail": ("tracks", ["Ball", "Ground"], {"size": 64, "end": 40, "cover": "snow"}),
    "wind-field": ("windy_meadow", ["Ground", "Tornado", "Gust"], {"start": 1, "duration": 1.0}),
    "wind-volume": ("windy_meadow", ["Fan", "Ball", "Boulder"], {"end": 24, "size": 16, "layers": 8}),
    "foliage": ("windy_meadow", None, {}),
    "fracture": ("breaking", ["Urn"], {"shards": 12, "frames": 24}),
    "height-map": ("river", ["Ground"], {"size": 256, "color_size": 256}),
    "flow-map": ("river", ["Stream", "Ground", "Stone", "Stone.002"], {"size": 256}),
    "cloud-layers": ("clouds", [], {"size": 128}),
    "cloud-volume": ("clouds", ["Whale"], {"size": 48, "steps": 16}),
    "face-shadow": ("character", ["Pip"], {"size": 256}),
    "sky": ("sky", [], {"size": 128, "samples": 4, "levels_size": 128}),
    "ocean": ("island", [], {"choppiness": 0.75, "size": 128, "frames": 32, "grid": 64}),
    "shore": ("island", ["Island"], {"size": 256, "grid": 96}),
    "toon": ("character", [""], {"size": 256, "face_size": 128, "matcap_size": 32}),
    "toon-maps": ("character", [""], {"size": 256, "matcap_size": 32}),
    "toon-mesh": ("character", [""], {}),
    "capsules": ("character", [""], {"count": 8}),
    "lightmap": ("room", ["Sofa", "Rug"], {"size": 64, "samples": 8}),
    "light-probes": ("room", ["Sofa", "Rug"], {"samples": 256}),
    "cone-step": ("relief", ["Cobbles"], {"depth": 0.0625, "size": 64}),
}
pytestmark = pytest.mark.skipif(not ("DISPLAY" in os.environ and shutil.which("xdotool")), reason="needs a display")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("zip") / "bakehouse.zip"
    words = ["--command", "extension", "build", "--source-dir", HERE.parents[1], "--output-filepath", path]
    subprocess.run([BLENDER, *words], check=True, capture_output=True)
    return path


def visit(built, folder, kind, **more):
    sample, objects, settings = VISITS[kind]
    copy = shutil.copy(HERE.parents[1] / "sample_blends" / f"{sample}.blend", folder)
    plan = json.dumps({"kind": kind, "objects": objects, "settings": settings, **more})
    words = [BLENDER, "--window-geometry", *["0", "0", "1280", "900"], copy, "--python", HERE / "drive_window.py"]
    (folder / "temporary").mkdir()
    (folder / "profile").mkdir()  # Or Blender takes the usual one, where the add-on is installed already.
    variables = os.environ | {"BLENDER_USER_RESOURCES": str(folder / "profile"), "TMPDIR": str(folder / "temporary")}
    done = subprocess.run(
        [*words, "--", built, plan], env=variables, capture_output=True, text=True, timeout=900, check=False
    )
    seen = json.loads((folder / "seen.json").read_text())
    assert "error" not in seen, seen["error"]
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    assert not list((folder / "temporary").glob("bakehouse-*"))
    return seen


def test_a_new_users_first_bake(built, tmp_path):
    assert visit(built, tmp_path, "impostor", is_thorough=True) == {
        "cancelled": True,
        "progress moved": True,
        "materials shown": True,
        "checked": True,
        "previewed": True,
        "preview undone": True,
        "stale after an edit, until undone": True,
    }
    assert json.loads((tmp_path / "baked" / "Tree_impostor" / "bake.json").read_text())["settings"]["size"] == 256
    assert (
        subprocess.run(
            [BLENDER, "-b", "--command", "bakehouse", "check", tmp_path / "baked"],
            check=False,
            env=os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "profile")},
        ).returncode
        == 0
    )


@pytest.mark.skipif("BAKEHOUSE_SCREENSHOTS" not in os.environ, reason="takes many minutes")
@pytest.mark.parametrize("kind", list(VISITS)[1:])
def test_every_other_kind(built, tmp_path, kind):
    seen = visit(built, tmp_path, kind, shading=os.environ.get("BAKEHOUSE_SHADING", "MATERIAL"))
    assert seen["checked"] and seen["previewed"]
