import bpy

from ..addon.activity import ACTIVITY
from .base import Status


class BAKEHOUSE_OT_cancel(bpy.types.Operator):
    """Stop the bake. Earlier output stays whole"""

    bl_idname = "bakehouse.cancel"
    bl_label = "Cancel"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return ACTIVITY.running is not None

    def execute(self, context: bpy.types.Context) -> Status:
        assert ACTIVITY.running
        ACTIVITY.running.is_cancelled = True
        return {"FINISHED"}
