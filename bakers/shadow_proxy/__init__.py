"""Shadow proxies: a few flat plates whose cut-outs together cast a plant's shadow."""

from ..declaration import Baker, Steps
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(bake, lambda _, baked: material(baked.channels), check, show, preview)


BAKER = Baker("shadow-proxy", Settings, version=1, load=_load)
