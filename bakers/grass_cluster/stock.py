"""The shapes that blades are copied from, whoever made them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.arrays import Array, normalized
from ...core.mesh import Mesh
from ..common.parts import Parts, distinct_corners
from ..common.plants.motion import motion_of
from ..common.plants.skeleton import Skeleton, frames_along
from ..common.plants.storing import usual_blade

ROOT_SHADE = 0.85


@dataclass(frozen=True)
class Stock:
    """Each shape's vertices, and its triangles, are one run. A vertex has one normal, sway and colour."""

    offsets: Array
    """From the shape's root."""
    normals: Array
    spreads: Array
    """Which way, and how far, each vertex moves when its blade is made twice as wide."""
    sway: Array
    colors: dict[str, Array]
    vertex_starts: Array
    """One for each shape, and the end of the last."""
    triangles: Array
    uvs: dict[str, Array]
    slots: Array
    triangle_starts: Array
    materials: tuple[Any, ...]
    headings: Array
    """The angle from +X at which each shape bends over, or else faces."""
    lengths: Array
    wind: dict[str, Any]
    """The wind shader's constants for a usual blade."""


def with_dark_roots(stock: Stock, strength: float) -> Stock:
    """Stands in for the shade in a sward. Blades of one flat colour would melt into each other without it."""
    (name, colors), *_ = stock.colors.items()
    shades = 1 - ROOT_SHADE * strength * (1 - stock.sway[:, None]) * np.array([1, 1, 1, 0], np.float32)
    return replace(stock, colors=stock.colors | {name: colors * shades})


def standing_at(parts: Parts, roots: Array, is_slender: Array) -> Skeleton:
    """Each part as a plant of one element, whose Z is the way that it faces."""
    frames = frames_along(parts.centers - roots, normalized(parts.sums(parts.area_vectors)))
    is_held, orders = np.zeros(parts.triangles.shape, bool), np.full(parts.count, np.inf)
    return Skeleton(parts.of_triangle, is_held, np.arange(parts.count), roots, frames, is_slender, orders)


def stock_of(mesh: Mesh, skeleton: Skeleton, spreads: Array) -> Stock:
    """Each element of a skeleton with no parents becomes a shape. `spreads` are at the corners."""
    assert mesh.slots is not None
    motion, order = motion_of(mesh, skeleton), np.argsort(skeleton.of_triangle, kind="stable")
    labels = skeleton.of_triangle[order]
    owners, points = np.repeat(labels, 3), mesh.triangles.take(order, axis=0).ravel()
    normals, sway, *colors = (
        each.take(order, axis=0).reshape(len(points), -1).astype(np.float32, copy=False)
        for each in (mesh.corner_normals(), motion.sway, *mesh.colors.values())
    )
    kept, corners = distinct_corners(points, owners.astype(np.int32), normals, sway, *colors)
    owners, shapes = owners[kept], np.arange(skeleton.count + 1)
    offsets = (mesh.positions.take(points[kept], axis=0) - skeleton.pivots.take(owners, axis=0)).astype(np.float32)
    ahead = np.where(skeleton.axes[:, 2:] < 0.999, skeleton.axes, skeleton.frames[:, 2])
    return Stock(
        offsets=offsets,
        normals=normals.take(kept, axis=0),
        spreads=spreads.reshape(-1, 3).take(order[kept // 3] * 3 + kept % 3, axis=0).astype(np.float32),
        sway=sway[kept, 0],
        colors={name: each.take(kept, axis=0) for name, each in zip(mesh.colors, colors, strict=True)},
        vertex_starts=np.searchsorted(owners, shapes),
        triangles=corners.reshape(-1, 3).astype(np.int32),
        uvs={name: each[order].astype(np.float32) for name, each in mesh.uvs.items()},
        slots=mesh.slots[order].astype(np.int32),
        triangle_starts=np.searchsorted(labels, shapes),
        materials=mesh.materials,
        headings=np.arctan2(ahead[:, 1], ahead[:, 0]),
        lengths=np.maximum(motion.spans, 1e-9),
        wind=usual_blade(skeleton, motion),
    )
