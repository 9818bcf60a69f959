"""The Bakehouse tab of the 3D view."""

import textwrap
from typing import Any

import bpy

from ..addon.activity import ACTIVITY
from ..addon.jobs import active_job, job_from, output_folder, settings_groups, settings_of
from ..addon.properties import group_name, pickers, property_names, title
from ..bakers import BAKERS
from ..core.errors import InputError
from ..core.settings import describe

LISTED_OBJECTS = 3
CHARACTER_WIDTH = 6.5
"""Of the interface's font, on average, in pixels at a scale of 1."""


class _Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Bakehouse"


class BAKEHOUSE_PT_bakes(_Sidebar):
    bl_label = "Bakes"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        stored, job = settings_of(context.scene), active_job(context)
        if not stored.jobs:
            _paragraph(context, layout, "Select a model, then add a bake.", "INFO")
            layout.operator_menu_enum("bakehouse.add_job", "kind", icon="ADD")
            return
        row = layout.row()
        row.template_list("UI_UL_list", "bakehouse_jobs", stored, "jobs", stored, "active", rows=2)
        buttons = row.column(align=True)
        buttons.operator_menu_enum("bakehouse.add_job", "kind", text="", icon="ADD")
        buttons.operator("bakehouse.remove_job", text="", icon="REMOVE")
        if job:
            layout.use_property_split, layout.use_property_decorate = True, False
            _draw_source(layout, job)
            _draw_settings(layout, job, advanced=False)
            layout.prop(stored, "folder")
            layout.separator()
            _draw_actions(context, layout, job)


class BAKEHOUSE_PT_more(_Sidebar):
    bl_label = "More Settings"
    bl_parent_id = "BAKEHOUSE_PT_bakes"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_job(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        _draw_settings(layout, active_job(context), advanced=True)


def _draw_source(layout: Any, job: Any) -> None:
    layout.prop(job, "kind")
    layout.prop(job, "source")
    if job.source in ("collection", "material", "image", "path"):
        layout.prop(job, job.source)
    elif job.source == "objects":
        column = layout.box().column(align=True)
        for entry in job.objects[:LISTED_OBJECTS]:
            column.label(text=(entry.object or entry).name, icon="OBJECT_DATA", translate=False)
        if len(job.objects) > LISTED_OBJECTS:
            column.label(text=f"and {len(job.objects) - LISTED_OBJECTS} more", icon="BLANK1")
        column.operator("bakehouse.use_selection", icon="RESTRICT_SELECT_OFF")
    for name in pickers(job.kind):
        layout.prop(getattr(job, group_name(job.kind)), name)


def _draw_settings(layout: Any, job: Any, advanced: bool) -> None:
    for declared, group in settings_groups(job):
        for setting in describe(declared):
            if setting.advanced == advanced:
                column = layout.column(align=True)
                # A checkbox's label is long, and needs the whole width.
                column.use_property_split = setting.kind is not bool
                for index, name in enumerate(property_names(setting)):
                    column.prop(group, name, text=title(setting.slots[index] if index else name))


def _draw_actions(context: bpy.types.Context, layout: Any, job: Any) -> None:
    try:
        problem, outcome = "", ACTIVITY.outcomes.get(output_folder(context.scene) / job_from(job).name)
    except InputError as error:
        problem, outcome = str(error), None
    if BAKERS[job.kind].has_parts:
        row = layout.row(align=True)
        row.operator("bakehouse.show_parts", icon="OUTLINER_DATA_ARMATURE")
        row.operator("bakehouse.editable_copy", icon="OUTLINER")
    if BAKERS[job.kind].ledger:
        layout.operator("bakehouse.assign_ids", icon="LINENUMBERS_ON")
    row = layout.row(align=True)
    row.scale_y = 1.4
    if running := ACTIVITY.running:
        row.progress(factor=running.share, text=running.label)
        row.operator("bakehouse.cancel", text="", icon="X")
    else:
        row.enabled = not problem
        row.operator("bakehouse.bake", icon="RENDER_STILL")
    row = layout.row(align=True)
    row.operator("bakehouse.preview", icon="SHADING_TEXTURE")
    row.operator("bakehouse.clear_preview", text="", icon="TRASH")
    if BAKERS[job.kind].ledger:
        _draw_destruction(layout.column(align=True))
    if problem:
        _paragraph(context, layout, problem, "ERROR")
    elif outcome and not running:
        _paragraph(context, layout, outcome[1], "CHECKMARK" if outcome[0] else "ERROR")


def _draw_destruction(column: Any) -> None:
    column.operator("bakehouse.pick_pieces", icon="EYEDROPPER")
    row = column.row(align=True)
    for place, text in ((row, "Destroy Selected"), (row, "Restore Selected"), (column, "Restore All")):
        button = place.operator("bakehouse.destroy_pieces", text=text)
        button.restore, button.all = text.startswith("Restore"), text.endswith("All")


def _paragraph(context: Any, layout: Any, text: str, icon: str) -> None:
    """Labels do not wrap by themselves."""
    width = (context.region.width / context.preferences.system.ui_scale - 70) / CHARACTER_WIDTH
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, max(int(width), 12))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)
