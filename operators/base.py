"""What the operators share."""

import math
from collections.abc import Callable
from typing import Any

import bpy

from ..addon.jobs import active_job
from ..bakers import BAKERS
from ..core.errors import BakehouseError

Status = set[Any]


def view_of(context: bpy.types.Context) -> Any:
    """The 3D view that the operator was called from, if any."""
    return context.space_data if isinstance(context.space_data, bpy.types.SpaceView3D) else None


def bearing_of(context: bpy.types.Context) -> float:
    """The view's right, as an angle from +X."""
    right = view.region_3d.view_matrix[0] if (view := view_of(context)) else (1.0, 0.0)
    return math.atan2(right[1], right[0])


class JobOperator(bpy.types.Operator):
    """Acts on the active job."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_job(context) is not None

    def attempt(self, work: Callable[[], Status]) -> Status:
        """Show a user's error as one. A script that calls the operator gets it as an exception."""
        try:
            return work()
        except BakehouseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}


class PartsOperator(JobOperator):
    """Acts on an active job whose kind finds parts."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and BAKERS[active_job(context).kind].has_parts
