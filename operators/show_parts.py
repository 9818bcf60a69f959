import bpy

from ..addon.jobs import active_job, job_from
from .base import PartsOperator, Status, bearing_of, view_of
from .viewing import frame, leave_editing


class BAKEHOUSE_OT_show_parts(PartsOperator):
    """Put the parts that a bake would find beside the source, an object for each level, with their pivots and axes"""

    bl_idname = "bakehouse.show_parts"
    bl_label = "Show Parts"
    bl_options = {"UNDO"}

    def act(self, context: bpy.types.Context) -> Status:
        from ..pipeline.show import show_parts

        leave_editing(context)
        collection = show_parts(job_from(active_job(context)), bearing_of(view_of(context)))
        if view_of(context):
            frame(context, context.area, collection)
        return {"FINISHED"}
