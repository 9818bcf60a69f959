import itertools
from pathlib import Path

import bpy

from ..addon.jobs import set_objects, settings_of, stored_jobs
from ..addon.properties import kind_items
from ..pipeline.job import default_name, folded
from ..scene.selection import selected_objects
from .base import Status


class BAKEHOUSE_OT_add_job(bpy.types.Operator):
    """Add a bake of the selected objects, or of the whole scene if none is selected"""

    bl_idname = "bakehouse.add_job"
    bl_label = "Add Bake"
    bl_options = {"UNDO"}

    kind: bpy.props.EnumProperty(name="Kind", items=kind_items())

    def execute(self, context: bpy.types.Context) -> Status:
        selected = selected_objects(context)
        stem = selected[0].name if selected else Path(bpy.data.filepath).stem or "scene"
        wanted, taken = default_name(stem, self.kind), {folded(job.name) for job in stored_jobs()}
        names = itertools.chain([wanted], (f"{wanted}_{number}" for number in itertools.count(2)))
        stored = settings_of(context.scene)
        job = stored.jobs.add()
        job.name, job.kind = next(name for name in names if folded(name) not in taken), self.kind
        if selected:
            set_objects(job, selected)
        stored.active = len(stored.jobs) - 1
        return {"FINISHED"}
