"""Holds the levels above the last against the source, and against their table."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.baked import blender_matrix
from ...core.findings import Finding
from ...core.mesh import Mesh
from ...core.tangents import exported_vertices
from ..common.corner_rows import layers_of, probed, stray_layer
from ..common.fitting.texels import barycentric_in_space
from ..common.recorded import is_near
from ..common.surface_trees import surface_tree
from ..stored import Stored
from .switching import screen_size, switch_distance

NEAR_CORNER, MIDDLE = np.array([0.8, 0.1, 0.1]), np.full(3, 1 / 3)
PROBES = 300
TRUSTED = 0.3
"""The share of the points that count. At the rest, the nearest face may be another card's, or lie over a seam."""


def is_listed(stored: Stored) -> bool:
    chain, table = stored.baked.chains.get("chain"), stored.baked.documents["levels"]
    return bool(chain) and [len(mesh.triangles) for mesh in chain.levels] == [row.get("triangles") for row in table]


def table_holds(stored: Stored, diagonal: float) -> Finding:
    table, chain = stored.baked.documents["levels"], stored.baked.chains.get("chain")
    levels, imports = list(chain.levels if chain else ()), stored.imports.get("chain", {})
    counts, distances = [len(mesh.triangles) for mesh in levels], [row.get("switch_distance") for row in table]
    detail = f"its levels have {counts} triangles, and switch at {distances} m"
    if not is_listed(stored):
        return Finding("chain", False, f"{detail}, which is not what its table lists")
    if lost := stray_layer(layers_of(levels[-1]), layers_of(stored.baked.meshes["mesh"])):
        return Finding("chain", False, f"the {lost} of its last level are not the last LOD's")
    wanted = [0.0, *(switch_distance(row["error"], stored.settings.pixel_error, diagonal) for row in table[1:])]
    sizes = [screen_size(each, diagonal) for each in wanted]
    holds = exported_vertices(levels[-1]) == stored.baked.metrics["vertices"]
    for row, distance, size in zip(table, wanted, sizes, strict=True):
        holds &= is_near(row.get("switch_distance"), distance, 0.1) and is_near(row.get("screen_size"), size, 0.1)
    holds &= is_near(imports.get("lod_distances"), distances) and is_near(imports.get("lod_screen_sizes"), sizes, 0.1)
    return Finding("chain", bool(holds), detail if holds else f"{detail}; their errors call for {np.round(wanted, 2)}")


def surfaces_are_kept(stored: Stored, source: Mesh) -> Iterator[Finding]:
    """Near a corner, a level must differ from the source by no more than the source does within that triangle."""
    tree, known = surface_tree(source.positions, source.triangles), layers_of(source)
    corners = known.pop("positions")

    def nearest(points: Array) -> dict[str, Array]:
        places, _, triangles, _ = zip(*map(tree.find_nearest, points.tolist()), strict=True)
        shares = barycentric_in_space(corners[list(triangles)].astype(np.float64), np.array(places))
        return {name: np.einsum("ni,nij->nj", shares, each[list(triangles)]) for name, each in known.items()}

    for level, mesh in enumerate(stored.baked.chains["chain"].levels[:-1]):
        chosen = probed(len(mesh.triangles))[:PROBES]
        own = {name: each[chosen] for name, each in layers_of(mesh.transformed(blender_matrix(stored.target))).items()}
        truth, beside = (nearest(shares @ own["positions"]) for shares in (NEAR_CORNER, MIDDLE))
        lost = [
            name
            for name in known
            if name not in own
            or _gap(name, NEAR_CORNER @ own[name], truth[name])
            > _gap(name, beside[name], truth[name]) + (0.15 if name == "normals" and level else 0.01)
        ]
        lost += ["normals"] * _are_exchanged(normalized(NEAR_CORNER @ own["normals"]), normalized(truth["normals"]))
        detail = f"its {lost[0]} are not the source's" if lost else f"its {', '.join(known)} are the source's"
        yield Finding(f"surface {level}", not lost, detail)


def _are_exchanged(normals: Array, truth: Array) -> bool:
    """Floors and roofs may be most of the faces, and those keep their normals if X and Y are exchanged."""
    own, *others = (
        float(np.mean(1 - abs(dots(each, truth))))
        for each in (normals, normals[:, [1, 0, 2]], normals[:, [1, 0, 2]] * (-1, -1, 1))
    )
    return min(others) < 0.5 * own - 0.02


def _gap(name: str, found: Array, truth: Array) -> float:
    """A face's twin, back to back with it, is as near."""
    if name == "normals":
        found, truth = normalized(found) * np.sign(dots(found, truth))[:, None], normalized(truth)
    return float(np.quantile(abs(found - truth).max(axis=1), TRUSTED))
