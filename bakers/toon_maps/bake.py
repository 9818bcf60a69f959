"""Finds a character's parts, lays them out, and paints each map."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.baked import Baked, plain
from ...core.texture import Content, Sampling, Texture
from ...core.vertex_data import Coordinates, first_free_uv
from ...scene.materials import exported_name, toon_ramp
from ...scene.skinned import skinned
from ..common.characters.looks import looks_of
from ..common.characters.map_settings import MapSettings
from ..common.characters.probing import Prober
from ..common.characters.roles import roles_of
from ..declaration import Run, Sources
from .highlight import scalp_of
from .layout import map_uvs
from .matcap import largest_metal, matcap_pixels, matcap_source
from .painting import painted
from .parts import Piece, pieces_of, require_few_pieces
from .ramps import ramp_pixels


def bake(sources: Sources, settings: MapSettings, run: Run) -> Baked:
    model = sources.main
    whole = skinned(model)
    mesh, roles = whole.mesh, roles_of(whole, model, settings)
    require_few_pieces(mesh, roles)
    first_free_uv(mesh, 1, run.target)
    run.progress.step(0.1, 0.3, "Finding parts")
    prober = Prober(model)
    pieces = pieces_of(mesh, roles, looks_of(mesh), prober, settings.colors, run.seed)
    metal = settings.matcap_material or largest_metal(pieces)
    matcap = matcap_source(model, sources.named.get("matcap"), metal)
    run.progress.step(0.3, 0.8, "Painting maps")
    scalp = scalp_of(mesh, roles)
    laid_out = map_uvs(mesh, pieces, scalp, prober)
    uv = next(iter(mesh.uvs.values())) if laid_out is None else laid_out
    textures = painted(mesh, uv, pieces, scalp, prober, settings, run.seed)
    run.progress.step(0.8, 1.0, "Rendering the matcap")
    textures["matcap"] = Texture(matcap_pixels(matcap, model, settings.matcap_size), Content.COLOR)
    worn = [each.material for each in pieces for _ in each.colors]
    ramp = ramp_pixels(worn, np.concatenate([each.colors for each in pieces]), settings)
    textures["ramp"] = Texture(ramp, Content.COLOR, Sampling(mipmaps=False, exact=True))
    authored = sum(toon_ramp(each) is not None for each in worn)
    return Baked(
        textures,
        {"mesh": replace(mesh, skin=mesh.skin and mesh.skin.for_file(run.target))},
        metrics={"parts": len(worn), "authored_ramps": authored, "in_first_uvs": int(laid_out is None)},
        vertex_data={"mesh": {"map_uv": Coordinates(uv)}},
        documents={"legend": {"parts": _legend(pieces), "metal": metal}},
    )


def _legend(pieces: list[Piece]) -> list[dict[str, Any]]:
    """What each row of the ramp is for."""
    return [
        {
            "material": exported_name(piece.material) if piece.material else "",
            "role": piece.role.name.lower(),
            "color": plain(np.round(color, 4)),
        }
        for piece in pieces
        for color in piece.colors
    ]
