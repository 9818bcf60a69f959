"""Cone-step maps: heights, and how far a ray may safely leap over each texel."""

from ..declaration import Baker, Steps, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import baked_material

    return Steps(
        bake, baked_material, check, later(f"{__name__}.preview", "show"), later(f"{__name__}.preview", "preview")
    )


BAKER = Baker("cone-step", Settings, version=1, load=_load, takes=Takes.MODEL | Takes.MAPS)
