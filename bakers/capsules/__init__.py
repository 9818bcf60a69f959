"""A few capsules that stand in for a model, to cast its soft shadow and occlusion with no shadow map."""

from ..declaration import Baker, Error, Group, Reads, Steps, Suits, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import material

    return Steps(bake, material, check, *(later(f"{__name__}.preview", name) for name in ("show", "preview")))


BAKER = Baker(
    "capsules",
    Settings,
    version=1,
    load=_load,
    reads=Reads.SHAPES,
    at_rest=True,
    group=Group.CHARACTERS,
    purpose="A soft shadow from a few capsules",
    suits=Suits.ANIMATED,
    figures=(
        "{capsules} capsules",
        "On {bones} bones",
        "{shadow_iou:.0%} of the shadow matches",
        "{posed_shadow_iou:.0%} when it is posed",
    ),
    error=Error("shadow", "the share of the shadow that is wrong", lambda iou: 1 - iou),
)
