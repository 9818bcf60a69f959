"""The runtime material: whichever of the usual maps a bake has, laid as Wang tiles or bombed."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from ...core.map_names import ENDINGS
from ...core.texture import Content, Texture
from ...shading.functions import Function, shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    maximum,
    normalize,
    saturate,
    sqrt,
    vec2,
    vec3,
    vec4,
)
from ...shading.library.bombing import Bombing, blended, bombing_with, bombs, turned
from ...shading.library.wang import Read, Wang, wang_read
from ...shading.material import Control, Material, OwnMap, Surface
from .settings import Lookup

BOMBING_CONTROLS = {
    "bomb_size": Control(1.0, "The width of one bombed patch, in tiles."),
    "bomb_turn": Control(0.0, "How far patches are turned at random, from 0 to 1. Keep it at 0 for bricks."),
}
PLAIN_GREY, PLAIN_ROUGHNESS = 0.5, 0.8


class Absent(NamedTuple):
    """The type of a parameter that a bake has no use for. A back end sees nothing of it."""


class Scatter(NamedTuple):
    """As the parameter `bomb`, it takes the two controls and the bake's two values."""

    size: Float
    turn: Float
    offsets: Vec2
    likeness: Float


def drawn_roles(textures: Mapping[str, Texture]) -> dict[str, str]:
    """For each of the material's maps, the role that fills it. Without a `color`, another picture stands in."""
    roles = {role: role for role in ("color", "roughness", "metallic", "ao") if role in textures}
    if "normal" in textures and textures["normal"].content == Content.TANGENT_NORMAL:
        roles["normal"] = "normal"
    others = [role for role in textures if role not in ENDINGS]
    pictures = [role for role in others if textures[role].content == Content.COLOR]
    if stand_ins := pictures or (list(textures) if len(textures) == 1 and not roles else []):
        roles.setdefault("color", stand_ins[0])
    return roles


def material(lookup: Lookup | None, samples: int, textures: Mapping[str, Texture]) -> Material:
    """With no look-up, it is plain tiling. A stand-in's role is the user's text, so the user assigns that map."""
    roles = drawn_roles(textures)
    return Material(
        None,
        _surface(lookup, samples, frozenset(roles)),
        controls=BOMBING_CONTROLS if lookup == Lookup.BOMBING else {},
        own_maps={name: OwnMap(textures[role].content) for name, role in roles.items() if name != role},
        library=(wang_read, bombing_with(samples)),
    )


@cache
def _surface(lookup: Lookup | None, samples: int, maps: frozenset[str]) -> Function[..., Surface]:
    is_bombed = lookup == Lookup.BOMBING

    def when(wanted: Any, kind: type) -> Any:
        return kind if wanted else Absent

    @shader
    def tiled_surface(
        position: Vec3,
        normal: Vec3,
        tangent: when("normal" in maps, Vec3),
        bitangent: when("normal" in maps, Vec3),
        green_up: when("normal" in maps, Float),
        uv: Vec2,
        uv_dx: Vec2,
        uv_dy: Vec2,
        tile_uv: when(lookup, Vec2),
        wang: when(lookup, Wang),
        bomb: when(is_bombed, Scatter),
        color_map: when("color" in maps, Sampler),
        normal_map: when("normal" in maps, Sampler),
        roughness_map: when("roughness" in maps, Sampler),
        metallic_map: when("metallic" in maps, Sampler),
        ao_map: when("ao" in maps, Sampler),
        color_mean: when(is_bombed and "color" in maps, Vec4),
        roughness_mean: when(is_bombed and "roughness" in maps, Vec4),
        metallic_mean: when(is_bombed and "metallic" in maps, Vec4),
        ao_mean: when(is_bombed and "ao" in maps, Vec4),
    ) -> Surface:
        """The source material without its repeats. It takes the same UVs, and keeps its scale."""
        if is_bombed:
            value, slope = _bombed(Read(uv, uv_dx, uv_dy), tile_uv, wang, bomb, samples, green_up)
        else:
            read = wang_read(uv, uv_dx, uv_dy, tile_uv, wang) if lookup else Read(uv, uv_dx, uv_dy)
            value, slope = _read_once(read, green_up)

        def grey(name: str, image: Sampler, mean: Vec4, otherwise: float) -> Float:
            return saturate(value(image, mean).x) if name in maps else constant(otherwise)

        if "normal" in maps:
            bent = slope(normal_map)
            normal = normalize(tangent * bent.x + bitangent * bent.y + normal * bent.z)
        return Surface(
            color=maximum(value(color_map, color_mean).xyz, 0.0) if "color" in maps else vec3(*[PLAIN_GREY] * 3),
            alpha=constant(1),
            normal=normal,
            point=position,
            occlusion=grey("ao", ao_map, ao_mean, 1.0),
            sunlight=constant(1),
            roughness=grey("roughness", roughness_map, roughness_mean, PLAIN_ROUGHNESS),
            metallic=grey("metallic", metallic_map, metallic_mean, 0.0),
            translucency=constant(0),
            emission=vec3(0, 0, 0),
        )

    return tiled_surface


Readers = tuple[Callable[[Sampler, Vec4], Vec4], Callable[[Sampler], Vec3]]
"""One gives a map's value, given its mean. The other gives a normal map's vector, with green up."""


@shader
def unpacked_normal(texel: Vec4, green_up: Float) -> Vec3:
    """From red and green alone, which is all that engines keep of a compressed normal map."""
    x, y = texel.x * 2 - 1, (texel.y * 2 - 1) * green_up
    return vec3(x, y, sqrt(maximum(1 - x * x - y * y, 0.0)))


def _read_once(read: Read, green_up: Float) -> Readers:
    return lambda image, _: image.sample_grad(*read), lambda image: unpacked_normal(image.sample_grad(*read), green_up)


def _bombed(source: Read, tile_uv: Vec2, wang: Wang, scatter: Scatter, samples: int, green_up: Float) -> Readers:
    """The atlas is bombed, and not the source, which may not tile."""
    side = wang.colors * wang.colors
    bombing = Bombing(vec2(scatter.size, scatter.size) / side, scatter.offsets, scatter.turn, scatter.likeness)
    atlas_uv = tile_uv * side
    dropped = bombs(Read(*(each / atlas_uv for each in source)), samples, bombing)

    def value(image: Sampler, mean: Vec4) -> Vec4:
        return blended([image.sample_grad(*each.read) for each in dropped], dropped, mean, scatter.likeness)

    def slope(image: Sampler) -> Vec3:
        normals = [unpacked_normal(image.sample_grad(*each.read), green_up) for each in dropped]
        leans = [turned(vec2(one.x, one.y), each.heading) for one, each in zip(normals, dropped, strict=True)]
        lean = blended([vec4(each.x, each.y, 0, 0) for each in leans], dropped, vec4(0, 0, 0, 0), scatter.likeness)
        return unpacked_normal(lean * 0.5 + 0.5, constant(1))

    return value, slope
