"""Holds a patch's files against each other, against its ground, and against random thinning."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.findings import Finding, at_least, at_most
from ...core.groups import group_max, group_min
from ...core.mesh import Mesh
from ...scene.merge import merged
from ..common.plants.blowing import Wind
from ..common.plants.decoding import vertex_data
from ..common.point_grid import nearest_sites
from ..declaration import Sources
from ..stored import Stored
from .artists import artwork_of
from .card_check import cards_show_the_blades
from .ground import Ground, Square
from .painting import bare, ground_of
from .shader import material

SAMPLE = 3000
"""Of more blades or triangles, a seeded sample is tried."""
LINES = 96
LEAST_RANKED, MANY = 400, 5000
"""With fewer blades than the first, luck decides the largest gap. Up to the second, it has a large say."""


@dataclass(frozen=True)
class Blades:
    """As the files hold them, in Blender's axes and in metres, and in the order of their ranks."""

    of_triangle: Array
    roots: Array
    ranks: Array
    clumps: Array

    @classmethod
    def read(cls, stored: Stored) -> "Blades":
        data = vertex_data(stored)
        ranks, first, labels = np.unique(data["rank"][:, 0], return_index=True, return_inverse=True)
        return cls(labels, data["pivot"][first, 0] @ blender_matrix(stored.target), ranks, data["clump"][first, 0])


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    settings, mesh, blades = stored.settings, stored.mesh_in_blender("mesh"), Blades.read(stored)
    ground, artwork = ground_of(sources, settings), artwork_of(sources, stored.target)
    is_grown = not (artwork and artwork.is_field(settings.source_is))
    period = settings.extent * (is_grown and isinstance(ground, Square))
    yield _blades_decode(stored, mesh, blades, artwork.count if artwork and not is_grown else settings.blades)
    if is_grown:
        yield _roots_are_grounded(blades, ground, sources)
    yield from _map_fits(stored, blades)
    if len(blades.roots) >= LEAST_RANKED:
        is_covered = period > 0 and "density" not in sources.named
        if is_covered and period > 3 * settings.clump_size:
            yield _has_no_seam(blades, period)
        yield _thins_evenly(blades, period, is_covered)
    yield from _only_wind_moves(stored, mesh)
    if settings.cards:
        yield cards_show_the_blades(stored, sources, mesh, blades.roots[blades.of_triangle], period)


def _blades_decode(stored: Stored, mesh: Mesh, blades: Blades, wanted: int) -> Finding:
    """Each has its own rank, one clump, and one pivot that lies at it. Its sway grows with the distance from there."""
    data, labels, count = vertex_data(stored), blades.of_triangle, len(blades.roots)
    if count != wanted:
        return Finding("blades", False, f"it has {count:,} ranks for {wanted:,} blades")
    roots, sway = blades.roots[labels, None], data["sway"]
    is_wrong = (data["clump"] != blades.clumps[labels, None]) | ~((sway > -1e-6) & (sway < 1 + 1e-6))
    is_wrong |= abs(data["rank"] - (labels[:, None] + 0.5) / count) > 1e-6
    is_wrong |= abs(data["pivot"] @ blender_matrix(stored.target) - roots).max(axis=-1) > 1e-5
    offsets = mesh.positions[mesh.triangles] - roots
    distances = np.linalg.norm(offsets, axis=-1)
    tips = group_min(np.repeat(labels, 3), np.where(sway > 0.99, distances, np.inf).ravel(), count)[labels, None]
    is_wrong |= distances < 0.3 * (sway - 0.01) * np.where(np.isfinite(tips), tips, 0)
    sides = np.concatenate([offsets.min(axis=1), -offsets.max(axis=1)], axis=1)
    outside = np.max([group_min(labels, each, count) for each in sides.T], axis=0)
    is_wrong |= (outside > 0.3 * group_max(labels, distances.max(axis=1), count))[labels, None]
    detail = f"{is_wrong.sum():,} of {is_wrong.size:,} corners do not decode to their own blade, of {count:,}"
    return Finding("blades", not is_wrong.any(), detail)


def _roots_are_grounded(blades: Blades, ground: Ground, sources: Sources) -> Finding:
    """On a mesh, by Blender's own ray casting."""
    roots = blades.roots[np.random.default_rng(0).permutation(len(blades.roots))[:SAMPLE]]
    slack = 1e-5 * (1 + float(np.abs(roots).max()))
    if isinstance(ground, Square):
        is_off = (abs(roots) > np.array([0.5, 0.5, 0]) * ground.extent + slack).any(axis=1)
    else:
        mesh = merged(bare(sources.named["ground"])).mesh
        tree = BVHTree.FromPolygons(mesh.positions.tolist(), mesh.triangles.tolist(), all_triangles=True)
        is_off = np.array([tree.find_nearest(root, 10 * slack)[0] is None for root in roots.tolist()])
    is_off |= ground.at(roots[:, :2]).densities <= 0
    share = 100 * float(is_off.mean())
    return at_most("ground", "the percentage of roots that are off the ground, or where it is bare, is", share, 0.2)


def _map_fits(stored: Stored, blades: Blades) -> Iterator[Finding]:
    """Read as the manual says. Every texel of a clump must point at one site, also across the map's edges."""
    shader, pixels = stored.baked.shader, stored.baked.textures["clumps"].pixels
    size, unit = len(pixels), stored.target.conventions.units_per_metre
    center, extent = np.array(shader["map_center"]) @ blender_matrix(stored.target), shader["map_extent"] / unit
    reach = shader["map_reach"] / shader["map_extent"] * size
    if reach < 8:
        return  # Its clumps are too few texels wide to be told apart.
    places = ((blades.roots - center)[:, :2] * (1, -1) / extent + 0.5) * size - 0.5
    columns, rows = np.floor(places).astype(int).T
    around = [pixels[(rows + down) % size, (columns + right) % size, 2] for down in (0, 1) for right in (0, 1)]
    agrees = (abs(np.array(around) - 255 * blades.clumps) < 0.51).any(axis=0)
    yield at_least(
        "clumps", "the share of blades that the map puts into their own clump is", float(agrees.mean()), 0.95
    )
    ways = (pixels[..., :2] / 255 - 0.5) * 2 * reach
    # One texel on, the way to the same site is one texel shorter.
    steps = [abs(np.roll(ways, -1, axis=1 - axis) - ways + np.eye(2)[axis]).max(axis=-1) for axis in (0, 1)]
    across, down = (each < 0.01 + 2.1 * reach / 255 for each in steps)
    if reach < size / 2:  # With only a few clumps, a border between two may happen to run along the whole edge.
        joined = float(min(across[:, -1].mean(), down[-1].mean()))
        yield at_least("map", "along its worse edge, the share of texels whose clump runs on is", joined, 0.25)


def _has_no_seam(blades: Blades, extent: float) -> Finding:
    """How far points are from a root, along lines across the tile. The first line each way is its edge."""
    grid = _grid(LINES, extent)
    gaps = nearest_sites(grid, blades.roots[:, :2], extent, extent / len(blades.roots) ** 0.5)[1].reshape(LINES, LINES)
    lines = np.array([gaps.mean(axis=0), gaps.mean(axis=1)])
    what = "the gaps between roots along its edge, as a multiple of those along a thin line inside, are"
    return at_most("seam", what, float(lines[:, 0].max() / np.quantile(lines, 0.8)), 1.5)


def _thins_evenly(blades: Blades, period: float, is_covered: bool) -> Finding:
    """The gap is the farthest from a kept blade that any place on a covered tile is, or else any blade."""
    roots, quarter = blades.roots[:, :2], blades.ranks < 0.25
    probes = _grid(round(2 * len(roots) ** 0.5), period) if is_covered else roots
    reach = float(np.ptp(roots, axis=0).max()) / len(roots) ** 0.5 + 1e-9

    def gap(kept: Array) -> float:
        return float(nearest_sites(probes, roots[kept], period, reach)[1].max())

    by_chance = np.mean([gap(np.random.default_rng(seed).permutation(quarter)) for seed in range(3)])
    gain = 100 * (1 - gap(quarter) / by_chance) if by_chance else 100.0
    what = "with a quarter kept, the largest gap is smaller than at random, in %, by"
    return at_least("thinning", what, float(gain), 30.0 if len(roots) >= MANY else 15.0)


def _grid(side: int, extent: float) -> Array:
    return (np.mgrid[:side, :side].reshape(2, -1).T / side - 0.5) * extent


def _only_wind_moves(stored: Stored, mesh: Mesh) -> Iterator[Finding]:
    """Through the bake's whole vertex stage, with the viewer too near for any thinning."""
    wind = Wind(stored, material=material(stored.settings, stored.baked))
    wind.inputs["lod_scale"] = 1e9
    chosen = np.random.default_rng(0).permutation(len(mesh.triangles))[:SAMPLE]
    rest, corners = mesh.positions[mesh.triangles[chosen]], chosen[:, None] * 3 + np.arange(3)
    calm, blown = (np.linalg.norm(wind.moved(rest, corners, (x, 0, 0), 10.3) - rest, axis=-1) for x in (0, 1))
    size, length = max(float(np.abs(rest).max()), 1.0), stored.baked.shader["blade_length"]
    what = "with no wind, the most that a corner moves, in millionths of the size, is"
    yield at_most("calm", what, 1e6 * float(calm.max()) / size, 2.0)
    what = "in a strong wind, the most that a corner moves, in blades' lengths, is"
    yield at_least("wind", what, float(blown.max()) / length, 0.005)
