"""What the operators share."""

from collections.abc import Callable
from typing import Any

import bpy

from ..addon.jobs import active_job
from ..core.errors import BakehouseError

Status = set[Any]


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
