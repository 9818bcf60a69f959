"""How each blade stands, once its clump has had its say."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, mixed
from ...core.groups import group_means
from ..common.point_grid import nearest_sites
from ..common.ranking import even_order
from .clumps import Clumps, Traits, clumps_on
from .ground import Ground, Square, sown
from .scatter import dealt, relaxed, scattered
from .settings import Settings
from .stock import Stock

TINTS = np.array([(0.42, 0.66, 0.62), (0.72, 0.88, 0.7), (1.0, 0.92, 0.72)])
"""From lush to dry. They only darken, since a vertex colour ends at 1."""
SPLAY = 1.7
"""A blade that is drawn inward leans back out, by this many radians for each of its own lengths that it moved."""
STAYING = 0.3
"""The share of the blades that the pull leaves, so that no bare lanes open between clumps. As many go all the way."""
LAST_SHARE = 0.25
"""The blades that the shader never thins away."""
MOST_RELAXED = 50_000
"""Among more blades, chance leaves such large gaps that the plain order is far better than it already."""
MARGIN = 2.0
"""In clumps: the room around a ground or a field, so that no clump wraps round from one edge to the other."""


class Stand(NamedTuple):
    """One row a blade. Directions on the ground are complex numbers."""

    shapes: Array
    roots: Array
    scales: Array
    turns: Array
    """About Z, in radians, from how its shape stands."""
    leans: Array
    """Towards where it leans, by that many radians."""
    tints: Array
    clumps: Array
    phases: Array
    middles: Array
    """Of its clump."""
    slopes: Array
    """The ground's normal."""


@dataclass(frozen=True)
class _Start:
    """Blades as they would be with no clumps. The traits that a field has in its shapes are not applied again."""

    shapes: Array
    roots: Array
    own: Traits
    tints: Array
    yields: Array
    """How readily each gives in to the pull, from 0 to 1."""
    built_height: Array | float = 0.5


def scattered_stand(
    stock: Stock, weights: Array, ground: Ground, settings: Settings, seed: int
) -> tuple[Stand, Clumps]:
    """In the order of their ranks."""
    random, count = np.random.default_rng(seed), settings.blades
    staying = int(count * STAYING)
    # Those that will stay where they are get an even scatter of their own.
    places = np.concatenate([sown(ground, each, random) for each in (staying, count - staying) if each])
    own = Traits(*random.random((len(Traits._fields), count)))
    tile = ground.extent if isinstance(ground, Square) else 0.0
    clumps = clumps_on(np.zeros(2), tile, settings.clump_size, seed) if tile else _around(places, settings, seed)
    labels, ways = clumps.nearest(places)
    roots = np.column_stack([places, ground.at(places).heights])
    start = _Start(dealt(weights, count, random), roots, own, _tints(own.color, settings), np.linspace(0, 1, count))
    stand = _clumped(start, stock, clumps, labels, np.pad(ways, ((0, 0), (0, 1))), ground, settings, random)
    if tile:
        shift = np.pad(np.floor(stand.roots[:, :2] / tile + 0.5) * tile, ((0, 0), (0, 1)))
        stand = stand._replace(roots=stand.roots - shift, middles=stand.middles - shift)
    is_even = isinstance(ground, Square) and ground.image is None and 64 <= count <= MOST_RELAXED
    return _ranked(stand, seed, tile, _last_blades(stand.roots[:, :2], tile, seed) if is_even else ()), clumps


def field_stand(
    stock: Stock, roots: Array, ground: Ground | None, settings: Settings, seed: int
) -> tuple[Stand, Clumps]:
    """Each shape stands once, at its own root. They draw their lots by place, not by the order of the faces."""
    random, count = np.random.default_rng(seed), len(roots)
    shapes = np.lexsort(np.vstack([stock.headings, roots.T]).round(4))
    roots, lengths = roots[shapes], stock.lengths[shapes]
    clumps = _around(roots[:, :2], settings, seed)
    labels, _ = clumps.nearest(roots[:, :2])
    # A site may lie off the field. The middle of its blades does not, and it has a height.
    ways = group_means(labels, roots, np.ones(count), len(clumps.sites))[labels] - roots
    # What is taller than the range allows, such as a flower, stays that much taller.
    height = (0.5 + np.log2(lengths / np.median(lengths)) / max(2 * settings.height_range, 1e-9)).clip(0, 1)
    own = Traits(height, np.zeros(count), stock.headings[shapes] / (2 * np.pi), np.zeros(count), random.random(count))
    start = _Start(shapes, roots, own, np.ones((count, 3)), random.random(count), height)
    return _ranked(_clumped(start, stock, clumps, labels, ways, ground, settings, random), seed, 0.0), clumps


def _around(places: Array, settings: Settings, seed: int) -> Clumps:
    low, high = places.min(axis=0), places.max(axis=0)
    side = float((high - low).max()) + 2 * MARGIN * settings.clump_size
    return clumps_on((low + high) / 2, side, settings.clump_size, seed)


def _clumped(
    start: _Start,
    stock: Stock,
    clumps: Clumps,
    labels: Array,
    ways: Array,
    ground: Ground | None,
    settings: Settings,
    random: np.random.Generator,
) -> Stand:
    """`ways` lead from each root to the middle of its clump."""
    own, shared = start.own, Traits(*(each[labels] for each in clumps.traits))
    drawn = ways * (settings.pull * ((start.yields - STAYING) / (1 - 2 * STAYING)).clip(0, 1))[:, None]
    roots, slopes = _moved(start.roots, drawn, ground, random)
    height = mixed(own.height, shared.height, settings.share_height)
    scales = np.exp2(2 * settings.height_range * (height - start.built_height))
    facing = own.facing + ((shared.facing - own.facing + 0.5) % 1 - 0.5) * settings.share_facing
    own_lean, shared_lean = (each.lean * np.exp(2j * np.pi * each.facing) for each in (own, shared))
    leans = mixed(own_lean, shared_lean, settings.share_lean)
    back = (start.roots - roots)[:, :2] @ np.array([1, 1j]) / (stock.lengths[start.shapes] * scales)
    return Stand(
        shapes=start.shapes,
        roots=roots,
        scales=scales,
        turns=2 * np.pi * facing - stock.headings[start.shapes],
        leans=leans * np.radians(settings.lean) + SPLAY * back / (1 + 3 * abs(back)),
        tints=mixed(start.tints, _tints(clumps.traits.color, settings)[labels], settings.share_color),
        clumps=shared.wind,
        phases=mixed(own.wind, shared.wind, settings.share_wind),
        middles=start.roots + ways,
        slopes=slopes,
    )


def _moved(roots: Array, drawn: Array, ground: Ground | None, random: np.random.Generator) -> tuple[Array, Array]:
    """The roots, and the ground's normals. No root leaves the ground, and few go to where the grass is thinner."""
    if ground is None:
        return roots + drawn, np.broadcast_to((0.0, 0.0, 1.0), roots.shape)
    before, after = ground.at(roots[:, :2]), ground.at(roots[:, :2] + drawn[:, :2])
    goes = random.random(len(roots)) * before.densities < after.densities
    steps = np.column_stack([drawn[:, :2], after.heights - before.heights]) * goes[:, None]
    is_on = before.densities[:, None] > 0  # A field may reach past its ground, which may be only a few stones.
    return roots + np.where(is_on, steps, drawn), np.where(is_on, before.normals, (0.0, 0.0, 1.0))


def _tints(colors: Array, settings: Settings) -> Array:
    tints = np.stack([np.interp(colors, np.linspace(0, 1, len(TINTS)), each) for each in TINTS.T], axis=1)
    return mixed(np.ones(3), tints, settings.color_range)


def _last_blades(roots: Array, tile: float, seed: int) -> Array:
    """Those that are never thinned, in order. Farthest points alone would keep near every root, not every place."""
    wanted = (relaxed(scattered(int(len(roots) * LAST_SHARE), np.random.default_rng(seed))) - 0.5) * tile
    chosen = np.unique(nearest_sites(wanted, roots, tile, tile / len(roots) ** 0.5)[0])
    return chosen[even_order(roots[chosen], seed, period=tile)]


def _ranked(stand: Stand, seed: int, period: float, first: Array | tuple[()] = ()) -> Stand:
    order = even_order(stand.roots[:, :2], seed, period=period, first=first)
    return Stand(*(each.take(order, axis=0) for each in stand))
