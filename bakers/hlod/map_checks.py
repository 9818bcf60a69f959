"""Holds the texels of the HLOD's and the proxy's maps against fresh rays at the source.

The rays are not the bake's: they start at a fixed height, over texels that can be seen from outside.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.channels import ALPHA_CUT, Channel
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh
from ...core.raster import nearest_triangles, pixel_points
from ...core.rays import Hits, Rays
from ...core.texture import green_flipped, to_floats, to_rgba, to_srgb
from ...core.views import Views, axes_toward, spread_directions
from ...scene.capture import CHECK_SEED, Capture
from ...scene.model import Model
from ..common.fitting.gauge import Gauge
from ..common.fitting.maps import CHANNELS, MAPS, SAMPLES, Occluder, occluder_of
from ..common.fitting.subject import thinned
from ..common.fitting.texels import Points, barycentric, barycentric_in_space, texel_width
from ..common.misreadings import is_upside_down, misreading
from ..stored import Stored
from .kit import modules_of
from .measures import PROXY_MAPS, piece_of_part

VIEWS, SIDE, PROBES, LEAST_PROBES = 8, 64, 4096, 32
DEPTH = 0.04
"""As a share of the diagonal: how high the rays start, and how deep a hit may be that is the texel's own surface."""
TRUSTED = 0.7
"""The share of the texels that count. At the rest, a ray may meet another surface than the bake's did."""
POINTS = 2000
MISFIT = 0.5
"""How far a last LOD may be from its source, as a share of that one's diagonal."""
MOST_OCCLUDED = 4
"""For so many modules, occlusion is found again."""


@dataclass(frozen=True)
class Probes:
    """The centres of some texels."""

    points: Points
    at: tuple[Array, Array]
    """Their rows and columns."""
    rays: Rays


def maps_match(stored: Stored, mesh: Mesh, ids: Array, piece_ids: Array, model: Model) -> Iterator[Finding]:
    """`ids` are the triangles'. Copies share their texels, so each module is tried where it stood for the bake."""
    modules, of_part = modules_of(model), piece_ids[piece_of_part(model)]
    owners, middles, parts = np.full(len(ids), -1), mesh.positions[mesh.triangles].mean(axis=1), []
    sizes = np.array([np.linalg.norm(np.ptp(module.triangles, axis=(0, 1))) for module in modules])
    for number, module in enumerate(modules):
        copy = int(abs(module.placements - np.eye(4)).sum(axis=(1, 2)).argmin())
        if not np.allclose(module.placements[copy], np.eye(4), atol=1e-3):
            continue  # It was mirrored, and its material may follow the world's axes.
        own, slack = np.flatnonzero(ids == of_part[module.parts[copy]]), 0.01 * sizes[number]
        low, high = module.triangles.min(axis=(0, 1)) - slack, module.triangles.max(axis=(0, 1)) + slack
        owners[own[((middles[own] >= low) & (middles[own] <= high)).all(axis=1)]] = number
        parts += module.model.parts
    if (is_tried := owners >= 0).any():
        owners, own = owners[is_tried], mesh.picked(is_tried)
        source = thinned(np.concatenate(list(replace(model, parts=parts).triangles())))
        distance = Gauge(source, POINTS, turn=1.0).error(own.positions[own.triangles])
        yield at_most(
            "distance", "its distinct pieces' from their sources, in metres, is", distance, MISFIT * sizes.max()
        )
        probes = _probes(own, stored.settings.size, sizes[owners])
        shading = [
            (module.triangles, owners[probes.points.triangle] == number) for number, module in enumerate(modules)
        ]
        shading.sort(key=lambda each: -each[1].sum())
        yield from _texels_match(stored, MAPS, probes, replace(model, parts=parts), shading[:MOST_OCCLUDED])


def proxy_maps_match(stored: Stored, proxy: Mesh, hlod: Mesh, model: Model) -> Iterator[Finding]:
    """Its occlusion came from a shell that is not kept. The HLOD's is only like it."""
    sizes = np.full(len(proxy.triangles), np.linalg.norm(np.ptp(proxy.positions, axis=0)))
    probes = _probes(proxy, stored.settings.proxy_size, sizes)
    shading = [(hlod.positions[hlod.triangles], np.ones(len(probes.points.triangle), bool))]
    yield from _texels_match(stored, PROXY_MAPS, probes, model, shading)


def _probes(mesh: Mesh, side: int, sizes: Array) -> Probes:
    """`sizes` are the diagonals of what each triangle stands for."""
    corners, uv = mesh.positions[mesh.triangles].astype(np.float64), next(iter(mesh.uvs.values())).astype(np.float64)
    views = Views.tight(mesh.positions, spread_directions(VIEWS, lowest=-0.2, turn=1.0), SIDE)
    depths, nearest = nearest_triangles(corners, views)
    seen = np.argwhere(nearest >= 0)
    view, row, column = seen[np.random.default_rng(0).permutation(len(seen))[:PROBES]].T
    triangle, places = nearest[view, row, column], pixel_points(views, view, row, column, depths[view, row, column])
    texels = np.floor(side * np.einsum("ni,nij->nj", barycentric_in_space(corners[triangle], places), uv[triangle]))
    shares = barycentric(uv, triangle, (texels + 0.5) / side)
    is_kept = (shares >= 0).all(axis=1) & ((texels >= 0) & (texels < side)).all(axis=1)
    points, (x, y) = Points(mesh, triangle[is_kept], shares[is_kept].astype(np.float32)), texels[is_kept].astype(int).T
    outward = points.face_normals
    starts = points.positions + outward * DEPTH * sizes[points.triangle, None]
    return Probes(
        points, (side - 1 - y, x), Rays(starts, -outward, axes_toward(outward)[:, 0] * texel_width(mesh, side))
    )


def _texels_match(
    stored: Stored, roles: Sequence[str], probes: Probes, model: Model, shading: Sequence[tuple[Array, Array]]
) -> Iterator[Finding]:
    """`shading` gives triangles, and the probes that they occlude. A second try shows how close the texels can be."""
    if len(probes.points.triangle) < LEAST_PROBES:
        return
    capture, positions = Capture(model, CHANNELS, CHECK_SEED), probes.points.positions
    tries = capture.shoot(probes.rays, SAMPLES), capture.shoot(probes.rays, SAMPLES)
    color, normal, mask = (to_rgba(stored.baked.textures[role].pixels[probes.at][None]) for role in roles)
    normal = normal if stored.target.conventions.green_up else green_flipped(normal)
    depths, lifts = (
        np.linalg.norm(each - positions, axis=1) for each in (tries[0].values[Channel.POSITION], probes.rays.origins)
    )
    is_hit = (tries[0].coverage > 0.99) & (tries[1].coverage > 0.99) & (depths < lifts)
    occluders = [(occluder_of(thinned(triangles)), is_own) for triangles, is_own in shading if is_own.any()]
    truths, agains = (_as_texels(stored, probes.points, hits, occluders) for hits in tries)
    # No normal map can turn a normal to the back of the mesh's own.
    is_hit &= truths[1][:, 2] > 0.6
    if is_hit.sum() < LEAST_PROBES:
        return
    if (drawn := np.mean(to_floats(color)[0, is_hit, 3] >= ALPHA_CUT)) < TRUSTED:
        yield Finding(
            f"{roles[0]} alpha", False, f"only {drawn:.0%} of the texels over the source's surface are opaque"
        )
    for role, *values in zip(
        roles, (to_floats(each[0, :, :3]) for each in (color, normal, mask)), truths, agains, strict=True
    ):
        found, truth, again = (each[is_hit] for each in values)
        mirrored = to_floats(stored.baked.textures[role].pixels[::-1][probes.at][is_hit, 0])
        mistake = "it is upside down" * is_upside_down(found[:, 0], mirrored, truth[:, 0])
        if role == "proxy_mask":
            truth[:, 0] = np.nan
        if mistake := mistake or misreading(found, truth):
            yield Finding(role, False, f"against the source, it looks as if {mistake}")
        else:
            gap, noise = (_usual(np.nanmean(abs(each - truth), axis=1)) for each in (found, again))
            yield at_most(role, "its usual difference from the source is", gap, 1.5 * noise + 0.012)


def _as_texels(stored: Stored, points: Points, hits: Hits, occluders: list[tuple[Occluder, Array]]) -> list[Array]:
    normals, occlusion = normalized(hits.values[Channel.NORMAL]), np.full((len(hits.coverage), 1), np.nan)
    for occluder, is_own in occluders:
        occlusion[is_own, 0] = occluder(hits.values[Channel.POSITION][is_own], normals[is_own])
    tilts = np.einsum("nij,nj->ni", np.linalg.pinv(np.stack(points.frames(stored.target), axis=-1)), normals)
    mask = np.hstack([occlusion, hits.values[Channel.ROUGHNESS], hits.values[Channel.METALLIC]])
    return [each.clip(0, 1) for each in (to_srgb(hits.values[Channel.COLOR]), normalized(tilts) / 2 + 0.5, mask)]


def _usual(errors: Array) -> float:
    return float(np.sort(errors)[: round(TRUSTED * len(errors))].mean())
