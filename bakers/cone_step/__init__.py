"""Cone-step maps: heights, and how far a ray may safely leap over each texel."""

from ..declaration import Baker, Error, Group, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import baked_material

    return Steps(
        bake, baked_material, check, later(f"{__name__}.preview", "show"), later(f"{__name__}.preview", "preview")
    )


BAKER = Baker(
    "cone-step",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MODEL | Takes.MAPS,
    group=Group.SURFACES,
    purpose="Deep relief on a flat surface",
    suits=Suits.HEIGHTS,
    figures=("A ray needs up to {recommended_steps} steps",),
    has_meshes=False,
    error=Error("steps", "the share of grazing rays that miss", lambda percent: percent / 100),
)
