"""Holds a last LOD's files against its source, and against what its record says."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Array, distinct_rows, dots, normalized
from ...core.baked import blender_matrix, target_matrix
from ...core.channels import ALPHA_CUT, Channel
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.mesh import Mesh, area_vectors
from ...core.raster import covered_texels
from ...core.rays import Hits
from ...core.tangents import uv_areas
from ...core.texture import to_srgb
from ...core.views import Views, spread_directions
from ...scene.capture import CHECK_SEED, Capture
from ...scene.merge import merged
from ...scene.model import Model
from ...shading.backends.arrays import evaluate
from ...shading.material import constants
from ..common.fitting.gauge import Gauge
from ..common.fitting.low import welded
from ..common.fitting.maps import CHANNELS, MAPS, SAMPLES, SHALLOW, Occluder, occluder_of, piece_of
from ..common.fitting.pictures import both_sides
from ..common.fitting.subject import thinned
from ..common.fitting.texels import Points
from ..common.misreadings import is_upside_down
from ..common.recorded import only_colors_are_srgb
from ..stored import Stored
from .chain_checks import is_listed, surfaces_are_kept, table_holds
from .shader import MATERIAL

POINTS, TURN = 3000, 1.0
SAMPLING, ROUNDING = 1.35, 0.004
"""Other views see other points, so an error may be this many times the recorded one, and this share of the size."""
PROBES, UV_SIDE = 8192, 1024


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    _require_whole(stored)
    mesh, metrics, settings = stored.mesh_in_blender("mesh"), stored.baked.metrics, stored.settings
    whole = np.concatenate(list(model.triangles()))
    source = thinned(whole)
    count, cap = stored.vertices("mesh"), settings.vertices
    detail = f"the file holds {count}, and {metrics['vertices']} were recorded" + f" under a cap of {cap}" * bool(cap)
    yield Finding("vertices", count == metrics["vertices"] and count <= (cap or count), detail)
    yield only_colors_are_srgb(stored, "color")
    yield _error_holds("error", mesh, metrics["error"], Gauge(source, POINTS, TURN))
    if settings.error:
        yield at_most("goal", "the recorded error in metres is", metrics["error"], settings.error * (1 + 1e-6))
    yield _faces_point_out(mesh, source)
    yield (charts := _charts_lie_apart(mesh))
    if charts.passed:
        yield from _maps_match(stored, mesh, source, model)
    if settings.levels > 1:
        yield from _chain_holds(stored, model, source, whole)


def _require_whole(stored: Stored) -> None:
    baked, size = stored.baked, stored.settings.size
    for role in MAPS:
        if baked.textures[role].pixels.shape not in ((size, size, 3), (size, size, 4)):
            raise InputError(f"{stored.paths[role]} is not {size} pixels square with 3 or 4 channels.")
    if "mesh" not in baked.meshes or not (baked.meshes["mesh"].uvs and baked.meshes["mesh"].has_tangents):
        raise InputError("The bake has no mesh with UVs and tangents. Bake again.")
    rows = baked.documents.get("levels") if stored.settings.levels > 1 else []
    if not isinstance(rows, list) or not all(map(_has_counts, [baked.metrics, *rows])):
        raise InputError("The record lacks a count of vertices or an error. Restore it, or bake again.")


def _has_counts(row: Any) -> bool:
    return isinstance(row, dict) and all(isinstance(row.get(key), int | float) for key in ("vertices", "error"))


def _error_holds(name: str, mesh: Mesh, recorded: float, gauge: Gauge) -> Finding:
    bound = SAMPLING * recorded + ROUNDING * 2 * gauge.views.sphere.radius
    return at_most(
        name, "its distance from the source in metres is", gauge.error(mesh.positions[mesh.triangles]), bound
    )


def _faces_point_out(mesh: Mesh, source: Array) -> Finding:
    """A face agrees with its normals, with its neighbours, and with the source."""
    corners = mesh.positions[mesh.triangles]
    against = int((np.einsum("tj,tcj->tc", area_vectors(corners), mesh.corner_normals()) <= 0).any(axis=1).sum())
    balances = _edge_balances(corners)
    clashes = int((balances > 1).sum()) if _edge_balances(source).max() < 2 else 0  # A sheet may keep its source's.
    views = Views.tight(source.reshape(-1, 3), spread_directions(9, lowest=0.0, turn=TURN), 48)
    own, truth = both_sides(corners, views), both_sides(source, views)
    fronts = np.isfinite(own.depths) & np.isfinite(truth.depths) & ~truth.shows_back
    if balances.any():  # An open mesh may show its back wherever the source has a face on both sides.
        fronts &= both_sides(source[:, ::-1], views).shows_back
    backs = (own.shows_back & fronts).sum() / max(fronts.sum(), 1)
    detail = (
        f"{against} faces oppose their normals, {clashes} edges join faces of opposite winding, and backs show "
        f"on {backs:.0%} of the source's fronts"
    )
    return Finding("faces", not against and not clashes and bool(backs < 0.25), detail)


def _edge_balances(corners: Array) -> Array:
    """How many more faces run along each edge one way than the other: 0 within a surface, and 1 at its border."""
    triangles = welded(corners).triangles
    ends = np.stack([triangles.ravel(), triangles[:, [1, 2, 0]].ravel()], axis=1).astype(np.int32)
    return np.abs(np.bincount(distinct_rows(np.sort(ends))[1], np.sign(ends[:, 1] - ends[:, 0])))


def _charts_lie_apart(mesh: Mesh) -> Finding:
    uv = next(iter(mesh.uvs.values())).astype(np.float64)
    _, rows, columns = covered_texels(uv, UV_SIDE, UV_SIDE)
    shared = len(rows) - np.count_nonzero(np.bincount(rows * UV_SIDE + columns))
    mirrored, outside = int((uv_areas(uv) <= 0).sum()), int((np.abs(uv - 0.5) > 0.5).any(axis=(1, 2)).sum())
    detail = f"{shared} texels of {UV_SIDE}² are used twice, {mirrored} triangles are mirrored, {outside} lie outside"
    return Finding("uvs", not (shared or mirrored or outside), detail)


def _maps_match(stored: Stored, mesh: Mesh, source: Array, model: Model) -> Iterator[Finding]:
    """What the runtime shader gives at some texels, against the source. A second try shows how close they can be."""
    piece = piece_of(mesh, source, stored.settings.size)
    chosen = np.random.default_rng(0).permutation(len(piece.places))[:PROBES]
    points, rays, occluder = piece.points[chosen], piece.rays[chosen], occluder_of(source)
    capture = Capture(model, CHANNELS, CHECK_SEED)
    first, second, drawn = capture.shoot(rays, SAMPLES), capture.shoot(rays, SAMPLES), shaded(stored, points)
    is_near = np.linalg.norm(first.values[Channel.POSITION] - points.positions, axis=1) < 0.9 * SHALLOW * piece.size
    is_hit = (first.coverage > 0.99) & (second.coverage > 0.99) & is_near
    if is_hit.any():
        yield at_least(
            "alpha", "the share of the surface that is drawn is", (drawn["alpha"][is_hit] >= ALPHA_CUT).mean(), 0.97
        )
    truth, again = _comparable(first, occluder), _comparable(second, occluder)
    own = {
        "color": to_srgb(drawn["color"]),
        "normal": drawn["normal"],
        "mask": np.stack([drawn["roughness"], drawn["metallic"]], 1),
        "occlusion": drawn["occlusion"],
    }
    # No normal map can turn a normal to the back of the mesh's own.
    can_match = is_hit & (dots(truth["normal"], points.frames(stored.target)[2]) > 0.2)
    for role in own if can_match.any() else ():
        gap, noise = (float(np.abs(each[role] - truth[role])[can_match].mean()) for each in (own, again))
        slack = 1.5 if role == "occlusion" else 1.0  # It follows a texel's few hits, and the depth maps' own pixels.
        yield at_most(role, "its mean difference from the source is", gap, slack * (1.5 * noise + 0.012))
    # A nearly convex piece has too little occlusion for the bound above to tell.
    mirrored = stored.baked.textures["mask"].pixels[::-1, :, 0].ravel()[piece.places[chosen]]
    if is_upside_down(*(each[can_match] for each in (own["occlusion"], mirrored, truth["occlusion"]))):
        yield Finding("mask's rows", False, "against the source, it looks as if it is upside down")


def _comparable(hits: Hits, occluder: Occluder) -> dict[str, Array]:
    return {
        "occlusion": occluder(hits.values[Channel.POSITION], normalized(hits.values[Channel.NORMAL])),
        "color": to_srgb(hits.values[Channel.COLOR]),
        "normal": normalized(hits.values[Channel.NORMAL]),
        "mask": np.hstack([hits.values[Channel.ROUGHNESS], hits.values[Channel.METALLIC]]).clip(0, 1),
    }


def shaded(stored: Stored, points: Points) -> dict[str, Array]:
    """The runtime shader's results at points of the mesh. Both are in Blender's axes."""
    unit = stored.target.conventions.units_per_metre
    frame = (each @ target_matrix(stored.target) / unit for each in points.frames(stored.target))
    uv = points.between(next(iter(points.mesh.uvs.values()))) * (1, -1) + (0, 1)
    live = {"position": points.positions, "uv": uv, "uv_dx": 0 * uv, "uv_dy": 0 * uv}
    live |= dict(zip(("tangent", "bitangent", "normal"), frame, strict=True))
    maps = {f"{role}_map": stored.sampler(role) for role in MAPS}
    drawn = evaluate(MATERIAL.surface, constants(stored.target, maps | live))
    return drawn | {"normal": drawn["normal"] @ blender_matrix(stored.target) * unit}


def _chain_holds(stored: Stored, model: Model, source: Array, whole: Array) -> Iterator[Finding]:
    yield table_holds(stored, float(np.linalg.norm(np.ptp(source, axis=(0, 1)))))
    if is_listed(stored):
        yield from surfaces_are_kept(stored, merged(model).mesh)
        gauge, levels = Gauge(whole, POINTS, TURN), stored.baked.chains["chain"].levels
        for level, (mesh, row) in enumerate(zip(levels, stored.baked.documents["levels"], strict=True)):
            yield _error_holds(f"level {level}", mesh.transformed(blender_matrix(stored.target)), row["error"], gauge)
