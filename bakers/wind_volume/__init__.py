"""The local wind: a grid of air that force fields and moving objects drive, and that flows round what stands still."""

from ...core.frames import Span
from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Input, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda *_: MATERIAL, check, show, preview)


INPUTS = (
    Input(
        "obstacles", "What the air flows round, besides all that stands still in the source", Takes.MOVING, many=True
    ),
    Input("bounds", "A mesh or an empty whose box the volume covers, from its bottom up", Takes.MOVING),
)
BAKER = Baker(
    "wind-volume",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MOVING,
    inputs=INPUTS,
    origin=Origin.WORLD,
    error=Error("divergence", "the divergence that is left, per second"),
    group=Group.MOTION,
    purpose="Simulated air that flows round obstacles",
    suits=Suits.FORCE_FIELD | Suits.ANIMATED,
    figures=("{frames:,} frames, up to {top_speed:.3g} m/s", "{ignored_fields:,} force fields of other types left out"),
    frames=lambda settings: Span(settings.start, settings.end),
    admit=later(f"{__name__}.stage", "fitting_book"),
)
