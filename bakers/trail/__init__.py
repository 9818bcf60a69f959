"""Trails: what animated objects leave in grass, snow and sand."""

from ...core.placement import Origin
from ..declaration import Baker, Group, Input, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .materials import material
    from .preview import preview, show

    return Steps(bake, material, check, show, preview)


TERRAIN = Input(
    "terrain",
    "The ground. Without it, the widest objects that stand still under the others, or else a plane at a height of 0",
    Takes.MODEL,
    many=True,
    suits=Suits.GROUND,
)
BAKER = Baker(
    "trail",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MOVING,
    inputs=(TERRAIN,),
    origin=Origin.WORLD,
    frames=Settings.span,
    admit=later(f"{__name__}.stage", "admit"),
    group=Group.MOTION,
    purpose="Tread grass, or leave tracks in snow or sand",
    suits=Suits.ANIMATED,
    figures=("{frames:,} frames of {width} x {height}", "{texel_cm:.1f} cm a texel", "{jumps:,} jumps left out"),
)
