"""A skeleton as the data that the wind shader reads."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.baked import Length, Point
from ....core.groups import followed
from ....core.mesh import Mesh
from ....core.texture import Texture
from ....core.vertex_data import Coordinates
from ....shading.library.wind import STURDY
from .motion import Motion
from .skeleton import Skeleton

UV_LEVELS = 3
"""A fixed root, and two that move."""


@dataclass(frozen=True)
class WindData:
    """The entries of a `Baked` that make a mesh sway, and that mesh's `reach`."""

    reach: float
    shader: dict[str, Any]
    vertex_data: dict[str, Array | Point | Coordinates]
    textures: dict[str, Texture] = field(default_factory=dict)


def for_uvs(mesh: Mesh, skeleton: Skeleton) -> Skeleton:
    """A root with children is fixed, which suits only a trunk.

    So the cards of a bush and the fronds of a fern become plants of their own, and a flower among blades one blade.
    """
    spans, parents = skeleton.spans(mesh), skeleton.parents
    is_loose = skeleton.is_beside_root(spans) | ((skeleton.levels == 1) & ~skeleton.is_slender[parents])
    loosened = replace(skeleton, parents=np.where(is_loose, np.arange(skeleton.count), parents))
    is_blade = (loosened.levels == 0) & ~loosened.has_children & ~skeleton.is_still
    is_flower = spans < (3 * np.median(spans[is_blade]) if is_blade.any() else 0)
    return loosened.limited(np.where(is_flower[followed(loosened.parents)], 1, UV_LEVELS))


def in_uvs(mesh: Mesh, skeleton: Skeleton, motion: Motion, randoms: Array) -> WindData:
    """Of a skeleton that has been through `for_uvs`, or is flat. `randoms` are in 0-1, one an element."""
    levels = skeleton.levels
    is_fixed = (levels == 0) & skeleton.has_children
    # Roots that never move and share a pivot, as a trunk and its ground do, then read as one.
    pivots, randoms = {"pivot": skeleton.pivots}, randoms * ((levels > 0) | _are_blades(skeleton, motion))
    if levels.any():
        pivots["parent_pivot"] = skeleton.pivots[skeleton.parents]
        # There is no room for another channel, so the upper half of the range says that the parent moves too.
        randoms = (0.02 + 0.96 * randoms + ((levels == 2) & (motion.gives > 0)[skeleton.parents])) / 2
    return WindData(
        reach=reach_of(skeleton, motion),
        shader={
            "height": height_of(mesh),
            **usual_blade(skeleton, motion),
            "level_lengths": [_usual(motion.spans[levels == level]) for level in (1, 2)],
        },
        vertex_data={
            **{name: Point(at_corners(points, skeleton)) for name, points in pivots.items()},
            "sway": motion.sway * ~is_fixed[skeleton.of_triangle, None],
            "random": at_corners(randoms, skeleton),
        },
    )


def usual_blade(skeleton: Skeleton, motion: Motion) -> dict[str, float]:
    """The shader's constants for the parts that stand on their own."""
    values = {"blade_length": motion.spans, "blade_gait": motion.gaits, "blade_give": motion.gives}
    return {name: _usual(each[_are_blades(skeleton, motion)]) for name, each in values.items()}


def _are_blades(skeleton: Skeleton, motion: Motion) -> Array:
    return (skeleton.levels == 0) & ~skeleton.has_children & (motion.gives > 0)


def _usual(values: Array) -> float:
    return float(np.sort(values)[len(values) // 2]) if len(values) else 1.0


def at_corners(values: Array, skeleton: Skeleton) -> Array:
    return np.broadcast_to(
        values.take(skeleton.of_triangle, axis=0)[:, None], (len(skeleton.of_triangle), 3, *values.shape[1:])
    )


def reach_of(skeleton: Skeleton, motion: Motion) -> float:
    roots = skeleton.pivots[followed(skeleton.parents)]
    heights = np.linalg.norm(skeleton.pivots - roots, axis=1) + motion.spans
    return reach_at(float(heights.max()))


def reach_at(height: float) -> float:
    """A strong wind moves a crown by a share of its height. What can be trampled can be laid flat."""
    return 0.3 * height + 1.2 * min(height, STURDY)


def height_of(mesh: Mesh) -> Length:
    return Length(float(np.ptp(mesh.positions[:, 2])))
