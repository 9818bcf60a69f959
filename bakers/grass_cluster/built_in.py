"""The plants of a meadow, for a bake with no source: leaves, stalks in seed and flowers. Colours are linear."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, normalized
from ...core.mesh import Mesh, halved
from ..common.parts import Parts
from .materials import grass_material
from .ribbons import arch, ribbon
from .settings import Settings
from .stock import Stock, standing_at, stock_of

Color = tuple[float, float, float]
LEAVES, SEED_HEADS = 48, 6
GREEN = ((0.012, 0.035, 0.004), (0.10, 0.21, 0.016), (0.33, 0.44, 0.055))
WITHERED = ((0.04, 0.04, 0.01), (0.28, 0.24, 0.06), (0.52, 0.43, 0.16))
STALK = ((0.015, 0.04, 0.006), (0.14, 0.24, 0.03), (0.3, 0.36, 0.08))
EAR = ((0.32, 0.35, 0.09), (0.48, 0.41, 0.17), (0.6, 0.5, 0.26))
"""At the root, halfway and at the tip."""
X, Y, Z = np.eye(3)


class Bloom(NamedTuple):
    petals: int
    radius: float
    """As a share of the grass's height."""
    cup: float
    heart: Color
    rim: Color


BLOOMS = (
    Bloom(8, 0.05, 0.15, (0.95, 0.62, 0.03), (1.0, 1.0, 1.0)),
    Bloom(5, 0.034, 0.6, (0.8, 0.5, 0.01), (1.0, 0.75, 0.02)),
    Bloom(6, 0.034, 0.9, (0.25, 0.08, 0.4), (0.55, 0.32, 0.95)),
)


class Strip(NamedTuple):
    points: Array
    triangles: Array
    uvs: Array
    colors: Array


def built_in(settings: Settings) -> tuple[Stock, Array]:
    """The shapes, and the share of all blades that each is to have."""
    random = np.random.default_rng(0)
    blooms = [BLOOMS[index] for index in (0, 0, 0, 1, 1, 2)]
    kinds = (
        (1 - settings.flowers - settings.seed_heads, [_leaf(settings, random, each) for each in range(LEAVES)]),
        (settings.seed_heads, [_seed_head(settings, random) for _ in range(SEED_HEADS)]),
        (settings.flowers, [_flower(settings, random, bloom) for bloom in blooms]),
    )
    shapes = [shape for _, kind in kinds for shape in kind]
    mesh = _joined([strip for shape in shapes for strip in shape])
    spreads = mesh.positions - mesh.positions.reshape(-1, 2, 3).mean(axis=1).repeat(2, axis=0)
    labels = np.repeat(np.arange(len(shapes)), [sum(len(strip.triangles) for strip in shape) for shape in shapes])
    parts = Parts.labelled(mesh.positions, mesh.triangles, labels)
    stock = stock_of(
        mesh, standing_at(parts, np.zeros((len(shapes), 3)), np.ones(len(shapes), bool)), spreads[mesh.triangles]
    )
    return stock, np.array([max(share, 0) / len(kind) for share, kind in kinds for _ in kind])


def _leaf(settings: Settings, random: np.random.Generator, number: int) -> list[Strip]:
    """Short ones stand and fill the sward. The longer one is, the more it arches over."""
    size, shares = (number + 0.5) / LEAVES, _rows(settings.segments)
    curl = random.uniform(0.3, 1.0) * (0.6 + 1.5 * size)
    spine = arch(settings.height * (0.5 + 0.75 * size), random.uniform(0.02, 0.3), curl, shares)
    widths = settings.width * random.uniform(0.65, 1.3) * (0.7 + 1.1 * shares) * (1 - shares**1.7)
    twist = random.uniform(-0.9, 0.9) * shares[:, None]
    outward = np.cross(normalized(np.gradient(spine, axis=0)), Y)
    colors = np.array(WITHERED if number % 12 == 5 else GREEN) * random.uniform(0.85, 1.15)
    return [_strip(spine, widths, Y * np.cos(twist) + outward * np.sin(twist), colors, shares * (0.7 + 0.3 * size))]


def _seed_head(settings: Settings, random: np.random.Generator) -> list[Strip]:
    length, start, curl = settings.height * random.uniform(1.35, 1.7), random.uniform(0, 0.1), random.uniform(0.3, 0.8)
    shares = np.array([0, 0.35, 1.0])
    ear, widths = arch(length, start, curl, 0.85 + 0.15 * shares), settings.width * np.array([0.15, 0.9, 0])
    crossed = [_strip(ear, widths, across, EAR, shares) for across in (Y, normalized(np.cross(ear[2] - ear[0], Y)))]
    return [_stalk(settings, arch(length, start, curl, 0.86 * _rows(settings.segments))), *crossed]


def _flower(settings: Settings, random: np.random.Generator, bloom: Bloom) -> list[Strip]:
    length = settings.height * random.uniform(0.95, 1.25)
    spine = arch(length, 0.03, random.uniform(0.2, 0.6), _rows(settings.segments))
    facing, radius = normalized(spine[-1] - spine[-2] + 0.1 * length * X), bloom.radius * settings.height
    strips, shares = [_stalk(settings, spine)], np.array([0, 0.65, 1.0])
    for angle in np.arange(bloom.petals) * 2 * np.pi / bloom.petals:
        across = Y * np.cos(angle) + np.cross(Y, facing) * np.sin(angle)
        outward = normalized(np.cross(across, facing) + bloom.cup * facing)
        widths = np.array([0, 4.2, 2.2]) * radius / bloom.petals
        colors = (bloom.heart, bloom.rim, bloom.rim)
        strips.append(_strip(spine[-1] + outward * radius * shares[:, None], widths, across, colors, shares))
    return strips


def _stalk(settings: Settings, spine: Array) -> Strip:
    shares = np.linspace(0, 1, len(spine))
    return _strip(spine, settings.width * (0.35 - 0.15 * shares), Y, STALK, shares)


def _rows(segments: int) -> Array:
    """Closer together towards the tip, where it bends most."""
    return np.linspace(0, 1, segments + 1) ** 0.75


def _strip(spine: Array, widths: Array, across: Array, ramp: Array | tuple[Color, ...], shares: Array) -> Strip:
    """Its front is its upper side. Where it has no width, a quad is one triangle."""
    points, quads, uvs = ribbon(spine, widths, -across)
    is_kept = np.stack([widths[:-1], widths[1:]], axis=1).ravel() > 0
    same = np.arange(len(points))
    same[1::2] -= widths == 0
    uvs[np.repeat(widths == 0, 2), 0] = 0.5
    colors = np.stack([np.interp(shares, (0, 0.5, 1), each) for each in (*np.transpose(ramp), np.ones(3))], axis=1)
    return Strip(points, same[halved(quads)[is_kept]], uvs, np.repeat(colors, 2, axis=0))


def _joined(strips: list[Strip]) -> Mesh:
    starts = np.cumsum([0, *(len(strip.points) for strip in strips)])
    triangles = np.concatenate([strip.triangles + start for strip, start in zip(strips, starts, strict=False)])
    points, _, uvs, colors = map(np.concatenate, zip(*strips, strict=True))
    slots, materials = np.zeros(len(triangles), int), (grass_material(),)
    return Mesh(points, triangles, {"UVMap": uvs[triangles]}, None, {"Color": colors[triangles]}, materials, slots)
