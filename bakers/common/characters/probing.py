"""What a character's materials show at points of its surface."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.channels import Channel
from ....core.mesh import Mesh
from ....core.rays import Rays
from ....scene.capture import Capture
from ....scene.model import Model
from ..fitting.texels import Points
from .centring import centred

CHANNELS = (Channel.COLOR, Channel.ROUGHNESS, Channel.METALLIC, Channel.EMISSION, Channel.POSITION)


class Probed(NamedTuple):
    color: Array
    """Linear."""
    finish: Array
    """Roughness and metallic."""
    emission: Array
    is_there: Array
    """Elsewhere the surface is cut out, and the rest means nothing."""

    def picked(self, which: Array | slice) -> "Probed":
        return Probed(*(each[which] for each in self))


class Prober:
    def __init__(self, model: Model, slack: float = 0.0) -> None:
        """Points may lie off the surface by the slack, in metres."""
        points = model.points()
        self.middle = (points.min(axis=0) + points.max(axis=0)) / 2
        self.capture = Capture(centred(model, self.middle), CHANNELS)
        self.lift = max(1e-4 * self.capture.reach * model.scale, slack)

    def at(self, points: Points) -> Probed:
        near = replace(points, mesh=replace(points.mesh, positions=points.mesh.positions - self.middle))
        positions, normals = near.positions, near.face_normals
        normals[~normals.any(axis=1)] = (0, 0, 1)
        hits = self.capture.shoot(Rays(positions + normals * self.lift, -normals, np.zeros_like(normals)), 1)
        color, roughness, metallic, emission, found = (hits.values[each] for each in CHANNELS)
        is_there = (hits.coverage > 0.5) & (np.abs(found - positions).max(axis=1) < 2 * self.lift)
        return Probed(color.clip(0, 1), np.hstack([roughness, metallic]).clip(0, 1), emission, is_there)

    def first_hits(self, rays: Rays) -> Array:
        """Where each single ray meets the character. Not a number, where it does not."""
        hits = self.capture.shoot(Rays(rays.origins - self.middle, rays.directions, np.zeros_like(rays.across)), 1)
        return np.where(hits.coverage[:, None] > 0.5, hits.values[Channel.POSITION] + self.middle, np.nan)


def scattered(mesh: Mesh, triangles: list[Array], counts: Array, seed: int) -> Points:
    """So many points on each set of triangles, evenly by area.

    They are the same points if faces are reordered, doubled or mirrored, or else a smooth texture's parts would change.
    """
    random, areas, keys = np.random.default_rng(seed), mesh.areas() + 1e-30, _corner_keys(mesh)
    ordered = [some[np.argsort(keys[some].sum(axis=1))] for some in triangles]
    chosen = np.concatenate(
        [some[_evenly(areas[some], count, random)] for some, count in zip(ordered, counts, strict=True)]
    )
    shares = random.dirichlet((1, 1, 1), len(chosen)).astype(np.float32)
    return Points(mesh, chosen, np.take_along_axis(shares, keys[chosen].argsort().argsort(), axis=1))


def _corner_keys(mesh: Mesh) -> Array:
    """A number for each corner, from its UV, its height and its distance from the upright axis."""
    x, y, z = (each - (each.min() + each.max()) / 2 for each in mesh.positions.T)
    places: Array = z + 0.31 * np.hypot(x, y)
    keys: Array = (places / max(float(np.ptp(places)), 1e-30))[mesh.triangles]
    return keys + next(iter(mesh.uvs.values())) @ np.array([1.618, 2.414]) if mesh.uvs else keys


def _evenly(areas: Array, count: int, random: np.random.Generator) -> Array:
    """Indices, one in each of so many equal shares of the area."""
    sums: Array = np.cumsum(areas)
    return np.searchsorted(sums, (np.arange(count) + random.random(count)) / count * sums[-1]).clip(0, len(areas) - 1)


def middles(mesh: Mesh, triangles: Array) -> Points:
    return Points(mesh, triangles, np.full((len(triangles), 3), 1 / 3, np.float32))
