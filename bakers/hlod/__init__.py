"""Destructible HLODs: a building's pieces as one mesh that can lose any of them, and a shell for farther still."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .destroying import destroy, pick
    from .ids import assign_ids
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda *_: MATERIAL, check, show, preview, assign_ids=assign_ids, destroy=destroy, pick=pick)


BAKER = Baker(
    "hlod",
    Settings,
    version=2,
    load=_load,
    ledger="pieces",
    origin=Origin.WORLD,
    group=Group.DISTANCE,
    purpose="A building as one destructible mesh",
    suits=Suits.PIECES,
    figures=(
        "{pieces:,} pieces can be destroyed",
        "{triangles:,} triangles, down from {source_triangles:,}",
        "The far proxy has {proxy_triangles:,} triangles",
    ),
    error=Error("distance", "the distance from the source in metres"),
)
