"""Chooses each module's last LOD, so that the building's triangles go where they show the most."""

from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...scene import meshes
from ...scene.model import Part
from ..common.fitting.fit import ladder
from ..common.fitting.low import Low
from ..common.fitting.unwrap import unwrapped
from .assembly import copied
from .kit import Module

REDUCTION, LEAST_EACH = 20, 16
"""By default the HLOD has one triangle for this many of the source's, but at least so many for each object."""
BOX = 12
"""A module of no more triangles than this is its own last LOD."""
MOST_VERTICES = 190
UNSEEN = 0.002
"""No triangles are spent on less of a gain in likeness."""


def last_lods(modules: Sequence[Module], most: int, progress: Progress) -> list[Low]:
    """With at most this many triangles over all copies. With 0, the source decides."""
    copies = np.array([len(module.parts) for module in modules])
    budget = most or max(
        int(copies @ [len(each.triangles) for each in modules]) // REDUCTION, LEAST_EACH * copies.sum()
    )
    ladders = []
    for index, module in enumerate(modules):
        progress.report(index / len(modules))
        try:
            ladders.append(_ladder(module, budget // len(module.parts)))
        except InputError as error:
            raise InputError(f"Object {module.name!r}: {error}") from error
    least = int(copies @ [len(lows[0].mesh.triangles) for lows in ladders])
    if most and least > most:
        raise InputError(f"Its pieces need more than {most:,} triangles. The fewest that work are --triangles {least}.")
    return _spent(ladders, copies, [_showing(module) for module in modules], budget - least)


def _ladder(module: Module, most_triangles: int) -> list[Low]:
    if module.last_lod:
        return [_artists(module.last_lod)]
    count = len(module.triangles)
    lows = ladder(module.triangles, int(np.clip(1.5 * most_triangles, 40, MOST_VERTICES))) if count > BOX else []
    cheaper = [low for low in lows if len(low.mesh.triangles) < count]
    if lows and cheaper == lows and count > 2 * len(lows[-1].mesh.triangles):
        return lows
    return [*cheaper, unwrapped(module.triangles.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))]


def _artists(lod: Part) -> Low:
    """Its own triangles and normals, with new UVs."""
    loops = meshes.read(lod.mesh.loop_triangles, "loops", 3, np.int32)
    normals = meshes.read(lod.mesh.corner_normals, "vector", 3)[loops]
    own = Mesh(meshes.positions(lod.mesh), meshes.corner_vertices(lod.mesh)[loops], normals=normals)
    placed = copied(own, lod.matrix[None])
    return unwrapped(placed.positions, placed.triangles, placed.normals)


def _showing(module: Module) -> float:
    """About the area that one copy covers on a screen."""
    x, y, z = np.ptp(module.triangles, axis=(0, 1))
    return float(x * y + y * z + z * x)


def _spent(ladders: list[list[Low]], copies: np.ndarray, areas: list[float], left: int) -> list[Low]:
    """Each step takes the climb that gains the most for each triangle."""
    climbs = np.array(
        [
            (module, start, end, len(high.mesh.triangles) - len(low.mesh.triangles), low.unlikeness - high.unlikeness)
            for module, lows in enumerate(ladders)
            for start, low in enumerate(lows)
            for end, high in enumerate(lows[start + 1 :], start + 1)
            if low.unlikeness - high.unlikeness > UNSEEN
        ]
    ).reshape(-1, 5)
    module, start, end, added = climbs[:, :4].T.astype(int)
    worth, costs, rungs = climbs[:, 4] * np.take(areas, module) / added, added * copies[module], np.zeros_like(copies)
    while (is_open := (start == rungs[module]) & (costs <= left)).any():
        best = np.where(is_open, worth, -1).argmax()
        rungs[module[best]], left = end[best], left - costs[best]
    return [lows[rung] for lows, rung in zip(ladders, rungs, strict=True)]
