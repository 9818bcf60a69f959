"""Triangles for a flat region that is known by its outline."""

import bpy  # noqa: F401  # It brings mathutils.
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ...core.arrays import Array, blocks, distinct_rows, normalized
from ...core.groups import connected, group_argmax, members
from ...core.mesh import triangle_areas

PAIRS_AT_ONCE = 1 << 20


def plane_axes(normals: Array) -> Array:
    """(planes, 3, 2): right and up, as seen from the front."""
    right = normalized(np.cross(np.where(abs(normals[:, 2:]) < 0.9, (0, 0, 1), (0, 1, 0)), normals))
    return np.stack([right, np.cross(normals, right)], axis=-1)


def filled(points: Array, edges: Array, regions: Array, normals: Array) -> tuple[Array, Array, Array]:
    """The points with any that crossing edges add, the triangles, and each one's region.

    A region's directed edges, in any order, run anticlockwise about its normal, and clockwise round its holes.
    """
    axes, count = plane_axes(normals), len(points)
    added, triangles, owners = [points], [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for region, own in enumerate(members(regions, len(normals))):
        used, ends = np.unique(edges[own].ravel(), return_inverse=True)
        if len(used) < 3:
            continue
        centre = points[used].mean(axis=0)
        flat = (points[used] - centre) @ axes[region]
        scale = max(float(abs(flat).max()), 1e-30)
        if (
            abs(flat[:-1, 0] * flat[1:, 1] - flat[:-1, 1] * flat[1:, 0]).max() < 1e-12 * scale**2
        ):  # A slit, which gets its faces below.
            continue
        places, sources, faces = _triangulated(flat / scale, ends.reshape(-1, 2))
        is_new = sources < 0
        added.append(centre + places[is_new] * scale @ axes[region].T)
        triangles.append(np.where(is_new, count + np.cumsum(is_new) - 1, used[sources])[faces])
        owners.append(np.full(len(faces), region))
        count += len(added[-1])
    faces, of_face = np.concatenate(triangles), np.concatenate(owners)
    # Points too near for floats to tell apart, or an outline that crosses itself, leave gaps.
    gaps, of_gap = unmatched(
        np.concatenate([edges, edges_of(faces)[:, ::-1]]), np.append(regions, np.repeat(of_face, 3))
    )
    points = np.concatenate(added)
    ears, clipped = _ears(points, gaps, of_gap)
    return points, np.concatenate([faces, ears]), np.append(of_face, of_gap[clipped])


def edges_of(triangles: Array) -> Array:
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def unmatched(edges: Array, regions: Array) -> tuple[Array, Array]:
    """The directed edges that none of their region runs back along, and their regions."""
    if not len(edges):
        return edges, regions
    rows = np.stack([np.minimum(*edges.T), np.maximum(*edges.T), regions], axis=1).astype(np.int32)
    firsts, same = distinct_rows(rows)
    surplus = np.bincount(same, np.sign(edges[:, 1] - edges[:, 0])).astype(int)
    left, signs = (np.repeat(each, abs(surplus), axis=0) for each in (rows[firsts].astype(int), surplus))
    return np.where(signs[:, None] > 0, left[:, :2], left[:, 1::-1]), left[:, 2]


def onward_edges(edges: Array, regions: Array) -> Array:
    """For each directed edge of some loops, the one that follows it."""
    onward = np.empty(len(edges), int)
    onward[np.lexsort((edges[:, 1], regions))] = np.lexsort((edges[:, 0], regions))
    return onward


def _ears(points: Array, edges: Array, regions: Array) -> tuple[Array, Array]:
    """Closes loops by cutting off the smallest ear of each, again and again. Also gives an edge of each ear."""
    onward, starts, is_left = onward_edges(edges, regions), edges[:, 0], np.ones(len(edges), bool)
    loops, ears = connected(len(edges), np.arange(len(edges)), onward), [np.zeros((0, 3), int)]
    while len(left := np.flatnonzero(is_left & (onward[onward] != np.arange(len(edges))))):
        corners = np.stack([left, onward[left], onward[onward[left]]], axis=1)
        areas = triangle_areas(points[starts[corners]])
        best = group_argmax(loops[left], -areas, len(edges))
        ears.append(corners[best[best >= 0]])
        onward[ears[-1][:, 0]], is_left[ears[-1][:, 1]] = ears[-1][:, 2], False
    found = np.concatenate(ears)
    found = found[(starts[found] != np.roll(starts[found], 1, axis=1)).all(axis=1)]
    return starts[found], found[:, 0]


def _triangulated(points: Array, edges: Array) -> tuple[Array, Array, Array]:
    """Vertices, the point that each was or -1, and the triangles that the edges wind round."""
    vertices, _, faces, sources, *_ = delaunay_2d_cdt(points.tolist(), edges.tolist(), [], 0, 1e-9)
    places, triangles = np.array([each[:] for each in vertices]), np.array(faces, int).reshape(-1, 3)
    outline = points.astype(np.float32).astype(np.float64)[edges]  # As Blender rounded it, or slivers would err.
    middles = places[triangles].mean(axis=1)
    batches = blocks(max(len(middles), 1), max(PAIRS_AT_ONCE // len(edges), 1))
    windings = np.concatenate([_windings(middles[batch], outline) for batch in batches])
    return places, np.array([each[0] if each else -1 for each in sources]), triangles[windings > 0]


def _windings(points: Array, outline: Array) -> Array:
    (ax, ay), (bx, by) = outline.transpose(1, 2, 0)[:, :, None] - points.T[:, :, None]
    is_left, is_rising = ax * by > ay * bx, by > 0
    return (((ay > 0) != is_rising) * (is_left == is_rising) * np.where(is_rising, 1, -1)).sum(axis=1)
