from typing import Any

from ..addon.jobs import active_job, job_from, output_folder
from .base import JobOperator, Status, bearing_of
from .viewing import area_of, frame, leave_editing, shading_before, show_materials


class BAKEHOUSE_OT_preview(JobOperator):
    """Put the bake beside its source, drawn by its runtime shader"""

    bl_idname = "bakehouse.preview"
    bl_label = "Preview"
    bl_options = {"UNDO"}

    def act(self, context: Any) -> Status:
        from ..addon.watching import unwatched
        from ..pipeline.show import show_bake

        stored, area, before = active_job(context), area_of(context), shading_before()
        job, view = job_from(stored), area and area.spaces.active
        leave_editing(context)
        with unwatched():
            collection = show_bake(job, output_folder(context.scene) / job.name, bearing_of(view))
        if area:
            show_materials(context, view, collection, before)
            frame(context, area, collection)
        return {"FINISHED"}
