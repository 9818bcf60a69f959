"""Simulates the break, from the impact until the shards lie on the floor."""

import math
from dataclasses import replace

import numpy as np

from ...core.arrays import Array, blocks
from ...core.errors import InputError
from ...core.progress import Progress
from ...core.rotations import IDENTITY, continuous, from_matrices, inverted, multiplied, rotated
from ...scene.rigid_bodies import Bodies, World, simulate
from .hulls import hulls_of
from .impact import GRAVITY, Impact, thrown
from .poses import MOST_POSES, Poses
from .settings import MOST_FRAMES, Settings
from .shards import Shards

RADIUS = 1.0
"""Bullet is tuned for bodies of about this size, so the shards are scaled to it, with gravity."""
MARGIN, STEP = 0.015, 0.35
DAMPING = ((1.0, 0.02, 0.2), (2.5, 2.5, 12.0))
"""A time, and how fast speed and spin then decay. The unit of time is the longest flight."""
USUAL, LONGEST = 2.5, 10
"""How long a heap takes to come to rest, in the same unit."""
CREEP = 0.06
"""Bullet's friction lets a heap creep for ever. It is at rest below this share of sqrt(gravity * radius)."""
STILL = 0.02
"""Of a usual shard's radius. One that stays this near to its last place does not move at all."""
CALM_FRAMES = 6


def floor_of(points: Array, settings: Settings) -> float:
    return float(points[:, 2].min()) - settings.height


def fallen(shards: Shards, impact: Impact, settings: Settings, fps: float, seed: int, progress: Progress) -> Poses:
    scale, floor = RADIUS / float(np.median(shards.radii)), floor_of(shards.mesh.positions, settings)
    origin, hulls = np.append(shards.pivots.mean(axis=0)[:2], floor), hulls_of(shards, MARGIN / scale)
    velocities, spins = thrown(shards, impact, settings.strength, fps, np.random.default_rng([seed, 1]))
    weights = np.where(abs(shards.volumes) > 0, abs(shards.volumes), shards.radii**3)
    masses = np.clip(weights / np.median(weights), 0.1, 10)  # The solver cannot stack bodies that differ by more.
    places, points = (shards.pivots - origin) * scale, [each * scale for each in hulls.points]
    bodies = Bodies(points, places, hulls.rotations, masses, velocities * scale, spins, hulls.entangled)
    drop, fastest = float(shards.mesh.positions[:, 2].max()) - floor, float(np.linalg.norm(velocities, axis=1).max())
    landing = (fastest**2 + 2 * GRAVITY * max(drop, 0.25 * shards.size)) ** 0.5
    flight = (fastest + landing) / GRAVITY
    # A step may neither carry a shard far into another, nor let gravity press it in.
    steps = max(landing * scale / (STEP * RADIUS), 20 * (GRAVITY * scale / RADIUS) ** 0.5)
    substeps = min(max(math.ceil(steps / fps), 4), 120)
    # Rubble grinds to a halt, where perfect hulls would rock and roll on.
    damping = [(flight * time, *(1 - np.exp(-np.array(rates) / flight))) for time, *rates in DAMPING]
    world = World(fps, GRAVITY * scale, substeps, MARGIN, settings.friction, settings.bounce, damping)
    most = settings.frames or _most_frames(flight * fps, shards.count)
    watch = _Watch(shards.radii * scale, CREEP * (world.gravity * RADIUS) ** 0.5 / fps, USUAL * flight * fps, progress)
    matrices = simulate(bodies, world, most, watch.is_calm)
    rotations = continuous(multiplied(from_matrices(matrices[..., :3, :3]), inverted(hulls.rotations)))
    poses = Poses(fps, matrices[..., :3, 3] / scale + origin - shards.pivots, rotations, np.ones(matrices.shape[:2]))
    poses.offsets[0], poses.rotations[0] = 0, IDENTITY
    poses = _on_floor(poses if len(poses) == settings.frames else _settled(poses, shards.radii), shards, floor)
    return poses.picked(np.minimum(np.arange(settings.frames or len(poses)), len(poses) - 1))


def require_short_fall(points: Array, shards: int, settings: Settings, fps: float) -> None:
    """Before the cutting, by the drop alone."""
    if not settings.frames:
        _most_frames((2 * (float(points[:, 2].max()) - floor_of(points, settings)) / GRAVITY) ** 0.5 * fps, shards)


def _most_frames(flight: float, shards: int) -> int:
    """For a clip that goes on until all is at rest. `flight` is in frames."""
    room = min(MOST_FRAMES, MOST_POSES // shards) - CALM_FRAMES
    if USUAL * flight > room:
        raise InputError(
            f"Its {shards:,} shards need about {USUAL * flight:,.0f} frames to come to rest, and the limit for so many "
            f"is {room:,}. Lower --height, --shards or the frame rate, or end the clip sooner with --frames."
        )
    return min(math.ceil(LONGEST * flight) + CALM_FRAMES, room)


class _Watch:
    def __init__(self, radii: Array, creep: float, usual: float, progress: Progress) -> None:
        self.radii, self.creep, self.usual, self.progress = radii, creep, usual, progress
        self.seen: list[Array] = []

    def is_calm(self, matrices: Array) -> bool:
        self.seen.append(matrices)
        self.progress.report(1 - 0.2 ** (len(self.seen) / self.usual))
        changes = np.linalg.norm(np.diff(self.seen[-1 - CALM_FRAMES :], axis=0), axis=2)
        steps = changes[..., 3] + self.radii * changes[..., :3].max(axis=-1)
        allowed = self.creep * max(len(self.seen) / self.usual, 1) ** 2  # A large heap always has one that slips.
        return len(steps) == CALM_FRAMES and bool(steps.mean(axis=0).max() < allowed)


def _settled(poses: Poses, radii: Array) -> Poses:
    """The last frames slow down to a stop, and each shard stays put once it only creeps."""
    last, slowed = len(poses) - 1, min(CALM_FRAMES, len(poses) - 1)
    ending = last - slowed * np.linspace(1, 0, 2 * slowed + 1) ** 2
    eased = poses.at(np.append(np.arange(last - slowed), ending) / poses.rate)
    strays = eased.distances(eased.picked(slice(-1, None)), radii) > STILL * np.median(radii)
    stops = np.where(strays.any(axis=0), len(eased) - strays[::-1].argmax(axis=0), 0)
    return eased.picked((np.minimum(np.arange(len(eased))[:, None], stops), np.arange(len(radii))))


def _on_floor(poses: Poses, shards: Shards, floor: float) -> Poses:
    """A hull is a little smaller than its shard, and a fast one dips in before it is stopped."""
    offsets = poses.offsets.copy()
    offsets[..., 2] += np.maximum(floor - lowest_points(poses, shards.pivots, shards.points), 0)
    return replace(poses, offsets=offsets)


def lowest_points(poses: Poses, pivots: Array, points: list[Array]) -> Array:
    """(samples, shards), from each one's points about its pivot."""
    ups = rotated(np.array([0.0, 0.0, 1.0]), inverted(poses.rotations))

    def lowest(index: int) -> Array:
        own = points[index]
        return np.concatenate(
            [(ups[batch, index] @ own.T).min(axis=1) for batch in blocks(len(ups), (1 << 20) // len(own) + 1)]
        )

    return np.stack([lowest(index) for index in range(len(points))], axis=1) + pivots[:, 2] + poses.offsets[..., 2]
