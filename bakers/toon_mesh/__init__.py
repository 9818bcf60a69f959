"""A character's own mesh and skin, with the vertex data that a toon shader and its outline read."""

from ..declaration import Baker, Error, Group, Steps, Suits, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import material

    return Steps(bake, material, check, *(later(f"{__name__}.preview", name) for name in ("show", "preview")))


BAKER = Baker(
    "toon-mesh",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    at_rest=True,
    group=Group.CHARACTERS,
    purpose="An outline that survives edges and poses",
    suits=Suits.ANIMATED,
    figures=(
        "{triangles:,} triangles",
        "{bones:,} bones",
        "{shape_keys:,} shape keys",
        "{thinned:.0%} of the vertices have a thinner line",
        "Up to {lost_weight:.1%} of a vertex's weight was dropped",
    ),
    error=Error("gaps", "the share of the posed outline that is open"),
)
