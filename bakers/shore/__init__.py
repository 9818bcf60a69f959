"""The sea round a terrain: maps of its coast, and waves that run to the beach and break."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Reads, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda *_: MATERIAL, check, show, preview)


BAKER = Baker(
    "shore",
    Settings,
    version=1,
    load=_load,
    reads=Reads.SHAPES,
    origin=Origin.WORLD,
    error=Error("depths", "the usual error of the water's depth, in metres"),
    group=Group.ENVIRONMENT,
    purpose="Waves that run to a beach and break",
    suits=Suits.GROUND,
    figures=("{coast_length:,.0f} m of coast", "Texels of {texel:.2g} m", "A wave every {period:.1f} s"),
)
