"""The source as one solid that can be cut: closed, facing outwards, and with nothing buried in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Array, normalized
from ...core.errors import InputError
from ...core.groups import connected, group_argmax
from ...core.mesh import Mesh, area_vectors, cone_volumes, longest_side
from ...scene.merge import Merged
from ...scene.model import Model
from ...scene.union import united
from .closing import holes_of, lids_of, shell_of
from .columns import Columns
from .layers import BARE, bare_faces, flipped, interpolated, joined, shares_of
from .sheets import backing, spoiled_by_lids

FLAT = 1e-5
"""As a share of the size: an island that is thinner on average encloses nothing."""
RAYS = 128
MOST_PROBES = 20_000
MOST_UNITED = 300_000


@dataclass(frozen=True)
class Solid:
    mesh: Mesh
    """Welded, in doubles. The lids of holes have the slot BARE."""
    islands: Array
    backs: Mesh | None = None
    """The backs and rims that its sheets were given, on the same positions."""

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.mesh.positions, self.mesh.triangles)

    @cached_property
    def summed_volume(self) -> float:
        return float(cone_volumes((self.mesh.positions - self.mesh.positions[0])[self.mesh.triangles]).sum())

    def overlap(self, rays: int = RAYS) -> float:
        return self.columns.stretches(rays, np.random.default_rng(0)).overlap


def closed_solid(model: Model, source: Merged, lids_only: bool) -> Solid:
    """Its islands may still overlap. With `lids_only`, every hole gets a lid, and flat sheets are left out."""
    mesh, size = source.mesh, longest_side(source.mesh.positions)
    shell = shell_of(mesh, size)
    if not len(shell.triangles):
        raise _flat()
    holes = holes_of(mesh.positions, shell.triangles, size)
    points, lids = lids_of(mesh.positions, holes, size)
    outer = flipped(interpolated(mesh, shell.parents), shell.is_flipped)
    whole = joined(replace(outer, positions=points, triangles=shell.triangles), bare_faces(mesh, points, lids))
    if lids_only or holes.is_slit.all():
        return _outwards(whole, size)
    islands, is_lid = _islands(whole), whole.slots == BARE
    areas, is_flat = whole.areas() * ~is_lid, ~_volumes(whole, islands, size)[1]
    if (flat_areas := areas * is_flat[islands]).sum() > areas.sum() / 2:
        raise _open(model.parts[np.bincount(source.owners[shell.parents], flat_areas[~is_lid]).argmax()].name)
    is_sheet = (is_flat | spoiled_by_lids(points[whole.triangles], is_lid, islands, size))[islands]
    if not is_sheet.any():
        return _outwards(whole, size)
    backs = backing(whole, np.flatnonzero(is_sheet & ~is_lid), islands, size)
    kept = replace(interpolated(whole, np.flatnonzero(~(is_sheet & is_lid))), positions=backs.positions)
    return replace(_outwards(joined(kept, backs), size), backs=backs)


def without_overlaps(solid: Solid) -> Solid:
    """Buried faces would show on every cut, and the volume within them would be there twice."""
    mesh = solid.mesh
    if not _overlaps(solid):
        return solid
    if len(mesh.triangles) > MOST_UNITED:
        raise InputError(
            f"Its parts overlap, and it has {len(mesh.triangles):,} triangles. Up to {MOST_UNITED:,} can be joined. "
            "Remesh or decimate it."
        )
    points, triangles, parents = united(mesh.positions, mesh.triangles)
    assert mesh.slots is not None
    is_lid = mesh.slots[parents] == BARE
    own, corners = triangles[~is_lid], mesh.positions[mesh.triangles[parents[~is_lid]]]
    layers = interpolated(mesh, parents[~is_lid], shares_of(points[own], corners))
    # What was inside out comes back turned.
    signs = np.where((area_vectors(points[own]) * area_vectors(corners)).sum(axis=1) < 0, -1, 1).astype(np.float32)
    outer = replace(layers, positions=points, triangles=own, normals=layers.corner_normals() * signs[:, None, None])
    return Solid(joined(outer, bare_faces(mesh, points, triangles[is_lid])), np.zeros(len(triangles), int))


def _overlaps(solid: Solid) -> bool:
    """A scan folds through itself here and there, which does no harm."""
    mesh, least = solid.mesh, 1e-5 if solid.islands.any() else 1e-3
    corners = mesh.positions[mesh.triangles[:: len(mesh.triangles) // MOST_PROBES + 1]]
    vectors = area_vectors(corners)
    areas, outside = np.linalg.norm(vectors, axis=1), normalized(vectors) * FLAT * longest_side(mesh.positions)
    is_buried = solid.columns.windings(corners.mean(axis=1) + outside) > 0
    return bool(areas[is_buried].sum() > least * areas.sum() or abs(solid.overlap()) > least * solid.summed_volume)


def _islands(mesh: Mesh) -> Array:
    labels = connected(len(mesh.positions), mesh.triangles[:, :2].ravel(), mesh.triangles[:, 1:].ravel())
    return np.unique(labels[mesh.triangles[:, 0]], return_inverse=True)[1]


def _volumes(mesh: Mesh, islands: Array, size: float) -> tuple[Array, Array]:
    """Each island's, and whether it encloses anything."""
    corners = mesh.positions[mesh.triangles]
    anchors = corners[group_argmax(islands, islands, islands.max() + 1), 0]
    volumes = np.bincount(islands, cone_volumes(corners - anchors[islands, None]))
    return volumes, abs(volumes) > FLAT * size * np.bincount(islands, mesh.areas())


def _outwards(mesh: Mesh, size: float) -> Solid:
    """An island that faces inwards is a hollow if it lies within another, and else it is inside out."""
    islands = _islands(mesh)
    volumes, is_solid = _volumes(mesh, islands, size)
    if not is_solid.any():
        raise _flat()
    is_inverted = is_solid & (volumes < 0)
    if volumes[abs(volumes).argmax()] < 0:
        is_inverted = _not_hollows(mesh.positions, mesh.triangles[:, ::-1], islands, -volumes) ^ is_solid
    elif is_inverted.any():
        is_inverted = _not_hollows(mesh.positions, mesh.triangles, islands, volumes)
    whole, kept = flipped(mesh, is_inverted[islands]), np.flatnonzero(is_solid[islands])
    if len(kept) < len(islands):
        whole = interpolated(whole, kept)
    return Solid(whole, np.unique(islands[kept], return_inverse=True)[1])


def _not_hollows(points: Array, triangles: Array, islands: Array, volumes: Array) -> Array:
    """The islands with a negative volume that reach out of all those with a positive one."""
    is_negative = (volumes < 0)[islands]
    windings = Columns(points, triangles[~is_negative]).windings(points[triangles[is_negative]].mean(axis=1))
    return np.bincount(islands[is_negative], windings <= 0, len(volumes)) > 0


def _flat() -> InputError:
    return InputError("It is a sheet that encloses no volume, so it cannot be cut. Give it a Solidify modifier.")


def _open(name: str) -> InputError:
    return InputError(
        f"Object {name!r} is open and flat. Most of the source encloses no volume, so it has no inside to cut.\n"
        "Give its sheets a Solidify modifier, or add --close-holes to leave them out."
    )
