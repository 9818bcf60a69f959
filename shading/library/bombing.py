"""Texture bombing: a few layers of randomly placed reads of any texture that tiles, blended.

Each layer is a grid whose cells fade out at their walls, and no two layers have their walls in the same place. The
blend keeps the variance, as in Heitz and Neyret's by-example noise (2018), without their histogram transform.
"""

import math
from collections.abc import Sequence
from functools import cache, reduce
from operator import add
from typing import NamedTuple

from ..functions import Function, shader
from ..hashing import PRIME, cell_hash, hash_step
from ..language import Float, Sampler, Vec2, Vec4, constant, cos, floor, mix, sin, sqrt, vec2
from .wang import Read


class Bombing(NamedTuple):
    cell: Vec2
    """A cell's size, in the texture's UV."""
    offsets: Vec2
    """How many evenly spaced shifts there are to choose from. For bricks, the periods across and down the texture."""
    turn: Float
    """The share of a half turn by which a read may be turned either way."""
    likeness: Float
    """How alike two reads are: 0 for gravel, and more for bricks in phase. 1 gives a plain, duller blend."""


class Bomb(NamedTuple):
    read: Read
    weight: Float
    heading: Vec2
    """The cosine and sine of its turn. `turned(normal's xy, heading)` brings a green-up normal back."""


@shader
def turned(vector: Vec2, heading: Vec2) -> Vec2:
    """By the angle whose cosine and sine are given."""
    return vec2(vector.x * heading.x - vector.y * heading.y, vector.x * heading.y + vector.y * heading.x)


@shader
def bomb(plain: Read, layer: Float, layers: Float, bombing: Bombing) -> Bomb:
    """Where one layer reads in place of a plain read, and how much it counts. Layers count from 0."""
    point = plain.uv / bombing.cell + vec2(layer / layers, layer * 0.618)
    cell = floor(point)
    inside = point - cell
    state = floor(cell_hash(cell, layer * 101 + 3) * PRIME)
    across, down, spin = (hash_step(hash_step(state, constant(salt)), cell.x) for salt in (1, 500, 1200))
    shift = floor((vec2(across, down) + 0.25) / PRIME * bombing.offsets) / bombing.offsets
    angle = (spin / PRIME * 2 - 1) * math.pi * bombing.turn
    heading, outward = vec2(cos(angle), sin(angle)), (inside - 0.5) * bombing.cell
    uv = plain.uv - outward + turned(outward, heading) + shift
    bump = inside * (1 - inside) * 4
    height = bump.x * bump.y
    read = Read(uv, turned(plain.dx, heading), turned(plain.dy, heading))
    return Bomb(read, height * height * height + 1e-6, heading)


@shader
def map_mean(image: Sampler) -> Vec4:
    """The last mip. A baked mean would be off where an engine compresses or filters in sRGB, and cells would show."""
    return image.sample(vec2(0.5, 0.5), 16.0)


@shader
def keep_contrast(deviations: Vec4, weights: Float, squares: Float, mean: Vec4, likeness: Float) -> Vec4:
    """Blend, given the sums of weight * (read - mean), of the weights, and of their squares."""
    return mean + deviations / sqrt(mix(squares, weights * weights, likeness))


def bombs(plain: Read, samples: int, bombing: Bombing) -> list[Bomb]:
    return [bomb(plain, constant(layer), constant(samples), bombing) for layer in range(samples)]


def blended(values: Sequence[Vec4], dropped: Sequence[Bomb], mean: Vec4, likeness: Float) -> Vec4:
    terms = [
        ((value - mean) * each.weight, each.weight, each.weight * each.weight)
        for value, each in zip(values, dropped, strict=True)
    ]
    deviations, weights, squares = (reduce(add, column) for column in zip(*terms, strict=True))
    return keep_contrast(deviations, weights, squares, mean, likeness)


@cache
def bombing_with(samples: int) -> Function[..., Vec4]:
    @shader
    def bombed(image: Sampler, plain: Read, bombing: Bombing) -> Vec4:
        """One map, bombed. For several, call `bomb` once a layer, and `keep_contrast` once a map."""
        dropped = bombs(plain, samples, bombing)
        values = [image.sample_grad(*each.read) for each in dropped]
        return blended(values, dropped, map_mean(image), bombing.likeness)

    return bombed
