"""Draws the panels with no window, onto a layout that holds every call to what Blender has, and notes it."""

import time
from types import SimpleNamespace

import bpy
from build import cube, save

from bakehouse import ui
from bakehouse.addon import watching
from bakehouse.addon.activity import status_of
from bakehouse.addon.errands import ERRANDS

FUNCTIONS = bpy.types.UILayout.bl_rna.functions
ICONS = FUNCTIONS["label"].parameters["icon"].enum_items
TINY = {"frames": 2, "size": 32}


class Layout:
    """`drawn` lists (what, its name, its text)."""

    def __init__(self, drawn=None):
        self.drawn = [] if drawn is None else drawn

    def __getattr__(self, function):
        def call(*args, **keywords):
            assert set(keywords) <= set(FUNCTIONS[function].parameters.keys()), (function, keywords)
            assert keywords.get("icon", "NONE") in ICONS
            name = next((each for each in args if isinstance(each, str)), "")
            self.drawn.append((function, name, keywords.get("text", "")))
            if function == "prop":
                args[0].path_resolve(name)
            elif function == "menu":
                assert hasattr(bpy.types, name)
            elif function.startswith("operator"):
                return Button(name, self.drawn)
            elif function == "template_list":
                for job in args[2].jobs[: keywords["rows"]]:
                    ui.BAKEHOUSE_UL_jobs.draw_item(None, bpy.context, self, args[2], job, 0, args[2], "active")
            return Layout(self.drawn)

        return call


class Button:
    def __init__(self, name, drawn):
        module, operator = name.split(".")
        vars(self).update(known=getattr(getattr(bpy.ops, module), operator).get_rna_type().properties, drawn=drawn)

    def __setattr__(self, name, value):
        assert name in self.known
        self.drawn.append(("argument", name, value))


def drawn(*classes):
    """By default all panels that would show, folded ones too."""
    layout = Layout()
    context = SimpleNamespace(**{name: getattr(bpy.context, name, None) for name in dir(bpy.context)})
    context.screen = SimpleNamespace(is_animation_playing=False)
    for each in classes or ui.PANELS:
        if not hasattr(each, "poll") or each.poll(context):
            for method in ("draw_header", "draw_header_preset", "draw"):
                getattr(each, method, lambda *_: None)(SimpleNamespace(layout=layout), context)
    return layout.drawn


def words(*classes):
    return " ".join(text for what, _, text in drawn(*classes) if what in ("label", "progress") and text)


def select(*objects):
    for each in bpy.context.scene.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = next(iter(objects), None)


def add_job(*selected, kind="impostor", **settings):
    select(*selected)
    bpy.ops.bakehouse.add_job(kind=kind)
    job = bpy.context.scene.bakehouse.jobs[-1]
    for name, value in (settings or (TINY if kind == "impostor" else {})).items():
        setattr(getattr(job, kind.replace("-", "_")), name, value)
    return job


def saved_cube(folder):
    block = cube("Rock")
    job = add_job(block)
    save(folder / "rock.blend")
    return block, job


def caught_up():
    """What the timer does with no worker."""
    watching.watcher().catch_up(bpy.context.scene)


def settle():
    """Run the timer as an open tab would, until it has nothing left to do."""
    watcher, quiet, deadline = watching.watcher(), 0, time.monotonic() + 240
    while quiet < 3:
        assert time.monotonic() < deadline, "The sidebar never comes to rest."
        bpy.context.view_layer.update()
        watcher.drawn_at, watcher.edited_at, watcher.look_at = time.monotonic(), 0.0, 0.0
        watcher.survey_at = 0.0 if not quiet else watcher.survey_at
        watcher.tick()
        is_busy = ERRANDS.current or ERRANDS.waiting or watcher.steps or watcher.changes.is_pending
        quiet = 0 if is_busy else quiet + 1
        time.sleep(0.02 * bool(ERRANDS.current))


def states():
    return {job.name: status_of(job).verdict()[0].name for job in bpy.context.scene.bakehouse.jobs}
