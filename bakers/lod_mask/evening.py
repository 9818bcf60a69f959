"""Orders of points whose prefixes leave less bare than farthest-point order does."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array, distinct_rows
from ..common.point_grid import nearest_within

FEW = 256
POWER, HEFT = 12, 0.15
"""Gaps count by this power, so the widest count most. Twice the area is worth gaps that are two to the HEFT wider."""
SWEEPS = 4
GAP, PROBES = 1.25, 5
"""Bare ground is mended where it is this many times as wide as the gaps between parts, and sampled so often across."""
CLEARING = 1.6
"""A patch this many times wider again, with every blade there, is meant to be bare."""
MOST_PROBES = 4_000_000


def searched_order(places: Array, areas: Array, counts: Sequence[int]) -> Array:
    """For a few parts, by trying each at every step, and by swaps wherever a level ends, after `counts` of them.

    Farthest-point order would start with the smallest parts at the rim, and leave the middle to them.
    """
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    weights = (gaps / max(gaps.max(), 1e-30) + 1e-3) ** POWER

    def best_with(others: list[int]) -> int:
        left = np.minimum(weights, weights[others].min(axis=0, initial=np.inf)).sum(axis=1)
        costs = np.log(left) / POWER - HEFT * np.log(areas[others].sum() + areas)
        costs[others] = np.inf
        return int(costs.argmin())

    order: list[int] = []
    for count in [*sorted(counts), len(places)]:
        settled = len(order)
        while len(order) < count:
            order.append(best_with(order))
        for place in list(range(settled, count)) * SWEEPS * (count < len(places)):
            order[place] = best_with(order[:place] + order[place + 1 :])
    return np.array(order)


def mended_order(roots: Array, order: Array, count: int) -> Array:
    """For roots in a field, seen from above. The first `count` take in the blades round its widest bare patches.

    Farthest-point order looks only where there are blades, and so lets a patch grow that had none to begin with.
    """
    roots = roots - roots.min(axis=0)
    # Such an order ends each prefix with its narrowest gaps.
    kept, next_few = roots[order[:count]], roots[order[count : count + 16]]
    reach = GAP * float(np.linalg.norm(next_few[:, None] - kept, axis=2).min(axis=1).max())
    if not np.prod(roots.max(axis=0)) * PROBES**2 < MOST_PROBES * reach**2:
        return order
    probes = np.indices((roots.max(axis=0) * PROBES / reach + 1).astype(int).tolist()).reshape(2, -1).T * (
        reach / PROBES
    )
    probes = probes[nearest_within(probes, kept, reach)[0] < 0]
    rims, natural = nearest_within(probes, roots, CLEARING * reach)
    probes, natural, rims = (each[rims >= 0] for each in (probes, natural, rims))
    added = np.zeros(0, np.intp)
    for _ in range(SWEEPS):
        bare = nearest_within(probes, roots[_with_added(order, added, count)[:count]], 2 * CLEARING * reach)[1]
        worst = np.argsort(-bare, kind="stable")
        worst = worst[(bare > np.maximum(reach, 1.02 * natural))[worst]]
        if not len(worst):
            break
        probes, natural, rims = probes[worst], natural[worst], rims[worst]
        firsts = distinct_rows((probes // (2 * reach)).astype(np.int32))[0]  # One blade at a time for each patch.
        added = np.union1d(added, rims[firsts[: count // 20]])
    return _with_added(order, added, count)


def _with_added(order: Array, added: Array, count: int) -> Array:
    others = order[~np.isin(order, added)]
    return np.insert(others, count - len(added), added)
