"""Holds each export's files against the source: the shards' volume, their surface, and their motion."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_most
from ...core.groups import group_max
from ...core.mesh import Mesh, longest_side
from ..common.corner_rows import stray_layer
from ..common.kept_mesh import mesh_is_kept
from ..common.recorded import margins_are, numbers, only_colors_are_srgb, values_are
from ..declaration import Sources
from ..stored import Stored
from .breaking import Found, found_in
from .listing import Listing, read_listing
from .motion_checks import motion_findings
from .poses import reach_of
from .replaying import Replay, replays_of
from .settings import Export
from .shards import masses
from .solid import Solid, closed_solid
from .surface_checks import Surface, surface_findings

RAYS = 512
ROLES = {Export.BOTH: {"mesh", "bones"}, Export.BONES: {"bones"}, Export.OFFSET: {"mesh"}}


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    meshes, settings = stored.baked.meshes, stored.settings
    if meshes.keys() != ROLES[settings.export] or ("bones" in meshes and not meshes["bones"].skin):
        yield Finding("exports", False, f"a mesh or a skin of --export {settings.export} is missing")
        return
    found, listing = found_in(sources.main, settings), read_listing(stored.baked.documents.get("shards"), stored.target)
    solid = None if found.shards else closed_solid(found.motion.model, found.source, settings.close_holes)
    surface, volume = solid and Surface(found.source.mesh, solid), _source_volume(found, solid)
    yield from _recorded(stored, found, listing)
    numbered = []
    for replay in replays_of(stored):
        yield (numbering := replay.named(_numbering(replay, listing, longest_side(found.source.mesh.positions))))
        if not numbering.passed:
            continue
        numbered.append(replay)
        own = surface_findings(stored, replay, surface, listing) if surface else _kept(replay, found)
        yield from (replay.named(each) for each in (_volume(replay, volume, len(listing.pivots)), *own))
    if numbered:
        yield from motion_findings(stored, numbered, found, listing, solid.mesh if solid else found.source.mesh)


def _source_volume(found: Found, solid: Solid | None) -> float:
    """Space that several islands hold counts once. That is measured by rays, where the bake used a Boolean."""
    if solid:
        return solid.summed_volume - (solid.overlap(RAYS // 8) and solid.overlap(RAYS))
    assert found.shards
    return _total(found.source.mesh, found.shards.of_triangle, found.shards.count)


def _total(mesh: Mesh, of_triangle: Array, count: int) -> float:
    return float(abs(masses(mesh.positions[mesh.triangles], of_triangle, count)[0]).sum())


def _volume(replay: Replay, volume: float, count: int) -> Finding:
    total = _total(replay.mesh, replay.of_triangle, count)
    error = 100 * abs(total - volume) / max(volume, 1e-9 * longest_side(replay.mesh.positions) ** 3)
    return at_most(
        "volume", f"{count:,} shards hold {total:.5g} m³, the source {volume:.5g}; error in percent", error, 1
    )


def _numbering(replay: Replay, listing: Listing, size: float) -> Finding:
    """Every triangle has one shard, and every shard its centre of mass for a pivot."""
    mesh, count = replay.mesh, len(listing.pivots)
    is_whole = (replay.owners[mesh.triangles] == replay.of_triangle[:, None]).all()
    if not (is_whole and np.array_equal(np.unique(replay.owners), np.arange(count))):
        return Finding("shards", False, f"its triangles are not numbered as the {count:,} shards of the list")
    if not np.allclose(np.linalg.norm(replay.whole_normals, axis=-1), 1, atol=0.01):
        return Finding("shards", False, "the normals of the whole object are not of unit length")
    volumes, centres = masses(mesh.positions[mesh.triangles], replay.of_triangle, count)
    listed = np.linalg.norm(replay.pivots - listing.pivots[replay.owners], axis=1)
    # Rounding to floats moves the centre of a splinter that has next to no volume.
    central = np.linalg.norm(centres - listing.pivots, axis=1) * (abs(volumes) > 1e-7 * size**3)
    radii = group_max(replay.owners, np.linalg.norm(mesh.positions - replay.pivots, axis=1), count)
    errors = [
        group_max(replay.owners, listed, count),
        central,
        radii - listing.radii,
        (volumes - listing.volumes) / size**2,
    ]
    return at_most(
        "shards", "pivots and sizes from the shards' own, in mm per metre", 1000 * np.abs(errors).max() / size, 1
    )


def _recorded(stored: Stored, found: Found, listing: Listing) -> Iterator[Finding]:
    """A frame of the source may be split evenly, to follow an animation."""
    fps, poses = found.motion.fps, found.poses or listing.poses
    splits = np.clip(
        np.rint(numbers(stored.baked.shader.get("frame_rate")) / fps), 1, poses.rate / fps if found.poses else 1
    )
    duration = found.poses.duration if found.poses else listing.times[-1]
    yield values_are(
        stored, {"shard_count": len(listing.pivots), "frame_rate": splits * fps, "duration": duration}, 1e-5
    )
    yield only_colors_are_srgb(stored)
    if "mesh" in stored.baked.meshes and poses.scales.shape[1] == len(listing.pivots):
        yield margins_are(stored, {"mesh": reach_of(poses, listing.pivots, listing.radii, found.source.mesh.positions)})


def _kept(replay: Replay, found: Found) -> Iterator[Finding]:
    """Shards that were given: the mesh is the source's, and at first it is shaded and sealed as one."""
    assert found.shards
    source, whole = found.source.mesh, found.shards
    yield mesh_is_kept(source, replace(replay.mesh, normals=replay.own_normals))

    drawn, everything = replay.posed(0.0), np.arange(len(replay.mesh.positions))
    seal = (drawn.positions - replay.paths(everything, np.zeros(1))[0])[drawn.triangles]

    def layers(mesh: Mesh, normals: Array, seal: Array) -> dict[str, Array]:
        # The slack is a share of a layer's largest value, and a seal is rounded as a position is.
        return {"positions": mesh.positions[mesh.triangles], "normals": normals, "seals": whole.size + 5 * seal}

    is_shown = np.ones(len(seal), bool) if found.poses is None else found.poses.scales[0][replay.of_triangle] > 0
    held = {name: each[is_shown] for name, each in layers(replay.mesh, drawn.corner_normals(), seal).items()}
    stray = stray_layer(held, layers(source, whole.smooth, whole.seal))
    yield Finding("whole", not stray, f"at first its {stray} show cracks" if stray else "at first it is one surface")
