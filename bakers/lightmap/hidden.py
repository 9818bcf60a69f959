"""Texels that lie inside other pieces, and links that pass through walls. Either would let shadow or light leak."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.groups import group_means
from ..common.light.links import cut, neighbours
from ..common.light.obstacles import Obstacles
from .links import Grid
from .texels import Texels

NEAR = 3.0
"""In texels."""
INSIDE = 0.6
"""The share of its view that is the backs of faces. Beside a lone sheet, that is a half at most."""
ANY = 0.01
RINGS = 4
CONTRAST, OPEN_CONTRAST = 3.0, 100.0
"""The step of light that may be a wall's doing: where the survey saw a face nearby, and where it saw none."""
MOST_CASTS = 100_000


class Hidden(NamedTuple):
    is_inside: Array
    is_spoiled: Array
    """It lies just inside, or partly, so that it is filtered into what can be seen."""
    is_behind: Array
    """It is close behind a lone sheet, as the foot of a wall is under a floor. That side may be seen too."""


def hidden_of(seen: Array, coverage: Array, links: Array) -> Hidden:
    """What is deep inside is left as it is. So is a floor under a ceiling that only faces the wrong way."""
    backs, near_backs, near = seen.T
    is_inside, others = backs > INSIDE, neighbours(links)
    # Inside two pieces at once, some of what closes it in are fronts.
    is_just_inside = (is_inside | (near > INSIDE)) & (near_backs > ANY)
    is_partly = is_just_inside[others].any(axis=0) & (near_backs > ANY)
    is_behind = (near_backs > ANY) & ~is_just_inside & ~is_partly
    is_spoiled = is_just_inside | is_partly | (coverage == 0) | (is_behind[others].any(axis=0) & ~is_behind)
    return Hidden(is_inside | is_spoiled | is_behind, is_spoiled, is_behind & ~is_spoiled)


def apart(links: Array, hidden: Hidden) -> Array:
    """The links, less those that lead in or out."""
    kinds = hidden.is_spoiled + np.int8(2) * hidden.is_behind
    return cut(links, np.flatnonzero(kinds[neighbours(links)] != kinds))


class Walls(NamedTuple):
    """Those that are too thin to hide a texel."""

    links: Array
    """That pass through one."""
    behind: Array
    """Texels on the back of one, and brighter than what is before it. A rough survey can miss so narrow a strip."""


def walls_of(
    links: Array, texels: Texels, light: Array, near: Array, hidden: Hidden, obstacles: Callable[[], Obstacles]
) -> Walls:
    """Only sharp steps of light are tried."""
    others, brightness = neighbours(links), light.sum(axis=1)
    darker, brighter = np.minimum(brightness, brightness[others]), np.maximum(brightness, brightness[others])
    is_apart, is_near = _is_apart_by_walls(hidden), np.maximum(near, near[others].max(axis=0)) > 0.1
    is_sharp = brighter > np.where(is_near | is_near[others], CONTRAST, OPEN_CONTRAST) * darker
    tried = np.flatnonzero(is_apart & is_apart[others] & is_sharp)
    if not len(tried):
        return Walls(tried, tried)
    tried = tried[np.argsort(-(brighter - darker).ravel()[tried], kind="stable")[:MOST_CASTS]]
    ends, solid = np.stack([tried % len(near), others.ravel()[tried]]), obstacles()
    facing, is_down = _facing(solid, texels, ends, 0.4), brightness[ends[0]] > brightness[ends[1]]
    # A floor's relief may cover a texel, and end closer to the wall than that.
    is_behind = (facing[is_down] < 0) | (_facing(solid, texels, ends[:, is_down], 0.02) < 0)
    return Walls(tried[facing != 0], ends[0, is_down][is_behind])


def _facing(obstacles: Obstacles, texels: Texels, ends: Array, height: float) -> Array:
    """Of what lies between pairs of texels, so many texels over the surface."""
    start, end = texels.positions[ends] + texels.normals[ends] * (height * texels.width)
    return obstacles.facing(start, normalized(end - start), np.linalg.norm(end - start, axis=1))


def unwalled(links: Array, walls: Walls, hidden: Hidden) -> Array:
    """The links, less those through the walls."""
    is_apart = _is_apart_by_walls(hidden)
    return cut(links, walls.links[(is_apart & is_apart[neighbours(links)]).ravel()[walls.links]])


def _is_apart_by_walls(hidden: Hidden) -> Array:
    """The others need their links to be refilled."""
    return ~hidden.is_inside | hidden.is_behind


def refilled(values: Array, hidden: Hidden, links: Array, grid: Grid, favours_dark: bool) -> Array:
    """Spoiled texels take their light from those outside. Under a wall between day and night, that is the night's.

    One behind a sheet does so only if that is much darker: a shadow that leaks passes for one of contact.
    """
    own, values, is_known, others = values, values.copy(), ~hidden.is_inside, neighbours(links)
    least = 0.02 * float(values.mean()) + 1e-20
    for _ in range(RINGS):
        waiting = np.flatnonzero((hidden.is_spoiled | hidden.is_behind) & ~is_known)
        ring = waiting[is_known[others[:, waiting]].any(axis=0)]
        lent = values[others[:, ring]]
        weights = is_known[others[:, ring]] / (lent.mean(axis=2) + least) ** favours_dark
        values[ring] = np.einsum("wn,wnc->nc", weights / weights.sum(axis=0), lent)
        is_known[ring] = True
    # A small chart may show a corner and have no texel outside. It takes what is near, on any face but its back.
    texels = grid.texels
    for height, wants in ((0.0, hidden.is_spoiled | hidden.is_behind), (1.0, hidden.is_spoiled)):
        left = np.flatnonzero(wants & ~is_known)
        which, other = grid.near(texels.positions[left] + texels.normals[left] * (height * texels.width))
        lends = is_known[other] & (dots(texels.normals[left[which]], texels.normals[other]) > -0.3)
        which, lent = which[lends], values[other[lends]]
        means = group_means(which, lent, (lent.mean(axis=1) + least) ** -float(favours_dark), len(left))
        values[left[which]], is_known[left[which]] = means[which], True
    return np.where((hidden.is_behind & (own.sum(axis=1) < 2 * values.sum(axis=1)))[:, None], own, values)
