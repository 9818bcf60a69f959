"""No path in a recipe, a bake.json or the output folder makes Bakehouse write or delete outside that folder."""

import json
import shutil
import sys
from pathlib import Path

import bpy
import pytest
from batches import height_map, recipe
from build import edit_record, save, snapshot
from buildings import QUICK, row

from bakehouse import api
from bakehouse.addon.jobs import job_from, stored_jobs
from bakehouse.addon.sources import group_of
from bakehouse.core.progress import Progress
from bakehouse.pipeline import staging
from bakehouse.pipeline.run import run_job

pytestmark = pytest.mark.usefixtures("in_process")
with_links = pytest.mark.skipif(sys.platform == "win32", reason="making links takes a privilege there")
JOB = 'out = "baked"\n[[job]]\nkind = "cone-step"\nsource = "h.png"\nname = "oak"\n'
HLOD = 'out = "baked"\n[[job]]\nkind = "hlod"\nsource = "row.blend"\nname = "row"\nids = "{}"\n' + "".join(
    f"{key} = {json.dumps(value)}\n" for key, value in QUICK.items()
)


@pytest.fixture
def outside(run, tmp_path):
    """baked/oak is a bake, and `mine` a copy of it. Gives a function that tells all that lies outside `baked`."""
    height_map(tmp_path / "h.png")
    assert run("bake", recipe(tmp_path, JOB))[0] == 0
    shutil.copytree(tmp_path / "baked" / "oak", tmp_path / "mine")

    def outside():
        paths = (path for path in tmp_path.rglob("*") if path.relative_to(tmp_path).parts[0] != "baked")
        return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    return outside


def escapes(tmp_path, name):
    """Ways to spell mine/NAME from baked/oak or from baked."""
    relative = [f"../../mine/{name}", f"../mine/{name}", f"..\\..\\mine\\{name}", f"x/../../../mine/{name}"]
    return [*relative, str(tmp_path / "mine" / name), f"C:\\mine\\{name}", f"\\\\?\\C:\\{name}", "..", ".", "a\0b"]


def test_a_jobs_name_stays_one_folder(outside, run, tmp_path):
    for name in (*escapes(tmp_path, "oak"), "{stem}/../../mine", "{folder}/..", ".oak.bakehouse-ready"):
        recipe(tmp_path, JOB.replace('"oak"', json.dumps(name)))
        before = outside()
        assert run("bake", "recipe.toml")[0] == 2 and outside() == before, name


def test_a_records_files_stay_in_its_folder(outside, run, tmp_path):
    """Their hashes are right, so a file that was found would be deleted as outdated, or moved in."""
    before, folder = outside(), tmp_path / "baked" / "oak"
    for path in (*escapes(tmp_path, "oak_cone.png"), "bake.json"):
        for place in (folder, staging.leftovers(folder)[-1]):
            if place != folder:
                shutil.copytree(folder, place)
            edit_record(place, lambda record, path=path: record["files"]["cone"].update(path=path))
            assert place != folder or run("check", "baked")[0] == 2
            assert run("bake", "recipe.toml")[0] == 0 and outside() == before, path
    assert api.check(folder).passed


def test_a_role_stays_part_of_a_files_name(tmp_path):
    image = bpy.data.images.load(str(height_map(tmp_path / "in" / "h.png", size=64)))
    image.pack()
    image.filepath_raw, image.name = "", "/../../../up\x7f"
    baked = api.bake("wang-tiles", image, out=tmp_path / "baked", name="oak", tile_size=16)
    assert {Path(name).parent.as_posix() for name in snapshot(tmp_path)} == {"in", "baked/oak"}
    assert not baked.altered_files()


def test_a_committed_folder_cannot_name_the_one_above(outside, run, tmp_path):
    before = outside()
    for name in ("..", ".", ""):
        shutil.copytree(tmp_path / "mine", tmp_path / "baked" / f".{name}{staging.COMMITTED}")
    assert run("check", "baked")[0] == 0 and outside() == before


@with_links
def test_a_bakes_folder_that_is_a_link_is_refused(outside, run, tmp_path):
    folder = tmp_path / "baked" / "oak"
    folder.rename(staging.leftovers(folder)[-1])
    folder.symlink_to(tmp_path / "mine")
    before = outside()
    for words in (("bake", "recipe.toml", "--force"), ("check", "recipe.toml"), ("check", "baked")):
        code, _, error = run(*words)
        assert code == 2 and "is a link" in error and outside() == before


@with_links
@pytest.mark.parametrize("target", ["mine", "mine/oak_cone.png", "mine/new"])
def test_links_under_our_own_names_are_not_followed(target, outside, run, tmp_path):
    before, folder = outside(), tmp_path / "baked" / "oak"
    for path in (*staging.leftovers(folder), *folder.iterdir()):
        path.unlink(missing_ok=True)
        path.symlink_to(tmp_path / target)
        code, _, error = run("bake", "recipe.toml", "--force")
        assert (code == 0 or "is in the way" in error) and outside() == before, path
        if code:
            shutil.rmtree(folder)
            assert run("bake", "recipe.toml")[0] == 0


@with_links
def test_links_in_the_folders_of_reports_scripts_and_previews_are_not_followed(outside, run, tmp_path):
    before = outside()
    for name, target in (("index.html", "mine/bake.json"), ("bakehouse.js", "mine/new"), ("shown/oak", "mine")):
        (tmp_path / "baked" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "baked" / name).symlink_to(tmp_path / target)
    assert run("check", "baked/oak", "--report", "baked")[0] == run("script", "gltf", "--out", "baked")[0] == 0
    code, _, error = run("preview", "baked/oak", "--out", "baked/shown")
    assert code == 2 and "is a link" in error and outside() == before


def houses(folder, *names):
    bpy.ops.wm.read_homefile(use_empty=True)
    row(*names)
    save(folder / "row.blend")


def ids(path):
    return {each["name"]: each["id"] for each in json.loads(path.read_bytes())["pieces"]}


@pytest.mark.slow
def test_a_recipes_ledger_outside_is_read_and_written_only_by_leave(run, tmp_path):
    def is_refused():
        before = snapshot(tmp_path)
        code, _, error = run("bake", "recipe.toml")
        return code == 2 and "--write-ids" in error and snapshot(tmp_path) == before

    houses(tmp_path, "B")
    recipe(tmp_path, HLOD.format("ids.json"))
    assert is_refused() and not (tmp_path / "baked").exists()
    assert run("bake", "recipe.toml", "--write-ids")[0] == 0
    houses(tmp_path, "B", "A")
    assert is_refused() and run("bake", "recipe.toml", "--write-ids")[0] == 0
    shutil.rmtree(tmp_path / "baked")
    written = (tmp_path / "ids.json").stat().st_mtime_ns
    assert run("bake", "recipe.toml")[0] == 0 and (tmp_path / "ids.json").stat().st_mtime_ns == written
    assert ids(tmp_path / "baked/row/row_pieces.json") == {"B": 1, "A": 2}

    (tmp_path / "ids.json").unlink()
    with pytest.raises(api.InputError, match="--write-ids"):  # Nor does the path in bake.json grant it.
        run_job(api.load("baked/row").job, tmp_path / "baked", Progress())
    recipe(tmp_path, HLOD.format("baked/ids.json"))
    assert run("bake", "recipe.toml")[0] == 0 and ids(tmp_path / "baked/ids.json") == {"B": 1, "A": 2}


@with_links
@pytest.mark.parametrize("path", ["baked/../new.json", "baked\\\\..\\\\new.json", "baked/up/new.json", "baked/a.json"])
def test_a_ledger_that_only_seems_to_be_inside_is_outside(path, run, tmp_path):
    houses(tmp_path, "A")
    (tmp_path / "baked").mkdir()
    (tmp_path / "baked" / "up").symlink_to(tmp_path)
    (tmp_path / "baked" / "a.json").symlink_to(tmp_path / "new.json")
    code, _, error = run("bake", recipe(tmp_path, HLOD.format(path)))
    assert code == 2 and "--write-ids" in error and not (tmp_path / "new.json").exists()


def test_a_farm_gets_the_leave_only_where_it_was_given(run, tmp_path):
    recipe(tmp_path, HLOD.format("ids.json"))
    for flags in ([], ["--write-ids"]):
        code, _, warning = run("openjd", "recipe.toml", *flags)
        (step,) = json.loads((tmp_path / "recipe.openjd.json").read_bytes())["steps"]
        assert code == 0 and ("--write-ids" in step["script"]["actions"]["onRun"]["args"]) == bool(flags)
        assert ("--write-ids" in warning) != bool(flags)


def test_importing_a_recipe_grants_no_write(enabled, run, tmp_path):
    houses(tmp_path, "A")
    bpy.ops.bakehouse.import_recipe(filepath=str(recipe(tmp_path, HLOD.format("ids.json"))))
    assert job_from(stored_jobs()[0]).ledger == tmp_path / "ids.json"
    with pytest.raises(RuntimeError, match="Write Ledger"):
        bpy.ops.bakehouse.bake()
    assert run("bake", save(tmp_path / "row.blend"))[0] == 2 and not (tmp_path / "ids.json").exists()
    group_of(stored_jobs()[0]).write_ids = True
    assert run("bake", save(tmp_path / "row.blend"))[0] == 0 and ids(tmp_path / "ids.json") == {"A": 1}
