"""A button bakes in the background. Called from a script, each of these returns when it is done."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy

from ..addon.jobs import active_job, settings_of
from ..core.errors import InputError
from .base import JobOperator, ListOperator, Operator, Status


class _Baking(Operator):
    only_stale = False

    def wanted(self, context: bpy.types.Context) -> list[Any]:
        return list(settings_of(context.scene).jobs)

    def afterwards(self, context: bpy.types.Context) -> Callable[[], None] | None:
        return None

    def act(self, context: bpy.types.Context) -> Status:
        return self._bake(context, in_background=False)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Status:
        return self.attempt(partial(self._bake, context, in_background=True))

    def _bake(self, context: bpy.types.Context, in_background: bool) -> Status:
        from ..addon.orders import Order

        wanted, afterwards = self.wanted(context), self.afterwards(context)
        order = Order(context.scene, wanted, self.only_stale)
        if order.problems and (len(order.problems) == len(wanted) or not in_background):
            raise InputError(order.problems[0])
        if order.problems:
            self.report({"WARNING"}, f"Left out {len(order.problems)} of {len(wanted)}. {order.problems[0]}")
        elif not order.entries:
            self.report({"INFO"}, "Nothing is left to bake.")
        if in_background:
            order.start(afterwards)
        else:
            order.run(afterwards)
        return {"FINISHED"}


class BAKEHOUSE_OT_bake(_Baking, JobOperator):
    """Bake in the background, unsaved edits included"""

    bl_idname = "bakehouse.bake"
    bl_label = "Bake"

    preview: bpy.props.BoolProperty(name="Preview", description="Then show it beside its source", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return "Bake in the background, and then show the result beside its source" if properties.preview else ""

    def wanted(self, context: bpy.types.Context) -> list[Any]:
        return [active_job(context)]

    def afterwards(self, context: Any) -> Callable[[], None] | None:
        return (
            partial(_preview, context.scene.session_uid, active_job(context).name, context.mode)
            if self.preview
            else None
        )


class BAKEHOUSE_OT_bake_all(_Baking, ListOperator):
    """Bake the whole list again, each after the bakes that it reads"""

    bl_idname = "bakehouse.bake_all"
    bl_label = "Bake All"


class BAKEHOUSE_OT_bake_stale(_Baking, ListOperator):
    """Bake all of the list that is not up to date"""

    bl_idname = "bakehouse.bake_stale"
    bl_label = "Bake Stale"
    only_stale = True


def _preview(scene_uid: int, name: str, mode: str) -> None:
    """Unless the user has turned to other work meanwhile. A timer's context has no window of its own."""
    context: Any = bpy.context
    windows = [each for each in context.window_manager.windows if each.scene.session_uid == scene_uid]
    with context.temp_override(**{"window": windows[0]} if windows and not context.window else {}):
        job = active_job(context) if context.scene.session_uid == scene_uid else None
        if not (job and job.name == name and context.mode in (mode, "OBJECT")):
            return
        try:
            getattr(bpy.ops, "bakehouse").preview("EXEC_DEFAULT", not bpy.app.background)  # noqa: B009
        except RuntimeError as error:
            if bpy.app.background:
                raise
            words = str(error).strip().splitlines()[-1]
            context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=words), title="No Preview")
