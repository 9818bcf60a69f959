"""Cone-step maps: heights, and how far a ray may safely leap over each texel."""

from ..declaration import Baker, Steps, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import baked_material

    return Steps(bake, baked_material, check, show, preview)


BAKER = Baker("cone-step", Settings, version=1, load=_load, takes=Takes.MODEL | Takes.MAPS)
