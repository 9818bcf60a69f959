import bpy

from ..scene.previews import clear_previews, has_previews
from .base import Status


class BAKEHOUSE_OT_clear_preview(bpy.types.Operator):
    """Remove every preview, with its materials, node groups and images"""

    bl_idname = "bakehouse.clear_preview"
    bl_label = "Clear Preview"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_previews()

    def execute(self, context: bpy.types.Context) -> Status:
        clear_previews()
        return {"FINISHED"}
