"""Last LODs: a fitted shape with the fewest vertices that an engine will count, and its maps."""

from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda settings, baked: MATERIAL, check, show, preview)


BAKER = Baker(
    "last-lod",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    group=Group.DISTANCE,
    purpose="A few vertices in place of a far prop",
    suits=Suits.MODEL,
    figures=(
        "{vertices} vertices, {triangles} triangles",
        "{silhouette:.0%} of the outline matches",
        "Use it from {switch_distance:,.0f} m away",
    ),
    error=Error("error", "the distance from the source in metres"),
)
