import importlib
from typing import Any

import bpy

from ..addon.jobs import active_job
from ..bakers import baker_of
from ..core.errors import InputError
from .base import PiecesOperator, Status, view_of


class BAKEHOUSE_OT_pick_pieces(PiecesOperator):
    """Click pieces of the previewed HLOD to destroy them, and Shift-click to restore them"""

    bl_idname = "bakehouse.pick_pieces"
    bl_label = "Pick Pieces"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and view_of(context) is not None

    def act(self, context: bpy.types.Context) -> Status:
        raise InputError("Pick Pieces needs clicks. From a script, call destroy_pieces.")

    def invoke(self, context: Any, event: bpy.types.Event) -> Status:
        def start() -> Status:
            job = active_job(context)
            destroy = baker_of(job.kind).load().destroy
            assert destroy
            destroy(job.name, (), False)  # Refuses if there is no preview.
            context.window.cursor_modal_set("EYEDROPPER")
            context.workspace.status_text_set("Click: destroy a piece.  Shift-click: restore one.  Esc: stop.")
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}

        return self.attempt(start)

    def modal(self, context: Any, event: Any) -> Status:
        status = {"PASS_THROUGH"}
        if (event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS") or not self.poll(context):
            status = {"FINISHED"}
        elif (event.type, event.value) == ("LEFTMOUSE", "PRESS") and not event.alt:  # With Alt, it may turn the view.
            status = self.attempt(lambda: self._click(context, event))
        if status & {"FINISHED", "CANCELLED"}:
            self.cancel(context)
        return status

    def cancel(self, context: Any) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _click(self, context: Any, event: Any) -> Status:
        """The sidebar lies over the view, and keeps its own clicks."""
        under = [
            region
            for region in context.area.regions
            if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
        ]
        if [region.type for region in under] != ["WINDOW"]:
            return {"PASS_THROUGH"}
        rays, region = importlib.import_module("bpy_extras.view3d_utils"), under[0]
        place = (region, region.data, (event.mouse_x - region.x, event.mouse_y - region.y))
        job = active_job(context)
        pick = baker_of(job.kind).load().pick
        assert pick
        pick(job.name, rays.region_2d_to_origin_3d(*place), rays.region_2d_to_vector_3d(*place), event.shift)
        context.area.tag_redraw()
        return {"RUNNING_MODAL"}
