"""From a model to its mesh with pivot data, in textures or in UVs."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length, Point, require_halves
from ...core.errors import InputError
from ...core.groups import followed
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.vertex_data import Coordinates
from ...scene.merge import merged
from ...scene.model import Model
from ...shading.library.wind import STURDY
from ..declaration import Run
from .hierarchy import skeleton_of
from .motion import Motion, motion_of
from .settings import Settings, Storage
from .skeleton import LEVELS, Skeleton
from .textures import MOST_ELEMENTS, pivot_textures, texel_centers

UV_LEVELS = 3
"""A fixed root, and two that move."""


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.3, "Merging")
    source = merged(model)
    run.progress.step(0.3, 1.0, "Finding parts")
    return stored_as(source.mesh, skeleton_of(model, source, settings.hierarchy), settings, run.seed, run.target)


def stored_as(mesh: Mesh, found: Skeleton, settings: Settings, seed: int, target: Target) -> Baked:
    in_textures = settings.storage == Storage.TEXTURES
    skeleton = (found.limited(LEVELS) if in_textures else _for_uvs(mesh, found)).ordered()
    motion, randoms = motion_of(mesh, skeleton), np.random.default_rng(seed).random(skeleton.count)
    baked = (
        _in_textures(mesh, skeleton, motion, randoms, settings, target)
        if in_textures
        else _in_uvs(skeleton, motion, randoms)
    )
    return replace(
        baked,
        meshes={"mesh": replace(mesh, reach=_reach(skeleton, motion))},
        shader={"height": Length(float(np.ptp(mesh.positions[:, 2]))), **baked.shader},
        metrics={
            "elements": skeleton.count,
            "plants": int((skeleton.levels == 0).sum()),
            "levels": int(skeleton.levels.max()) + 1,
            "riding_parts": found.count - skeleton.count,
        },
    )


def _in_textures(
    mesh: Mesh, skeleton: Skeleton, motion: Motion, randoms: Array, settings: Settings, target: Target
) -> Baked:
    if skeleton.count > MOST_ELEMENTS:
        raise InputError(
            f"It has {skeleton.count:,} parts, and Pivot Painter's textures hold {MOST_ELEMENTS:,}. "
            "Use --storage uvs, which has no limit."
        )
    require_halves(np.append(mesh.positions, motion.lengths), target)
    return Baked(
        pivot_textures(mesh, skeleton, motion, randoms, settings, target),
        vertex_data={
            "element": Coordinates(_at_corners(texel_centers(skeleton.count), skeleton)),
            "sway": motion.sway,
            "random": _at_corners(randoms, skeleton),
        },
    )


def _for_uvs(mesh: Mesh, skeleton: Skeleton) -> Skeleton:
    """A root with children is fixed, which suits only a trunk.

    So the cards of a bush and the fronds of a fern become plants of their own, and a flower among blades one blade.
    """
    spans, parents = skeleton.farthest(skeleton.distances(mesh)), skeleton.parents
    is_loose = skeleton.is_beside_root(spans) | ((skeleton.levels == 1) & ~skeleton.is_slender[parents])
    loosened = replace(skeleton, parents=np.where(is_loose, np.arange(skeleton.count), parents))
    is_blade = (loosened.levels == 0) & ~loosened.has_children & ~skeleton.is_still
    is_flower = spans < (3 * np.median(spans[is_blade]) if is_blade.any() else 0)
    return loosened.limited(np.where(is_flower[followed(loosened.parents)], 1, UV_LEVELS))


def _in_uvs(skeleton: Skeleton, motion: Motion, randoms: Array) -> Baked:
    levels = skeleton.levels
    is_fixed = (levels == 0) & skeleton.has_children
    is_blade = (levels == 0) & ~is_fixed & (motion.gives > 0)
    # Roots that never move and share a pivot, as a trunk and its ground do, then read as one.
    pivots, randoms = {"pivot": skeleton.pivots}, randoms * ((levels > 0) | is_blade)
    if levels.any():
        pivots["parent_pivot"] = skeleton.pivots[skeleton.parents]
        # There is no room for another channel, so the upper half of the range says that the parent moves too.
        randoms = (0.02 + 0.96 * randoms + ((levels == 2) & (motion.gives > 0)[skeleton.parents])) / 2
    return Baked(
        shader={
            "blade_length": _usual(motion.spans[is_blade]),
            "blade_gait": _usual(motion.gaits[is_blade]),
            "blade_give": _usual(motion.gives[is_blade]),
            "level_lengths": [_usual(motion.spans[levels == level]) for level in (1, 2)],
        },
        vertex_data={
            **{name: Point(_at_corners(points, skeleton)) for name, points in pivots.items()},
            "sway": motion.sway * ~is_fixed[skeleton.of_triangle, None],
            "random": _at_corners(randoms, skeleton),
        },
    )


def _usual(values: Array) -> float:
    return float(np.sort(values)[len(values) // 2]) if len(values) else 1.0


def _at_corners(values: Array, skeleton: Skeleton) -> Array:
    return np.repeat(values[skeleton.of_triangle, None], 3, axis=1)


def _reach(skeleton: Skeleton, motion: Motion) -> float:
    """A strong wind moves a crown by a share of its height. What can be trampled can be laid flat."""
    roots = skeleton.pivots[followed(skeleton.parents)]
    heights = np.linalg.norm(skeleton.pivots - roots, axis=1) + motion.spans
    return float((0.3 * heights + 1.2 * np.minimum(heights, STURDY)).max())
