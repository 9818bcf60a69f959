"""Holds the surface of shards that were cut against the source's, at points all over them."""

from collections.abc import Iterator
from dataclasses import replace

import bpy  # noqa: F401  # It brings mathutils.
import numpy as np

from ...core.arrays import Array, distinct_rows, dots, normalized
from ...core.findings import Finding, at_most
from ...core.groups import group_sums, members
from ...core.mesh import Mesh, area_vectors, corner_angles, longest_side, triangle_areas
from ...core.tangents import uv_areas
from ...core.vertex_data import unpacked
from ...scene.materials import exported_name
from ..common.surface_trees import surface_tree
from ..stored import Stored
from .filling import edges_of
from .layers import joined, shares_of
from .listing import Listing
from .marking import RIM_SAMPLES, edge_width_of
from .replaying import Replay
from .shards import SINK
from .solid import Solid

SAMPLES = 3000
NEAR = 2e-5
"""As a share of the size."""
STRAYS = 0.5
"""In percent of the samples. One on a crease may be taken for the face beside it."""


class Surface:
    def __init__(self, mesh: Mesh, solid: Solid) -> None:
        if solid.backs:
            mesh = joined(replace(mesh, positions=solid.backs.positions), solid.backs)
        self.mesh, self.solid, self.size = mesh, solid, longest_side(mesh.positions)
        self.centre = mesh.positions.mean(axis=0)
        self.tree = surface_tree(mesh.positions - self.centre, mesh.triangles)
        self.reach = NEAR * self.size + 2e-7 * float(abs(mesh.positions).max())

    def under(self, corners: Array) -> tuple[Array, Array]:
        """Pairs of one of these triangles and a triangle that it lies on. Doubled faces give several."""
        middles, normals = corners.mean(axis=1) - self.centre, normalized(area_vectors(corners))
        rays = zip(middles.tolist(), (middles - normals * self.reach).tolist(), normals.tolist(), strict=True)
        # The tree's floats misplace the nearest point of a long, thin triangle, but a ray finds it.
        found = (
            [*self.tree.find_nearest_range(middle, self.reach), self.tree.ray_cast(start, normal, 2 * self.reach)]
            for middle, start, normal in rays
        )
        pairs = [(index, hit[2]) for index, hits in enumerate(found) for hit in hits if hit[2] is not None]
        own, beneath = np.array(pairs, int).reshape(-1, 2).T
        faces = normalized(area_vectors(self.mesh.positions[self.mesh.triangles[beneath]]))
        is_level = abs(dots(normals[own], faces)) > 0.99
        return own[is_level], beneath[is_level]


def surface_findings(stored: Stored, replay: Replay, surface: Surface, listing: Listing) -> Iterator[Finding]:
    mesh, drawn = replay.mesh, replay.posed(0.0)
    corners = mesh.positions[mesh.triangles].astype(np.float64)
    areas = triangle_areas(corners)
    spread = (np.arange(SAMPLES) + 0.5) / SAMPLES * areas.sum()
    picks, weights = np.unique(np.searchsorted(np.cumsum(areas), spread).clip(0, len(areas) - 1), return_counts=True)
    samples, beneath = surface.under(corners[picks])
    has_own_uvs = _has_inside_uvs(mesh, picks, areas[picks], stored.settings.inside_tile)
    is_outer = np.bincount(samples, minlength=len(picks)) > 0
    # A lid may lie on a face of the source, and so may a cut on one that is buried.
    wrong = {
        name: 100
        * float(np.average((np.bincount(samples, agrees, len(picks)) == 0) & ~has_own_uvs, weights=weights * is_outer))
        for name, agrees in _agreements(surface.mesh, beneath, drawn, picks[samples], corners[picks[samples]])
        if is_outer.any()
    }
    worst = max(wrong, key=wrong.__getitem__, default="faces")
    yield at_most("outside", f"where its {worst} differ from the source's, in percent", wrong.get(worst, 100), STRAYS)
    is_flat = (drawn.corner_normals()[picks] * normalized(area_vectors(corners[picks]))[:, None]).sum(axis=-1).min(
        axis=1
    ) > 0.999
    unmapped = 100 * float(np.average(~is_outer & ~(has_own_uvs & is_flat), weights=weights))
    yield at_most(
        "inside", "faces that are neither the source's nor flat and evenly mapped, in percent", unmapped, STRAYS
    )
    leans = np.linalg.norm(replay.own_normals - drawn.corner_normals(), axis=-1).max()
    yield at_most("normals", "the shards' own from the whole object's", leans, 2**0.5 * stored.settings.rounding + 0.01)
    yield _sealed(replay, drawn, surface, len(listing.contacts) > 0)
    yield _marked(stored, replay, listing)


def _agreements(source: Mesh, beneath: Array, drawn: Mesh, picks: Array, corners: Array) -> Iterator[tuple[str, Array]]:
    """Corner by corner, since the corners are where neighbours must agree."""
    assert source.slots is not None and drawn.slots is not None
    shares = shares_of(corners, source.positions[source.triangles[beneath]])
    # A face that was turned outwards has its normals turned too.
    cosines = abs((normalized(shares @ source.corner_normals()[beneath]) * drawn.corner_normals()[picks]).sum(axis=-1))
    yield "normals", cosines.min(axis=1) > 0.999
    for kind, wanted, found, width, near in (
        ("UVs", source.uvs, drawn.uvs, 2, 2e-3),
        ("colours", source.colors, drawn.colors, 3, 0.01),
    ):
        for index, (name, values) in enumerate(wanted.items()):
            held = [
                *found.values(),
                *[np.full((len(drawn.triangles), 3, 4), np.inf)] * (len(found) < len(wanted)) * len(wanted),
            ]
            errors = abs(shares @ values[beneath] - held[index][picks][..., : values.shape[-1]])[..., :width]
            yield f"{kind} {name!r}", errors.max(axis=(1, 2)) < near * (1 + np.ptp(values[beneath], axis=1).max(axis=1))
    names = np.array([exported_name(each) if each else "" for each in source.materials])[source.slots[beneath]]
    yield "materials", (names == "") | (names == np.array([each or "" for each in drawn.materials])[drawn.slots[picks]])


def _has_inside_uvs(mesh: Mesh, picks: Array, areas: Array, tile: float) -> Array:
    """Neither stretched nor mirrored."""
    if not mesh.uvs:
        return np.zeros(len(picks), bool)
    return abs(uv_areas(next(iter(mesh.uvs.values()))[picks].astype(np.float64)) * tile**2 / areas - 1) < 0.02


def _sealed(replay: Replay, drawn: Mesh, surface: Surface, has_cuts: bool) -> Finding:
    """At first, the rims of the inside faces lie just below the surface, and all else is in its place."""
    steps = np.linalg.norm(drawn.positions - replay.mesh.positions, axis=1) / surface.size
    sunk = np.flatnonzero(steps > SINK / 2)
    if steps.max() > 1.1 * SINK + surface.reach / surface.size:
        return Finding(
            "whole", False, f"at first, vertices are {1000 * steps.max():.3f} mm per metre from their places"
        )
    tried = sunk[:: len(sunk) // SAMPLES + 1]
    is_in = surface.solid.columns.windings(drawn.positions[tried]) != 0
    is_square = (normalized(replay.seal[tried]) * _outwards(replay, steps <= SINK / 2)[tried]).sum(axis=1) < -0.95
    showing = 100 * float(np.mean(~(is_in & is_square))) if len(sunk) else 100.0 * has_cuts
    return at_most("whole", "corners of inside faces that are not sunk at first, in percent", showing, 20)


def _outwards(replay: Replay, is_outer: Array) -> Array:
    """For each vertex, the mean normal of the outer faces that its shard has there."""
    mesh, corners = replay.mesh, replay.mesh.positions[replay.mesh.triangles]
    places = distinct_rows(np.column_stack([mesh.positions, replay.owners]).astype(np.float32) + np.float32(0))[1]
    shares = normalized(area_vectors(corners))[:, None] * (corner_angles(corners) * is_outer[mesh.triangles])[..., None]
    return normalized(group_sums(places[mesh.triangles].ravel(), shares.reshape(-1, 3), len(places)))[places]


def _marked(stored: Stored, replay: Replay, listing: Listing) -> Finding:
    """The seal tells where inside faces meet outer ones. The mark falls evenly with the distance from there."""
    mesh, width = replay.mesh, edge_width_of(stored.settings.edge_width, listing.radii)
    marks = unpacked(stored.baked.meshes[replay.role], stored.baked.channels, stored.target).get("edge")
    if marks is None:
        return Finding("edges", False, "it has no mark on its broken edges")
    is_rim = np.linalg.norm(replay.seal, axis=1) > SINK / 2 * longest_side(mesh.positions)
    edges = edges_of(mesh.triangles)
    rim, vertices, wrong = edges[is_rim[edges].all(axis=1)], mesh.triangles.ravel(), list[Array]()
    count, tried = len(listing.radii), np.arange(0, len(vertices), len(vertices) // SAMPLES + 1)
    for corners, own in zip(
        members(replay.owners[vertices[tried]], count), members(replay.owners[rim[:, 0]], count), strict=True
    ):
        (starts, ends), found = mesh.positions[rim[own].T], marks.ravel()[tried[corners]]
        wanted = np.clip(1 - _from_segments(mesh.positions[vertices[tried[corners]]], starts, ends) / width, 0, 1)
        coarseness = np.linalg.norm(ends - starts, axis=1).sum() / RIM_SAMPLES / width
        wrong.append(~((found < wanted + 0.01) & (found > wanted - 0.01 - coarseness)))
    return at_most("edges", "corners with a wrong mark, in percent", 100 * float(np.concatenate(wrong).mean()), 3)


def _from_segments(points: Array, starts: Array, ends: Array) -> Array:
    spokes, ways = points[:, None] - starts, ends - starts
    along = np.clip((spokes * ways).sum(axis=-1) / np.maximum(np.square(ways).sum(axis=1), 1e-30), 0, 1)
    return np.linalg.norm(spokes - along[..., None] * ways, axis=-1).min(axis=1, initial=np.inf)
