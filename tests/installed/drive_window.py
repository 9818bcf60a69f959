"""Presses the sidebar's buttons in a real window, and writes what happened to seen.json beside the open file."""

import json
import sys
from pathlib import Path

import bpy

ACTIVITY = sys.modules["bl_ext.user_default.bakehouse.addon.activity"].ACTIVITY
FOLDER = Path(bpy.data.filepath).parent


def in_the_3d_view():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return bpy.context.temp_override(
        window=window, area=area, region=next(each for each in area.regions if each.type == "UI")
    )


def press(operator):
    with in_the_3d_view():
        return operator("INVOKE_DEFAULT", True)


def actions(seen):
    """Each `yield` hands the window back to Blender for that many seconds."""
    with in_the_3d_view():
        bpy.context.space_data.show_region_ui = True
    yield 1.0
    with in_the_3d_view():
        bpy.context.region.active_panel_category = "Bakehouse"
    press(bpy.ops.bakehouse.bake)
    yield 1.0
    press(bpy.ops.bakehouse.cancel)
    while ACTIVITY.running:
        yield 0.1
    seen["cancelled bake left output"] = (FOLDER / "baked").exists()

    bpy.context.scene.bakehouse.jobs[0].impostor.size = 256
    seen["window stayed live"] = press(bpy.ops.bakehouse.bake) == {"RUNNING_MODAL"}
    shares = set()
    while ACTIVITY.running:
        shares.add(ACTIVITY.running.share)
        yield 0.05
    seen["progress moved"] = len(shares) > 1
    seen["baked size"] = json.loads((FOLDER / "baked" / "tree_impostor" / "bake.json").read_text())["settings"]["size"]

    press(bpy.ops.ed.undo_push)
    press(bpy.ops.bakehouse.preview)
    seen["previewed"] = "tree_impostor preview" in bpy.data.objects
    with in_the_3d_view():
        bpy.context.space_data.shading.type = "SOLID"  # A software driver takes a minute to compile the material.
    press(bpy.ops.ed.undo)
    seen["preview undone"] = "tree_impostor preview" not in bpy.data.objects


def tick(steps, seen):
    wait = None
    try:
        wait = next(steps, None)
        return wait
    finally:
        if wait is None:
            (FOLDER / "seen.json").write_text(json.dumps(seen))
            bpy.ops.wm.quit_blender()


SEEN = {}
STEPS = actions(SEEN)
bpy.app.timers.register(lambda: tick(STEPS, SEEN), first_interval=1.0, persistent=True)
