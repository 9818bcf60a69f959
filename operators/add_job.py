from pathlib import Path

import bpy

from ..addon.jobs import add_job, set_objects
from ..addon.properties import kind_items
from ..bakers import BAKERS
from ..bakers.declaration import Takes
from ..pipeline.job import default_name
from ..scene.selection import selected_objects
from .base import Status


class BAKEHOUSE_OT_add_job(bpy.types.Operator):
    """Add a bake of the selected objects, or of the whole scene if none is selected"""

    bl_idname = "bakehouse.add_job"
    bl_label = "Add Bake"
    bl_options = {"UNDO"}

    kind: bpy.props.EnumProperty(name="Kind", items=kind_items())

    def execute(self, context: bpy.types.Context) -> Status:
        selected = selected_objects(context)
        material = _source_material(self.kind, context.active_object)
        named_after = material or next(iter(selected), None)
        stem = named_after.name if named_after else Path(bpy.data.filepath).stem or "scene"
        job = add_job(context.scene, self.kind, default_name(stem, self.kind))
        if material:
            job.source, job.material = "material", material
        elif selected and Takes.MODEL in BAKERS[self.kind].takes:
            set_objects(job, selected)
        elif not BAKERS[self.kind].needs_source:
            job.source = "none"
        return {"FINISHED"}


def _source_material(kind: str, active: bpy.types.Object | None) -> bpy.types.Material | None:
    """For a kind that takes maps. One that takes models too wants a material only for its heights."""
    takes, material = BAKERS[kind].takes, active and active.select_get() and active.active_material
    if not material or Takes.MAPS not in takes:
        return None
    from ..scene.material_maps import image_purposes

    roles = {purpose.role for purpose in image_purposes(material, "EEVEE").values()}
    return material if takes == Takes.MAPS or "height" in roles else None
