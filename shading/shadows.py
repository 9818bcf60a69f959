"""A surface's own shadow, for engines in which a material cannot shade one light alone."""

from .functions import shader
from .language import Float, Vec3, dot, saturate
from .material import SHADOW_FLOOR


@shader
def shadow_tint(sunlight: Float, normal: Vec3, to_light: Vec3) -> Float:
    """The factor on the colour that takes the main light's share away. What faces away from it loses nothing."""
    direct = saturate(dot(normal, to_light)) * (1 / SHADOW_FLOOR - 1)
    return (1 + direct * sunlight) / (1 + direct)
