"""How the shaders find a texel of a cone map, which may stop at its edges, wrap, or be a set of Wang tiles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...shading.language import Float, Sampler, Vec2, floor, modulo
from ...shading.library.wang import Wang, wang_tile
from ..common.wang_layout import WangLayout


class Relief(NamedTuple):
    cone: Sampler
    peak: Float
    """The greatest height. Rays start there."""


class WangRelief(NamedTuple):
    cone: Sampler
    peak: Float
    tile_uv: Vec2
    wang: Wang


@dataclass(frozen=True)
class Layout:
    """Its functions run while a shader is traced."""

    relief: Any
    """The NamedTuple that the shaders take."""
    texels_per_uv: Callable[[Any], Vec2]
    locate: Callable[[Any, Vec2], Vec2]
    """From a texel of the endless surface to the stored one."""
    wraps: bool


def _tile_texels(relief: WangRelief) -> Vec2:
    return floor(relief.cone.size / (relief.wang.colors * relief.wang.colors) + 0.5)


def _in_atlas(relief: WangRelief, texel: Vec2) -> Vec2:
    """The next texel in the atlas is as good as the next on the surface: near a border, legal neighbours agree."""
    side = _tile_texels(relief)
    cell = floor((texel + 0.5) / side)
    return (wang_tile(cell, relief.wang) - cell) * side + texel


CLAMPED = Layout(Relief, lambda relief: relief.cone.size, lambda relief, texel: texel, wraps=False)
WRAPPED = Layout(Relief, CLAMPED.texels_per_uv, lambda relief, texel: modulo(texel, relief.cone.size), wraps=True)
WANG = Layout(WangRelief, lambda relief: _tile_texels(relief) / relief.tile_uv, _in_atlas, wraps=True)


def layout_of(wrap: bool, parameters: Mapping[str, Any]) -> Layout:
    """From a bake's `shader` values."""
    return WANG if WangLayout.of_shader(parameters) else WRAPPED if wrap else CLAMPED
