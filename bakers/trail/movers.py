"""An object between two samples: where it passed, and whether it passed at all or jumped."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from mathutils import Matrix

from ...core.arrays import Array, blocks, dots
from ...core.motion import Body
from ..common.boxes import POINTS_AT_ONCE, boxes_of

SUDDEN = 3.0
"""A step that is so many times as long as both of its neighbours is a jump."""
MOST_POSES = 8192


class Swept(NamedTuple):
    corners: Array
    """(triangles, 3, 3)."""
    velocities: Array
    """(triangles, 3)."""


class Mover:
    def __init__(self, body: Body, rate: float, per_frame: int, jump_speed: float) -> None:
        self.body, self.rate = body, rate
        self.boxes = boxes_of(body)
        """(samples, 2, 3): its least and greatest corner."""
        self.centres = self.boxes.mean(axis=1)
        if body.is_rigid:
            points = body.shape(0).points
            self.middle = (points.min(axis=0) + points.max(axis=0)).astype(np.float64) / 2
            self.centres = body.matrices[:, :3, :3] @ self.middle + body.matrices[:, :3, 3]
        shown = body.shown & np.isfinite(self.boxes).all(axis=(1, 2))
        was_shown = np.append(False, shown[:-1])
        steps = np.nan_to_num(np.linalg.norm(np.diff(self.centres, axis=0), axis=1)) * (shown & was_shown)[1:]
        self.jumps = np.append(False, _jumps(steps, per_frame, jump_speed / rate))
        self.shown = shown & ~(self.jumps & (np.arange(len(shown)) % per_frame > 0))
        self.joined = shown & was_shown & ~self.jumps
        """For each sample, whether the object came there from where it was at the one before."""

    @property
    def swept_boxes(self) -> Array:
        """Round all that it passes on its way to each sample."""
        before = np.where(self.joined[:, None, None], np.roll(self.boxes, 1, axis=0), self.boxes)
        return np.stack([np.minimum(before, self.boxes)[:, 0], np.maximum(before, self.boxes)[:, 1]], axis=1)

    def swept(self, sample: int, stride: float, ceiling: float) -> Iterator[Swept]:
        """Its triangles that reach under a height, in poses that are at most `stride` apart as seen from above.

        Past the last sample it stands still.
        """
        is_joined = sample < len(self.joined) and self.joined[sample]
        sample = min(sample, len(self.joined) - 1)
        after, triangles = self.body.points(sample), self.body.shape(sample).triangles
        before = self._before(sample, after, triangles) if is_joined else after
        velocities = (after - before) * self.rate
        travels = np.hypot(*(after - before)[:, :2].T) * (np.minimum(before[:, 2], after[:, 2]) < ceiling)
        if not (self.body.is_rigid and is_joined):
            yield from _straight(before, after, velocities, travels / stride, triangles, ceiling)
            return
        step = self.centres[sample] - self.centres[sample - 1]
        # Where a wheel touches the ground it stands still, but it is the wheel that treads.
        is_slower = dots(velocities, velocities) < step @ step * self.rate**2
        velocities[is_slower] = step * self.rate
        shares = _shares(max(float(travels.max()), math.hypot(*step[:2])) / stride)
        for some in blocks(len(shares), max(POINTS_AT_ONCE // len(after), 1)):
            yield _under(self._turned(sample, shares[some]), velocities, triangles, ceiling)

    def _before(self, sample: int, after: Array, triangles: Array) -> Array:
        """Where its faces have changed, all that is known of a vertex is how the whole has moved."""
        before = self.body.points(sample - 1)
        if self.body.shape(sample - 1).triangles is triangles and len(before) == len(after):
            return before
        return after - (self.centres[sample] - self.centres[sample - 1])

    def _turned(self, sample: int, shares: Array) -> Array:
        """It turns about its middle. On straight lines, the vertices of a fast wheel would cut through it."""
        first, last = (Matrix(self.body.matrices[each, :3, :3].tolist()) for each in (sample - 1, sample))
        linear = np.array([last if first == last else first.lerp(last, share) for share in shares.tolist()])
        centres = self.centres[sample - 1] + shares[:, None] * (self.centres[sample] - self.centres[sample - 1])
        return (self.body.shape(0).points - self.middle) @ linear.transpose(0, 2, 1) + centres[:, None]


def _jumps(steps: Array, per_frame: int, longest: float) -> Array:
    """By whole frames, since keys on two frames spread a jump over the samples between them."""
    whole = steps.reshape(-1, per_frame).sum(axis=1)
    beside = np.maximum(np.append(whole[1:], 0), np.append(0, whole[:-1])) if len(whole) > 1 else whole
    return np.repeat((whole > longest * per_frame) | (whole > SUDDEN * beside + 1e-3), per_frame)


def _shares(strides: float) -> Array:
    count = min(max(math.ceil(strides), 1), MOST_POSES)
    return np.arange(1, count + 1) / count


def _straight(
    before: Array, after: Array, velocities: Array, strides: Array, triangles: Array, ceiling: float
) -> Iterator[Swept]:
    """Each vertex goes in a straight line. A foot that stands is drawn once, however fast the other swings."""
    yield _under(after[None], velocities, triangles, ceiling)
    is_fast = strides > 1
    fast = triangles[is_fast[triangles[:, 0]] | is_fast[triangles[:, 1]] | is_fast[triangles[:, 2]]]
    if len(fast):
        used, corners = np.unique(fast, return_inverse=True)
        shares = _shares(float(strides.max()))[:-1, None, None]
        for some in blocks(len(shares), max(POINTS_AT_ONCE // len(used), 1)):
            poses = before[used] + shares[some] * (after[used] - before[used])
            yield _under(poses, velocities[used], corners.reshape(-1, 3), ceiling)


def _under(poses: Array, velocities: Array, triangles: Array, ceiling: float) -> Swept:
    is_low = poses[..., 2] < ceiling
    pose, which = np.nonzero(is_low[:, triangles[:, 0]] | is_low[:, triangles[:, 1]] | is_low[:, triangles[:, 2]])
    corners = triangles.take(which, axis=0)
    return Swept(
        poses.reshape(-1, 3).take(corners + pose[:, None] * poses.shape[1], axis=0),
        velocities.take(corners[:, 0], axis=0),
    )
