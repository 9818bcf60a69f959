import bpy

from ..addon.jobs import active_job
from ..addon.sources import group_of, input_named
from .base import JobOperator, Status


class BAKEHOUSE_OT_clear_input(JobOperator):
    """Bake without this input"""

    bl_idname = "bakehouse.clear_input"
    bl_label = "Leave Out"
    bl_options = {"UNDO", "INTERNAL"}

    input: bpy.props.StringProperty(name="Input")

    def act(self, context: bpy.types.Context) -> Status:
        job = active_job(context)
        for ending in ("", "_was", "_path"):
            if hasattr(group_of(job), name := input_named(job, self.input).name + ending):
                group_of(job).property_unset(name)
        job.id_data.update_tag()
        return {"FINISHED"}
