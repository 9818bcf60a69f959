import bpy

from ..addon.jobs import active_job, output_folder
from ..core.errors import InputError
from .base import JobOperator, Status


class BAKEHOUSE_OT_open_folder(JobOperator):
    """Show this bake's files in the file manager"""

    bl_idname = "bakehouse.open_folder"
    bl_label = "Open Folder"

    def act(self, context: bpy.types.Context) -> Status:
        folder = output_folder(context.scene) / active_job(context).name
        if not folder.is_dir():  # The system would run whatever else has that name.
            raise InputError(f"There is no folder {folder} yet. Press Bake first.")
        return bpy.ops.wm.path_open(filepath=str(folder))
