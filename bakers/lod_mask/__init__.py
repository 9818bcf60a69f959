"""LOD masks: a plant's parts are ranked, and each level is a prefix that a shader has thinned to before it is shown."""

from ..declaration import Baker, Error, Group, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview
    from .rig import show
    from .shader import material

    return Steps(bake, material, check, show, preview)


BAKER = Baker(
    "lod-mask",
    Settings,
    version=3,
    load=_load,
    passes_through=True,
    group=Group.PLANTS,
    purpose="Thin out leaves and grass with no popping",
    suits=Suits.PLANT,
    figures=(
        "{parts:,} parts are ranked",
        "LOD0 has {mesh_triangles:,} triangles",
        "LOD1 has {lod1_triangles:,} triangles",
        "LOD2 has {lod2_triangles:,} triangles",
    ),
    error=Error("coverage", "the share by which the coverage strays", lambda percent: percent / 100),
)
