"""The runtime shaders in the shader editor's Add menu."""

from typing import Any

import bpy

from ..addon.activity import status_of
from ..addon.jobs import settings_of
from ..addon.labels import title
from ..bakers import BAKERS

ROWS = 20
"""Of a column of the library's menu."""


class BAKEHOUSE_MT_nodes(bpy.types.Menu):
    bl_label = "Bakehouse"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.menu("BAKEHOUSE_MT_library")
        layout.separator()
        jobs = [job for job in settings_of(context.scene).jobs if job.kind in BAKERS]
        layout.label(text="Shaders of Bakes" if jobs else "Each bake's shader will be listed here")
        for job in jobs:
            row, status = layout.row(), status_of(job)
            row.active = bool(status.bake or not status.folder)
            row.operator("bakehouse.add_nodes", text=job.name, icon=BAKERS[job.kind].group.value[1]).bake = job.name
            if BAKERS[job.kind].features:
                row = layout.row()
                row.active = bool(status.bake or not status.folder)
                row.context_pointer_set("bakehouse_job", job)
                row.menu("BAKEHOUSE_MT_features", text=f"Features of {job.name}", icon="BLANK1")


class BAKEHOUSE_MT_features(bpy.types.Menu):
    bl_label = "Features"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        job = getattr(context, "bakehouse_job", None)
        for feature in BAKERS[job.kind].features if job else ():
            entry = layout.operator("bakehouse.add_nodes", text=title(feature))
            entry.bake, entry.feature = job and job.name, feature


class BAKEHOUSE_MT_library(bpy.types.Menu):
    bl_label = "Library"

    def draw(self, context: bpy.types.Context) -> None:
        from ..shading.artist_groups import library_functions

        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        modules = library_functions()
        longest, row = max(ROWS, *map(len, modules.values())) + 1, layout.row()
        column, count = row.column(), 0
        for module, functions in modules.items():
            if count and count + len(functions) >= longest:
                column, count = row.column(), 0
            column.label(text=title(module), icon="NODETREE")
            for name in functions:
                column.operator("bakehouse.add_nodes", text=title(name), icon="BLANK1").function = f"{module}.{name}"
            count += len(functions) + 1


def draw_entry(menu: Any, context: Any) -> None:
    if getattr(context.space_data, "tree_type", "") == "ShaderNodeTree":
        menu.layout.separator()
        menu.layout.menu("BAKEHOUSE_MT_nodes")
