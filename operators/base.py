"""What the operators share. Each imports its work when it is run, so that enabling the add-on stays quick."""

import math
from collections.abc import Callable
from typing import Any

import bpy

from ..addon.jobs import active_job, settings_of
from ..addon.labels import in_panel_words
from ..bakers import BAKERS
from ..core.errors import BakehouseError

Status = set[Any]


def view_of(context: bpy.types.Context) -> Any:
    """The 3D view that the operator was called from, if any."""
    return context.space_data if isinstance(context.space_data, bpy.types.SpaceView3D) else None


def bearing_of(view: Any) -> float:
    """A view's right, as an angle from +X."""
    right = view.region_3d.view_matrix[0] if view else (1.0, 0.0)
    return math.atan2(right[1], right[0])


def choose_file(operator: bpy.types.Operator, context: Any) -> Status:
    context.window_manager.fileselect_add(operator)
    return {"RUNNING_MODAL"}


class Operator(bpy.types.Operator):
    def act(self, context: Any) -> Status:
        """The operator's own work, which may raise a user's error."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> Status:
        return self.attempt(lambda: self.act(context))

    def attempt(self, work: Callable[[], Status]) -> Status:
        """Show a user's error as one. A script that calls the operator gets it as an exception."""
        try:
            return work()
        except BakehouseError as error:
            job = active_job(bpy.context)
            self.report({"ERROR"}, in_panel_words(job.kind, str(error)) if job else str(error))
            return {"CANCELLED"}


class ListOperator(Operator):
    """Acts on a list that is not empty."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        stored = settings_of(context.scene)
        return stored.active < len(stored.jobs)


class JobOperator(Operator):
    """Acts on the active job."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_job(context) is not None


class PartsOperator(JobOperator):
    """Acts on an active job whose kind finds parts."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and BAKERS[active_job(context).kind].has_parts


class PiecesOperator(JobOperator):
    """Acts on an active job whose kind gives pieces IDs."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(BAKERS[active_job(context).kind].ledger)
