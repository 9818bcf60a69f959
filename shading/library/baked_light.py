"""Materials that are lit by baked light, the irradiance over π. A matte surface shows its colour times that."""

from collections.abc import Callable, Mapping

from ..composing import composed
from ..functions import Function
from ..language import Vec3, constant
from ..material import Control, Material, OwnMap, Paint, Surface
from .pivots import SURFACE_CONTROLS, foliage_surface

CONTROLS = {"light_scale": Control(1.0, "Multiplies the baked light.")}


def lit_material(
    light: Function[..., Vec3], has_lamps: bool, controls: Mapping[str, Control], lookups: Mapping[str, Function]
) -> Material:
    """Where the bake `has_lamps`, it is all the light. Otherwise the engine adds its lamps', but no ambient light."""

    def painted(plain: Callable[..., Surface], baked: Callable[..., Vec3]) -> Paint:
        surface = plain(inline=True, roughness=constant(1), translucency=constant(0))
        return Paint(surface.color * baked(), surface.alpha)

    def shaded(plain: Callable[..., Surface], baked: Callable[..., Vec3]) -> Surface:
        surface = plain(inline=True, translucency=constant(0))
        return surface._replace(occlusion=constant(0), emission=surface.color * baked())

    fixed, parts = ("translucency", *["roughness"] * has_lamps), (foliage_surface, light)
    doc = "The colour map in the baked light. Give each of the mesh's materials its own map."
    surface = (
        composed("baked_light_paint", doc, parts, Paint, painted, fixed)
        if has_lamps
        else composed("baked_light_surface", doc, parts, Surface, shaded, fixed)
    )
    own = {name: each for name, each in SURFACE_CONTROLS.items() if name not in fixed}
    return Material(None, surface, {**CONTROLS, **controls, **own}, {"color": OwnMap()}, lookups=lookups)
