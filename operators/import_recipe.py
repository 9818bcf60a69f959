from typing import Any

import bpy

from ..addon.links import path_from
from .base import Operator, Status, choose_file

MOST_NOTES = 8


class BAKEHOUSE_OT_import_recipe(Operator):
    """Add the jobs of a TOML recipe to the list, each in place of any of the same name"""

    bl_idname = "bakehouse.import_recipe"
    bl_label = "Import Recipe"
    bl_options = {"UNDO"}

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: bpy.props.StringProperty(default="*.toml", options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> Status:
        return choose_file(self, context)

    def act(self, context: bpy.types.Context) -> Status:
        from ..addon.recipes import import_recipe

        done = import_recipe(context.scene, path_from(self.filepath))
        self.report({"INFO"}, f"Bakes added: {done.added}. Replaced: {done.replaced}.")
        if done.notes:  # As an error, since only that is shown in full.
            more = [f"And {len(done.notes) - MOST_NOTES} more."] * (len(done.notes) > MOST_NOTES)
            self.report({"ERROR"}, "\n".join(done.notes[:MOST_NOTES] + more))
        return {"FINISHED"}
