"""Grass clusters: a patch of blades in Voronoi clumps, with the data that lets it sway and thin with distance."""

from ..declaration import Baker, Group, Input, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, material, check, show, preview)


INPUTS = (
    Input("ground", "Grow the grass on this mesh, in place of the square", Takes.MODEL, suits=Suits.GROUND),
    Input("density", "An image that is white where grass grows, over the ground's UVs or the square", Takes.MAPS),
)
BAKER = Baker(
    "grass-cluster",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    inputs=INPUTS,
    needs_source=False,
    group=Group.PLANTS,
    purpose="Grow a patch of grass that tiles and sways",
    suits=Suits.NOTHING | Suits.GROUND,
    figures=("{blades:,} blades in {clumps:,} clumps", "{triangles:,} triangles"),
)
