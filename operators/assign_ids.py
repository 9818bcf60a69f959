import bpy

from ..addon.jobs import active_job, job_from, output_folder
from .base import PiecesOperator, Status


class BAKEHOUSE_OT_assign_ids(PiecesOperator):
    """Write each piece's ID into its object as bakehouse_id, so that it stays however the piece is changed"""

    bl_idname = "bakehouse.assign_ids"
    bl_label = "Assign IDs"
    bl_options = {"UNDO"}

    def act(self, context: bpy.types.Context) -> Status:
        from ..pipeline.pieces import assign_ids

        job = job_from(active_job(context))
        written, pieces = assign_ids(job, output_folder(context.scene) / job.name)
        rest = " The rest are instances or linked, and the ledger keeps theirs." * (written < pieces)
        self.report({"INFO"}, f"{written:,} of {pieces:,} pieces now hold their ID.{rest}")
        return {"FINISHED"}
