"""A sky's clouds: three tiling noises, and a dome that has a UV set for each."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Input, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, material, check, show, preview)


BAKER = Baker(
    "cloud-layers",
    Settings,
    version=1,
    load=_load,
    takes=Takes(0),
    inputs=(Input("flow", "A bake of flow-map on a dome, in place of one wind", Takes.MAPS, bake_of="flow-map"),),
    needs_source=False,
    origin=Origin.WORLD,
    error=Error("cover", "the share of the sky by which a layer's cover is off the setting"),
    group=Group.ENVIRONMENT,
    purpose="A sky of moving clouds, real or toon",
    suits=Suits.NOTHING,
    figures=("The low layer repeats every {tile:.3g} km", "{texel:.3g} m a texel"),
)
