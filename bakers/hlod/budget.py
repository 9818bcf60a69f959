"""Chooses each module's last LOD, so that the building's triangles go where they show the most."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...scene import meshes
from ...scene.model import Part
from ..common.fitting.fit import ladder
from ..common.fitting.low import Low
from ..common.fitting.unwrap import has_area, unwrapped
from .assembly import copied
from .kit import Module

REDUCTION, LEAST_EACH = 18, 16
"""By default the HLOD has one triangle for this many of the source's, but at least so many for each object."""
BOX = 12
"""A module of no more triangles than this is its own last LOD."""
FEWEST_VERTICES, MOST_VERTICES, HEADROOM = 40, 190, 4
UNSEEN = 0.002
"""No triangles are spent on less of a gain in likeness."""


def last_lods(modules: Sequence[Module], most: int, progress: Progress) -> list[Low]:
    """With at most this many triangles over all copies. With 0, the source decides."""
    copies, areas = np.array([len(each.parts) for each in modules]), np.array(list(map(_showing, modules)))
    source = int(copies @ [len(each.triangles) for each in modules])
    budget = most or max(source // REDUCTION, LEAST_EACH * int(copies.sum()))
    # Fitting is most of a bake's time, so a module is not fitted far past its share.
    shares = budget * np.sqrt(areas) / (copies @ np.sqrt(areas))
    caps = np.clip(np.minimum(HEADROOM * shares, 2 * budget / copies), FEWEST_VERTICES, MOST_VERTICES).astype(int)
    ladders = []
    for index, (module, cap) in enumerate(zip(modules, caps.tolist(), strict=True)):
        progress.report(index / len(modules))
        try:
            ladders.append(_ladder(module, cap))
        except InputError as error:
            raise InputError(f"Object {module.name!r}: {error}") from error
    least = int(copies @ [len(lows[0].mesh.triangles) for lows in ladders])
    if most and least > most:
        raise InputError(f"Its pieces need more than {most:,} triangles. The fewest that work are --triangles {least}.")
    return _spent(ladders, copies, areas, budget - least)


def _ladder(module: Module, most_vertices: int) -> list[Low]:
    """It starts at the best shape that costs no more than a box, since lesser ones leave gaps between the pieces."""
    if module.last_lod:
        return [_artists(module.last_lod)]
    triangles = module.triangles[has_area(module.triangles)]
    count = len(triangles)
    fitted = ladder(triangles, most_vertices) if count > BOX else []
    lows = [low for low in fitted if len(low.mesh.triangles) < count]
    if count <= most_vertices or not lows:
        lows.append(unwrapped(triangles.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)))
    return lows[max(sum(len(low.mesh.triangles) <= BOX for low in lows) - 1, 0) :]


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


def _spent(ladders: list[list[Low]], copies: Array, areas: Array, left: int) -> list[Low]:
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
    worth, costs, rungs = climbs[:, 4] * areas[module] / added, added * copies[module], np.zeros_like(copies)
    while (is_open := (start == rungs[module]) & (costs <= left)).any():
        best = np.where(is_open, worth, -1).argmax()
        rungs[module[best]], left = end[best], left - costs[best]
    return [lows[rung] for lows, rung in zip(ladders, rungs, strict=True)]
