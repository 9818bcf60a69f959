import bpy

from ..addon.jobs import active_job, job_from
from .base import PartsOperator, Status, bearing_of


class BAKEHOUSE_OT_show_parts(PartsOperator):
    """Put the parts that a bake would find beside the source, an object for each level, with their pivots and axes"""

    bl_idname = "bakehouse.show_parts"
    bl_label = "Show Parts"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> Status:
        def show() -> Status:
            from ..pipeline.show import show_parts

            show_parts(job_from(active_job(context)), bearing_of(context))
            return {"FINISHED"}

        return self.attempt(show)
