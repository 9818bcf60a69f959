"""What the operators on a building's pieces share."""

import bpy

from ..addon.jobs import active_job
from ..bakers import BAKERS
from .base import JobOperator


class PiecesOperator(JobOperator):
    """Acts on an active job whose kind gives pieces IDs."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(BAKERS[active_job(context).kind].ledger)
