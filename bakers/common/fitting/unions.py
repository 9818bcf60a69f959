"""Unions of a few parts: a box for each leg, post or rail, and a box or a collapsed surface for the rest."""

from collections.abc import Iterator

import numpy as np

from ....core.arrays import Array
from ....core.padding import grown
from .decimated import collapsed
from .low import Shape, joined
from .solid import lumps, surface
from .subject import Subject
from .sweeps import box

ROD_WIDTH, ROD_LENGTH = 0.11, 0.12
"""A rod is thinner than the one share of the diagonal, and longer than the other."""
BOX_FILL = 0.8
MOST_PARTS = 12


def unions(subject: Subject, solid: Array, counts: list[int]) -> Iterator[tuple[str, Shape]]:
    """With about these counts of vertices. The largest parts come first."""
    cell = 2 * subject.half / solid.shape
    lengths = np.stack([_run_lengths(solid, axis) * cell[axis] for axis in range(3)])
    parts: list[tuple[float, Shape]] = []
    rest = solid.copy()
    for axis in range(3):
        widths = np.delete(lengths, axis, axis=0).max(axis=0)
        for low, high, part in _parts(rest & (widths < ROD_WIDTH) & (lengths[axis] > 2 * widths)):
            extents = (high - low) * cell
            # A ledge is thin too, but lies against the rest along its length.
            is_free = _touched(part, solid & ~part, axis) < 0.5 * (high - low)[axis]
            if is_free and extents[axis] > max(ROD_LENGTH, 1.5 * np.delete(extents, axis).max()):
                rest &= ~part
                into = np.eye(3)[axis] * 2  # Into whatever it carries.
                parts.append((extents @ np.roll(extents, 1), _box(low - into, high + into, cell, subject)))
    for low, high, part in _parts(rest):
        if part.sum() > BOX_FILL * np.prod(high - low):
            rest &= ~part
            extents = (high - low) * cell
            parts.append((extents @ np.roll(extents, 1), _box(low, high, cell, subject)))
    boxes = [shape for _, shape in sorted(parts, key=lambda each: -each[0])][:MOST_PARTS]
    if rest.sum() < 0.05 * solid.sum():
        for count in range(2, min(len(boxes), counts[0] // 8) + 1):
            yield "union of boxes", joined(boxes[:count])
    elif boxes:
        for body in collapsed(surface(rest, subject), [24, 14, 8]):
            for count in range(1, min(len(boxes), (counts[0] - len(body.positions)) // 8) + 1):
                yield f"union {len(body.positions)}", joined([body, *boxes[:count]])


def _run_lengths(solid: Array, axis: int) -> Array:
    """For each voxel, how many lie in an unbroken row with it."""
    along = np.moveaxis(solid, axis, -1)
    run = np.cumsum(along & ~np.pad(along, ((0, 0), (0, 0), (1, 0)))[..., :-1]).reshape(along.shape)
    return np.moveaxis(np.bincount(run.ravel(), along.ravel())[run] * along, -1, axis)


def _touched(part: Array, others: Array, axis: int) -> int:
    """How many of a part's slices across an axis have other voxels beside them."""
    return int((grown(np.moveaxis(part, axis, 0)) & np.moveaxis(others, axis, 0)).any(axis=(1, 2)).sum())


def _parts(solid: Array) -> Iterator[tuple[Array, Array, Array]]:
    """The largest lumps, each after its bounds."""
    labels = lumps(solid)
    sizes = np.bincount(labels[solid], minlength=1)
    for label in np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes > 3), MOST_PARTS)]:
        places = np.argwhere(part := labels == label)
        yield places.min(axis=0), places.max(axis=0) + 1, part


def _box(low: Array, high: Array, cell: Array, subject: Subject) -> Shape:
    return box(*np.clip(np.array([low, high]) * cell - subject.half, -subject.half, subject.half))
