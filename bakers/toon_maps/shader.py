"""The character under its maps alone: no face map, no gradient and no outline."""

from collections.abc import Callable
from typing import Any

from ...core.baked import Baked
from ...shading.composing import composed
from ...shading.library.toon import CONTROLS, line_color, ramp_shadow, toon_albedo
from ...shading.material import Material, OwnMap, Paint
from ..common.characters.lighting import toon_light
from .settings import Settings


def _painted(albedo: Callable[..., Paint], shadow: Callable[..., Any], light: Callable[..., Any]) -> Paint:
    color, alpha = albedo()
    return Paint(light(albedo=color, shadow=shadow(), gloss=1.0), alpha)


ramp_surface = composed(
    "ramp_surface",
    "A toon surface: the ramp's shadow, the matcap on metal, a rim light and the hair's shine.",
    (toon_albedo, ramp_shadow, toon_light),
    Paint,
    _painted,
    supplied=("albedo", "shadow", "gloss"),
)


def material(settings: Settings, baked: Baked) -> Material:
    controls = {name: each for name, each in CONTROLS.items() if name in ramp_surface.parameter_types}
    return Material(None, ramp_surface, controls, {"color": OwnMap()}, lookups={"BakehouseLineColor": line_color})
