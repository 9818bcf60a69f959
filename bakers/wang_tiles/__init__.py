"""Wang tiles: a small set of tiles that covers any area with a whole material, and never repeats."""

from ..declaration import Baker, Steps, Takes
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material

    return Steps(
        bake,
        lambda settings, baked: material(settings.lookup, settings.bombing_samples, baked.textures),
        check,
        show,
        preview,
    )


BAKER = Baker("wang-tiles", Settings, version=1, load=_load, takes=Takes.MAPS)
