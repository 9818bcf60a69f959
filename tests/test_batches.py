"""Batches: what is baked again, and what survives a failure, a kill or a second run."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import batches
import bpy
import numpy as np
import pytest
from batches import (
    CONES,
    aged,
    children,
    height_map,
    height_maps,
    hidden,
    is_alive,
    recipe,
    started,
    until,
    whole_bakes,
)
from build import cube, edit_record, node_material, save, snapshot
from plants import blades

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.images import write_image
from bakehouse.pipeline import batch, staging
from bakehouse.pipeline.batch import Options, State, run_batch
from bakehouse.pipeline.job_files import has_same_bytes
from bakehouse.pipeline.opening import forget_open
from bakehouse.pipeline.pool import Pool, WorkerPool
from bakehouse.pipeline.recipe import read_recipe
from bakehouse.scene.console import quiet

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes through /proc")


@pytest.fixture
def bake(tmp_path, monkeypatch):
    """Runs the recipe in this process. Gives, by job: `baked`, `read` and found up to date, or `cached`."""
    monkeypatch.chdir(tmp_path)

    def bake(**options):
        forget_open()
        entries = read_recipe(tmp_path / "recipe.toml", pool=Pool()).entries
        told = {}
        for result in run_batch(entries, Pool(), Options(**options)):
            assert not result.error, result.error
            told[result.entry.job.name] = (
                "baked" if result.state == State.BAKED else "read" if result.bake else "cached"
            )
        return told

    return bake


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")]))
    with closing(WorkerPool(1)) as pool:
        yield pool


def test_only_what_changed_is_baked_again(bake, tmp_path, monkeypatch):
    height_maps(tmp_path, 2)
    first, source, folder = "h000_cone-step", tmp_path / "maps" / "h000.png", tmp_path / "baked" / "h000_cone-step"

    def after():
        told = bake()
        assert told.pop("h001_cone-step") == "cached" and set(bake().values()) == {"cached"}
        return told[first]

    assert set(bake().values()) == {"baked"} and after() == "cached"
    aged(source)
    assert after() == "read", "touched, with the same content"
    height_map(source, seed=9)
    assert after() == "baked"
    (folder / f"{first}_cone.png").write_bytes(b"")
    assert after() == "baked"
    (folder / "bake.json").unlink()
    assert after() == "baked"
    recipe(tmp_path, CONES + "invert = true")
    assert set(bake().values()) == {"baked"}
    monkeypatch.setitem(BAKERS, "cone-step", batch.replace(BAKERS["cone-step"], version=99))
    assert set(bake().values()) == {"baked"}
    assert set(bake(force=True).values()) == {"baked"}


def test_an_edit_that_keeps_the_size_and_puts_the_time_back_is_seen(bake, tmp_path):
    source = tmp_path / "maps" / "h.tga"
    source.parent.mkdir()
    header = bytes([0, 0, 3, *[0] * 9, 2, 0, 2, 0, 8, 0])
    recipe(tmp_path, CONES.replace("png", "tga"))
    for texels in (b"\x00\x40\x80\xff", b"\xff\x40\x80\x00"):
        source.write_bytes(header + texels * 8)
        os.utime(source, (1e9, 1e9))
        assert [*bake().values(), *bake().values()] == ["baked", "cached"]


def test_a_source_that_was_saved_a_moment_ago_is_not_trusted(bake, tmp_path):
    """On a file system that counts whole seconds, a second save could leave the same stamp."""
    height_maps(tmp_path, 1)
    os.utime(tmp_path / "maps" / "h000.png", (int(time.time()) + 1,) * 2)
    assert [*bake().values(), *bake().values()] == ["baked", "read"]


def test_the_cache_is_disposable(bake, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setenv("BAKEHOUSE_CACHE", str(cache))
    height_maps(tmp_path, 1)
    bake()
    before, (entry,) = snapshot(tmp_path / "baked"), cache.iterdir()
    for damage in (b"", b"[]", b'{"question": 1}', entry.read_bytes()[:-9]):
        entry.write_bytes(damage)
        assert [*bake().values(), *bake().values()] == ["read", "cached"]
    monkeypatch.setenv("BAKEHOUSE_CACHE", str(entry / "below a file"))
    assert [*bake().values(), *bake().values()] == ["read", "read"]
    assert snapshot(tmp_path / "baked") == before


def test_with_no_cache_the_bytes_of_images_gltf_and_bakes_show_that_nothing_changed(bake, tmp_path, monkeypatch):
    def in_fresh_checkout():
        monkeypatch.setenv("BAKEHOUSE_CACHE", str(tmp_path / f"cache {next(checkouts)}"))
        opened.clear()
        return {name for name, state in bake().items() if state == "baked"}

    checkouts, opened, real = itertools.count(), [], batch.open_source
    monkeypatch.setattr(batch, "open_source", lambda job, *more: opened.append(job.name) or real(job, *more))
    textured_blades(height_map(tmp_path / "leaf.png"))
    with quiet():
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "model"), export_format="GLTF_SEPARATE")
    height_map(tmp_path / "stone" / "a_height.png")
    text = '[[job]]\nkind = "pivot-painter"\nsource = "model.gltf"\nname = "wind"\n'
    text += '[[job]]\nkind = "cone-step"\nsource = "stone"\nname = "cones"\n'
    recipe(tmp_path, text + '[[job]]\nkind = "cone-step"\nfrom = "cones:cone"\nname = "next"')
    assert len(in_fresh_checkout()) == 3 and in_fresh_checkout() == set() and opened == []
    edit_buffer(tmp_path)
    assert in_fresh_checkout() == {"wind"}
    height_map(tmp_path / "leaf.png", seed=1)
    assert in_fresh_checkout() == {"wind"}
    height_map(tmp_path / "stone" / "a_height.png", seed=1)
    assert in_fresh_checkout() == {"cones", "next"}
    (tmp_path / "baked" / "next" / "next_cone.png").write_bytes(b"")
    assert in_fresh_checkout() == {"next"}
    (tmp_path / "model.gltf").write_bytes((tmp_path / "model.gltf").read_bytes() + b" ")
    assert in_fresh_checkout() == set() and opened == ["wind"], "other bytes, and the same content"


def test_the_same_bytes_do_not_vouch_for_a_record_that_names_another_job(bake, tmp_path):
    cube("Small"), cube("Large", size=3)
    with quiet():
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "model.glb"))
    text = '[[job]]\nkind = "height-map"\nsource = "model.glb"\nname = "ground"\nobjects = "{}"'
    recipe(tmp_path, text.format("Small"))
    bake()
    folder = tmp_path / "baked" / "ground"
    edit_record(folder, lambda record: record["sources"][0].update(objects=["Large"]))  # As a merge might.
    recipe(tmp_path, text.format("Large"))
    assert bake() == {"ground": "baked"} and has_same_bytes(api.load(folder))
    edit_record(folder, lambda record: record["settings"].update(scale=2.0))
    assert not has_same_bytes(api.load(folder))


def test_a_source_that_is_saved_during_its_bake_is_not_vouched_for(bake, tmp_path, monkeypatch):
    real = batch.open_source
    blades(np.zeros((1, 3)))
    with quiet():
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "model"), export_format="GLTF_SEPARATE")
    recipe(tmp_path, '[[job]]\nkind = "pivot-painter"\nsource = "model.gltf"')
    with monkeypatch.context() as patch:
        patch.setattr(batch, "open_source", lambda *given: (real(*given), edit_buffer(tmp_path))[0])
        bake()
    assert [*bake().values()] == ["baked"]


def test_a_new_budget_rewrites_only_the_record(bake, tmp_path):
    height_maps(tmp_path, 1)
    bake()
    recipe(tmp_path, CONES + "budget = { texture_size = 8 }")
    assert [*bake().values()] == ["read"]
    assert api.load("baked/h000_cone-step").job.budget.texture_size == 8


def textured_blades(image):
    def surface(nodes):
        return nodes.value("BsdfPrincipled", nodes.add("TexImage", image=bpy.data.images.load(str(image))).outputs[0])

    grass = blades(np.array([[0.0, 0, 0], [1, 0, 0]]))
    grass.data.materials.append(node_material(surface))
    return grass


def linked_blend(folder, grass):
    save(folder / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Grass"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    save(folder / "model.blend")


def edit_library(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "library.blend"))
    bpy.data.objects["Grass"].data.vertices[0].co.x += 0.01
    save(folder / "library.blend")


def edit_buffer(folder):
    data = bytearray((folder / "model.bin").read_bytes())
    data[2] ^= 1
    (folder / "model.bin").write_bytes(data)


def edit_materials(folder):
    (folder / "model.mtl").write_text((folder / "model.mtl").read_text() + "Pm 1\n")


@pytest.mark.parametrize(
    ("suffix", "write", "edit"),
    [
        ("blend", linked_blend, edit_library),
        (
            "gltf",
            lambda folder, _: bpy.ops.export_scene.gltf(filepath=str(folder / "model"), export_format="GLTF_SEPARATE"),
            edit_buffer,
        ),
        ("obj", lambda folder, _: bpy.ops.wm.obj_export(filepath=str(folder / "model.obj")), edit_materials),
        ("fbx", lambda folder, _: bpy.ops.export_scene.fbx(filepath=str(folder / "model.fbx")), None),
    ],
    ids=["blend", "gltf", "obj", "fbx"],
)
def test_libraries_textures_and_other_companions_count(suffix, write, edit, bake, tmp_path):
    texture = tmp_path / "leaf.png"
    write_image(texture, np.full((4, 4, 3), 90, np.uint8))
    with quiet():
        write(tmp_path, textured_blades(texture))
    recipe(tmp_path, f'[[job]]\nkind = "pivot-painter"\nsource = "model.{suffix}"')
    for change in (lambda _: None, lambda _: write_image(texture, np.full((4, 4, 3), 200, np.uint8)), edit):
        if change:
            before = snapshot(tmp_path)
            change(tmp_path)
            changed = [name for name, data in snapshot(tmp_path).items() if before.get(name) != data]
            aged(*(tmp_path / name for name in changed or before))
            assert [*bake().values(), *bake().values()] == ["baked", "cached"], changed


def test_a_file_whose_companions_cannot_be_listed_is_opened_anew_for_each_batch(tmp_path):
    entries = read_recipe(recipe(tmp_path, '[[job]]\nkind = "pivot-painter"\nsource = "top.usda"'), tmp_path).entries
    (tmp_path / "top.usda").write_text("#usda 1.0\n(subLayers = [@below.usda@])")
    aged(tmp_path / "top.usda")
    forget_open()
    for height in (1, 2):
        faces = "int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]"
        points = f"point3f[] points = [(0, 0, 0), (0.1, 0, 0), (0, {height}, 0)]"
        (tmp_path / "below.usda").write_text(f'#usda 1.0\ndef Mesh "Blade" {{\n{faces}\n{points}\n}}')
        assert [result.state for result in run_batch(entries, Pool(), Options())] == [State.BAKED]


def test_a_move_far_from_the_origin_is_a_change(bake, tmp_path):
    blades(np.zeros((1, 3)))
    recipe(tmp_path, '[[job]]\nkind = "pivot-painter"\nsource = "far.blend"\norigin = "world"\nstorage = "uvs"')
    for place in (5001, 5001.02):
        bpy.data.objects["Grass"].location.x = place
        save(tmp_path / "far.blend")
        assert [*bake().values()] == ["baked"]


def test_a_bake_cannot_replace_its_own_source(run, tmp_path):
    api.bake("pivot-painter", blades(np.zeros((1, 3))), out=tmp_path, name="oak")
    before = snapshot(tmp_path)
    code, _, error = run("pivot-painter", "oak/oak_mesh.glb", "--out", ".", "--name", "oak")
    assert code == 2 and "holds the source" in error and snapshot(tmp_path) == before


def test_a_chain_follows_its_first_job(bake, tmp_path):
    height_map(tmp_path / "stone" / "stone_height.png", size=64)
    text = '[[job]]\nkind = "wang-tiles"\nname = "tiles"\nsource = "stone"\ntile_size = 16\n'
    recipe(tmp_path, text + '[[job]]\nkind = "cone-step"\nname = "cones"\nfrom = "tiles:height"')
    assert bake() == {"tiles": "baked", "cones": "baked"} and set(bake().values()) == {"cached"}
    assert bake(force=True) and api.check("baked/cones").passed
    height_map(tmp_path / "stone" / "stone_height.png", seed=1, size=64)
    assert bake() == {"tiles": "baked", "cones": "baked"}
    height_map(tmp_path / "stone" / "stone_rough.png", size=64)
    assert bake()["tiles"] == "baked", "a map was added to the folder"


@pytest.mark.slow
def test_each_object_and_saved_jobs_need_no_blender_once_they_are_up_to_date(run, tmp_path, enabled):
    blades(np.random.default_rng(0).random((40, 3)) * (1, 1, 0), name="Rye"), blades(np.ones((1, 3)), name="Oat/s")
    bpy.ops.bakehouse.add_job(kind="pivot-painter")
    aged(save(tmp_path / "field.blend"))
    text = '[[job]]\nkind = "pivot-painter"\nsource = "*.blend"\neach = "object"\nname = "{file}_{stem}"\n'
    recipe(tmp_path, text + '[[job]]\nkind = "lod-mask"\nfrom = "*Rye"')
    assert run("bake", "recipe.toml", "field.blend", "--jobs", 2)[::2] == (0, "")
    assert len(names := whole_bakes(tmp_path / "baked")) == 4
    assert set(names) > {"field_Rye", "field_Oat_s", "field_Rye_lod-mask"}
    script = "import sys, subprocess; from bakehouse.addon.cli import main; subprocess.Popen.__init__ = None\n"
    script += "assert main(['bake', 'recipe.toml', 'field.blend']) == 0 and not {'bpy', 'numpy'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "4 up to date" in done.stdout


def test_inside_blender_the_open_file_is_the_source_of_a_kind_that_can_do_without(run, tmp_path):
    from bakehouse.addon.cli import main

    words = ["grass-cluster", "--blades", "50", "--map-size", "16", "--name", "grass"]
    assert main(words, inside_blender=True) == 0 and not api.load("baked/grass").job.source.files
    blades(np.zeros((1, 3)))
    path = save(tmp_path / "blade.blend")
    assert main(words, inside_blender=True) == 0 and api.load("baked/grass").job.source.files == (path,)


@pytest.mark.parametrize("flags", [[], ["--jobs", "1"]])
def test_inside_blender_a_scripts_edits_count_whatever_the_cache_says(flags, run, tmp_path, enabled):
    from bakehouse.addon.cli import main

    blades(np.zeros((1, 3)))
    bpy.ops.bakehouse.add_job(kind="pivot-painter")
    bpy.context.scene.bakehouse.jobs[0].name = "wind"
    aged(save(tmp_path / "field.blend"))
    assert run("bake", "field.blend")[0] == 0
    before = api.load("baked/wind").digest
    bpy.data.objects["Grass"].scale.z = 2
    assert main(["bake", *flags], inside_blender=True) == 0 and api.load("baked/wind").digest != before
    assert "baked in" in run("bake", "field.blend")[1] and api.load("baked/wind").digest == before


def test_inside_blender_a_job_of_another_file_is_not_baked_from_the_open_one(run, tmp_path, enabled):
    from bakehouse.addon.cli import main

    (tmp_path / "other.obj").write_text("o Blade\nv 0 0 0\nv 0.1 0 0\nv 0 2 0\nf 1 2 3\n")
    blades(np.zeros((1, 3)))
    bpy.ops.bakehouse.add_job(kind="pivot-painter")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.name, job.source, job.path = "wind", "path", "//other.obj"
    save(tmp_path / "field.blend")
    assert main(["bake", "--jobs", "1"], inside_blender=True) == 0
    assert run("pivot-painter", "other.obj", "--name", "direct")[0] == 0
    assert api.load("baked/wind").digest == api.load("baked/direct").digest


def test_a_failure_stops_only_what_reads_it_and_the_summary_names_it(run, tmp_path):
    height_maps(tmp_path, 3)
    (tmp_path / "maps" / "h001.png").write_text("no image")
    (tmp_path / "broken.blend").write_text("no blend")
    recipe(tmp_path, CONES + '[[job]]\nkind = "cone-step"\nfrom = "h001*:cone"\nname = "next"')
    code, out, error = run("bake", "recipe.toml", "broken.blend")
    assert code == 2 and "h001_cone-step: " in error and "cannot be read as an image" in error
    assert out.splitlines()[-4].endswith(": 2 baked, 1 failed, 1 skipped")
    assert out.splitlines()[-3:] == ["  unreadable: broken.blend", "  failed: h001_cone-step", "  skipped: next"]
    assert whole_bakes(tmp_path / "baked") == ["h000_cone-step", "h002_cone-step"] and not hidden(tmp_path / "baked")


def test_a_job_past_its_time_limit_is_stopped(run, tmp_path):
    cube()
    save(tmp_path / "block.blend")
    height_maps(tmp_path, 1)
    recipe(tmp_path, '[[job]]\nkind = "impostor"\nsource = "block.blend"\nsize = 4096\ntime_limit = 1.5\n' + CONES)
    code, out, error = run("bake", "recipe.toml")
    assert code == 1 and "block_impostor: It passed its time limit of 1.5 s" in error and "1 baked, 1 failed" in out
    assert not hidden(tmp_path / "baked")


def test_a_worker_is_reused_until_it_crashes_or_meets_a_bug(pool):
    tasks = [batches.own_process, batches.own_process, batches.crash, batches.own_process, batches.bug]
    first, second, crash, third, bug, fourth = dict(pool.each(dict(enumerate([*tasks, batches.own_process])))).values()
    assert first == second and len({first, third, fourth, os.getpid()}) == 4
    assert isinstance(crash, api.BakeError) and "stopped with code" in str(crash)
    assert isinstance(bug, RuntimeError) and "ZeroDivisionError" in str(bug)


@on_linux
def test_closing_a_pool_ends_its_tasks(pool, tmp_path):
    for name in "ab":
        pool.submit(name, partial(batches.sleep, tmp_path / name))
    process = int(until(lambda: (tmp_path / "a").exists() and (tmp_path / "a").read_text()))
    pool.close()
    assert not is_alive(process) and not (tmp_path / "b").exists()


@on_linux
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_after_an_interruption_nothing_is_left_and_a_second_run_finishes(ending, run, tmp_path):
    height_maps(tmp_path, 12, size=64)
    (temporary := tmp_path / "temporary").mkdir()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs ignore it, and pass that on.
    with staging.claimed(tmp_path / "baked" / "h011_cone-step"):  # So that it cannot finish first.
        first = started("bake", "recipe.toml", "--jobs", 2, cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporary)})
        assert "baked in" in first.stdout.readline()
        workers = children(first)
        first.send_signal(getattr(signal, ending))
        error = first.communicate()[1]
    assert (first.returncode, "Interrupted" in error) == ((130, True) if ending == "SIGINT" else (-9, False))
    until(lambda: len(workers) == 2 and not any(map(is_alive, workers)))
    assert list(temporary.iterdir()) == []
    done = len(whole_bakes(tmp_path / "baked"))
    assert f"{12 - done} baked, {done} up to date" in run("bake", "recipe.toml")[1]
    assert len(whole_bakes(tmp_path / "baked")) == 12 and not hidden(tmp_path / "baked")


@pytest.mark.slow
def test_two_runs_share_a_folder(tmp_path):
    height_maps(tmp_path, 10)
    recipe(tmp_path, CONES + 'target = "godot"\ninvert = true', "other.toml")
    runs = [started("bake", name, "--jobs", 2, cwd=tmp_path) for name in ("recipe.toml", "other.toml")]
    assert [(each.communicate()[1], each.returncode) for each in runs] == [("", 0)] * 2
    assert len(whole_bakes(tmp_path / "baked")) == 10 and not hidden(tmp_path / "baked")


def test_a_run_waits_for_the_one_that_holds_its_folder(tmp_path):
    height_maps(tmp_path, 1)
    with staging.claimed(tmp_path / "baked" / "h000_cone-step"):
        second = started("bake", "recipe.toml", "--time-limit", 1.5, cwd=tmp_path)
        assert "time limit" in second.communicate()[1] and hidden(tmp_path / "baked") == [
            ".h000_cone-step.bakehouse-lock"
        ]
    assert not (tmp_path / "baked").exists()


def test_what_a_killed_run_left_is_cleared_and_nothing_else(bake, tmp_path):
    height_maps(tmp_path, 2)
    bake()
    lock, stage, _ = staging.leftovers(tmp_path / "baked" / "h000_cone-step")
    stage.mkdir()
    for path in (
        lock,
        stage / "half.png",
        tmp_path / "baked" / ".mine",
        tmp_path / "baked" / "h000_cone-step" / "a.txt",
    ):
        path.touch()
    (tmp_path / "maps" / "h001.png").unlink()
    assert bake() == {"h000_cone-step": "read"} and hidden(tmp_path / "baked") == [".mine"]
    assert len(whole_bakes(tmp_path / "baked")) == 2 and (tmp_path / "baked" / "h000_cone-step" / "a.txt").exists()


def test_a_kill_between_the_ledger_and_the_bake_loses_no_id(tmp_path, monkeypatch):
    from buildings import QUICK, row

    def baked():
        return api.bake("hlod", bpy.context.scene.collection, out=tmp_path, ids=tmp_path / "ids.json", **QUICK)

    def dying(folder):
        if staging.leftovers(folder)[-1].exists():
            raise KeyboardInterrupt

    row("A", "B")
    baked()
    row("C")[0].location.x = 5
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(staging, "_finish_move", dying)
        baked()
    pieces = json.loads(baked().files["pieces"].path.read_bytes())["pieces"]
    assert {each["name"]: each["id"] for each in pieces} == {"A": 1, "B": 2, "C": 3}


@on_linux
@pytest.mark.slow
def test_kills_at_random_moments_damage_nothing(tmp_path):
    """benchmarks/batches.py does this a hundred times."""
    height_maps(tmp_path, 30)
    chance = random.Random(0)
    for turn in range(8):
        recipe(tmp_path, CONES + f"seed = {turn}\ntarget = '{('gltf', 'godot', 'unity')[turn % 3]}'")
        running = started("bake", "recipe.toml", "--jobs", 2, cwd=tmp_path, start_new_session=True)
        running.stdout.readline()
        time.sleep(chance.uniform(0, 0.1))
        os.killpg(running.pid, signal.SIGKILL)
        running.communicate()
        assert whole_bakes(tmp_path / "baked")
