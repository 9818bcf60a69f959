"""Upright cards in two directions, each with a picture of the blades in its own strip of the patch."""

from dataclasses import dataclass, replace

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import Point
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.groups import group_max
from ...core.mesh import Mesh, halved
from ...core.padding import padded
from ...core.poses import placed
from ...core.rays import Rays
from ...core.sample_pattern import even_pattern
from ...core.texture import Content, Sampling, Texture, to_bytes, to_srgb
from ...scene import meshes
from ...scene.capture import Capture
from ...scene.model import Model, Part
from ...scene.scratch import scratch_data
from ...shading.images import texture_image
from ..common.plants.storing import reach_at
from .growing import VertexData
from .materials import card_material, tinted
from .ribbons import ribbon
from .settings import Settings

MOST_TRIANGLES = 2_000_000
PANELS = 8
"""Along each card, so that gusts can travel down it and its foot can follow the ground."""
GUTTER = 8
RAYS, SAMPLES = 1 << 20, (4, 64)
"""The texels share these rays, within those bounds for each. A small texture's blades are thinner than a texel."""


@dataclass(frozen=True)
class Cards:
    mesh: Mesh
    data: VertexData
    color: Texture


@dataclass(frozen=True)
class _Strip:
    axis: int
    """Which of X and Y runs along it."""
    place: float
    """On the other."""
    triangles: Array
    feet: Array
    tops: Array
    """Heights, at each end of each panel."""


def require_cards(triangles: int, settings: Settings) -> None:
    if settings.cards and triangles > MOST_TRIANGLES:
        raise InputError(
            f"Cards are drawn from at most {MOST_TRIANGLES:,} triangles, and this has {triangles:,}. "
            "Bake them from a smaller patch."
        )


def cards_of(
    mesh: Mesh, roots: Array, counts: Array, settings: Settings, tiles: bool, scene: bpy.types.Scene, seed: int
) -> Cards:
    """`counts` tells how many of the mesh's triangles each blade has."""
    low, high = mesh.positions.min(axis=0)[:2], mesh.positions.max(axis=0)[:2]
    length = settings.extent if tiles else float((high - low).max()) * (1 + GUTTER / settings.card_size)
    start = (0 if tiles else (low + high) / 2) - np.full(2, length / 2)
    strips = _strips(mesh, np.repeat(roots, counts, axis=0), settings.cards, start, length, tiles)
    heights, width = np.array([strip.tops.max() - strip.feet.min() for strip in strips]), settings.card_size
    # Tall grass on a narrow patch gets fewer texels a metre, so that the texture stays in bounds.
    width = max(min(width, int(2 * width * length / heights.sum())) // 4 * 4, 4)
    texel = length / width
    ends = np.cumsum((np.ceil(heights / texel / GUTTER).astype(int) + 1) * GUTTER)
    lifts = (np.append(0, ends[:-1]) + GUTTER / 2) * texel - [strip.feet.min() for strip in strips]
    with scratch_data():
        pixels = _pictures(_laid_out(mesh, strips, start, lifts, length * tiles, scene), ends[-1], width, texel, seed)
    card, data = _card_mesh(strips, start, length, lifts, ends[-1] * texel)
    color = Texture(pixels, Content.COLOR, Sampling(wrap=tiles))
    material = card_material(texture_image("Grass cards", color))
    return Cards(replace(card, materials=(material,), slots=np.zeros(len(card.triangles), int)), data, color)


def _strips(mesh: Mesh, roots: Array, count: int, start: Array, length: float, tiles: bool) -> list[_Strip]:
    """`roots` are the triangles'. A strip in which nothing grows gets no card."""
    strips = []
    for axis, cards in enumerate((count - count // 2, count // 2)):
        across = roots[:, 1 - axis]
        first, depth = (start[1 - axis], length) if tiles else (across.min(), max(np.ptp(across), 1e-9))
        numbers = ((across - first) / depth * cards).astype(int).clip(0, cards - 1)
        for number in np.unique(numbers):
            own = np.flatnonzero(numbers == number)
            corners = mesh.positions[mesh.triangles[own].ravel()]
            panels = np.floor((corners[:, axis] - start[axis]) / length * PANELS).astype(int) % PANELS
            feet = -_at_panel_ends(group_max(panels, -roots[own, 2].repeat(3), PANELS))
            tops = _at_panel_ends(group_max(panels, corners[:, 2], PANELS))
            strips.append(
                _Strip(axis, first + depth * (number + 0.5) / cards, own, feet, np.maximum(tops, feet + 1e-6))
            )
    return strips


def _at_panel_ends(highest: Array) -> Array:
    """The higher of the two panels that meet at each end. An empty panel goes by its neighbours."""
    known = np.flatnonzero(np.isfinite(highest))
    filled = np.interp(np.arange(-1, PANELS + 1), known, highest[known])
    return np.maximum(filled[:-1], filled[1:])


def _laid_out(
    mesh: Mesh, strips: list[_Strip], start: Array, lifts: Array, period: float, scene: bpy.types.Scene
) -> Model:
    """Every strip turned to run along X from 0, one above the other. A tile's strips go on past both ends."""
    mesh, parts = replace(mesh, materials=tuple(map(tinted, mesh.materials))), []
    for strip, lift in zip(strips, lifts, strict=True):
        data = meshes.worn(mesh.picked(strip.triangles), "Strip")
        middle = (start[0], strip.place) if strip.axis == 0 else (strip.place, start[1])
        pose = placed((0, 0, lift), -np.pi / 2 * strip.axis) @ placed((-middle[0], -middle[1], 0))
        parts += [Part("Strip", data, placed((x, 0, 0)) @ pose, {}) for x in sorted({-period, 0.0, period})]
    return Model(parts, np.zeros(3), 1.0, scene)


def _pictures(model: Model, rows: int, columns: int, texel: float, seed: int) -> Array:
    z, x = (np.mgrid[rows - 1 : -1 : -1, :columns].reshape(2, -1) + 0.5) * texel
    origins = np.stack([x, np.full(len(x), model.points()[:, 1].min() - texel), z], axis=1)
    rays = Rays(origins, *(np.broadcast_to(each, origins.shape) for each in ((0.0, 1.0, 0.0), (texel, 0.0, 0.0))))
    samples = 1 << int(np.log2(np.clip(RAYS / len(x), *SAMPLES)))
    hits = Capture(model, [Channel.COLOR], seed).shoot(rays, even_pattern(samples))
    coverage = hits.coverage.reshape(rows, columns)
    if not coverage.any():
        raise InputError("Nothing shows on any card. The blades are too thin, or their materials are transparent.")
    color = padded(to_srgb(hits.values[Channel.COLOR]).reshape(rows, columns, 3), coverage)
    return to_bytes(np.dstack([color, coverage]))


def _card_mesh(strips: list[_Strip], start: Array, length: float, lifts: Array, top: float) -> tuple[Mesh, VertexData]:
    """Each panel's end sways about its own foot, as one blade. Normals point up, as softened ones mostly do."""
    along, points, pivots, uvs, triangles = np.linspace(0, 1, PANELS + 1), [], [], [], []
    for number, (strip, lift) in enumerate(zip(strips, lifts, strict=True)):
        spine = np.full((PANELS + 1, 3), strip.place)
        spine[:, strip.axis], spine[:, 2] = start[strip.axis] + along * length, (strip.feet + strip.tops) / 2
        own, quads, _ = ribbon(spine, strip.tops - strip.feet, np.array([0.0, 0.0, 1.0]))
        points.append(own)
        pivots.append(own[::2].repeat(2, axis=0))
        uvs.append(np.stack([along.repeat(2), (own[:, 2] + lift) / top], axis=1))
        triangles.append(halved(quads) + number * len(own))
    # Each has a back of its own, which a plain material would otherwise light from below.
    corners = np.concatenate([*triangles, *(each[:, ::-1] for each in triangles)])
    zeros, reach = np.zeros((*corners.shape, 3)), reach_at(max((each.tops - each.feet).max() for each in strips))
    data = {
        "pivot": Point(np.concatenate(pivots)[corners]),
        "sway": corners % 2 * 1.0,
        **dict.fromkeys(("random", "clump"), np.full(corners.shape, 0.5)),
        "rank": zeros[..., 0],
        "spread": Point(zeros),
    }
    uv = {"UVMap": np.concatenate(uvs)[corners]}
    return Mesh(np.concatenate(points), corners, uv, zeros + np.array([0, 0, 1]), reach=reach), data
