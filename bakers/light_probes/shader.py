"""The light at any point of the world: from the densest volume that holds it, between its eight nearest probes."""

from functools import cache
from typing import Any, NamedTuple

from ...core.baked import Baked
from ...core.errors import InputError
from ...shading.composing import composed
from ...shading.functions import Function, repeat, shader, when
from ...shading.language import (
    Float,
    Sampler,
    Vec3,
    Vec4,
    clamp,
    constant,
    cross,
    dot,
    floor,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    select,
    vec2,
    vec3,
)
from ...shading.library.baked_light import lit_material
from ...shading.library.wind import in_world
from ...shading.material import Control, Material, Placement
from .harmonics import BANDS, NORMS
from .settings import Settings

FADE = 0.5
"""In cells: how far outside a volume its light still mixes with the next one's."""
SCENARIO = {"scenario": Control(0.0, "Which scenario, from 0. Between two, it fades from one to the other.")}


class Cells(NamedTuple):
    place: Vec3
    """From the volume's corner."""
    counts: Vec3
    column: Float


class Sum(NamedTuple):
    index: Float
    light: Vec3


class Choice(NamedTuple):
    index: Float
    first: Float
    first_weight: Float
    second: Float
    second_weight: Float
    nearest: Float
    nearest_gap: Float


@shader
def volume_cells(point: Vec3, volume: Float, volumes_map: Sampler) -> Cells:
    """Where a point of the world is in one volume."""
    x, y, z, last = (volumes_map.texel(vec2(column, volume)) for column in range(4))

    def along(row: Vec4) -> Float:
        return dot(row.xyz, point) + row.w

    return Cells(vec3(along(x), along(y), along(z)), last.xyz, last.w)


@shader
def add_harmonic(total: Sum, normal: Vec3, tile: Vec3, rows: Vec3, probes_map: Sampler) -> Sum:
    """`tile` is the first one's column, the tiles' width and the upper layer's share. `rows` are the two layers'."""
    x, y, z = normal.x, normal.y, normal.z
    terms = (constant(1), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y)
    weight = constant(0)
    for index, (term, factor) in enumerate(zip(terms, (NORMS * BANDS).tolist(), strict=True)):
        weight = select(total.index > index - 0.5, term * factor, weight)
    column = tile.x + total.index * tile.y
    lower, upper = (probes_map.sample(vec2(column, row) / probes_map.size).xyz for row in (rows.x, rows.y))
    return Sum(total.index + 1, total.light + mix(lower, upper, tile.z) * weight)


@shader
def volume_light(
    point: Vec3, normal: Vec3, volume: Float, scenario: Float, volumes_map: Sampler, probes_map: Sampler
) -> Vec3:
    """One volume in one scenario, from 18 reads. Outside it, the light is that of its border."""
    cells = volume_cells(point, volume, volumes_map)
    at = clamp(cells.place, 0.5, cells.counts - 0.5)
    layer, counts = floor(at.z - 0.5), cells.counts
    layers = vec3(layer, minimum(layer + 1, counts.z - 1), 0) + scenario * counts.z
    tile, rows = vec3(cells.column + at.x, counts.x, at.z - 0.5 - layer), layers * counts.y + at.y
    return maximum(repeat(9, add_harmonic, Sum(constant(0), vec3(0, 0, 0)), normal, tile, rows, probes_map).light, 0)


@shader
def weigh_volume(choice: Choice, point: Vec3, volumes_map: Sampler) -> Choice:
    """The first volume that reaches the point leads, and the best of those after it takes what that leaves."""
    cells = volume_cells(point, choice.index, volumes_map)
    gap = length(cells.place - clamp(cells.place, 0, cells.counts))
    weight, has_first = saturate(1 - gap / FADE), choice.first_weight > 0
    is_second = has_first * (weight > choice.second_weight)
    return Choice(
        choice.index + 1,
        select(has_first, choice.first, choice.index),
        select(has_first, choice.first_weight, weight),
        select(is_second, choice.index, choice.second),
        select(is_second, weight, choice.second_weight),
        select(gap < choice.nearest_gap, choice.index, choice.nearest),
        minimum(gap, choice.nearest_gap),
    )


@shader
def add_volume(
    total: Sum,
    point: Vec3,
    normal: Vec3,
    volumes: Vec3,
    scenarios: Vec3,
    stride: Float,
    volumes_map: Sampler,
    probes_map: Sampler,
) -> Sum:
    """One of up to four pairs of a volume and a scenario. Each vector is the first, the second and its share."""
    turn = total.index * stride
    is_later, is_other = turn > 1.5, turn - 2 * floor(turn / 2 + 0.25)
    volume, scenario = select(is_other, volumes.y, volumes.x), select(is_later, scenarios.y, scenarios.x)
    weight = select(is_other, volumes.z, 1 - volumes.z) * select(is_later, scenarios.z, 1 - scenarios.z)
    return Sum(
        total.index + 1, total.light + volume_light(point, normal, volume, scenario, volumes_map, probes_map) * weight
    )


def _chosen(point: Vec3, count: int, volumes_map: Sampler) -> Vec3:
    if count == 1:
        return vec3(0, 0, 0)
    zero = constant(0)
    choice = repeat(count, weigh_volume, Choice(zero, zero, zero, zero, zero, zero, constant(1e30)), point, volumes_map)
    rest = (1 - choice.first_weight) * choice.second_weight
    first = select(choice.first_weight > 0, choice.first, choice.nearest)
    return vec3(first, choice.second, rest / maximum(choice.first_weight + rest, 1e-6))


@cache
def reader(volumes: int, scenarios: int) -> Function[..., Vec3]:
    @shader
    def probe_light(
        world_point: Vec3,
        world_normal: Vec3,
        light_scale: Float,
        scenario: when(scenarios > 1, Float),  # pyright: ignore[reportInvalidTypeForm]
        volumes_map: Sampler,
        probes_map: Sampler,
    ) -> Vec3:
        """The baked light on a surface anywhere in the world. Multiply it by the surface's colour."""
        at = clamp(scenario, 0, scenarios - 1) if scenarios > 1 else constant(0)
        between = vec3(floor(at), minimum(floor(at) + 1, scenarios - 1), at - floor(at))
        given = world_point, normalize(world_normal), _chosen(world_point, volumes, volumes_map), between
        turns, stride = min(volumes, 2) * min(scenarios, 2), constant(1 if volumes > 1 else 2)
        total = repeat(turns, add_volume, Sum(constant(0), vec3(0, 0, 0)), *given, stride, volumes_map, probes_map)
        return total.light * light_scale

    return probe_light


class InWorld(NamedTuple):
    point: Vec3
    normal: Vec3


@shader
def surface_in_world(position: Vec3, normal: Vec3, placement: Placement) -> InWorld:
    """The normal goes by the inverse transpose, so it is right on a stretched or mirrored mesh."""
    x, y, z, _ = placement
    turned = cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z
    return InWorld(in_world(position, placement), turned * select(dot(cross(x, y), z) < 0, -1.0, constant(1)))


def material(settings: Settings, baked: Baked) -> Material:
    layout: Any = baked.documents.get("layout")
    try:
        return _material(max(len(layout["volumes"]), 1), len(layout["scenarios"]), settings.direct)
    except (KeyError, TypeError) as error:
        raise InputError("Its layout is not as it was baked. Bake again.") from error


@cache
def placed_reader(volumes: int, scenarios: int) -> Function[..., Vec3]:
    def body(place: Any, read: Any) -> Vec3:
        there = place()
        return read(world_point=there.point, world_normal=there.normal)

    parts, supplied = (surface_in_world, reader(volumes, scenarios)), ("world_point", "world_normal")
    return composed(
        "probe_light_on_mesh", "The baked light on a mesh, wherever it is placed.", parts, Vec3, body, supplied
    )


@cache
def _material(volumes: int, scenarios: int, has_lamps: bool) -> Material:
    controls, lookups = SCENARIO if scenarios > 1 else {}, {"BakehouseProbes": reader(volumes, scenarios)}
    return lit_material(placed_reader(volumes, scenarios), has_lamps, controls, lookups)
