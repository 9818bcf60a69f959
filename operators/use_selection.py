import bpy

from ..addon.jobs import active_job, set_objects
from ..scene.selection import selected_objects
from .base import JobOperator, Status


class BAKEHOUSE_OT_use_selection(JobOperator):
    """Make the selected objects, with their children, this bake's source"""

    bl_idname = "bakehouse.use_selection"
    bl_label = "Use Selection"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> Status:
        selected = selected_objects(context)
        if not selected:
            self.report({"ERROR"}, "Select the objects to bake first.")
            return {"CANCELLED"}
        set_objects(active_job(context), selected)
        return {"FINISHED"}
