"""Decides what the shards are and what moves them, and makes both."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import group_argmax
from ...core.motion import Motion
from ...core.progress import Progress
from ...scene.merge import Merged, merged
from .cutting import cut
from .falling import fallen, require_short_fall
from .fitted import Fit, fitted_shards
from .following import DeformsError, followed, islands_of, move_apart, without_stand_in
from .impact import impact_on
from .layers import with_whole_normals
from .marking import shards_of
from .poses import MOST_POSES, Poses
from .refining import refined
from .settings import MOST_SHARDS, USUAL_SHARDS, Mover, Pieces, Settings
from .shards import Shards
from .sites import sites_in
from .solid import closed_solid, without_overlaps

RIGID = 0.1
"""The share of the tolerance by which a shard may deform."""


class Found(NamedTuple):
    """What the source brings."""

    motion: Motion
    source: Merged
    shards: Shards | None
    poses: Poses | None


def tolerance_of(settings: Settings, size: float) -> float:
    """In metres."""
    return settings.tolerance * size / 1000


def found_in(motion: Motion, settings: Settings) -> Found:
    if not motion.bodies:
        raise InputError("There are no faces to bake. Pick objects that have faces and that render.")
    motion = without_stand_in(motion)
    source = merged(motion.model)
    source = replace(source, mesh=with_whole_normals(source.mesh))
    if not np.ptp(source.mesh.positions, axis=0).any():
        raise InputError(f"Object {motion.bodies[0].name!r} has no size. Check its scale.")
    if settings.is_cut:
        return Found(motion, source, None, None)
    is_asked = settings.pieces != Pieces.AUTO or settings.motion == Mover.ANIMATION
    deforms = not all(body.is_rigid for body in motion.bodies)
    if is_asked:
        return _as_given(
            motion, source, settings, settings.pieces == Pieces.ISLANDS or (settings.pieces == Pieces.AUTO and deforms)
        )
    if move_apart(motion):
        return _as_given(motion, source, settings, deforms)
    if deforms:
        try:
            return _as_given(motion, source, settings, by_island=True)
        except DeformsError:  # A character or a flag, which is cut as it first stands.
            return Found(motion, source, None, None)
    if 1 < len(motion.bodies) <= MOST_SHARDS and (fit := Fit(source.mesh, source.owners)).is_snug:
        return Found(
            motion, source, fitted_shards(source.mesh, source.owners, _names(motion, source, source.owners), fit), None
        )
    return Found(motion, source, None, None)


def broken(found: Found, settings: Settings, seed: int, progress: Progress) -> tuple[Shards, Poses]:
    impact = impact_on(found.source.mesh, settings.impact)
    _require_few_poses(settings.shards, settings.frames)
    if settings.shards and settings.motion != Mover.NONE:
        require_short_fall(found.source.mesh.positions, settings.shards, settings, found.motion.fps)
    progress.step(0.0, 0.3, "Cutting")
    shards = found.shards or _cut(found, impact.point, settings, seed)
    _require_few_poses(shards.count, settings.frames)
    if found.poses or settings.motion == Mover.NONE:
        return shards, found.poses or Poses.still(found.motion.fps, shards.count)
    return shards, fallen(shards, impact, settings, found.motion.fps, seed, progress.step(0.3, 1.0, "Simulating"))


def _as_given(motion: Motion, source: Merged, settings: Settings, by_island: bool) -> Found:
    labels = islands_of(motion, source) if by_island else source.owners
    _require_few(int(labels.max()) + 1, "Join the smallest, or bake it in parts.")
    shards = fitted_shards(source.mesh, labels, _names(motion, source, labels), Fit(source.mesh, labels))
    is_still = all(body.is_still for body in motion.bodies)
    if is_still and settings.motion == Mover.ANIMATION:
        frames = f"{motion.frames[0]} to {motion.frames[-1]}"
        raise InputError(f"Nothing moves in frames {frames}. Use --motion simulate, or change --start and --end.")
    if is_still:
        return Found(motion, source, shards, None)
    tolerance = tolerance_of(settings, shards.size)
    poses = followed(motion, source, shards, RIGID * tolerance)
    return Found(motion, source, shards, refined(poses, motion.fps, shards.radii, tolerance))


def _cut(found: Found, impact: Array, settings: Settings, seed: int) -> Shards:
    mesh = found.source.mesh  # The inside needs UVs, even if the outside has none.
    mesh = replace(mesh, uvs=mesh.uvs or {"UVMap": np.zeros((len(mesh.triangles), 3, 2), np.float32)})
    solid = without_overlaps(closed_solid(found.motion.model, replace(found.source, mesh=mesh), settings.close_holes))
    pieces = cut(
        solid, sites_in(solid, settings.shards or USUAL_SHARDS, impact, settings.focus, np.random.default_rng(seed))
    )
    _require_few(len(pieces.cells), "Lower --shards, or join its smallest parts.")
    return shards_of(pieces, settings.edge_width, settings.rounding)


def _require_few_poses(shards: int, frames: int) -> None:
    if shards * frames > MOST_POSES:
        raise InputError(
            f"--frames {frames} of {shards:,} shards are more than the limit of {MOST_POSES:,} in all. Use fewer."
        )


def _require_few(count: int, mend: str) -> None:
    if count > MOST_SHARDS:
        raise InputError(f"It has {count:,} shards, and the limit is {MOST_SHARDS:,}. {mend}")


def _names(motion: Motion, source: Merged, labels: Array) -> tuple[str, ...]:
    """Their objects', with a number where several share one. Engines find bones by name, and cut long ones short."""
    owners = source.owners[group_argmax(labels, labels, int(labels.max()) + 1)]
    plain = [
        re.sub(r"[^\w-]", "_", motion.bodies[owner].name).encode()[:48].decode(errors="ignore") for owner in owners
    ]
    counts = Counter(map(str.casefold, plain))
    return tuple(f"{name}_at{index}" if counts[name.casefold()] > 1 else name for index, name in enumerate(plain))
