import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from bakes import bake_all

# Mesa's software driver would filter in 8 bits, which throws an impostor's march off.
os.environ["GALLIVM_PERF"] = "no_aos_sampling,no_quad_lod"


@pytest.fixture(scope="session")
def bakes(tmp_path_factory):
    """From a target, a bake of every kind."""
    return functools.cache(lambda target: bake_all(tmp_path_factory.mktemp(target) / "baked", target))


@pytest.fixture(scope="session")
def node():
    """Runs a script of this folder, with the packages that .ci/engines installed."""
    assert "NODE_PATH" in os.environ, "Run .ci/engines, or set NODE_PATH to a node_modules for package.json."

    def run(script, *words):
        command = ["node", Path(__file__).with_name(script), *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", timeout=600).stdout

    return run


@pytest.fixture
def in_browser(node, tmp_path):
    """Has Chromium call `draw` of a script of this folder for each shot, with tmp_path as /project."""

    def run(script, shots):
        (tmp_path / "shots.json").write_text(json.dumps(shots))
        shutil.copy(Path(__file__).with_name(script), tmp_path / "page.js")
        server = shutil.copy(Path(__file__).with_name("browser.cjs"), tmp_path)
        command = ["node", server, tmp_path, shutil.which("chromium") or shutil.which("chromium-browser")]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout)

    return run
