"""The last LOD's figures beside meshoptimizer's and Decimate's: `python -m benchmarks.last_lod [given|made]...`.

Takes its kits from the folder in BAKEHOUSE_ASSETS, and makes two more.
docs/last-lod.md gives the method.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.common.fitting.gauge import tree_of
from bakehouse.bakers.common.fitting.low import welded
from bakehouse.core.arrays import Array
from bakehouse.core.mesh import Mesh
from bakehouse.core.placement import Placement
from bakehouse.core.raster import silhouette_iou
from bakehouse.core.tangents import exported_vertices
from bakehouse.core.views import CUBE_DIRECTIONS, Views
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.decimate import decimations
from bakehouse.scene.extract import extract
from bakehouse.scene.files import open_sources
from bakehouse.scene.merge import merged
from bakehouse.scene.selection import pick_objects
from benchmarks.running import print_table
from benchmarks.simplifiers import SIMPLIFIERS, simplified
from sample_blends import kit
from tests import generated_kit

CAPS = (18, 36, 72)
SIDE = 160
ASSETS = Path(os.environ.get("BAKEHOUSE_ASSETS", "no such folder"))
KIT_FILES = sorted(ASSETS.glob("kit_*/*"))
Row = dict[str, float]


def alone(mesh: bpy.types.Mesh) -> list[Any]:
    item = bpy.data.objects.new("Piece", mesh)
    bpy.context.scene.collection.objects.link(item)
    return [item]


def given_kits() -> Iterator[list[Any]]:
    for path in KIT_FILES:
        open_sources([path])
        yield list(pick_objects(bpy.context.scene))


def made_kits() -> Iterator[list[Any]]:
    bpy.ops.wm.read_homefile(use_empty=True)
    yield from map(alone, kit.pieces().values())
    for triangles in generated_kit.pieces(seed=7).values():
        mesh = meshes.to_blender(Mesh(*welded(triangles)), "Piece")
        mesh.set_sharp_from_angle(angle=0.6)
        yield alone(mesh)


def cast(mesh: Mesh, views: Views) -> Array:
    """Depths by Blender's ray casts, which share nothing with the rasteriser that the fitting uses."""
    tree, points = tree_of(mesh.positions[mesh.triangles]), (mesh.positions - views.sphere.center) / views.sphere.radius
    x, y = (views.axes[:, :2] @ points.T).transpose(1, 0, 2)
    columns, rows = (
        (at >= own.min(1)[:, None]) & (at <= own.max(1)[:, None]) for at, own in ((views.xs, x), (views.ys, y))
    )
    shot = np.nonzero(rows[:, :, None] & columns[:, None])
    rays, depths = views.rays(*shot), np.full(views.shape, np.nan)
    origins = (rays.origins - rays.directions * views.sphere.radius).tolist()
    depths[shot] = [hit[3] or np.nan for hit in map(tree.ray_cast, origins, rays.directions.tolist())]
    return depths


def by_decimate(source: Mesh) -> list[Mesh]:
    whole = Mesh(*welded(source.positions[source.triangles]))
    return [mesh for mesh in decimations(whole, range(2 * max(CAPS), 2, -2)) if len(mesh.triangles)]


def hard_edged_vertices(mesh: Mesh) -> int:
    """With hard edges above 30 degrees, and no UVs at all."""
    data = meshes.to_blender(mesh, "Peer")
    data.set_sharp_from_angle(angle=np.radians(30))
    normals = meshes.read(data.corner_normals, "vector", 3).round(3).reshape(-1, 3, 3)
    bpy.data.meshes.remove(data)
    return exported_vertices(Mesh(mesh.positions, mesh.triangles, normals=normals))


def bare_vertices(mesh: Mesh) -> int:
    """Positions alone: as if normals, UVs and tangents split nothing."""
    return len(np.unique(mesh.triangles))


def largest_within(tries: list[Mesh], counts: list[int], cap: int) -> tuple[Mesh, int]:
    """Or the smallest, where it cannot get down to the cap."""
    fitting = [at for at, count in enumerate(counts) if count <= cap]
    at = max(fitting, key=lambda at: counts[at]) if fitting else int(np.argmin(counts))
    return tries[at], counts[at]


def shape_rows(objects: list[Any], out: Path, caps: tuple[int, ...] = CAPS) -> dict[str, Row]:
    source = merged(extract(bpy.context.scene, objects, Placement())).mesh
    views = Views.around(source.positions, CUBE_DIRECTIONS, SIDE)
    truth, diagonal = cast(source, views), float(np.linalg.norm(np.ptp(source.positions, axis=0)))

    def row(mesh: Mesh, vertices: int) -> Row:
        depths = cast(mesh, views)
        both = np.isfinite(depths - truth).sum(axis=(1, 2))
        gaps = np.nansum(np.abs(depths - truth), axis=(1, 2)) / np.maximum(both, 1)
        iou = silhouette_iou(np.isfinite(depths), np.isfinite(truth))
        return {"vertices": vertices, "IoU": iou, "depth error, %": 100 * gaps.mean() / diagonal}

    peers = {"Decimate, no splits": (by_decimate(source), bare_vertices)}
    for name in SIMPLIFIERS:
        tries = simplified(name, source.positions[source.triangles], range(2, 2 * max(caps)))
        peers |= {f"{name}, no splits": (tries, bare_vertices)}
        if name == "meshoptimizer":
            peers |= {f"{name}, hard edges": (tries, hard_edged_vertices)}
    counts, rows = {name: list(map(count, tries)) for name, (tries, count) in peers.items()}, {}
    for cap in caps:
        stored = read_files(api.bake("last-lod", objects, out=out, vertices=cap, size=32))
        rows[f"{cap}: Bakehouse"] = row(stored.mesh_in_blender("mesh"), len(stored.baked.meshes["mesh"].positions))
        rows |= {f"{cap}: {name}": row(*largest_within(peers[name][0], counts[name], cap)) for name in peers}
    return rows


def mean_shapes(pieces: Iterator[list[Any]], out: Path) -> dict[str, Row]:
    found = [shape_rows(objects, out) for objects in pieces]
    return {
        name: {column: float(np.mean([each[name][column] for each in found])) for column in row}
        for name, row in found[0].items()
    }


def given(out: Path) -> dict[str, Row]:
    return mean_shapes(given_kits(), out)


def made(out: Path) -> dict[str, Row]:
    return mean_shapes(made_kits(), out)


def main() -> None:
    parts = {part.__name__: part for part in ((given, made) if KIT_FILES else (made,))}
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as out:
            print_table(part, parts[part](Path(out)))


if __name__ == "__main__":
    main()
