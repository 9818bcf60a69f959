"""Poses a skinned mesh as an engine does: morphs first, and then a weighted sum of the bones' matrices."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .arrays import Array, normalized
from .mesh import Mesh
from .rotations import about, to_matrices
from .skin import Morph, Skin


def deformed(mesh: Mesh, pose: Array | None = None, morphs: Mapping[str, float] | None = None) -> Mesh:
    """`pose` is (bones, 4, 4): what each bone does to its vertices. A morph that is left out has its own weight."""
    if not (skin := mesh.skin):
        return mesh
    normals, tangents = mesh.corner_normals(), mesh.tangents
    if used := _used_morphs(skin, morphs):
        normals = normals + np.sum([each.normals * weight for each, weight in used], axis=0)[mesh.triangles]
    matrices = _vertex_matrices(skin, pose)
    linear = None if matrices is None else matrices[:, :, :3].astype(np.float32).take(mesh.triangles, axis=0)
    return replace(
        mesh,
        positions=_moved(mesh.positions, used, matrices),
        normals=_turned(normals, linear),
        tangents=None if tangents is None else np.dstack([_turned(tangents[..., :3], linear), tangents[..., 3]]),
        skin=None,
    )


def posed_points(mesh: Mesh, pose: Array | None = None) -> Array:
    """The positions that `deformed` gives, for a fraction of its work."""
    if not (skin := mesh.skin):
        return mesh.positions
    return _moved(mesh.positions, _used_morphs(skin, None), _vertex_matrices(skin, pose))


def _used_morphs(skin: Skin, weights: Mapping[str, float] | None) -> list[tuple[Morph, float]]:
    return [(each, weight) for each in skin.morphs if (weight := (weights or {}).get(each.name, each.weight))]


def _vertex_matrices(skin: Skin, pose: Array | None) -> Array | None:
    """(vertices, 3, 4), if any bone acts."""
    if pose is None or not skin.names:
        return None
    columns = zip(skin.joints.T, skin.weights.T, strict=True)
    return sum((pose[joints, :3] * weights[:, None, None] for joints, weights in columns), np.zeros((3, 4)))


def _moved(points: Array, morphs: list[tuple[Morph, float]], matrices: Array | None) -> Array:
    morphed: Array = sum((each.offsets * weight for each, weight in morphs), points.astype(np.float64))
    return morphed if matrices is None else np.einsum("vij,vj->vi", matrices[:, :, :3], morphed) + matrices[:, :, 3]


def _turned(vectors: Array, linear: Array | None) -> Array:
    return normalized(vectors if linear is None else np.einsum("tcij,tcj->tci", linear, vectors.astype(np.float32)))


def bent_pose(skin: Skin, angle: float, seed: int = 0) -> Array:
    """Each bone is turned about its head by this many radians, round a random axis, and takes its children along."""
    axes = normalized(np.random.default_rng(seed).normal(size=(len(skin.names), 3)))
    pose, heads = np.tile(np.eye(4), (len(axes), 1, 1)), skin.rests[:, :3, 3]
    pose[:, :3, :3] = to_matrices(about(axes * angle))
    pose[:, :3, 3] = heads - np.einsum("bij,bj->bi", pose[:, :3, :3], heads)
    for bone in np.flatnonzero(skin.parents >= 0):
        pose[bone] = pose[skin.parents[bone]] @ pose[bone]
    return pose
