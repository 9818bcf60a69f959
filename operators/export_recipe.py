from pathlib import Path
from typing import Any

import bpy

from ..addon.links import path_from
from .base import ListOperator, Status, choose_file


class BAKEHOUSE_OT_export_recipe(ListOperator):
    """Write the list as a TOML recipe, which the command line can bake"""

    bl_idname = "bakehouse.export_recipe"
    bl_label = "Export Recipe"

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: bpy.props.StringProperty(default="*.toml", options={"HIDDEN"})
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> Status:
        self.filepath = str(Path(bpy.data.filepath or "bakes").with_suffix(".toml"))
        return choose_file(self, context)

    def check(self, context: bpy.types.Context) -> bool:
        """The file browser asks this as the name is typed. No click on the .blend must overwrite it."""
        before = self.filepath
        self.filepath = bpy.path.ensure_ext(before, ".toml")
        return self.filepath != before

    def act(self, context: bpy.types.Context) -> Status:
        from ..addon.recipes import export_recipe

        self.check(context)
        count = export_recipe(context.scene, path_from(self.filepath))
        self.report({"INFO"}, f"Bakes written: {count}. The recipe reads this file as it is saved.")
        return {"FINISHED"}
