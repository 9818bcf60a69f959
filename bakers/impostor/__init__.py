"""Impostors: a card that shows a model from any side, from an atlas of its views."""

from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, lambda settings, baked: material(settings.layout), check, show, preview)


BAKER = Baker(
    "impostor",
    Settings,
    version=2,
    load=_load,
    group=Group.DISTANCE,
    purpose="One card in place of a far model",
    suits=Suits.MODEL,
    figures=(
        "Each view is {frame_pixels:.0f} pixels wide",
        "The card covers {card_area:.0%} of a square",
    ),
    error=Error("silhouette", "the share of the silhouette that is wrong", lambda iou: 1 - iou),
)
