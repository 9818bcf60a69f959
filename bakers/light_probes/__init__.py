"""The light in a level's space, as spherical harmonics on grids."""

from ...core.lit import Lit
from ...core.placement import Origin
from ..common.light.settings import scenario_names
from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, material, check, show, preview)


BAKER = Baker(
    "light-probes",
    Settings,
    version=2,
    load=_load,
    origin=Origin.WORLD,
    lit=lambda settings: Lit(scenario_names(settings), surroundings=True, volumes=True),
    group=Group.ENVIRONMENT,
    purpose="Light what moves through a level",
    suits=Suits.PIECES,
    figures=("{probes:,} probes", "{volumes:,} volumes", "{moved:,} moved out of faces", "{filled:,} filled in"),
    error=Error("light", "the share by which the probes differ from fresh measurements"),
)
