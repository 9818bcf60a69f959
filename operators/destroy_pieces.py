import bpy
from bpy.props import BoolProperty

from ..addon.jobs import active_job
from ..bakers import baker_of
from .base import PiecesOperator, Status


class BAKEHOUSE_OT_destroy_pieces(PiecesOperator):
    """Destroy or restore, in the preview, the pieces of the selected source objects or all of them"""

    bl_idname = "bakehouse.destroy_pieces"
    bl_label = "Destroy Selected"

    restore: BoolProperty(name="Restore", description="Bring them back", options={"SKIP_SAVE"})
    all: BoolProperty(name="All", description="Every piece, whatever is selected", options={"SKIP_SAVE"})

    def act(self, context: bpy.types.Context) -> Status:
        job = active_job(context)
        step = baker_of(job.kind).load().destroy
        assert step
        count = step(job.name, None if self.all else context.selected_objects or (), self.restore)
        self.report({"INFO"}, f"Pieces {'restored' if self.restore else 'destroyed'}: {count:,}")
        return {"FINISHED"}
