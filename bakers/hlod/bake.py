"""From a building's pieces to its HLOD, its proxy, their maps, and the table of pieces."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.tangents import exported_vertices
from ...scene.model import Model
from ..common.fitting.maps import MAPS, baked_maps
from ..common.fitting.packing import most_charts, packed
from ..declaration import Run
from .assembly import assembled
from .budget import last_lods
from .encoding import WIDTH, state_texture
from .ids import identified
from .kit import modules_of
from .ledger import from_document, to_document
from .measures import PROXY_MAPS, outline_likeness, piece_bounds, piece_of_part, table_columns
from .proxy import proxy_of
from .proxy_maps import with_maps
from .settings import Settings

FARTHEST = 50
"""How far a piece may be from the rest, in the sum of all pieces' sizes."""


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    ledger = identified(model, from_document(run.ledger))
    ids, modules, bounds = np.array([each.id for each in ledger.entries]), modules_of(model), piece_bounds(model)
    _refuse_strays(model, bounds)
    if len(modules) > most_charts(settings.size):  # Packing would say so only after minutes of fitting.
        raise InputError(
            f"{len(modules):,} distinct meshes do not fit into {settings.size} texels a side. Raise --size."
        )
    lods = packed(last_lods(modules, settings.triangles, run.progress.step(0.0, 0.45, "Fitting")), settings.size)
    pairs = [(lod, module.model) for lod, module in zip(lods, modules, strict=True)]
    maps = baked_maps(pairs, settings.size, _step(run, 0.45, 0.7, "Maps"), settings.cut_out)
    mesh, owners = assembled(modules, lods, piece_of_part(model), ids)
    whole = np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)])
    shape = proxy_of(modules, whole, settings.proxy_triangles, run.progress.step(0.7, 0.9, "Proxy"))
    proxy, proxy_maps = with_maps(shape, model, settings.proxy_size, _step(run, 0.9, 1.0, "Proxy's maps"))
    return Baked(
        textures={**maps, "state": state_texture(min(ledger.next_id, WIDTH**2) - 1), **proxy_maps},
        meshes={"mesh": replace(mesh, maps=MAPS), "proxy": replace(proxy, maps=PROXY_MAPS)},
        shader={"state_width": WIDTH},
        channels={"id": ["color.r", "color.g"]},
        metrics={
            "pieces": len(ids),
            "retired_ids": len(ledger.retired),
            "distinct_meshes": len(modules),
            "source_triangles": sum(len(module.triangles) * len(module.parts) for module in modules),
            "triangles": len(mesh.triangles),
            "vertices": exported_vertices(replace(mesh, has_tangents=False)),
            "proxy_triangles": len(proxy.triangles),
            "proxy_likeness": outline_likeness(proxy, mesh),
        },
        documents={"pieces": to_document(ledger, table_columns(bounds, mesh, owners, run.target))},
    )


def _refuse_strays(model: Model, bounds: Array) -> None:
    """Where all the pieces end to end would not span a voxel of the proxy, there is no shell to find."""
    centers = bounds.mean(axis=1)
    distances = np.linalg.norm(centers - np.median(centers, axis=0), axis=1)
    if distances.max() > FARTHEST * np.linalg.norm(np.ptp(bounds, axis=1), axis=1).sum():
        raise InputError(
            f"{model.pieces[distances.argmax()].name!r} is {distances.max():,.0f} m from the middle of the pieces, "
            "too far for one proxy. Move it, or leave it out."
        )


def _step(run: Run, start: float, end: float, label: str = "") -> Run:
    return replace(run, progress=run.progress.step(start, end, label))
