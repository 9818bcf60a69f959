"""From a material's maps, as they come, to one aligned set at the tiles' scale."""

from dataclasses import replace

from ...core.errors import InputError
from ...core.maps import Maps
from .evening import evened
from .exemplar import Exemplar
from .period import find_period, wraps
from .plan import Plan, make_plan, require_room
from .settings import SMALLEST_TILE, Settings
from .texels import taken_in

MOST_TILES = 32
"""A source wider than this many tiles offers more choice than is worth searching."""


def common_shape(maps: Maps) -> tuple[int, int]:
    """The rows and columns of the largest map. The others must be it at some scale, to within a texel."""
    largest = max(maps.by_role.values(), key=lambda each: each.size[0] * each.size[1])
    width, height = largest.size
    for each in maps.by_role.values():
        if abs(each.size[0] * height - each.size[1] * width) >= max(width, height):
            raise InputError(
                f"{each.name} is {each.size[0]}x{each.size[1]} and {largest.name} is {width}x{height}. "
                "The maps of a material must have one shape: crop them alike, or leave one out."
            )
    return height, width


def prepare(maps: Maps, settings: Settings) -> tuple[Exemplar, Plan]:
    shape = common_shape(maps)
    require_room(shape, settings.tile_size or SMALLEST_TILE)
    textures = {role: taken_in(role, each) for role, each in maps.by_role.items()}
    exemplar = Exemplar(textures, (False, False)).resized(shape)
    down, across = (
        shape[axis] / repeats if repeats else find_period(exemplar, axis) if settings.period else 0.0
        for axis, repeats in enumerate((settings.repeats_down, settings.repeats_across))
    )
    exemplar = replace(exemplar, wraps=(wraps(exemplar, 0, down), wraps(exemplar, 1, across)))
    plan = make_plan(shape, (down, across), settings)
    exemplar = exemplar.resized(plan.scaled_shape).middle(MOST_TILES * plan.tile)
    return evened(exemplar, plan, settings.even_out) if settings.even_out else exemplar, plan
