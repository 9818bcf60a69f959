"""Pivot Painter: each part of a plant gets a parent, a pivot and an axis, about which a shader turns it."""

from ..declaration import Baker, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from ...shading.library.pivots import wind_material
    from .bake import bake
    from .checks import check
    from .correcting import editable_copy, show_parts
    from .preview import preview, show

    return Steps(bake, lambda _, baked: wind_material(baked.channels), check, show, preview, show_parts, editable_copy)


BAKER = Baker(
    "pivot-painter",
    Settings,
    version=3,
    load=_load,
    passes_through=True,
    has_parts=True,
    group=Group.PLANTS,
    purpose="Branches and leaves that sway in the wind",
    suits=Suits.PLANT,
    figures=("{elements:,} parts move, in {levels} levels",),
)
