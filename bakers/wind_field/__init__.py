"""The global wind: a main direction, noise and vorticles, with what the artist places, and a rise over hills."""

from ...core.frames import Span
from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Input, Reads, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda *_: MATERIAL, check, show, preview)


BAKER = Baker(
    "wind-field",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MOVING,
    reads=Reads.SHAPES,
    inputs=(Input("terrain", "The ground that the wind rises over", Takes.MODEL, suits=Suits.GROUND),),
    needs_source=False,
    origin=Origin.WORLD,
    error=Error("mean", "the share by which the mean wind differs from the setting"),
    group=Group.MOTION,
    purpose="A level's wind, with gusts, in a loop",
    suits=Suits.NOTHING | Suits.GROUND,
    figures=("{mean_speed:.3g} m/s, up to {top_speed:.3g}", "{placed:,} placed"),
    frames=lambda settings: Span(settings.start, seconds=settings.duration, bodies=False),
    admit=lambda settings, _, target: later(f"{__name__}.field", "fitting_book")(settings, target),
)
