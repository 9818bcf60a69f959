"""Each job's state, and baking in the background. The timer is run by hand, with a real worker."""

import os
import shutil
import signal
from pathlib import Path

import bpy
import numpy as np
import pytest
from build import cube, empty, node_material, principled, save, snapshot
from panels import add_job, caught_up, drawn, saved_cube, settle, states, words
from plants import blades

from bakehouse.addon import preferences, surveying, watching
from bakehouse.addon.activity import ACTIVITY, status_of
from bakehouse.addon.errands import ERRANDS
from bakehouse.addon.orders import Order
from bakehouse.addon.thumbnails import is_ready
from bakehouse.core.images import read_image, write_image

pytestmark = pytest.mark.usefixtures("enabled")


def start(*jobs, only_stale=False):
    Order(bpy.context.scene, jobs or list(bpy.context.scene.bakehouse.jobs), only_stale).start()


def only():
    return status_of(bpy.context.scene.bakehouse.jobs[0])


def test_a_bake_that_lands_while_its_folder_is_being_read_is_seen(tmp_path, monkeypatch):
    _, job = saved_cube(tmp_path)
    bpy.ops.bakehouse.bake()
    record = surveying.refresh(job).folder / "bake.json"
    away, read = record.rename(tmp_path / "away.json"), surveying.earlier_bake

    def read_too_soon(folder):
        monkeypatch.setattr(surveying, "earlier_bake", read)
        away.rename(record)

    monkeypatch.setattr(surveying, "earlier_bake", read_too_soon)
    assert surveying.refresh(job).bake is None
    assert surveying.refresh(job).bake


def test_states_through_edits_undo_and_reopening(tmp_path):
    block, job = saved_cube(tmp_path)

    def now():
        settle()
        return only().verdict()[0].name, only().verdict()[1]

    assert now() == ("NOT_BAKED", "")
    start()
    assert only().verdict()[0].name == "RUNNING" and any(what == "progress" and text for what, _, text in drawn())
    assert now() == ("UP_TO_DATE", "") and only().report.passed and is_ready(only().bake)
    job.impostor.size = 64
    assert now() == ("STALE", "Size changed.")
    job.impostor.size = 32
    caught_up()
    assert states() == {"Rock_impostor": "UP_TO_DATE"}
    job.budget.vertices = 9
    caught_up()
    assert only().verdict()[1] == "The budget changed."
    job.budget.vertices = 0
    block.data.vertices[0].co.z += 1
    caught_up()
    assert states() == {"Rock_impostor": "UNSURE"} and now() == ("STALE", "The source changed.")
    block.data.vertices[0].co.z -= 1
    assert now() == ("UP_TO_DATE", "")
    bpy.ops.ed.undo_push()
    block.scale.z = 2
    bpy.ops.ed.undo_push()
    assert now()[0] == "STALE"
    bpy.ops.ed.undo()
    assert now() == ("UP_TO_DATE", "")
    only().bake.files["color"].path.unlink()
    assert now() == ("STALE", "Rock_impostor_color.png is missing, or was changed.")
    bpy.ops.bakehouse.bake_stale()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rock.blend"))
    assert not ACTIVITY.statuses and now() == ("UP_TO_DATE", "")


def test_looking_is_no_edit(tmp_path):
    """Saving a copy rewrites relative paths and puts them back, which Blender reports as an edit."""
    write_image(tmp_path / "stone.png", np.zeros((16, 16, 3), np.uint8))
    job = add_job(kind="cone-step")
    save(tmp_path / "stone.blend")
    job.source, job.image = "image", bpy.data.images.load(str(tmp_path / "stone.png"))
    job.image.filepath = "//stone.png"
    job.image.pixels.foreach_set(np.ones(1024, np.float32))
    start()
    watching.wait()
    caught_up()
    assert only().verdict()[0].name == "UP_TO_DATE" and job.image.is_dirty and job.image.pixels[0] == 1
    assert read_image(only().bake.files["cone"].path)[..., 0].min() == 255


def test_a_file_that_another_model_names_is_watched_too(tmp_path, monkeypatch):
    monkeypatch.setattr(preferences.DEFAULTS, "checks", False)
    block, job = cube(), add_job(kind="pivot-painter")
    job.source, job.path = "path", "//rock.gltf"
    for folder in (tmp_path, tmp_path / "taller"):
        folder.mkdir(exist_ok=True)
        bpy.ops.export_scene.gltf(filepath=str(folder / "rock.gltf"), export_format="GLTF_SEPARATE")
        block.data.vertices[0].co.z += 0.25
    save(tmp_path / "level.blend")
    start()
    settle()
    assert only().verdict()[0].name == "UP_TO_DATE"
    shutil.copy(tmp_path / "taller/rock.bin", tmp_path)
    settle()
    assert only().verdict()[1] == "The source changed."


EDITS = {
    "a child moves": lambda: setattr(bpy.data.objects["Child"], "location", (1, 2, 3)),
    "a child leaves": lambda: setattr(bpy.data.objects["Child"], "parent", None),
    "a child is hidden": lambda: setattr(bpy.data.objects["Child"], "hide_render", True),
    "a child is deleted": lambda: bpy.data.objects.remove(bpy.data.objects["Child"]),
    "a child is added": lambda: setattr(cube("New"), "parent", bpy.data.objects["Root"]),
    "a modifier's object moves": lambda: setattr(bpy.data.objects["Mirror"], "location", (1, 0, 0)),
    "a child becomes a holdout": lambda: setattr(bpy.data.objects["Child"], "is_holdout", True),
    "an empty's size changes": lambda: setattr(bpy.data.objects["Root"], "empty_display_size", 3),
    "a script gives an ID": lambda: bpy.data.objects["Child"].__setitem__("bakehouse_id", 7),
    "a node changes": lambda: setattr(bpy.data.materials["Material"].node_tree.nodes[0], "extension", "CLIP"),
    "an image is painted": lambda: bpy.data.images[0].pixels.foreach_set(np.zeros(64, np.float32)),
    "an image's file is written": lambda: write_image(image_path(), np.ones((4, 4, 3), np.uint8)),
    "the playhead moves a key": lambda: bpy.context.scene.frame_set(5),
    "the unit changes": lambda: setattr(bpy.context.scene.unit_settings, "scale_length", 0.1),
}
FILE_WIDE = ("an image's file is written", "the unit changes")


def image_path():
    return Path(bpy.path.abspath(bpy.data.images[0].filepath))


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_reaches_its_own_job_and_no_other(edit, tmp_path):
    write_image(tmp_path / "bark.png", np.zeros((4, 4, 3), np.uint8))
    bark = bpy.data.images.load(str(tmp_path / "bark.png"))
    child = cube("Child", node_material(lambda nodes: nodes.value("Emission", nodes.value("TexImage", image=bark))))
    child.parent, child.modifiers.new("Mirror", "MIRROR").mirror_object = empty("Root"), empty("Mirror")
    for frame in (1, 9):
        child.scale.x = frame
        child.keyframe_insert("scale", frame=frame)
    add_job(child.parent), add_job(cube("Other", principled((1, 0, 0)))), add_job()
    save(tmp_path / "two.blend")
    caught_up()
    statuses = list(map(status_of, bpy.context.scene.bakehouse.jobs))
    before = [each.edits for each in statuses]
    child.select_set(True)
    caught_up()
    assert [each.edits for each in statuses] == before
    EDITS[edit]()
    caught_up()
    assert [each.edits > count for each, count in zip(statuses, before, strict=True)] == [True, edit in FILE_WIDE, True]


def test_a_sources_problem_shows_before_the_bake_and_a_failure_after_it(tmp_path):
    add_job(empty())
    save(tmp_path / "none.blend")
    settle()
    assert states() == {"Root_impostor": "NOT_BAKED"} and "There are no faces" in words()
    start()
    settle()
    assert states() == {"Root_impostor": "FAILED"} and "Failed. There are no faces" in words()


@pytest.mark.slow
def test_bakes_run_after_those_that_they_read_and_only_if_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(preferences.DEFAULTS, "checks", False)
    tuft = blades(np.array([(0.0, 0, 0), (0.2, 0, 0), (0, 0.3, 0), (0.3, 0.3, 0)]))
    add_job(kind="lod-mask", dither_size=16).name = "lods"
    add_job(tuft, kind="pivot-painter").name = "first"
    add_job(cube("Rock"), kind="pivot-painter").name = "rock"
    stored = bpy.context.scene.bakehouse
    stored.active = 0
    bpy.ops.bakehouse.use_bake(bake="first")
    stored.jobs[1].name, stored.folder = "pivots", "//out"
    assert stored.jobs[0].path == "//out/pivots"
    save(tmp_path / "tuft.blend")
    start()
    assert states() == {"lods": "WAITING", "pivots": "RUNNING", "rock": "WAITING"} and "1 of 3" in words()
    settle()
    assert set(states().values()) == {"UP_TO_DATE"}
    written = (tmp_path / "out/rock/bake.json").stat().st_mtime_ns
    tuft.scale.z = 2
    settle()
    assert states() == {"lods": "STALE", "pivots": "STALE", "rock": "UP_TO_DATE"} and "It reads pivots" in words()
    start(only_stale=True)
    settle()
    assert set(states().values()) == {"UP_TO_DATE"} and (tmp_path / "out/rock/bake.json").stat().st_mtime_ns == written
    tuft.data.clear_geometry()
    start(stored.jobs[0])
    settle()
    assert states() == {"lods": "FAILED", "pivots": "FAILED", "rock": "UP_TO_DATE"} and "which failed" in words()


@pytest.mark.parametrize("end", ["cancel", "crash", "another file"])
def test_a_bake_that_is_cut_short_loses_nothing_and_leaves_no_process(end, tmp_path):
    block, _ = saved_cube(tmp_path)
    bpy.ops.bakehouse.bake()
    before, block.scale.z = snapshot(tmp_path / "baked"), 3
    start()
    process, folder = ERRANDS._worker._process, ERRANDS._worker.folder
    if end == "cancel":
        bpy.ops.bakehouse.cancel()
    elif end == "crash":
        os.kill(process.pid, signal.SIGTERM)
        watching.wait()
        assert states() == {"Rock_impostor": "FAILED"} and "background Blender stopped" in words()
    else:
        bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(tmp_path / "rock.blend", tmp_path / "other.blend")))
        assert not folder.exists()
    assert process.returncode is not None and not ACTIVITY.running and snapshot(tmp_path / "baked") == before
