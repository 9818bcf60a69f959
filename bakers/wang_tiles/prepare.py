"""From a material's maps, as they come, to one aligned set at the tiles' scale."""

from dataclasses import replace

from ...core.arrays import in_threads
from ...core.errors import InputError
from ...core.maps import Maps
from .evening import evened
from .exemplar import Exemplar
from .period import SHORTEST, find_period, wraps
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
    textures = dict(zip(maps.by_role, in_threads(lambda item: taken_in(*item), maps.by_role.items()), strict=True))
    exemplar = Exemplar(textures, (False, False)).resized(shape)
    down, across = (_period(exemplar, axis, settings) for axis in (0, 1))
    exemplar = replace(exemplar, wraps=(wraps(exemplar, 0, down), wraps(exemplar, 1, across)))
    plan = make_plan(shape, (down, across), settings)
    exemplar = exemplar.resized(plan.scaled_shape).middle(MOST_TILES * plan.tile)
    return evened(exemplar, plan, settings.even_out) if settings.even_out else exemplar, plan


def _period(exemplar: Exemplar, axis: int, settings: Settings) -> float:
    way, repeats = (("down", settings.repeats_down), ("across", settings.repeats_across))[axis]
    if not repeats:
        return find_period(exemplar, axis) if settings.period else 0.0
    if (size := exemplar.shape[axis]) / repeats < SHORTEST:
        raise InputError(
            f"--repeats-{way} {repeats:g} in {size} pixels leaves a period of less than {SHORTEST}. "
            "Count a multiple of the pattern, or leave the flag out."
        )
    return size / repeats
