"""The colours that light a cloud, from noon to dusk, and a plain sky to go behind it."""

from typing import NamedTuple

from ..functions import shader
from ..language import Float, Vec3, dot, exp, maximum, minimum, mix, power, saturate, smoothstep, vec3
from ..material import Control

CONTROLS = {
    "tint_sun": Control((1.0, 0.95, 0.87), "The colour of a cloud in full sun, by day."),
    "tint_shade": Control((0.23, 0.31, 0.46), "The colour of a cloud that only the sky lights, by day."),
    "tint_zenith": Control((0.03, 0.135, 0.43), "The sky's colour overhead, by day."),
    "tint_horizon": Control((0.52, 0.68, 0.82), "The colour of the horizon and of the haze, by day."),
    "dusk": Control(1.0, "How far a low sun reddens and dims those colours. At 0 they are used as they are."),
}


class Tints(NamedTuple):
    sun: Vec3
    shade: Vec3
    zenith: Vec3
    horizon: Vec3


@shader
def tints_at(tint: Tints, dusk: Float, sun_height: Float, facing: Float) -> Tints:
    """Under a lower sun. `sun_height` is the sine of its elevation, and `facing` the view's cosine from it."""
    low = smoothstep(0.0, 0.8, exp(maximum(sun_height, 0.0) * -7.0)) * dusk
    night = 1 - 0.97 * dusk * smoothstep(0.0, -0.25, sun_height)
    glow = mix(vec3(0.75, 0.42, 0.42), vec3(1.9, 0.62, 0.14), power(facing * 0.5 + 0.5, 4.0))
    white = vec3(1, 1, 1)
    return Tints(
        tint.sun
        * mix(white, mix(vec3(1.0, 0.45, 0.28), vec3(1.1, 0.54, 0.16), power(facing * 0.5 + 0.5, 10.0)), low)
        * (1 - dusk * smoothstep(0.0, -0.12, sun_height)),
        tint.shade * mix(white, vec3(0.36, 0.27, 0.32), low) * night,
        tint.zenith * mix(white, vec3(0.7, 0.6, 0.45), low) * night,
        tint.horizon * mix(white, glow, low) * night,
    )


@shader
def clear_sky(tint: Tints, height: Float, facing: Float) -> Vec3:
    """A gradient and the sun's halo. `height` is the sine of the view's elevation."""
    up = maximum(height, 0.0)
    pale = mix(tint.zenith * vec3(2.6, 2.25, 1.6), tint.zenith, smoothstep(-0.3, 0.8, up))
    away = maximum(1 - facing, 0.0)
    aureole = tint.horizon * (0.09 * exp(away * -6.0) + 0.25 * exp(away * -40.0))
    halo = 0.25 * exp(away * -200.0) + 0.9 * exp(away * -1500.0)
    return mix(pale, tint.horizon, exp(up * -7.0)) + aureole + tint.sun * (halo + 6 * smoothstep(1.1e-4, 6e-5, away))


@shader
def soft_white(color: Vec3) -> Vec3:
    """Rolls what is brighter than 0.7 off towards 1.1, so that a sunlit cloud keeps its form with no tone mapping."""
    over = maximum(color - 0.7, 0.0)
    return minimum(color, 0.7) + over / (over * 2.5 + 1)


@shader
def day_sky(ray: Vec3, to_sun: Vec3, tint: Tints, dusk: Float) -> Vec3:
    """A clear sky's colour, from unit directions with Z up."""
    facing = dot(ray, to_sun)
    return soft_white(clear_sky(tints_at(tint, dusk, to_sun.z, facing), ray.z, facing))


@shader
def painted_cloud(tint: Tints, key: Float, pale: Float) -> Vec3:
    """Three tones: shade where `key` is under 0, a lilac half tone, and light. `pale` washes the shade out."""
    shade = tint.shade * mix(vec3(1.05, 1.25, 1.5), vec3(1.75, 1.85, 1.8), pale)
    half = mix(tint.shade * vec3(1.9, 1.8, 1.9), tint.sun, 0.3 + 0.35 * saturate(key))
    light = tint.sun * mix(vec3(1.05, 1.0, 0.98), vec3(1.9, 1.8, 1.6), smoothstep(0.45, 1.3, key))
    return mix(mix(shade, half, smoothstep(-0.14, 0.02, key)), light, smoothstep(0.42, 0.49, key))
