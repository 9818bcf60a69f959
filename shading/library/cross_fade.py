"""A cross-fade with no blending: one mesh gives its pixels to another, in the order of a blue-noise mask."""

from ..functions import shader
from ..language import Float, Sampler, Vec2, Vec4, floor, length, maximum, modulo, saturate, select
from ..material import Control


def fade_controls(between: tuple[float, ...]) -> dict[str, Control]:
    return {
        "fade_between": Control(between, "The fade runs between these distances from the camera. (0, 0) is off."),
        "fade": Control(0.0, "From 0 to 1, for a game that times the fade itself."),
        "fades_in": Control(0.0, "0 on the mesh that goes, and 1 on the one that takes its place."),
    }


@shader
def dither_keeps(pixel: Vec2, fade: Float, fades_in: Float, dither_map: Sampler) -> Float:
    """1 where the pixel is drawn. At any fade, each pixel belongs to just one of the two meshes."""
    threshold = (dither_map.texel(modulo(floor(pixel), dither_map.size)).x * 255 + 0.5) / 256
    return select(fades_in, threshold < fade, 1 - (threshold < fade))


@shader
def cross_fade(pixel: Vec2, eye: Vec4, fade_between: Vec2, fade: Float, fades_in: Float, dither_map: Sampler) -> Float:
    """Multiply the alpha by this. The distance is the camera's from the mesh's origin, in the mesh's space."""
    start, end = fade_between.x, fade_between.y
    by_distance = saturate((length(eye.xyz) - start) / maximum(end - start, 1e-6)) * eye.w * (end > 0)
    return dither_keeps(pixel, maximum(fade, by_distance), fades_in, dither_map)
