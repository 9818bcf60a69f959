"""An open sea that tiles and loops, after Tessendorf, "Simulating Ocean Water" (2001)."""

from ...core.placement import Origin
from ..declaration import Baker, Error, Group, Steps, Suits, Takes, later
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .shader import material_for

    preview = f"{__name__}.preview"
    return Steps(bake, material_for, check, later(preview, "show"), later(preview, "preview"))


BAKER = Baker(
    "ocean",
    Settings,
    version=1,
    load=_load,
    takes=Takes(0),
    needs_source=False,
    origin=Origin.WORLD,
    error=Error("wave height", "the share by which the significant wave height differs from the spectrum's"),
    group=Group.ENVIRONMENT,
    purpose="An open sea that tiles and loops",
    suits=Suits.NOTHING,
    figures=("Waves {wave_height:.2f} m high, {wavelength:.3g} m long", "{extent:,.0f} m, {duration:.1f} s"),
)
