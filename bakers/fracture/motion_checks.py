"""Holds each export's replay against the motion that it stands for, at the frames and between them.

An animation is sampled from the source again. A simulation is not run again, since it takes another course on another
processor: there the exports are held to the poses in the list of shards, to each other, and to the floor.
"""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, blocks
from ...core.findings import Finding, at_most
from ...core.groups import group_argmax
from ...core.mesh import Mesh, longest_side
from ..stored import Stored
from .breaking import Found
from .falling import floor_of
from .listing import Listing
from .poses import APART, Poses, gaps
from .replaying import Replay
from .settings import MOST_FRAMES, Mover

WAYS = np.array([(1, 1.1, 1.2), (1.2, -1, -1.1), (-1.1, 1.2, -1), (-1, -1.1, 1.3)])
"""Each shard is watched at the vertices that reach farthest in these."""
POINTS_AT_ONCE = 1 << 20


def motion_findings(
    stored: Stored, replays: list[Replay], found: Found, listing: Listing, whole: Mesh
) -> Iterator[Finding]:
    """`whole` is what stood on the floor: the source, with any backs that its sheets were given."""
    settings, size = stored.settings, longest_side(found.source.mesh.positions)
    what, wanted = "the listed poses", (listing.poses, listing.times, listing.pivots)
    if found.poses and found.shards:
        yield _landmarks(found.poses, listing)
        times = np.arange(len(found.poses)) / found.poses.rate
        what, wanted = "the source's animation", (found.poses, times, found.shards.pivots)
    errors = {f"the {each.name} export from {what}": _from_poses(each, *wanted) for each in replays}
    if len(replays) == 2 and not found.poses:
        duration = stored.baked.shader["duration"]
        times = np.linspace(0, duration, min(round(abs(duration) * found.motion.fps), MOST_FRAMES) * 3 + 1)
        errors["the bones from the texture"] = _between(replays[0], replays[1], times, len(listing.pivots))
    worst = list(errors)[int(np.argmax(list(errors.values())))]
    yield at_most("replay", f"{worst}, in mm per metre", 1000 * errors[worst] / size, settings.tolerance)
    for replay in replays:
        yield replay.named(_parted(replay, listing, size))
        if not found.poses and settings.motion != Mover.NONE:
            floor = floor_of(whole.positions[whole.triangles.ravel()], settings)
            yield replay.named(_grounded(replay, listing, floor, size, settings.tolerance))


def _landmarks(poses: Poses, listing: Listing) -> Finding:
    is_like = poses.scales.shape[1] == len(listing.radii)
    error = poses.at(listing.times).distances(listing.poses, listing.radii).max() if is_like else np.inf
    return at_most(
        "landmarks", "from the source's animation, in mm per metre of a shard", 1000 * error / listing.radii.max(), 1
    )


def _watched(replay: Replay, count: int) -> Array:
    return np.concatenate([group_argmax(replay.owners, replay.mesh.positions @ way, count) for way in WAYS])


def _from_poses(replay: Replay, poses: Poses, times: Array, pivots: Array) -> float:
    if len(pivots) != replay.owners.max() + 1:
        return np.inf
    watched = _watched(replay, len(pivots))
    points, owners = np.pad(replay.mesh.positions[watched], ((0, 0), (0, 1)), constant_values=1), replay.owners[watched]

    def error(batch: slice) -> float:
        wanted = np.einsum("tvij,vj->tvi", poses.picked(batch).matrices(pivots)[:, owners, :3], points)
        return np.linalg.norm(replay.paths(watched, times[batch]) - wanted, axis=-1).max()

    return float(np.max([error(batch) for batch in blocks(len(times), POINTS_AT_ONCE // 2 // len(watched) + 1)]))


def _between(first: Replay, second: Replay, times: Array, count: int) -> float:
    """By how far each vertex has come, since two that reach equally far may be watched in place of each other."""
    own, other = _watched(first, count), _watched(second, count)
    apart = np.linalg.norm(first.mesh.positions[own] - second.mesh.positions[other], axis=1)
    is_same = apart < 1e-5 * longest_side(first.mesh.positions)
    if is_same.mean() < 0.9:
        return np.inf
    own, other, batches = own[is_same], other[is_same], blocks(len(times), POINTS_AT_ONCE // len(own) + 1)
    return float(
        np.max(
            [
                np.linalg.norm(first.paths(own, times[each]) - second.paths(other, times[each]), axis=-1).max()
                for each in batches
            ]
        )
    )


def _parted(replay: Replay, listing: Listing, size: float) -> Finding:
    """Once all the shards that will part have done so, those are drawn as they are, with no seal."""
    time = listing.times[-1:]
    is_apart = gaps(listing.poses, listing.pivots, listing.radii, listing.contacts)[-1] > 1.1 * APART * size
    sealed = np.flatnonzero(is_apart[replay.owners] & replay.seal.any(axis=1))
    if not len(sealed):
        return Finding("parting", True, "no shard with a seal leaves its neighbours")
    steps = np.linalg.norm(replay.posed(float(time[0])).positions[sealed] - replay.paths(sealed, time)[0], axis=1)
    left = 100 * steps.sum() / np.linalg.norm(replay.seal[sealed], axis=1).sum()
    return at_most("parting", "seal that is left on parted shards at the end, in percent", left, 10)


def _grounded(replay: Replay, listing: Listing, floor: float, size: float, tolerance: float) -> Finding:
    lowest = min(float(replay.posed(time).positions[:, 2].min()) for time in listing.times[::-2])
    unsealed = float(np.linalg.norm(replay.seal, axis=1).max())
    return at_most(
        "floor", "depth below it, in mm per metre", 1000 * max(floor - lowest - unsealed, 0) / size, tolerance
    )
