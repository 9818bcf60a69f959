"""Fracture: shards and their motion, as a skinned mesh and as a texture of transforms."""

from ..declaration import Baker, Error, Group, Input, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, lambda _, baked: material("mesh" in baked.meshes), check, show, preview)


BAKER = Baker(
    "fracture",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MOVING,
    passes_through=True,
    inputs=(Input("inside", "An object whose first material the cut faces get", Takes.MODEL, is_placed=False),),
    frames=Settings.span,
    error=Error("replay", "the distance of the replay from the motion, in millimetres per metre of the object's size"),
    group=Group.MOTION,
    purpose="Break it into shards that fly and settle",
    suits=Suits.MODEL | Suits.PIECES | Suits.ANIMATED,
    figures=("{shards:,} shards", "{seconds:.1f} s of motion", "{keys:,} keys"),
)
