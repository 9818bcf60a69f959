from typing import Any

import bpy

from ..addon.jobs import active_job, set_values
from ..bakers import BAKERS
from ..core.settings import describe, presets_of, unknown
from .base import JobOperator, Status


class BAKEHOUSE_OT_apply_preset(JobOperator):
    """Put all of this kind's settings back to their defaults"""

    bl_idname = "bakehouse.apply_preset"
    bl_label = "Apply Preset"
    bl_options = {"UNDO"}

    preset: bpy.props.StringProperty(
        name="Preset", description="Its name, or none for the defaults", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        presets = presets_of(BAKERS[job.kind].settings) if (job := active_job(context)) else ()
        return next((each.help for each in presets if each.name == properties.preset), cls.__doc__ or "")

    def act(self, context: bpy.types.Context) -> Status:
        job = active_job(context)
        declared = BAKERS[job.kind].settings
        presets = {each.name: each.values for each in presets_of(declared)}
        if self.preset and self.preset not in presets:
            raise unknown("preset", self.preset, presets)
        # What another preset may have set goes back, and the rest is the user's.
        named = {name for values in presets.values() for name in values}
        defaults = {each.name: each.default for each in describe(declared) if each.name in named or not self.preset}
        set_values(job, defaults | dict(presets.get(self.preset, {})))
        return {"FINISHED"}
