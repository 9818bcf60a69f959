"""The active job's sources and settings, each with its problem under it."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..addon.activity import State, Status, status_of
from ..addon.jobs import active_job, settings_groups, settings_of
from ..addon.labels import SOURCE, label_of, place_of, title
from ..addon.links import path_place
from ..addon.setting_properties import property_names, shown_name
from ..addon.sources import group_of
from ..bakers import BAKERS
from ..bakers.declaration import Input
from ..core.settings import Setting, describe
from ..pipeline.budget import Budget, budgets_of
from .base import JobPanel, as_form, problem_box

LISTED = 3
LABEL_SHARE = 0.4
"""Of a row, as Blender splits it."""
Problems = dict[str, str]


class Settings(JobPanel):
    bl_label = "Settings"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.emboss = "NONE"
        self.layout.menu("BAKEHOUSE_MT_presets", text="", icon="PRESET")
        self.layout.separator(factor=0.5)

    def draw(self, context: bpy.types.Context) -> None:
        layout, job = as_form(self.layout), active_job(context)
        baker, problems = BAKERS[job.kind], _problems(job, status_of(job))
        column = layout.column()
        column.prop(job, "kind")
        _draw_holder(column, job, "", "Source")
        _draw_problem(column, job, problems, SOURCE)
        for each in baker.inputs:
            _draw_input(column, job, each, problems)
        (declared, group), common = settings_groups(job)
        # A folded setting that has a problem comes out, so that it is seen.
        _draw_settings(layout.column(), job, group, _unfolded(declared, problems), problems)
        column = layout.column()
        _draw_settings(column, job, common[1], _unfolded(common[0], problems), problems)
        column.prop(settings_of(context.scene), "folder")
        _draw_problem(column, job, problems, "out")
        _draw_problem(column, job, problems, "ids")
        _draw_problem(column, job, problems, "write_ids")
        if baker.has_parts:
            column = layout.column(align=True)
            column.operator("bakehouse.show_parts", icon="OUTLINER_DATA_ARMATURE")
            column.operator("bakehouse.editable_copy", icon="OUTLINER")
        if baker.ledger:
            layout.operator("bakehouse.assign_ids", icon="LINENUMBERS_ON")


class More(JobPanel):
    bl_label = "More Settings"
    bl_options = {"DEFAULT_CLOSED"}
    parent = Settings

    def draw(self, context: bpy.types.Context) -> None:
        layout, job = as_form(self.layout), active_job(context)
        for declared, group in settings_groups(job):
            _draw_settings(layout.column(), job, group, (each for each in describe(declared) if each.advanced), {})
        column = layout.column()
        for each in BAKERS[job.kind].inputs:
            if not (each.many or each.bake_of):
                _draw_path(column, *path_place(group_of(job), each), each.name)
        if BAKERS[job.kind].ledger:
            column.prop(group_of(job), "ids")
            if group_of(job).ids:
                column.prop(group_of(job), "write_ids")


class Limits(JobPanel):
    bl_label = "Budget"
    bl_options = {"DEFAULT_CLOSED"}
    parent = More

    def draw(self, context: bpy.types.Context) -> None:
        job = active_job(context)
        limits = (each for each in describe(Budget) if each.name in budgets_of(job.kind))
        _draw_settings(as_form(self.layout).column(), job, job.budget, limits, {}, zero="No Limit")


def _problems(job: Any, status: Status) -> Problems:
    """By the place that mends each."""
    if status.problem:
        return dict([status.problem])
    state, reason = status.verdict()
    if state == State.FAILED:  # The list's panel says why, so here the setting is only marked.
        return {place_of(job.kind, reason): ""}
    return {place_of(job.kind, status.source_problem): status.source_problem} if status.source_problem else {}


def _unfolded(declared: type, problems: Problems) -> list[Setting]:
    return [each for each in describe(declared) if not each.advanced or each.name in problems]


def _draw_problem(layout: Any, job: Any, problems: Problems, place: str) -> Any:
    return problem_box(layout, job.kind, problems[place]) if problems.get(place) else None


def _draw_settings(
    layout: Any, job: Any, group: Any, settings: Iterable[Setting], problems: Problems, zero: str = ""
) -> None:
    for setting in settings:
        column = layout.column(align=True)
        column.alert = setting.name in problems
        column.active = setting.applies({name: getattr(group, name) for name in setting.needs})
        for index, name in enumerate(property_names(setting)):
            slot = title(setting.slots[index]) if setting.slots else ""
            label = slot if index else f"{label_of(setting)} {slot}".strip()
            if (setting.zero or zero) and getattr(group, name) == setting.least:
                _beside_label(column, label).prop(group, shown_name(setting, name), text=setting.zero or zero)
            else:
                column.prop(group, shown_name(setting, name), text=label)
        _draw_problem(layout, job, problems, setting.name)


def _beside_label(layout: Any, label: str) -> Any:
    """The right-hand side of a row of the form."""
    split = layout.split(factor=LABEL_SHARE, align=True)
    left, right = split.row(), split.column(align=True)
    left.alignment, right.use_property_split = "RIGHT", False
    left.label(text=label)
    return right


def _draw_holder(layout: Any, holder: Any, input_name: str, label: str) -> None:
    layout.prop(holder, "source", text=label)
    if holder.source == "path":
        _draw_path(layout, holder, "path", input_name)
        for each in holder.more_paths[:LISTED]:
            layout.prop(each, "path", text=" ")
        _draw_rest(layout, len(holder.more_paths) - LISTED)
    elif holder.source == "objects":
        column = layout.column(align=True)
        if count := len(holder.objects):
            box, listed = column.box().column(align=True), LISTED if count <= LISTED else LISTED - 1
            box.scale_y = 0.85
            for entry in holder.objects[:listed]:
                box.label(text=(entry.object or entry).name, icon="OBJECT_DATA", translate=False)
            _draw_rest(box, count - listed)
        column.operator("bakehouse.use_selection", icon="RESTRICT_SELECT_OFF").input = input_name
    elif holder.source in ("collection", "material", "image"):
        layout.prop(holder, holder.source)


def _draw_rest(layout: Any, count: int) -> None:
    if count > 0:
        layout.label(text=f"and {count:,} more", icon="BLANK1")


def _draw_path(layout: Any, holder: Any, name: str, input_name: str) -> None:
    row = layout.row(align=True)
    row.prop(holder, name)
    row.operator_menu_enum("bakehouse.use_bake", "bake", text="", icon="DOWNARROW_HLT").input = input_name


def _draw_input(layout: Any, job: Any, each: Input, problems: Problems) -> None:
    group = group_of(job)
    if each.many:
        _draw_holder(layout, getattr(group, each.name), each.name, title(each.name))
    elif each.bake_of or (getattr(*path_place(group, each)) and not getattr(group, each.name)):
        _draw_path(layout, *path_place(group, each), each.name)
    else:
        layout.prop(group, each.name)
    if box := _draw_problem(layout, job, problems, each.name):
        box.operator("bakehouse.clear_input").input = each.name
