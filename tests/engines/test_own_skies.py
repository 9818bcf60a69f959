"""A baked sky under an engine's own sky material, with none of our shaders."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from skies import SMALL, compass, sky, sky_file
from test_godot import GODOT, godot

from bakehouse import api
from bakehouse.core.images import read_image, write_image
from bakehouse.core.targets import Target
from bakehouse.core.texture import to_bytes, to_srgb

HERE, LAYOUTS = Path(__file__).parent, ("panorama", "cube")
WAYS = np.array([(2, 1, 0.5), (-2, 0.5, 1), (1, 2, -0.5), (0.5, -2, -1), (1, -0.5, 2), (-0.5, 1, -2)])
"""One on each face, and on none of its lines of symmetry."""
AS_CUBE = """[remap]
importer="cubemap_texture"
[params]
compress/mode=0
slices/arrangement=3
"""


def baked_into(project, target):
    """Gives the directions in the target's axes."""
    for layout in LAYOUTS:
        bake = api.bake(
            "sky", sky_file(project / ".in", sky()), out=project / ".out", target=target, layout=layout, **SMALL
        )
        shutil.copy(bake.files["sky"].path, project / f"{layout}.exr")
    return (WAYS @ Target(target).conventions.axes).tolist()


def assert_shows_compass(seen):
    np.testing.assert_allclose(np.reshape(seen, (2, 6, 3)), [to_srgb(compass(WAYS))] * 2, atol=0.02)


@pytest.mark.skipif(not GODOT, reason="BAKEHOUSE_GODOT does not name a Godot command")
def test_godots_own_sky_shows_each_direction(tmp_path):
    (tmp_path / "ways.json").write_text(json.dumps(baked_into(tmp_path, "godot")))
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "cube.exr.import").write_text(AS_CUBE)
    shutil.copy(HERE / "own_sky.gd", tmp_path)
    godot(tmp_path, "--headless", "--import")
    printed = godot(tmp_path, "--rendering-method", "forward_plus", "--script", "own_sky.gd")
    assert_shows_compass(json.loads(next(line for line in printed.splitlines() if line.startswith("[["))))


def test_threes_own_background_shows_each_direction(tmp_path, in_browser):
    ways = baked_into(tmp_path, "gltf")
    for index, face in enumerate(np.hsplit(read_image(tmp_path / "cube.exr").astype(np.float32), 6)):
        write_image(tmp_path / f"{index}.png", to_bytes(to_srgb(face)))
    reports = in_browser("own_sky.js", [{"layout": layout, "ways": ways} for layout in LAYOUTS])
    assert_shows_compass([report["seen"] for report in reports])
