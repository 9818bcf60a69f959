"""The operators and the stored jobs. tests/installed drives them in a real Blender, with a window."""

import bpy
import pytest
from build import SMALL_FLAGS, balls, cube, save, snapshot

from bakehouse import api
from bakehouse.addon.jobs import job_from
from bakehouse.scene.scratch import all_data

pytestmark = pytest.mark.usefixtures("enabled")


def add_job(*selected):
    for each in bpy.context.scene.objects:
        each.select_set(each in selected)
    bpy.ops.bakehouse.add_job(kind="impostor")
    job = bpy.context.scene.bakehouse.jobs[-1]
    job.impostor.frames, job.impostor.size = 4, 128
    return job


def test_the_panel_the_saved_job_and_the_flags_give_the_same_files(run, tmp_path):
    job = add_job(balls())
    job.common.target, job.common.scale, job.impostor.mask_blue = "unreal", 0.1, "height"
    save(tmp_path / "oak.blend")
    assert bpy.ops.bakehouse.bake() == {"FINISHED"}
    assert run("bake", "oak.blend", "--out", "saved")[0] == 0
    flags = ("--target", "unreal", "--scale", 0.1, "--mask", "occlusion", "roughness", "height", *SMALL_FLAGS)
    assert (
        run("impostor", "oak.blend", "--objects", "Root", "--name", "Root_impostor", "--out", "flags", *flags)[0] == 0
    )
    assert snapshot(tmp_path / "baked") == snapshot(tmp_path / "saved") == snapshot(tmp_path / "flags") != {}


def test_unsaved_edits_are_baked_and_pass_the_check_once_saved(run, tmp_path):
    block = cube()
    add_job(block)
    save(tmp_path / "oak.blend")
    block.scale.z = 3
    bpy.ops.bakehouse.bake()
    save(tmp_path / "oak.blend")
    assert run("check", "baked")[0] == 0


def test_a_job_keeps_to_its_own_scene(run, tmp_path):
    cube(size=10)
    other = bpy.data.scenes.new("Other")
    other.collection.objects.link(bpy.data.objects.new("Small", cube().data))
    job = other.bakehouse.jobs.add()
    job.name, job.impostor.size = "small", 64
    assert run("bake", save(tmp_path / "two.blend"), "--check")[0] == 0
    assert api.load("baked/small").shader["radius"] < 2


def test_sources_follow_renames_and_a_deleted_one_is_named():
    block = cube("Rock")
    add_job(block)
    assert [add_job(block).name, add_job().source] == ["Rock_impostor_2", "scene"]
    job = bpy.context.scene.bakehouse.jobs[0]
    block.name = "Boulder"
    assert job_from(job).source.objects == ("Boulder",)
    block.select_set(True)
    bpy.ops.object.delete()
    with pytest.raises(api.InputError, match="'Rock', which was deleted"):
        job_from(job)


def test_choosing_and_removing():
    first, second = cube("First"), cube("Second")
    job = add_job(first)
    second.select_set(True)
    bpy.ops.bakehouse.use_selection()
    assert job_from(job).source.objects == ("First", "Second")
    bpy.ops.bakehouse.remove_job()
    assert len(bpy.context.scene.bakehouse.jobs) == 0 and not bpy.ops.bakehouse.bake.poll()


def test_problems_are_errors_that_say_why(tmp_path):
    add_job(cube())
    with pytest.raises(RuntimeError, match="never been saved"):
        bpy.ops.bakehouse.bake()
    save(tmp_path / "oak.blend")
    with pytest.raises(RuntimeError, match="Press Bake first"):
        bpy.ops.bakehouse.preview()
    add_job().name = "CUBE_impostor"
    with pytest.raises(RuntimeError, match="would share a folder"):
        bpy.ops.bakehouse.bake()


def test_a_preview_is_never_a_source_and_clears_without_a_trace(tmp_path):
    cube(location=(5, 0, 0))
    add_job()
    save(tmp_path / "oak.blend")
    bpy.ops.bakehouse.bake()
    before, baked = all_data(), snapshot(tmp_path / "baked")
    for _ in range(2):
        assert bpy.ops.bakehouse.preview() == {"FINISHED"}
    (card,) = (each for each in bpy.context.scene.objects if "preview" in each.name)
    assert 6.5 < card.location.x < 7.5
    bpy.ops.bakehouse.bake()
    assert snapshot(tmp_path / "baked") == baked
    bpy.ops.bakehouse.clear_preview()
    assert all_data() == before


def test_clearing_a_preview_spares_what_the_user_made_of_it(tmp_path):
    block = cube()
    add_job(block)
    save(tmp_path / "oak.blend")
    bpy.ops.bakehouse.bake()
    bpy.ops.bakehouse.preview()
    (collection,) = bpy.data.collections
    (card,) = collection.objects
    collection.objects.link(bpy.data.objects.new("Mine", None))
    copy = card.copy()
    bpy.context.scene.collection.objects.link(copy)
    bpy.ops.bakehouse.clear_preview()
    assert set(bpy.context.scene.objects) == {block, copy, bpy.data.objects["Mine"]}
    assert "Impostor Surface" in bpy.data.node_groups and len(bpy.data.images) == 3


def test_stored_choices_keep_their_numbers():
    """A .blend holds these numbers, so they can never change."""
    layouts = add_job().impostor.bl_rna.properties["layout"]
    assert {item.identifier: item.value for item in layouts.enum_items} == {
        "hemi": 16237869,
        "sphere": 16344711,
        "ring": 14480758,
    }
