"""The manual's depth pass for a toon character, in Godot, against where the doll's edges and fringe are."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from build import ROOT
from dolls import FRINGE
from test_godot import GODOT, METHODS, godot

from bakehouse.core.images import read_image

pytestmark = pytest.mark.skipif(not GODOT, reason="BAKEHOUSE_GODOT does not name a Godot command")


@pytest.fixture(scope="module")
def project(bakes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("toon")
    (folder / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("toon_depth.gd"), folder)
    shutil.copytree(bakes("godot")["toon"].folder, folder / "toon")
    shutil.copy(ROOT / "docs/examples/toon_depth.gdshader", folder / "toon")
    godot(folder, "--headless", "--import")
    return folder


@pytest.mark.parametrize("method", METHODS)
def test_the_rim_lines_the_sunlit_edge_and_the_fringes_shadow_falls_away_from_the_sun(project, method):
    godot(project, "--rendering-method", method, "--script", "toon_depth.gd")
    before, after = (read_image(project / f"{name}.png")[..., :3].mean(axis=2) for name in ("without", "with"))
    down, across = (np.indices(before.shape) + 0.5) / 200 - 1
    x, z = across * 0.7, 0.66 - down * 0.7
    rim, shade = (after > before + 12) & (abs(z - 0.61) < 0.05), after < before - 12
    assert rim.sum() > 100 and np.hypot(x, z - 0.36)[rim].min() > 0.3
    assert not (after > before + 12)[(z < 0.15) & (x < 0)].any()
    is_under = shade & (abs(x + 0.015) < 0.015) & (z < FRINGE[2][0] + 0.03)
    assert is_under.sum() > 50 and z[is_under].min() > FRINGE[2][0] - 0.025
    assert shade[(z < 0.82) & (z > 0.74)].mean() < 0.005
