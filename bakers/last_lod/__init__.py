"""Last LODs: a fitted shape with the fewest vertices that an engine will count, and its maps."""

from ..declaration import Baker, Steps
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import MATERIAL

    return Steps(bake, lambda settings, baked: MATERIAL, check, show, preview)


BAKER = Baker("last-lod", Settings, version=1, load=_load, passes_through=True)
