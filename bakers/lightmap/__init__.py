"""A level's diffuse light, baked by Cycles into one map for each scenario."""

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
    "lightmap",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    origin=Origin.WORLD,
    lit=lambda settings: Lit(scenario_names(settings), surroundings=True),
    group=Group.ENVIRONMENT,
    purpose="Bake a level's light and shadows",
    suits=Suits.PIECES,
    figures=("{texels_per_metre:.3g} texels a metre", "{charts:,} charts", "{used:.0%} of the map"),
    error=Error("light", "the share by which the map differs from fresh measurements"),
)
