from typing import Any

import bpy

from ..addon.jobs import active_job, settings_of
from ..addon.links import link, path_place
from ..addon.sources import group_of, input_named
from ..bakers import BAKERS
from ..bakers.declaration import Takes
from .base import JobOperator, Status

_items: list[tuple[str, str, str]] = []
"""Blender does not keep the strings of a list that a function gives it."""


def _readable_jobs(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    job = active_job(context)
    wanted = next((each for each in BAKERS[job.kind].inputs if each.name == operator.input), None) if job else None

    def is_readable(kind: str) -> bool:
        if wanted and wanted.bake_of:
            return kind == wanted.bake_of
        reader = BAKERS[job.kind]
        return kind in BAKERS and (
            Takes.MAPS in (wanted or reader).takes or BAKERS[kind].passes_through or reader.wraps
        )

    others = [each for each in settings_of(context.scene).jobs if job and each != job and is_readable(each.kind)]
    _items[:] = [(each.name, each.name, "") for each in others] or [("", "This list has no bake that suits", "")]
    return _items


class BAKEHOUSE_OT_use_bake(JobOperator):
    """Read another bake of this list. It is then baked first"""

    bl_idname = "bakehouse.use_bake"
    bl_label = "Use Bake"
    bl_options = {"UNDO"}

    input: bpy.props.StringProperty(
        name="Input", description="A further input, or none for the source", options={"SKIP_SAVE"}
    )
    bake: bpy.props.EnumProperty(name="Bake", items=_readable_jobs)

    def act(self, context: bpy.types.Context) -> Status:
        job, other = active_job(context), settings_of(context.scene).jobs.get(self.bake)
        if not other:
            return {"CANCELLED"}
        holder, name = path_place(group_of(job), input_named(job, self.input)) if self.input else (job, "path")
        link(holder, name, other)
        if hasattr(holder, "more_paths"):
            holder.source = "path"
            holder.more_paths.clear()
        return {"FINISHED"}
