"""Terrain from above, and a shader that blends the foot of whatever stands on it into the ground."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Input, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda *_: MATERIAL, check, show, preview)


ROCKS = Input(
    "rocks", "What stands on the ground. The map leaves it out, and the preview blends it in", Takes.MODEL, True
)
BAKER = Baker(
    "height-map",
    Settings,
    version=1,
    load=_load,
    inputs=(ROCKS,),
    origin=Origin.WORLD,
    has_meshes=False,
    error=Error("fit", "the mean distance in metres from the height that the shader reads to the terrain"),
    group=Group.ENVIRONMENT,
    purpose="Ground heights, to blend rocks into",
    suits=Suits.GROUND,
    figures=("{height_range:.3g} m of height, {texel:.3g} m a texel", "Slopes up to {steepest:.0f}°"),
)
