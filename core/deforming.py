"""Poses a skinned mesh as an engine does: morphs first, and then a weighted sum of the bones' matrices."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .arrays import Array, normalized
from .mesh import Mesh
from .rotations import about, to_matrices
from .skin import Skin


def deformed(mesh: Mesh, pose: Array | None = None, morphs: Mapping[str, float] | None = None) -> Mesh:
    """`pose` is (bones, 4, 4): what each bone does to its vertices. A morph that is left out has its own weight."""
    if not (skin := mesh.skin):
        return mesh
    used = [(each, weight) for each in skin.morphs if (weight := (morphs or {}).get(each.name, each.weight))]
    nothing = np.zeros(mesh.positions.shape, np.float32)
    positions = sum((each.offsets * weight for each, weight in used), mesh.positions)
    normals = mesh.corner_normals() + sum((each.normals * weight for each, weight in used), nothing)[mesh.triangles]
    matrices = vertex_matrices(skin, pose)

    def turned(vectors: Array) -> Array:
        return normalized(np.einsum("tcij,tcj->tci", matrices[:, :, :3][mesh.triangles], vectors))

    tangents = mesh.tangents
    return replace(
        mesh,
        positions=np.einsum("vij,vj->vi", matrices[:, :, :3], positions) + matrices[:, :, 3],
        normals=turned(normals),
        tangents=None if tangents is None else np.dstack([turned(tangents[..., :3]), tangents[..., 3]]),
        skin=None,
    )


def vertex_matrices(skin: Skin, pose: Array | None) -> Array:
    """(vertices, 3, 4)."""
    if pose is None or not skin.names:
        return np.broadcast_to(np.eye(4)[:3], (len(skin.joints), 3, 4))
    columns = zip(skin.joints.T, skin.weights.T, strict=True)
    return sum((pose[joints, :3] * weights[:, None, None] for joints, weights in columns), np.zeros((3, 4)))


def bent_pose(skin: Skin, angle: float, seed: int = 0) -> Array:
    """Each bone is turned about its head by this many radians, round a random axis, and takes its children along."""
    axes = normalized(np.random.default_rng(seed).normal(size=(len(skin.names), 3)))
    pose, heads = np.tile(np.eye(4), (len(axes), 1, 1)), skin.rests[:, :3, 3]
    pose[:, :3, :3] = to_matrices(about(axes * angle))
    pose[:, :3, 3] = heads - np.einsum("bij,bj->bi", pose[:, :3, :3], heads)
    for bone in np.flatnonzero(skin.parents >= 0):
        pose[bone] = pose[skin.parents[bone]] @ pose[bone]
    return pose
