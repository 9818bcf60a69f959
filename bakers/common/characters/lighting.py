"""The toon features that need only the maps, joined."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ....shading.composing import composed
from ....shading.functions import shader
from ....shading.language import Float, Vec3
from ....shading.library.toon import baked_finish, base_lighting, fresnel_rim, hair_highlight, metal_matcap


class Glosses(NamedTuple):
    specular: Float
    rim_color: Vec3


@shader
def glosses(gloss: Float, specular: Float, rim_color: Vec3) -> Glosses:
    """A face is drawn flat, and takes `gloss` 0."""
    return Glosses(specular * gloss, rim_color * gloss)


def _lit(finish: Callable[..., Any], dimmed: Callable[..., Any], *features: Callable[..., Vec3]) -> Vec3:
    (roughness, metallic), (specular, rim_color), (matcap, base, rim, hair) = finish(), dimmed(), features
    lit = base(albedo=matcap(metallic=metallic), roughness=roughness, metallic=metallic, specular=specular)
    return lit + rim(rim_color=rim_color) + hair()


toon_light = composed(
    "toon_light",
    "An albedo and its shadow's colour, lit, with the matcap, the rim and the hair's shine.",
    (baked_finish, glosses, metal_matcap, base_lighting, fresnel_rim, hair_highlight),
    Vec3,
    _lit,
    supplied=("roughness", "metallic"),
)
