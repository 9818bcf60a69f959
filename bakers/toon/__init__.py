"""A whole toon character in one bake: it runs toon-mesh, toon-maps and face-shadow, and joins them in one material."""

from ..common.characters.map_settings import MAP_FEATURES, MATCAP
from ..declaration import Baker, Error, Group, Input, Steps, Suits, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, material, check, show, preview)


FACE = Input(
    "face_shadow",
    "A bake of face-shadow, as from painted masks. Without one, the map is baked from the head",
    Takes.MAPS,
    bake_of="face-shadow",
)
BAKER = Baker(
    "toon",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    at_rest=True,
    inputs=(FACE, MATCAP),
    group=Group.CHARACTERS,
    purpose="A character's whole toon look in one step",
    suits=Suits.ANIMATED,
    figures=(
        "{parts:.0f} parts",
        "A face of {face_triangles:,} triangles",
        "Hair of {hair_triangles:,} triangles",
        "{eyes} eyes",
        "{bones:,} bones",
        "{shape_keys:,} shape keys",
    ),
    features=(
        *MAP_FEATURES,
        "face_ramp",
        "fringe_shadow",
        "height_gradient",
        "eye_parallax",
        "eye_highlight",
        "line_color",
    ),
    error=Error("parts", "the share of the surface that reads a wrong part"),
)
