"""A cumulus's cauliflower: balls that bud from a surface, and smaller ones that bud from those."""

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.groups import group_argmax
from ...core.views import axes_toward

GENERATIONS = ((0.45, 1.0), (0.22, 0.9), (0.105, 0.75))
"""Each one's radius as a share of the billow's size, and how many radii it stands out."""
SPACING, SMALLEST = 1.9, 1.5
"""How many radii lie between two balls, and the least radius in voxels."""
LATTICE = (
    axes_toward(normalized(np.array([(0.5, 0.3, 0.8)])))[0] @ axes_toward(normalized(np.array([(0.7, 0.6, 0.4)])))[0]
)
"""It is askew, so that a flat wall does not get its balls in rows."""
CLEAR_OF_BOX = 2.5
HALO = 4
"""In voxels: how far from a ball its distance is written."""


def budded(depth: Array, vigour: Array, billow: float, random: np.random.Generator) -> Array:
    """The solid is first worn down by about what the balls will add. `vigour` scales both."""
    kept = [(share * billow, height) for share, height in GENERATIONS if share * billow >= SMALLEST]
    result = depth - vigour * np.float32(0.42 * sum(radius * height for radius, height in kept))
    for radius, height in kept:
        _bud(result, vigour, radius, height, random)
    return result


def _bud(depth: Array, vigour: Array, radius: float, height: float, random: np.random.Generator) -> None:
    """One generation, in place."""
    sites, luck = _sites(depth, SPACING * radius, random)
    sizes: Array = radius * (0.6 + 0.65 * luck[0])
    heights: Array = height * sizes * _at(vigour, sites) * (0.7 + 0.4 * luck[1])
    sinking: Array = sizes - heights - _at(depth, sites)
    sunk: Array = sites + _inward(depth, sites) * sinking[:, None]
    # A ball may be wider than the limb that it buds from, and must not come out on the other side.
    widest: Array = _at(depth, _inside(sunk, depth.shape)).clip(0) + heights + 2
    radii: Array = np.minimum(sizes, widest)
    centers = _clear_of_box(sunk, radii, np.array(depth.shape))
    for center, size in zip(centers[heights > 0.3].tolist(), radii[heights > 0.3].tolist(), strict=True):
        _add_ball(depth, center, size)


def _sites(depth: Array, spacing: float, random: np.random.Generator) -> tuple[Array, Array]:
    """In each cell of a lattice, the voxel of the surface that is nearest a random point, and two random numbers.

    All chance belongs to the cells, so that a small change of the source changes only the billows there.
    """
    flat: Array = np.flatnonzero(abs(depth) <= 0.5)
    surface: Array = np.array(np.unravel_index(flat, depth.shape)).T
    places: Array = surface[(surface == _inside(surface, depth.shape)).all(axis=1)]
    half = int(np.linalg.norm(depth.shape) / spacing / 2) + 1
    middle, count = [each / 2 for each in depth.shape], (2 * half) ** 3
    turned: Array = (places - middle) @ LATTICE / spacing + half
    cells = np.ravel_multi_index(tuple(turned.astype(int).T), (2 * half,) * 3)
    offsets: Array = turned % 1 - random.uniform(0.2, 0.8, (count, 3))[cells]
    chosen = group_argmax(cells, -dots(offsets, offsets), count)
    return places[chosen[chosen >= 0]], random.random((2, len(chosen)))[:, chosen >= 0]


def _at(values: Array, voxels: Array) -> Array:
    return values[tuple(voxels.T)]


def _clear_of_box(centers: Array, radii: Array, shape: Array) -> Array:
    room: Array = (radii[:, None] + CLEAR_OF_BOX).clip(0, shape / 2 - 1)
    return centers.clip(room, shape - 1 - room)


def _inside(places: Array, shape: tuple[int, ...]) -> Array:
    """The nearest voxels that have neighbours all round."""
    return np.clip(np.rint(places).astype(int), 1, np.array(shape) - 2)


def _inward(depth: Array, sites: Array) -> Array:
    slopes = [_at(depth, sites + step) - _at(depth, sites - step) for step in np.eye(3, dtype=int)]
    return normalized(np.column_stack(slopes))


def _add_ball(depth: Array, center: list[float], radius: float) -> None:
    reach = radius + HALO
    box = tuple(
        slice(max(int(at - reach) + 1, 0), min(int(at + reach) + 1, count))
        for at, count in zip(center, depth.shape, strict=True)
    )
    x, y, z = (_squares(each, at) for each, at in zip(box, center, strict=True))
    squares: Array = x[:, None, None] + y[:, None] + z
    ball: Array = radius - np.sqrt(squares)
    # It falls away steeply towards the halo's end, so that its box leaves no mark.
    steep: Array = 8 * ball + 7 * (HALO - 2)
    np.maximum(depth[box], np.minimum(ball, steep), out=depth[box])


def _squares(voxels: slice, center: float) -> Array:
    return (np.arange(voxels.start, voxels.stop, dtype=np.float32) - center) ** 2
