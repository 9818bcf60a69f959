"""A face's shadow map: the light's angle at which each point falls into shadow, from the head or from painted masks."""

from ..declaration import Baker, Error, Group, Input, Reads, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import material

    return Steps(bake, material, check, *(later(f"{__name__}.preview", name) for name in ("show", "preview")))


BAKER = Baker(
    "face-shadow",
    Settings,
    version=1,
    load=_load,
    reads=Reads.NAMES,
    takes=Takes.MODEL | Takes.MAPS,
    passes_through=True,
    at_rest=True,
    inputs=(Input("head", "For painted masks: the head that they were painted on", Takes.MODEL, many=True),),
    group=Group.CHARACTERS,
    purpose="Clean toon shadows on a face",
    suits=Suits.ANIMATED,
    figures=(
        "{masks} masks",
        "{mended:.2%} of the texels were mended",
        "Sides with a map of their own: {sides}",
        "{unwrapped:,} triangles were unwrapped",
    ),
    error=Error("shadow", "the share of the lit part that is wrong", lambda iou: 1 - iou),
)
