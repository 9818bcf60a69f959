"""The Wang look-up. It keeps no state and reads no table: each edge's or corner's colour is a hash of its place.

The packings that it undoes are described in `bakers/common/wang_layout.py`.
"""

from typing import NamedTuple

from ..functions import shader
from ..hashing import cell_hash
from ..language import Float, Vec2, Vec4, constant, floor, modulo, select, vec2, vec4

SEED, LEVEL_EDGES_SEED = 3, 980
"""Any would do. These happen to leave no large patch of one colour near the origin, where people look first."""


class Wang(NamedTuple):
    """Name the parameter `wang`, and a Wang bake's `shader` values fill it."""

    colors: Float
    corners: Float
    """1 for a corner tiling, and 0 for an edge tiling."""
    places: Vec4
    """Where each pair of colours lies in the packing: the first picks a component, and the second a hex digit."""


class Read(NamedTuple):
    """The arguments of `sample_grad`."""

    uv: Vec2
    dx: Vec2
    dy: Vec2


def _component(vector: Vec4, index: Float) -> Float:
    return select(index < 1.5, select(index < 0.5, vector.x, vector.y), select(index < 2.5, vector.z, vector.w))


@shader
def wang_color(cell: Vec2, seed: Float, colors: Float) -> Float:
    """The colour of an edge or a corner."""
    # One of the hash's values is exactly a half, which GPUs might round either way.
    return floor(cell_hash(cell, seed) * colors + 0.0001)


@shader
def wang_place(first: Float, second: Float, places: Vec4) -> Float:
    """Where a pair of colours lies in the ring that holds each pair once."""
    return modulo(floor((_component(places, first) + 0.5) / _component(vec4(1, 16, 256, 4096), second)), 16)


@shader
def wang_tile(cell: Vec2, wang: Wang) -> Vec2:
    """The column and row, in the atlas, of the tile that lies in a cell. Rows count from the top."""
    side, seed = wang.colors * wang.colors, select(wang.corners, constant(SEED), LEVEL_EDGES_SEED)
    # West, east, north and south; or north-west, north-east, south-west and south-east.
    first, second = (
        wang_color(cell, constant(SEED), wang.colors),
        wang_color(cell + vec2(1, 0), constant(SEED), wang.colors),
    )
    third = wang_color(cell + vec2(0, wang.corners), seed, wang.colors)
    fourth = wang_color(cell + vec2(wang.corners, 1), seed, wang.colors)

    def place(one: Float, other: Float) -> Float:
        return wang_place(one, other, wang.places)

    upper = place(first, second)
    by_edges = vec2(upper, side - 1 - place(fourth, third))
    row = modulo(place(third, fourth) - upper, side)
    by_odd_corners = vec2(modulo(upper - row * (row - 1) * 0.5, side), row)
    falling, rising = place(first, fourth), place(second, third)
    by_even_corners = select(modulo(falling + rising, 2), vec2(place(third, second), falling), vec2(falling, rising))
    return select(wang.corners, select(modulo(wang.colors, 2), by_odd_corners, by_even_corners), by_edges)


@shader
def wang_uv(point: Vec2, wang: Wang) -> Vec2:
    """Where to read the atlas for a point, which is measured in tiles with y down. The atlas must wrap."""
    cell = floor(point)
    return (wang_tile(cell, wang) + (point - cell)) / (wang.colors * wang.colors)


@shader
def wang_read(uv: Vec2, uv_dx: Vec2, uv_dy: Vec2, tile_uv: Vec2, wang: Wang) -> Read:
    """From the source material's UV and its derivatives to the atlas's. Read every map once, with these gradients.

    The atlas's UV jumps at each tile's border, where a plain read would take a far too coarse mip.
    """
    atlas_uv = tile_uv * (wang.colors * wang.colors)
    return Read(wang_uv(uv / tile_uv, wang), uv_dx / atlas_uv, uv_dy / atlas_uv)
