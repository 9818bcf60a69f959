import math
from typing import Any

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

            job, folder = job_from(active_job(context)), output_folder(context.scene)
            view: Any = context.space_data if isinstance(context.space_data, bpy.types.SpaceView3D) else None
            right = view.region_3d.view_matrix[0] if view else (1.0, 0.0)
            show_bake(job, folder / job.name, math.atan2(right[1], right[0]))
            if view:  # Solid shading runs no material, and Cycles would not turn the card.
                view.shading.type = "MATERIAL"
            return {"FINISHED"}

        return self.attempt(show)
