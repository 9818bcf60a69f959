"""The sky sphere, the fake reflection, the portal and the height fog."""

from dataclasses import replace
from functools import cache
from typing import Any

from ....core.baked import Baked
from ....shading.composing import rewired
from ....shading.material import Blend, Faces, Material
from ..settings import Layout, Settings
from . import fog, portal, reading, reflection, sphere

OVERLAY: dict[str, Any] = {"blend": Blend.ALPHA, "casts_shadows": False, "takes_fog": False}


def material(settings: Settings, baked: Baked | None = None) -> Material:
    return _material(settings.layout, settings.opening)


@cache
def _material(layout: Layout, opening: tuple[float, float]) -> Material:
    def for_layout(function: Any) -> Any:
        return rewired(function, reading.panorama_color, reading.cube_color) if layout == Layout.CUBE else function

    size = {"portal_size": replace(portal.CONTROLS["portal_size"], default=opening)}
    strength = {"sky_strength": reading.CONTROLS["sky_strength"]}
    return Material(
        sphere.sky_vertex,
        for_layout(sphere.sky_surface),
        reading.CONTROLS | sphere.CONTROLS | fog.CONTROLS | reflection.SHARED_CONTROLS,
        lookups={
            "BakehouseSky": for_layout(reading.sky_along),
            "BakehouseSkyBlurred": reading.blurred_along,
            "BakehouseReflection": reflection.fake_reflection,
            "BakehouseFog": fog.height_fog,
        },
        casts_shadows=False,
        takes_fog=False,
        others={
            "reflection": Material(None, reflection.reflection_surface, reading.CONTROLS | reflection.CONTROLS),
            "portal": Material(None, for_layout(portal.portal_surface), strength | portal.CONTROLS | size, **OVERLAY),
            "fog": Material(None, fog.fog_surface, reading.CONTROLS | fog.CONTROLS, faces=Faces.FRONT, **OVERLAY),
        },
    )
