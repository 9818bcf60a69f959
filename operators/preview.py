import bpy

from ..addon.jobs import active_job, job_from, output_folder
from .base import JobOperator, Status, bearing_of, view_of


class BAKEHOUSE_OT_preview(JobOperator):
    """Put the bake beside its source, drawn by its runtime shader"""

    bl_idname = "bakehouse.preview"
    bl_label = "Preview"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> Status:
        def show() -> Status:
            from ..pipeline.show import show_bake

            job, folder = job_from(active_job(context)), output_folder(context.scene)
            show_bake(job, folder / job.name, bearing_of(context))
            if view := view_of(context):  # Solid shading runs no material, and Cycles would not turn the card.
                view.shading.type = "MATERIAL"
            return {"FINISHED"}

        return self.attempt(show)
