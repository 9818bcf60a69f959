"""A stone arch on flagstones, to hold the portal. Its light is in its vertex colours."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, normalized
from ...core.mesh import Mesh, area_vectors, halved
from .valley import painted

DUSK = np.array([0.012, 0.017, 0.03])
"""The backdrop, into which the floor fades."""
STONE, MOON, TO_MOON = np.array([0.42, 0.39, 0.35]), np.array([0.3, 0.36, 0.52]), (-0.55, -0.6, 0.58)
PAVED = 7
"""Rings of flagstones."""


def gate_mesh(width: float, height: float, glow: Array, daylight: Callable[[Array], Array] | None) -> Mesh:
    """Round an opening that faces -Y and has a round top. `glow` is the colour of the light that comes out.

    `daylight` gives the colour of a white surface from its normals. With none, it is dusk.
    """
    random, radius = np.random.default_rng(1), min(width, height) / 2
    course = 0.36 * radius
    arch = _stones(_arch(width / 2, height, radius, course, random), np.array([0, -1.0, 0]), course, 1.2 * course)
    paving = _stones(_paving(1.5 * course, random), np.array([0, 0, 1.0]), course, 0.2 * course)
    arch[..., 1] -= 0.7 * course
    stones = np.concatenate([arch, paving])
    corners = stones.reshape(-1, 3, 3)
    normals = normalized(area_vectors(corners))[:, None]
    light = MOON * (0.75 * np.maximum(normals @ TO_MOON, 0) + 0.1 * normals[..., 2] + 0.2)[..., None]
    light = daylight(normals) if daylight else light
    way = np.array([0, 0.3 * radius, height / 2]) - corners
    spill = np.maximum((normalized(way) * normals).sum(axis=2), 0) * np.clip(normalized(way)[..., 1] * 2, 0, 1)
    light = light + glow * (spill * width * height / ((way * way).sum(axis=2) + radius**2))[..., None]
    tints = random.uniform(0.7, 1.15, (len(stones), 1)) * random.uniform(0.96, 1.04, (len(stones), 3))
    colors = light * (STONE * tints).repeat(stones.shape[1], axis=0)[:, None]
    fade = np.clip(np.hypot(corners[..., 0], corners[..., 1]) / (1.5 * course * PAVED), 0, 1)[..., None]
    is_floor = np.arange(len(corners))[:, None, None] >= arch[..., 0, 0].size
    colors = colors + (DUSK - colors) * (fade * (2 - fade)) * is_floor * (daylight is None)
    return painted(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3), colors)


def _arch(half: float, height: float, radius: float, course: float, random: np.random.Generator) -> Array:
    """The stones' front faces, along the opening's edge from the right foot to the left."""
    jamb = np.linspace(0, height - radius, min(max(round((height - radius) / course), 1), 40), endpoint=False)
    turns = np.linspace(0, np.pi / 2 * 10 / 11, 6)
    outward = np.vstack([[(1, 0, 0)] * len(jamb), np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])])
    centers = np.array([(half - radius, 0, z) for z in (*jamb, *[height - radius] * len(turns))])
    edge = centers + outward * radius * 0.97
    edge, outward = (np.vstack([each, each[::-1] * (-1, 1, 1)]) for each in (edge, outward))
    count = len(edge) - 1
    lengths = course * (1.1 + 0.35 * (abs(np.arange(count) - count // 2) % 2 == 0) + random.uniform(0, 0.1, count))
    lengths[count // 2] *= 1.2
    outer = [edge[ends] + outward[ends] * lengths[:, None] for ends in (slice(-1), slice(1, None))]
    return np.stack([edge[:-1], *outer, edge[1:]], axis=1)


def _paving(step: float, random: np.random.Generator) -> Array:
    rings = []
    for ring in range(PAVED):
        count = 6 + 5 * ring
        turns = (np.arange(count) + random.uniform(-0.2, 0.2, count) + random.random()) * (2 * np.pi / count)
        spokes = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
        inner, outer = spokes * step * (ring + 0.01), spokes * step * (ring + 1.03)
        rings.append(np.stack([inner, outer, np.roll(outer, -1, axis=0), np.roll(inner, -1, axis=0)], axis=1))
    return np.concatenate(rings)


def _stones(faces: Array, normal: Array, size: float, depth: float) -> Array:
    """(Stones, triangles, 3, 3): a bevelled block behind each quad."""
    inward, bevel = normalized(faces.mean(axis=1, keepdims=True) - faces), 0.09 * size
    rim = faces + inward * bevel * 0.15
    points = np.hstack([faces + inward * bevel * 1.4, rim - normal * bevel, rim - normal * depth])
    sides = [
        (ring + at, ring + 4 + at, ring + 4 + (at + 1) % 4, ring + (at + 1) % 4) for ring in (0, 4) for at in range(4)
    ]
    return points[:, halved(np.array([(0, 1, 2, 3), *sides, (11, 10, 9, 8)]))]
