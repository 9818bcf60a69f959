"""The maps that a toon material reads, from a character's own materials."""

from ..common.characters.map_settings import MAP_FEATURES, MATCAP
from ..declaration import Baker, Error, Group, Steps
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, material, check, show, preview)


BAKER = Baker(
    "toon-maps",
    Settings,
    version=2,
    load=_load,
    passes_through=True,
    at_rest=True,
    inputs=(MATCAP,),
    group=Group.CHARACTERS,
    purpose="Shadow ramp, part IDs, matcap, hair shine",
    figures=("{parts:.0f} parts", "{authored_ramps:.0f} from colour ramps"),
    features=MAP_FEATURES,
    error=Error("parts", "the share of the surface that reads a wrong part"),
)
