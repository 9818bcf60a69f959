"""Whatever a recipe, a bake.json, a ledger, a journal or the cache holds, the answer is a result or a message.

BAKEHOUSE_FUZZ=N runs N times as many rounds, with other seeds.
"""

import json
import os
import random
import shutil
import time
from pathlib import Path

import pytest
from batches import height_map, recipe
from build import edit_record, save, snapshot
from buildings import QUICK, row
from mutants import edited_json, edited_toml, garbled

from bakehouse import api
from bakehouse.pipeline import cache, staging
from bakehouse.pipeline.recipe import JOB_KEYS

pytestmark = pytest.mark.usefixtures("in_process")
MORE = int(os.environ.get("BAKEHOUSE_FUZZ", "1"))
RELEASED = Path(__file__).with_name("released")
RECIPE = """format = 1
[defaults]
target = "gltf"
budget = { texture_size = 2048 }
[defaults.cone-step]
wrap = true
[[job]]
kind = "cone-step"
source = "maps/*.png"
exclude = "*_old.png"
name = "{stem}_cones"
[[job]]
kind = "cone-step"
from = "*_cones:cone"
name = "again"
"""
KEYS = (*JOB_KEYS, "ids", "budget", "budget.error", "time_limit", "scale", "seed", "job", "defaults", "a.b")


def rounds(count):
    return (random.Random(f"{MORE} {number}") for number in range(count * MORE))


@pytest.fixture
def answer(run):
    """The command's exit code, once its words have been found fit for a user."""

    def answer(*words, of):
        started = time.process_time()
        code, out, error = run(*words)
        assert "Traceback" not in out + error and (code < 2 or "bakehouse: " in error), f"{out}{error}\nFrom: {of}"
        assert time.process_time() - started < 30, of
        return code

    return answer


@pytest.fixture
def cones(run, tmp_path):
    height_map(tmp_path / "maps" / "h.png", size=8)
    assert run("bake", recipe(tmp_path, RECIPE))[0] == 0
    return tmp_path / "baked" / "h_cones"


def test_recipes(cones, answer, tmp_path):
    if os.name == "posix":
        (tmp_path / "loop").symlink_to("loop")
    codes = set()
    for chance in rounds(80):
        (tmp_path / "recipe.toml").write_bytes(text := edited_toml(RECIPE.encode(), chance, KEYS))
        codes.add(answer(chance.choice(["bake", "bake", "openjd", "openjd", "check"]), "recipe.toml", of=text))
    assert codes >= {0, 2}


def test_records(cones, answer):
    whole, codes = snapshot(cones), set()
    for chance in rounds(16):
        (cones / "bake.json").write_bytes(text := edited_json(whole["bake.json"], chance))
        try:
            assert isinstance(api.load(cones), api.Bake)
        except api.InputError as error:
            assert "bake.json" in str(error)
        codes.add(answer("check", cones, "--json", "a.json", "--junit", "a.xml", of=text))
        answer("bake", "recipe.toml", "--only", "again", of=text)
        if answer("bake", "recipe.toml", "--only", "h_cones", of=text) == 0:
            assert api.load(cones).is_intact
        for name, data in whole.items():
            (cones / name).write_bytes(data)
    assert codes == {0, 1, 2}


def test_an_edited_record_is_not_up_to_date_but_a_reformatted_one_is(cones, run):
    edit_record(cones, lambda record: None)
    assert "h_cones: up to date" in run("bake", "recipe.toml")[1]
    edit_record(cones, lambda record: record["shader"].clear())
    assert "h_cones: baked" in run("bake", "recipe.toml")[1] and api.check(cones).passed


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0.2.0-whole", "0.3.0", "0.4.0"])
def test_records_of_every_kind(release, answer, tmp_path):
    shutil.copytree(RELEASED / release, tmp_path, dirs_exist_ok=True)
    for path in sorted(tmp_path.glob("*/bake.json")):
        whole = path.read_bytes()
        for number in range(2 * MORE):
            path.write_bytes(text := edited_json(whole, random.Random(f"{MORE} {number} {path.parent.name}")))
            answer("check", path.parent, *["--report", "report"] * (number % 8 == 7), of=text)
        path.write_bytes(whole)


@pytest.mark.slow
def test_records_in_a_preview(cones, answer, monkeypatch):
    """All but the rendering itself, which reads nothing of the record."""
    import numpy as np

    from bakehouse.shading.studio import Studio

    monkeypatch.setattr(Studio, "render", lambda self, width, height: np.zeros((height, width, 4), np.uint8))
    whole = (cones / "bake.json").read_bytes()
    for chance in rounds(6):
        (cones / "bake.json").write_bytes(text := edited_json(whole, chance))
        answer("preview", cones, of=text)


def test_journals(cones, answer):
    """What a kill left beside the bake is moved in or thrown away, and never blocks the next bake."""
    whole, ready = snapshot(cones), staging.leftovers(cones)[-1]
    for chance in rounds(20):
        shutil.copytree(cones, ready)
        (ready / "bake.json").write_bytes(text := edited_json(whole["bake.json"], chance))
        if chance.random() < 0.3:
            chance.choice(sorted(ready.iterdir())).unlink()
        assert answer("bake", "recipe.toml", "--only", "h_cones", of=text) == 0, text
        assert api.load(cones).is_intact and not ready.exists()


def test_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BAKEHOUSE_CACHE", str(tmp_path))
    told = [{"name": "oak", "folder": "baked/oak"}]
    cache.remember("subject", "question", told, cache.stamps_of([Path(__file__)]))
    (entry,) = tmp_path.iterdir()
    whole = entry.read_bytes()
    assert cache.recall("subject", "question") == told and cache.recall("subject", "another") is None
    for chance in rounds(200):
        entry.write_bytes(garbled(whole, chance))
        assert cache.recall("subject", "question") in (None, told)


@pytest.mark.slow
def test_ledgers(answer, tmp_path):
    row("A", "B")
    words = ["hlod", save(tmp_path / "row.blend"), "--ids", "ids.json"]
    words += [word for key, value in QUICK.items() for word in (f"--{key.replace('_', '-')}", value)]
    assert answer(*words, of="") == 0
    whole, codes = (tmp_path / "ids.json").read_bytes(), set()
    for text in (b"null", *(edited_json(whole, chance) for chance in rounds(20))):
        shutil.rmtree(tmp_path / "baked", ignore_errors=True)
        (tmp_path / "ids.json").write_bytes(text)
        codes.add(code := answer(*words, of=text))
        assert (code == 0 and text != b"null") or (tmp_path / "ids.json").read_bytes() == text
        assert code or len({each["id"] for each in json.loads((tmp_path / "ids.json").read_bytes())["pieces"]}) == 2
    assert codes == {0, 2}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_in_place_of_a_file_is_not_waited_for(cones, answer):
    for path in sorted(cones.iterdir()):
        data = path.read_bytes()
        path.unlink()
        os.mkfifo(path)
        assert answer("check", cones, of=path) and answer("bake", "recipe.toml", of=path)
        path.unlink()
        path.write_bytes(data)
