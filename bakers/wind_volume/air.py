"""The air's own motion: advection, diffusion and pressure. After Stam, "Stable Fluids" (1999), on a staggered grid."""

import math

import numpy as np

from ...core.arrays import Array
from ..common.winds.pressure import Pressure
from ..common.winds.staggered import AXES, Faces, about_corners, at_centers, extended, lower, on_faces, upper

MOST_DIFFUSIONS = 16
OPEN_SIDES = ((0, 0), (0, -1), (1, 0), (1, -1), (2, -1))


class Air:
    """Its sides and top are open, and `is_open` says which faces no obstacle closes. Speeds are in metres a second."""

    def __init__(self, is_open: Faces, cell: float, diffusion: float, fade: float) -> None:
        self.is_open = [each.astype(np.float32) for each in is_open]
        self.cell, self.diffusion, self.fade = cell, diffusion, fade
        self.faces = [np.zeros_like(each) for each in self.is_open]
        self.pressure = Pressure(self.is_open)
        self.links = [[self._links(component, axis) for axis in AXES] for component in AXES]

    def drift(self, seconds: float, outside: float = math.inf) -> None:
        """Air that comes in is as at the box's side, but no faster than `outside`, or a suction would feed itself."""
        centers, stride = at_centers(self.faces), np.float32(seconds / self.cell)
        self.faces = [self._advected(axis, centers, stride, outside) for axis in AXES]
        spread = self.diffusion * seconds / self.cell**2
        rounds = min(math.ceil(8 * spread), MOST_DIFFUSIONS)
        for component, links in zip(self.faces, self.links, strict=True):
            for _ in range(rounds):
                _diffuse(component, links, min(spread / rounds, 1 / 8))
            component[...] *= np.float32(math.exp(-self.fade * seconds))

    def push(self, change: list[Array]) -> None:
        """By a change of velocity at the cells' centres."""
        for axis in AXES:
            self.faces[axis] += on_faces(change[axis], axis)

    def project(self) -> float:
        """Gives the mean square of the divergence before it, between the cells' centres."""
        for component, is_open in zip(self.faces, self.is_open, strict=True):
            component[...] *= is_open
        return float(np.mean(about_corners(self.pressure.project(self.faces)) ** 2)) / self.cell**2

    def _advected(self, axis: int, centers: list[Array], stride: np.float32, outside: float) -> Array:
        own = self.faces[axis]
        ways = [(own if other == axis else on_faces(centers[other], axis)) * stride for other in AXES]
        moved = _upstream(own, ways)
        for across, end in OPEN_SIDES:
            side = (slice(None),) * across + (end,)
            entered = np.clip(ways[across][side] * (1 if end == 0 else -1), 0, 1)
            moved[side] += (np.clip(moved[side], -outside, outside) - moved[side]) * entered
        return moved

    def _links(self, component: int, axis: int) -> Array:
        """Between neighbouring faces of a component. No motion spreads through a wall, and none clings to it."""
        own = self.is_open[component]
        both = lower(own, axis) * upper(own, axis)
        if axis == component:
            return both
        walls = extended(lower(upper(self.is_open[axis], axis), axis), component)
        return both * lower(walls, component) * upper(walls, component)


def _diffuse(values: Array, links: list[Array], share: float) -> None:
    flows = [(upper(values, axis) - lower(values, axis)) * links[axis] * np.float32(share) for axis in AXES]
    for axis, flow in enumerate(flows):
        lower(values, axis)[...] += flow
        upper(values, axis)[...] -= flow


def _upstream(values: Array, ways: list[Array]) -> Array:
    """Each value as it is that many cells back, read trilinearly."""
    strides, flat = (values.shape[1] * values.shape[2], values.shape[2], 1), values.ravel()
    (x, by_x), (y, by_y), (z, by_z) = (_back(ways[axis], axis) for axis in AXES)
    index = (x * strides[0] + y * strides[1] + z).astype(np.intp)

    def along_z(offset: int) -> Array:
        return _mixed(flat[offset:].take(index), flat[offset + 1 :].take(index), by_z)

    def along_y(offset: int) -> Array:
        return _mixed(along_z(offset), along_z(offset + strides[1]), by_y)

    return _mixed(along_y(0), along_y(strides[0]), by_x)


def _back(way: Array, axis: int) -> tuple[Array, Array]:
    count = way.shape[axis]
    place = np.arange(count, dtype=np.float32).reshape(-1, *(1,) * (2 - axis)) - way
    np.clip(place, 0, count - 1, out=place)
    whole = np.minimum(np.floor(place), count - 2)
    return whole, place - whole


def _mixed(first: Array, second: Array, share: Array) -> Array:
    """It uses `second` up."""
    second -= first
    second *= share
    second += first
    return second
