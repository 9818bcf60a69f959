"""What the panels and menus show, for every kind, and what they must not do to show it."""

import math
import subprocess
import sys
from string import Formatter
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from build import ROOT, cube, image, node_material, wall
from panels import add_job, caught_up, drawn, saved_cube, select, words

from bakehouse import ui
from bakehouse.addon import preferences
from bakehouse.addon.activity import status_of
from bakehouse.addon.advice import figures_of
from bakehouse.addon.jobs import job_from
from bakehouse.addon.labels import in_panel_words, place_of
from bakehouse.addon.setting_properties import property_names, shown_name
from bakehouse.bakers import BAKERS
from bakehouse.bakers.declaration import Suits
from bakehouse.core.settings import describe, parse_settings, presets_of
from bakehouse.core.thumbnails import thumbnail
from bakehouse.pipeline.job import Common
from bakehouse.scene.controls import Dial, add_dial, add_holder, follow
from bakehouse.ui.menus import MENUS, BAKEHOUSE_MT_add, BAKEHOUSE_MT_presets

pytestmark = pytest.mark.usefixtures("enabled")


def offered(*menus):
    return [value for what, name, value in drawn(*menus) if (what, name) == ("argument", "kind")]


@pytest.mark.parametrize("kind", BAKERS)
def test_a_kinds_panel_follows_from_its_declaration(kind, tmp_path):
    baker = BAKERS[kind]
    assert 0 < len(baker.purpose) <= 44 and kind in offered(*MENUS[3:])
    assert all(any(field for _, field, *_ in Formatter().parse(figure)) for figure in baker.figures)
    saved_cube(tmp_path)
    job = add_job(*bpy.data.objects, kind=kind)
    bpy.ops.bakehouse.apply_preset()
    caught_up()
    first, folded = ({name for what, name, _ in drawn(panel) if what == "prop"} for panel in (ui.Settings, ui.More))
    for setting in (*describe(baker.settings), *describe(Common)):
        assert {shown_name(setting, name) for name in property_names(setting)} <= (
            folded if setting.advanced else first
        )
        assert set(setting.needs) <= {each.name for each in describe(baker.settings)}
    assert all(each.many or each.name in first for each in baker.inputs) and drawn()
    listed = [value for what, _, value in drawn(BAKEHOUSE_MT_presets) if what == "argument"]
    assert listed == [preset.name for preset in presets_of(baker.settings)]
    if baker.takes:
        job.source, job.path = "path", "//other"
    for preset in presets_of(baker.settings):
        bpy.ops.bakehouse.apply_preset(preset=preset.name)
        assert drawn()
        assert job_from(job).settings == parse_settings(baker.settings, preset.values)
    bpy.ops.bakehouse.apply_preset()
    assert job_from(job).settings == baker.settings()


def test_no_code_of_the_sidebar_names_a_kind():
    for path in (path for layer in ("ui", "operators") for path in (ROOT / layer).glob("*.py")):
        assert not [kind for kind in BAKERS if f'"{kind}"' in path.read_text("utf-8")], path


def test_the_add_menu_starts_with_what_suits_the_selection():
    heights = image(np.ones((4, 4, 4)), "stone_height")
    bumpy = node_material(lambda nodes: nodes.value("BsdfDiffuse", nodes.value("TexImage", image=heights)))
    lawn = cube("Lawn", scale=(5, 5, 0.1))
    selections = {
        (): "grass-cluster",
        (cube("Oak tree"),): "pivot-painter",
        (cube("A"), cube("B")): "hlod",
        (wall(bumpy),): "cone-step",
        (lawn,): "grass-cluster",
        (cube("Street lamp"),): "impostor",
    }
    for objects, kind in selections.items():
        select(*objects)
        assert offered(BAKEHOUSE_MT_add)[0] == kind
    assert offered(BAKEHOUSE_MT_add) == [kind for kind, each in BAKERS.items() if Suits.MODEL in each.suits]
    job = add_job(lawn, kind="grass-cluster")
    assert (job.source, job.grass_cluster.ground) == ("none", lawn)


def test_a_kind_that_joins_bakes_starts_with_those_of_the_list():
    add_job(cube(), kind="pivot-painter").name = "oak"
    add_job(kind="wind-field").name = "breeze"
    job = add_job(kind="foliage")
    assert (job.name, job.source, job.path) == ("oak_foliage", "path", "//baked/oak")
    assert (job.foliage.field, job.foliage.volume) == ("//baked/breeze", "")


def test_a_problem_stands_under_the_setting_that_mends_it(tmp_path):
    saved_cube(tmp_path)
    add_job(kind="lod-mask", dither_size=20)
    caught_up()
    shown = [(name or text) for what, name, text in drawn(ui.Settings) if what in ("prop", "label")]
    assert shown[shown.index("dither_size") + 1].startswith("Dither Size 20 cannot")
    assert "Mend the marked setting" in words(ui.Bakes)
    message = "'my--file' and --repeats-down give a period, and --no-period none. See --help."
    assert place_of("wang-tiles", message) == "repeats_down"
    assert (
        in_panel_words("wang-tiles", message)
        == "'my--file' and Repeats Down give a period, and Keep Pattern off none. See --help."
    )


def test_an_unsaved_file_is_offered_saving():
    add_job(cube())
    bpy.ops.bakehouse.refresh()
    assert "never been saved" in words() and ("operator", "wm.save_as_mainfile", "Save…") in drawn()


def test_lengths_and_angles_are_shown_in_the_scenes_units_and_stored_in_ours():
    bpy.context.scene.unit_settings.scale_length = 0.01
    job = add_job(kind="grass-cluster")
    assert job.grass_cluster.shown_extent == pytest.approx(400)
    job.grass_cluster.shown_extent, job.grass_cluster.shown_lean, job.grass_cluster.shown_height = 250, math.pi / 6, 1e6
    settings = job_from(job).settings
    assert (settings.extent, settings.lean, settings.height) == (2.5, 30.0, 3.0)


def test_a_result_is_shown_and_drawing_touches_no_file_and_no_mesh(tmp_path):
    _, job = saved_cube(tmp_path)
    job.common.target = "unreal"
    bpy.ops.bakehouse.bake(preview=True)
    caught_up()
    drawn()
    touched = []

    def note(frame, event, called):
        name = getattr(called, "__name__", "")
        if event == "c_call" and name in (
            "open",
            "stat",
            "lstat",
            "scandir",
            "foreach_get",
            "openssl_sha256",
            "user_map",
        ):
            touched.append(name)

    sys.setprofile(note)
    try:
        said = words()
        is_clean = not touched
        job_from(job)
    finally:
        sys.setprofile(None)
    assert is_clean and touched
    for part in ("Each view is 16 pixels wide", "Not checked", "Import into Unreal", "sRGB: off"):
        assert part in said
    assert ("prop", "rotation_euler", "Turn") in drawn(ui.Preview) and status_of(job).bake


def test_a_figure_that_a_bake_lacks_or_that_is_nothing_is_left_out():
    metrics = {"parts": 1200, "mesh_triangles": 0, "lod1_triangles": "many"}
    assert list(figures_of(SimpleNamespace(job=SimpleNamespace(kind="lod-mask"), metrics=metrics))) == [
        "1,200 parts are ranked"
    ]


def test_a_thumbnail_shows_data_whatever_its_alpha_and_range():
    table = np.zeros((1, 8, 4), np.float16)
    table[0, 4:, 0], table[0, :4, 0] = 300, -100
    picture = thumbnail(table, 16, is_color=False)
    assert picture[8, [0, 15]][:, [0, 3]].tolist() == [[0, 255], [255, 255]] and not picture[0].any()
    leaf = np.array([[(255, 0, 0, 255)], [(255, 0, 255, 0)]], np.uint8)
    assert thumbnail(leaf, 8, is_color=True)[[0, 7], 4].tolist() == [[0, 0, 0, 0], [255, 0, 0, 255]]


def test_a_dial_of_true_or_false_drives_a_number():
    holder = add_holder(bpy.context.scene.collection)
    follow(holder, "location", 0, holder, *add_dial(holder, Dial("follows", True, "Whether it does")), 2.0)
    bpy.context.view_layer.update()
    assert holder["follows"] is True and holder.location.x == 2


def test_preferences_start_a_files_first_bake(monkeypatch):
    monkeypatch.setattr(preferences.DEFAULTS, "target", "godot")
    monkeypatch.setattr(preferences.DEFAULTS, "folder", "//assets")
    assert (add_job().common.target, bpy.context.scene.bakehouse.folder) == ("godot", "//assets")
    bpy.context.scene.bakehouse.folder = "//mine"
    assert add_job() and bpy.context.scene.bakehouse.folder == "//mine"


ENABLING = """
import os, sys, bpy

def registered():
    lists = [each for each in map(bpy.app.handlers.__getattribute__, dir(bpy.app.handlers)) if type(each) is list]
    drawers = list(bpy.types.NODE_MT_add._dyn_ui_initialize())
    bases = [getattr(bpy.types, name) for name in "Operator Panel Menu UIList PropertyGroup AddonPreferences".split()]
    for base in bases:
        bases += base.__subclasses__()
    classes = {each for each in bases if getattr(each, "is_registered", False)}
    return [list(each) for each in lists], drawers, classes, bpy.types.Scene.bl_rna.properties.keys()

before, loaded = registered(), set(sys.modules)
import bakehouse
bakehouse.register()
new = {name.rpartition(".")[2] for name in set(sys.modules) - loaded}
assert not new & {"numpy", "argparse", "tomllib", "subprocess", "worker", "shader", "language", "record"}, new
bpy.ops.bakehouse.add_job(kind="impostor")
from bakehouse.addon import watching
watching.watcher()
assert registered() != before and bpy.app.timers.is_registered(watching._tick)
bakehouse.unregister()
assert registered() == before and not bpy.app.timers.is_registered(watching._tick)
os._exit(0)
"""


def test_enabling_loads_nothing_heavy_and_disabling_leaves_nothing(tmp_path):
    subprocess.run([sys.executable, "-c", ENABLING], cwd=tmp_path, check=True, timeout=120)
