import os
from pathlib import Path

import bpy
import pytest

import bakehouse
from bakehouse.addon import properties


@pytest.fixture(autouse=True)
def empty_file():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Tests leave nothing in the user's cache."""
    monkeypatch.setenv("BAKEHOUSE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def assets():
    """Real models by other people, which the repo does not hold."""
    folder = os.environ.get("BAKEHOUSE_ASSETS")
    if not folder:
        pytest.skip("BAKEHOUSE_ASSETS is not set")
    return Path(folder)


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """The command, in a folder of its own. Gives the exit code, stdout and stderr."""
    from bakehouse.addon.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*words):
        capfd.readouterr()
        code = main([str(word) for word in words])
        return code, *capfd.readouterr()

    return run


@pytest.fixture
def enabled(empty_file):
    """The add-on, registered."""
    if hasattr(bpy.types.Scene, "bakehouse"):  # The command registers these alone.
        properties.unregister()
    bakehouse.register()
    yield
    bakehouse.unregister()
    assert not hasattr(bpy.types.Scene, "bakehouse") and not hasattr(bpy.types, "BAKEHOUSE_PT_bakes")


@pytest.fixture
def in_process(monkeypatch):
    """The command starts no workers, which saves their start and lets a test's patches reach its tasks."""
    from bakehouse.addon import commands
    from bakehouse.pipeline.pool import Pool

    monkeypatch.setattr(commands, "WorkerPool", lambda size: Pool())
