"""What earlier releases stored still opens whole. Each folder of `released` was written by that release."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from bakehouse import api
from bakehouse.addon.jobs import job_from, stored_jobs
from bakehouse.pipeline.recipe import read_recipe

RELEASES = sorted(Path(__file__).with_name("released").iterdir())


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_saved_jobs_and_records_say_what_they_said(folder, enabled):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "jobs.blend"))
    jobs = {job.name: job for job in map(job_from, stored_jobs())}
    assert jobs.keys() == {path.parent.name for path in folder.glob("*/bake.json")}
    for name, job in jobs.items():
        record, bake = json.loads((folder / name / "bake.json").read_bytes()), api.load(folder / name)
        assert (
            json.loads(json.dumps(job.values())).items() >= (record["settings"] | {"target": record["target"]}).items()
        )
        assert bake.job == job and bake.files.keys() == record["files"].keys()


def test_whole_bakes_still_pass_and_pieces_keep_their_ids(run, tmp_path):
    """Wall.B had the ID 2, and was deleted before Annex was added."""
    shutil.copytree(RELEASES[0].with_name("0.2.0-whole"), tmp_path, dirs_exist_ok=True)
    code, out, _ = run("check", ".")
    assert (code, out.count("check passed")) == (0, 6), out
    assert run("bake", "jobs.blend", "--out", ".", "--only", "hlod", "--force")[0] == 0
    ledger = json.loads((tmp_path / "hlod" / "hlod_pieces.json").read_bytes())
    assert {each["name"]: each["id"] for each in ledger["pieces"]} == {
        "Wall.A": 1,
        "Wall.C": 3,
        "Wall.D": 4,
        "Annex": 5,
    }
    assert ledger["next_id"] == 6


def test_a_recipe_means_what_it_meant_and_bakes_of_motion_still_pass(run, tmp_path):
    shutil.copytree(RELEASES[0].with_name("0.3.0"), tmp_path, dirs_exist_ok=True)
    jobs = {entry.job.name: entry.job for entry in read_recipe(tmp_path / "recipe.toml").entries}
    bakes = {path.name: api.load(path).job for path in (tmp_path / "of_recipe").iterdir()}
    assert len(jobs) == 3 and jobs == bakes and all(jobs[name].budget == bakes[name].budget for name in jobs)
    code, out, _ = run("check", ".")
    assert (code, out.count("check passed")) == (0, 9), out


@pytest.mark.slow
def test_bakes_of_light_water_and_characters_still_pass(run, tmp_path):
    shutil.copytree(RELEASES[0].with_name("0.4.0"), tmp_path, dirs_exist_ok=True)
    code, out, _ = run("check", ".")
    assert (code, out.count("check passed")) == (0, 14), out


def test_the_command_bakes_them_and_exits(tmp_path):
    shutil.copy(RELEASES[0] / "jobs.blend", tmp_path)
    words = [sys.executable, "-m", "bakehouse", "bake", "jobs.blend", "--only", "pivot-painter", "--check"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "") and "check passed" in done.stdout
