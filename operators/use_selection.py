import bpy

from ..addon.jobs import active_job
from ..addon.sources import group_of, input_named, set_objects
from ..core.errors import InputError
from .base import JobOperator, Status


class BAKEHOUSE_OT_use_selection(JobOperator):
    """Take the selected objects, with their children, in place of these"""

    bl_idname = "bakehouse.use_selection"
    bl_label = "Use Selection"
    bl_options = {"UNDO"}

    input: bpy.props.StringProperty(
        name="Input", description="A further input, or none for the source", options={"SKIP_SAVE"}
    )

    def act(self, context: bpy.types.Context) -> Status:
        from ..scene.selection import selected_objects

        job, selected = active_job(context), selected_objects(context)
        if not selected:
            raise InputError("Select the objects to bake first.")
        if not self.input or input_named(job, self.input).many:
            set_objects(getattr(group_of(job), self.input) if self.input else job, selected)
        else:
            setattr(group_of(job), self.input, selected[0])
        return {"FINISHED"}
