"""Holds a patch's files against each other, against its ground, and against random thinning."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.baked import Length, blender_matrix
from ...core.findings import Finding, at_least, at_most
from ...core.groups import group_max, group_min
from ...core.mesh import Mesh, longest_side
from ...scene.merge import merged
from ..common.plants.blowing import Wind
from ..common.plants.decoding import vertex_data
from ..common.plants.storing import reach_at
from ..common.point_grid import nearest_sites
from ..common.recorded import margins_are, only_colors_are_srgb, values_are
from ..common.surface_trees import surface_tree
from ..declaration import Sources
from ..stored import Stored
from .artists import Artwork, artwork_of
from .built_in import built_in
from .card_check import cards_hold
from .ground import Ground, Square
from .map_checks import maps_fit
from .painting import bare, ground_of
from .settings import Settings
from .shader import material
from .stand import LAST_SHARE
from .stock import Stock, with_dark_roots
from .stock_checks import blades_are_copies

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
    stock = _stock_of(artwork, is_grown, ground, settings)
    yield only_colors_are_srgb(stored, "cards_color")
    yield from blades_are_copies(stored, mesh, stock)
    yield from _values_suit(stored, mesh, blades, stock, period > 0)
    yield from maps_fit(stored, blades.roots, blades.clumps, period)
    if len(blades.roots) >= LEAST_RANKED:
        is_covered = period > 0 and "density" not in sources.named
        if is_covered and period > 3 * settings.clump_size:
            yield _has_no_seam(blades, period)
        yield _thins_evenly(blades, period, is_covered)
    yield from _only_wind_moves(stored, mesh)
    if settings.cards:
        yield from cards_hold(stored, sources, mesh, blades.roots[blades.of_triangle], period, stock)


def _blades_decode(stored: Stored, mesh: Mesh, blades: Blades, wanted: int) -> Finding:
    """Each has its own rank, one clump, and one pivot that lies at it. Its sway grows with the distance from there."""
    data, labels, count = vertex_data(stored), blades.of_triangle, len(blades.roots)
    if count != wanted:
        return Finding("blades", False, f"it has {count:,} ranks for {wanted:,} blades")
    roots, sway = blades.roots[labels, None], data["sway"]
    is_wrong = (data["clump"] != blades.clumps[labels, None]) | ~((sway > -1e-6) & (sway < 1 + 1e-6))
    is_wrong |= abs(data["rank"] - (labels[:, None] + 0.5) / count) > 1e-6
    if mesh.slots is not None:  # A game draws the first triangles of each material to thin it.
        is_wrong[1:] |= ((np.diff(labels) < 0) & (np.diff(mesh.slots) == 0))[:, None]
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
        tree = surface_tree(mesh.positions, mesh.triangles)
        is_off = np.array([tree.find_nearest(root, 10 * slack)[0] is None for root in roots.tolist()])
    is_off |= ground.at(roots[:, :2]).densities <= 0
    share = 100 * float(is_off.mean())
    return at_most("ground", "the percentage of roots that are off the ground, or where it is bare, is", share, 0.2)


def _values_suit(stored: Stored, mesh: Mesh, blades: Blades, stock: Stock, tiles: bool) -> Iterator[Finding]:
    distances = np.linalg.norm(mesh.positions[mesh.triangles] - blades.roots[blades.of_triangle, None], axis=-1)
    lengths = group_max(blades.of_triangle, distances.max(axis=1), len(blades.roots))
    wanted = {"height": Length(lengths.max()), "blade_length": np.median(lengths), "tiles": int(tiles)}
    wanted |= {"thin_start": Length(stored.settings.thin_start), "thin_least": LAST_SHARE}
    yield values_are(stored, wanted | {name: stock.wind[name] for name in ("blade_gait", "blade_give")}, 0.02)
    widening = np.abs(vertex_data(stored)["spread"] @ blender_matrix(stored.target)).max() / LAST_SHARE
    yield margins_are(stored, {"mesh": reach_at(lengths.max()) + widening})


def _stock_of(artwork: Artwork | None, is_grown: bool, ground: Ground, settings: Settings) -> Stock:
    if not artwork:
        return built_in(settings)[0]
    stock = artwork.as_blades(longest_side(ground.bounds))[0] if is_grown else artwork.as_field().stock
    return stock if artwork.has_colors else with_dark_roots(stock, settings.color_range)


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
    reach = longest_side(roots) / len(roots) ** 0.5 + 1e-9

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
