"""What deforms a mesh in an engine: bones with their weights, morph targets, and a clip that plays both."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .rotations import from_matrices, in_axes, slerp, to_matrices
from .targets import Target

MOST_HALVINGS = 7


class Keys(NamedTuple):
    """Joined by straight lines, or by arcs if they are quaternions, and held beyond the ends."""

    times: Array
    """In seconds, rising."""
    values: Array
    """(keys, components)."""

    def at(self, times: Array) -> Array:
        places = np.interp(times, self.times, np.arange(len(self.times)))
        before = places.astype(int)
        first, second, shares = self.values[before], self.values[np.ceil(places).astype(int)], places - before
        return slerp(first, second, shares) if first.shape[-1] == 4 else first + (second - first) * shares[:, None]

    def halved_while(self, is_coarse: Callable[["Keys"], Array]) -> "Keys":
        """The same curve, with a key more amid each span that is too coarse, until none is."""
        keys = self
        for _ in range(MOST_HALVINGS):
            middles = ((keys.times[:-1] + keys.times[1:]) / 2)[is_coarse(keys)]
            if not len(middles):
                break
            times = np.union1d(keys.times, middles)
            keys = Keys(times, self.at(times))
        return keys


class Track(NamedTuple):
    """A bone's place within its parent."""

    translation: Keys
    rotation: Keys
    scale: Keys
    slack: float = 1e-4
    """In radians: how far a format that has no quaternions may stray from the rotation."""


@dataclass(frozen=True)
class Clip:
    rate: float
    """Frames a second, for the engines that sample a clip as they import it."""
    duration: float
    tracks: tuple[Track, ...]
    """One for each bone."""
    weights: tuple[Keys, ...] = ()
    """One for each morph."""


@dataclass(frozen=True)
class Morph:
    """What it adds to each vertex at full weight, before the bones act."""

    name: str
    offsets: Array
    normals: Array
    weight: float = 0.0
    """While no clip plays."""


@dataclass(frozen=True)
class Skin:
    names: tuple[str, ...]
    parents: Array
    """Each bone's comes before it, or is -1."""
    rests: Array
    """(bones, 4, 4), in the mesh's space."""
    joints: Array
    """(vertices, up to 8): the bones that move each, the heaviest first. A skin of morphs alone has no bones."""
    weights: Array
    morphs: tuple[Morph, ...] = ()
    clip: Clip | None = None

    def transformed(self, matrix: Array) -> "Skin":
        """As `Mesh.transformed`."""
        turn, whole = matrix / np.linalg.norm(matrix[0]), np.eye(4)
        whole[:3, :3] = matrix.T

        def carried(track: Track) -> Track:
            (times, places), (turning, rotations), (scaling, scales), slack = track
            moved = Keys(times, places @ matrix), Keys(turning, in_axes(rotations, matrix))
            return Track(*moved, Keys(scaling, scales @ np.square(turn)), slack)

        return replace(
            self,
            rests=whole @ self.rests @ np.linalg.inv(whole),
            morphs=tuple(
                replace(each, offsets=each.offsets @ matrix, normals=each.normals @ turn) for each in self.morphs
            ),
            clip=self.clip and replace(self.clip, tracks=tuple(map(carried, self.clip.tracks))),
        )

    def for_file(self, target: Target) -> "Skin":
        """For a source's own bones. Y then runs along each in the file, as it does in clips that Blender exports."""
        turn = np.eye(4)
        if target != Target.UNREAL:  # The others' files have Y up.
            turn[:3, :3] = np.transpose(Target.GLTF.conventions.axes)
        return replace(self, rests=self.rests @ turn)

    def local_rests(self) -> tuple[Array, Array, Array]:
        """Each bone's translation, rotation and scale within its parent."""
        local = np.linalg.inv(np.concatenate([self.rests, np.eye(4)[None]])[self.parents]) @ self.rests
        scales = np.linalg.norm(local[:, :3, :3], axis=1)
        return local[:, :3, 3], from_matrices(local[:, :3, :3] / scales[:, None]), scales

    def deformations(self, times: Array) -> Array:
        """(times, bones, 4, 4): what each bone does to its vertices."""
        if not self.clip:
            return np.broadcast_to(np.eye(4), (len(times), *self.rests.shape))
        channels = zip(*(track[:3] for track in self.clip.tracks), strict=True)
        poses = composed(*(np.stack([keys.at(times) for keys in channel], axis=1) for channel in channels))
        for bone in np.flatnonzero(self.parents >= 0):
            poses[:, bone] = poses[:, self.parents[bone]] @ poses[:, bone]
        return poses @ np.linalg.inv(self.rests)

    def morph_weights(self, times: Array) -> Array:
        """(morphs, times)."""
        rest = [np.full(len(times), each.weight) for each in self.morphs]
        found = [each.at(times)[:, 0] for each in self.clip.weights] if self.clip else rest
        return np.reshape(found, (len(self.morphs), len(times)))


def composed(translations: Array, rotations: Array, scales: Array) -> Array:
    """4x4 matrices that scale, then turn, then move."""
    matrices = np.zeros((*translations.shape[:-1], 4, 4))
    matrices[..., :3, :3] = to_matrices(rotations) * scales[..., None, :]
    matrices[..., :3, 3], matrices[..., 3, 3] = translations, 1
    return matrices
