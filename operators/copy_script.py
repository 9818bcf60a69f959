from typing import Any

import bpy

from ..addon.jobs import active_job
from ..addon.links import path_from
from ..core.targets import Target
from .base import JobOperator, Status, choose_file


class BAKEHOUSE_OT_copy_script(JobOperator):
    """Write the script that sets up every bake for this engine into a folder of your project"""

    bl_idname = "bakehouse.copy_script"
    bl_label = "Save Script"

    directory: bpy.props.StringProperty(name="Folder", subtype="DIR_PATH")

    def invoke(self, context: Any, event: bpy.types.Event) -> Status:
        return choose_file(self, context)

    def act(self, context: bpy.types.Context) -> Status:
        from ..pipeline.engine_scripts import copy_script

        path = copy_script(Target(active_job(context).common.target), path_from(self.directory))
        self.report({"INFO"}, f"Wrote {path}")
        return {"FINISHED"}
