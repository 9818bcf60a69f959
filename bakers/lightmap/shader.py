"""Reads a lightmap in either storage, and fades from one scenario to another."""

from functools import cache
from typing import NamedTuple

from ...core.baked import Baked
from ...core.texture import LUMINANCE
from ...shading.functions import Function, shader, when
from ...shading.language import Float, Sampler, Vec2, Vec3, dot, exp2, maximum, mix, select, vec2, vec3
from ...shading.library.baked_light import lit_material
from ...shading.material import Control, Material
from .encoding import ROLES
from .settings import Settings, Storage

BLEND = {"scenario_blend": Control(0.0, "From the first scenario's maps at 0 to the second's at 1.")}


class Curve(NamedTuple):
    knee: Float
    stops: Float


@shader
def light_of_bytes(at: Vec2, light: Curve, hues: Sampler, steps: Sampler) -> Vec3:
    """The colour map gives only the hue. The other's steps are even below the knee, and even in stops above it."""
    hue, luminance = hues.sample(at).xyz, light.knee * (exp2(steps.sample(at).x * light.stops) - 1)
    return hue * (luminance / maximum(dot(hue, vec3(*LUMINANCE)), 0.01))


@cache
def reader(storage: Storage, blends: bool) -> Function[..., Vec3]:
    is_bytes = storage == Storage.BYTES

    @shader
    def lightmap_light(
        lightmap_uv: Vec2,
        v_up: Float,
        light_scale: Float,
        scenario_blend: when(blends, Float),  # pyright: ignore[reportInvalidTypeForm]
        light: when(is_bytes, Curve),  # pyright: ignore[reportInvalidTypeForm]
        light_map: when(not is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
        light2_map: when(blends and not is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
        light_color_map: when(is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
        light_luminance_map: when(is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
        light_color2_map: when(blends and is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
        light_luminance2_map: when(blends and is_bytes, Sampler),  # pyright: ignore[reportInvalidTypeForm]
    ) -> Vec3:
        """The baked light at the mesh's lightmap UVs. Multiply it by the surface's colour."""
        at = vec2(lightmap_uv.x, select(v_up, 1 - lightmap_uv.y, lightmap_uv.y))

        def read(halves: Sampler, hues: Sampler, steps: Sampler) -> Vec3:
            return light_of_bytes(at, light, hues, steps) if is_bytes else halves.sample(at).xyz

        first = read(light_map, light_color_map, light_luminance_map)
        if blends:
            return mix(first, read(light2_map, light_color2_map, light_luminance2_map), scenario_blend) * light_scale
        return first * light_scale

    return lightmap_light


def material(settings: Settings, baked: Baked) -> Material:
    return _material(settings.storage, f"{ROLES[settings.storage][0]}2" in baked.textures, settings.direct)


@cache
def _material(storage: Storage, blends: bool, has_lamps: bool) -> Material:
    light = reader(storage, blends)
    return lit_material(light, has_lamps, BLEND if blends else {}, {"BakehouseLightmap": light})
