import bpy

from ..addon.jobs import active_job, add_job, job_from, set_values
from .base import PartsOperator, Status, bearing_of, view_of


class BAKEHOUSE_OT_editable_copy(PartsOperator):
    """Copy the source as parented objects, whose parents, origins and X axes you can correct, and add a bake of it"""

    bl_idname = "bakehouse.editable_copy"
    bl_label = "Editable Copy"
    bl_options = {"UNDO"}

    def act(self, context: bpy.types.Context) -> Status:
        from ..pipeline.show import make_editable
        from ..scene.previews import clear_previews

        job = job_from(active_job(context))
        collection, settings = make_editable(job, bearing_of(view_of(context)))
        clear_previews(job.name)  # It stood in the same place.
        added = add_job(context.scene, job.kind, f"{job.name}_edited")
        added.source, added.collection = "collection", collection
        set_values(added, job.values() | settings | {"origin": "auto"})
        return {"FINISHED"}
