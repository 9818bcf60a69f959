"""Shadow proxies: a few flat plates whose cut-outs together cast a plant's shadow."""

from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, lambda _, baked: material(baked.channels), check, show, preview)


BAKER = Baker(
    "shadow-proxy",
    Settings,
    version=2,
    load=_load,
    group=Group.PLANTS,
    purpose="A plant's shadow from far fewer triangles",
    suits=Suits.PLANT,
    figures=("{triangles:,} triangles, down from {source_triangles:,}", "{shadow_iou:.0%} of the shadow matches"),
    error=Error("shadow", "the share of the shadow that is wrong", lambda iou: 1 - iou),
)
