"""Pivot Painter 2's textures, in which each element is one texel."""

import numpy as np

from ...core.arrays import Array
from ...core.baked import require_halves
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.texture import TABLE, Content, Texture, to_bytes
from ...shading.library.pivots import INDEX_BIAS, LEVELS
from ..common.plants.motion import Motion
from ..common.plants.skeleton import Skeleton
from .settings import Settings

MOST_ELEMENTS = 30_000
LENGTH_STEP, LENGTH_STEPS = 0.08, 256


def table_size(count: int) -> tuple[int, int]:
    """Width and height. As powers of two, they put every texel's centre on a half float."""
    bits = (count - 1).bit_length()
    return 1 << (bits + 1) // 2, 1 << bits // 2


def texel_centers(count: int) -> Array:
    """With V up."""
    width, height = table_size(count)
    rows, columns = np.divmod(np.arange(count), width)
    return np.stack([(columns + 0.5) / width, 1 - (rows + 0.5) / height], axis=1)


def index_as_half(indices: Array) -> Array:
    return (indices + INDEX_BIAS).astype(np.uint16).view(np.float16)


def pivot_textures(
    mesh: Mesh, skeleton: Skeleton, motion: Motion, randoms: Array, settings: Settings, target: Target
) -> dict[str, Texture]:
    textures = {
        "position": _table(skeleton.pivots, index_as_half(skeleton.parents), Content.POSITION),
        "axis": _axis_table(skeleton.axes, motion.lengths),
        # The axes' own lengths end at 20 m, and are too coarse to keep a twig on its branch.
        "motion": _table(np.stack([motion.lengths, motion.gaits, motion.gives], axis=1), skeleton.levels),
    }
    if settings.other_axes or settings.bounding_box:
        along = [skeleton.along(mesh, axis) for axis in range(3)]
        low, high = (np.stack([sign * skeleton.farthest(sign * each) for each in along], axis=1) for sign in (-1, 1))
        if settings.other_axes:
            textures |= {f"axis_{'xyz'[axis]}": _axis_table(skeleton.frames[:, axis], high[:, axis]) for axis in (1, 2)}
        if settings.bounding_box:
            centers = skeleton.pivots + np.einsum("ea,eaj->ej", (low + high) / 2, skeleton.frames)
            require_halves(diameters := np.linalg.norm(high - low, axis=1), target)
            unit = target.conventions.units_per_metre
            textures["box_center"] = _table(centers, diameters * unit, Content.POSITION)
            textures["box_size"] = _table((high - low) * unit, np.ones(skeleton.count))
    if settings.details:
        orders = np.argsort(np.argsort(skeleton.orders, kind="stable"))
        values = np.stack([skeleton.levels, randoms, skeleton.levels / (LEVELS - 1)], axis=1)
        textures["details"] = _table(values, index_as_half(orders))
    return textures


def _axis_table(axes: Array, lengths: Array) -> Texture:
    # Less a hair, so that a length of just 2 m does not become 2.08.
    steps = np.ceil(lengths / LENGTH_STEP - 1e-4).clip(1, LENGTH_STEPS)
    return Texture(to_bytes(_laid_out(axes / 2 + 0.5, steps / LENGTH_STEPS)), Content.MESH_NORMAL, TABLE)


def _table(rgb: Array, alpha: Array, content: Content = Content.DATA) -> Texture:
    """Points keep their digits until they are in the target's unit."""
    pixels = _laid_out(rgb, alpha)
    return Texture(pixels if content == Content.POSITION else pixels.astype(np.float16), content, TABLE)


def _laid_out(rgb: Array, alpha: Array) -> Array:
    """Texels past the last element repeat the first."""
    width, height = table_size(len(rgb))
    texels = np.column_stack([rgb, alpha.astype(np.float64)])
    return np.concatenate([texels, np.repeat(texels[:1], width * height - len(rgb), axis=0)]).reshape(height, width, 4)
