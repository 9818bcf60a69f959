"""A sky from an HDR image or a scene, with its sun as a light, and with reflections, a portal and fog."""

from ...core.lit import Lit
from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Steps, Suits, Takes, later
from .settings import Settings, Viewpoint


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shaders import material

    return Steps(bake, material, check, later(f"{__name__}.preview", "show"), later(f"{__name__}.preview", "preview"))


BAKER = Baker(
    "sky",
    Settings,
    version=2,
    load=_load,
    takes=Takes.MODEL | Takes.MAPS,
    origin=Origin.WORLD,
    lit=lambda settings: Lit(camera=settings.viewpoint == Viewpoint.CAMERA),
    group=Group.ENVIRONMENT,
    purpose="A sky, reflections, a portal and fog",
    suits=Suits.NOTHING,
    figures=(
        "Sun of strength {sun_strength:.3g}, {sun_height:.0f}° high",
        "{lost_share:.0%} of the light is in lights",
        "{mended:,} bad texels mended",
    ),
    features=("reflection_surface", "portal_surface", "fog_surface"),
    error=Error("levels", "the share by which rough reflections differ from a sum over the sky"),
)
