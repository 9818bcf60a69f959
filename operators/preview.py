import bpy

from ..addon.jobs import active_job, job_from, output_folder
from .base import JobOperator, Status


class BAKEHOUSE_OT_preview(JobOperator):
    """Put the bake beside its source, drawn by its runtime shader"""

    bl_idname = "bakehouse.preview"
    bl_label = "Preview"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> Status:
        def show() -> Status:
            from ..pipeline.show import show_bake

            job = job_from(active_job(context))
            show_bake(job, output_folder(context.scene) / job.name)
            # Solid shading runs no material, and would show a grey card.
            view = context.space_data
            if isinstance(view, bpy.types.SpaceView3D) and view.shading.type != "MATERIAL":
                view.shading.type = "MATERIAL"
            return {"FINISHED"}

        return self.attempt(show)
