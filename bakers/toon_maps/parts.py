"""A character's parts: one for each material and role, and more where one material has several colours."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.groups import group_means, members
from ...core.mesh import Mesh
from ...scene.materials import used_nodes
from ..common.characters.looks import Look
from ..common.characters.probing import Probed, Prober, scattered
from ..common.characters.roles import Role
from ..common.fitting.texels import Points
from .colors import tones

MOST_PARTS = 128
"""An ID is a byte that is also the V of its row."""
PROBES, LEAST_PROBES = 12_000, 150
UNLIKE = 0.11
"""Between tones. Closer colours share a part."""
LEAST_SHARE, BLENDED_SHARE = 0.004, 0.02
"""Of a material, that a colour needs for a part of its own; and that one between two other parts' colours does."""
MOST_TILES = 4
"""A texture that repeats more often is a pattern, and its material one part."""


@dataclass(frozen=True)
class Piece:
    """The triangles of one material and one role."""

    material: Any
    look: Look
    role: Role
    triangles: Array
    area: float
    points: Points
    probed: Probed
    """At those points, all of which are on the surface, unless none is."""
    colors: Array
    """Of its parts."""
    first: int
    """The ID of the first of those."""

    @cached_property
    def reads_image(self) -> bool:
        return any(node.type == "TEX_IMAGE" for node in used_nodes(self.material, "EEVEE"))

    @cached_property
    def is_plain(self) -> bool:
        values = np.hstack([self.probed.color, self.probed.finish])
        return not self.reads_image and bool(np.ptp(values, axis=0).max() < 0.004)

    def ids(self, colors: Array) -> Array:
        return self.first + nearest_tones(tones(colors), tones(self.colors))


def require_few_pieces(mesh: Mesh, roles: Array) -> None:
    if (count := len(np.unique(_keys(mesh, roles)))) > MOST_PARTS:
        raise InputError(
            f"Its materials make {count} parts, and a ramp has at most {MOST_PARTS} rows. Join some materials."
        )


def _keys(mesh: Mesh, roles: Array) -> Array:
    """Each triangle's material and role, as one number."""
    assert mesh.slots is not None
    return mesh.slots * len(Role) + roles


def pieces_of(mesh: Mesh, roles: Array, looks: list[Look], prober: Prober, most: int, seed: int) -> list[Piece]:
    keys, labels = np.unique(_keys(mesh, roles), return_inverse=True)
    sets, areas = members(labels, len(keys)), np.bincount(labels, mesh.areas())
    counts = np.maximum(PROBES * areas / max(areas.sum(), 1e-30), LEAST_PROBES).astype(int)
    points = scattered(mesh, sets, counts, seed)
    probed, pieces, first = prober.at(points), [], 0
    for index, own in enumerate(members(labels[points.triangle], len(keys))):
        slot, role = divmod(int(keys[index]), len(Role))
        kept = own[probed.is_there[own]] if probed.is_there[own].any() else own
        seen = _even(probed.picked(kept)) if _is_constant(mesh.materials[slot]) else probed.picked(kept)
        # A face or a head of hair with two shadow colours would look stained.
        splits = role == Role.BODY and not (looks[slot].has_image and is_tiled(mesh, sets[index], looks[slot]))
        room = min(most, MOST_PARTS - first - (len(keys) - index - 1)) if splits else 1
        colors, at = _palette(seen.color, room), Points(mesh, points.triangle[kept], points.shares[kept])
        known = mesh.materials[slot], looks[slot], Role(role), sets[index], float(areas[index])
        pieces.append(Piece(*known, at, seen, colors, first))
        first += len(colors)
    return pieces


def piece_labels(pieces: list[Piece]) -> Array:
    """Each triangle's piece."""
    labels = np.empty(sum(len(each.triangles) for each in pieces), np.intp)
    for index, piece in enumerate(pieces):
        labels[piece.triangles] = index
    return labels


def _is_constant(material: Any) -> bool:
    """Whether it reads no texture, attribute or geometry."""
    sources = (each for each in used_nodes(material, "EEVEE") if each.type.startswith("TEX_") or not each.inputs)
    return all(each.type in ("RGB", "VALUE", "GROUP_INPUT") for each in sources)


def _even(probed: Probed) -> Probed:
    """Where two surfaces cross, a ray may meet the other one."""
    color, finish = (np.broadcast_to(np.median(each, axis=0), each.shape) for each in (probed.color, probed.finish))
    return probed._replace(color=color, finish=finish)


def is_tiled(mesh: Mesh, triangles: Array, look: Look) -> bool:
    if not mesh.uvs:
        return False
    uv = np.ascontiguousarray(next(iter(mesh.uvs.values()))[triangles].reshape(-1, 2).T)
    return bool(max(np.ptp(each, axis=1).max() for each in (uv, look.mapping[:2].T @ uv)) > MOST_TILES)


def nearest_tones(found: Array, centers: Array) -> Array:
    return np.argmin(np.square(centers).sum(axis=1) - 2 * found @ centers.T, axis=1)


def _palette(colors: Array, most: int) -> Array:
    """The commonest colours that are unlike each other, each then moved to the mean of what is nearest to it."""
    found = tones(colors)
    _, firsts, cells = np.unique(np.round(found / (UNLIKE / 2)), axis=0, return_index=True, return_inverse=True)
    counts, candidates, chosen = np.bincount(cells.ravel()), colors[firsts], []
    is_rare = counts < BLENDED_SHARE * len(colors)
    while len(chosen) < most and counts.any() and (not chosen or counts.max() >= max(LEAST_SHARE * len(colors), 4)):
        chosen.append(candidates[counts.argmax()])
        counts[_are_like(candidates, chosen[-1][None]) | (is_rare & _are_like(candidates, _blends(chosen)))] = 0
    return group_means(nearest_tones(found, tones(np.array(chosen))), colors, np.ones(len(colors)), len(chosen))


def _are_like(colors: Array, others: Array) -> Array:
    return np.linalg.norm(tones(colors)[:, None] - tones(others), axis=2).min(axis=1) < UNLIKE


def _blends(colors: list[Array]) -> Array:
    """Of the last with each other one, as a texture's filter makes them along a border."""
    shares = np.linspace(0, 1, 13)[:, None, None] ** np.array([[0.5], [2.0]])
    return (colors[-1] + (np.array(colors) - colors[-1])[:, None, None] * shares).reshape(-1, 3)


def id_bytes(count: int) -> Array:
    """Each ID as the map holds it: the V of its row's middle, so that any shader can hand it straight to the ramp."""
    return np.round((np.arange(count) + 0.5) / count * 255).astype(np.uint8)
