"""Flow along curves, with the wind and round obstacles, on a plane or a sky dome."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Input, Reads, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material_for

    return Steps(bake, lambda settings, _: material_for(settings), check, show, preview)


INPUTS = (
    Input("terrain", "The river's bed and banks, which also give its depth", Takes.MODEL, suits=Suits.GROUND),
    Input("water", "A mesh of the water's surface, which gives the map's bounds and the water's level", Takes.MODEL),
    Input("obstacles", "What it flows round, besides all that has faces in the source", Takes.MODEL, many=True),
)
BAKER = Baker(
    "flow-map",
    Settings,
    version=2,
    load=_load,
    reads=Reads.SHAPES,
    takes=Takes.MODEL | Takes.CURVES,
    inputs=INPUTS,
    needs_source=False,
    origin=Origin.WORLD,
    error=Error("heading", "the angle in degrees from the flow to its curves, or else to the wind: the median"),
    group=Group.ENVIRONMENT,
    purpose="Rivers and skies that flow along curves",
    suits=Suits.CURVE,
    figures=("Up to {top_speed:.3g} m/s, {texel:.3g} m a texel", "{blocked:.0%} is dry or blocked"),
)
