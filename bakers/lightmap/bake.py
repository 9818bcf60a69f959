"""From a lit model to its mesh with lightmap UVs, and a map for each scenario."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.mesh import DATA_COLORS, Mesh
from ...core.padding import grown, padded
from ...scene.merge import merged
from ...scene.model import Model
from ..common.light.scenarios import listed, require_lit, require_sources
from ..declaration import Run
from .encoding import ROLES, encoded
from .lighting import Lighter, Lit
from .measuring import Surface
from .occlusion import occlusion_colors, require_no_colors
from .seams import Seams, mended, seams_of, without_creases
from .settings import Settings
from .texels import Texels, texels_of
from .unwrap import lightmap_uvs, lit_faces, with_lightmap_uvs


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    if not model.parts:
        raise InputError("There are no faces to bake. Pick objects that have faces and that render.")
    require_sources(model, settings)
    run.progress.step(0.0, 0.1, "Unwrapping")
    source = merged(model)
    if settings.vertex_occlusion:
        require_no_colors(source.mesh)
    whole = with_lightmap_uvs(model, source, settings)
    singles = lit_faces(whole)
    mesh, uv = singles.mesh, lightmap_uvs(singles.mesh)
    texels = texels_of(mesh, uv, settings.size)
    surface = Surface(model, mesh, texels.width)
    seams = without_creases(seams_of(mesh, uv, settings.size), texels, surface.faces)
    lighter = Lighter(surface, texels, settings, run.seed)
    images, is_seen, share = [], [], 0.9 / len(model.lightings)
    for index, lighting in enumerate(model.lightings):
        lit = lighter.lit(lighting, run.progress.step(0.1 + index * share, 0.1 + (index + 1) * share))
        require_lit(lit.light, lighting, settings, "its faces")
        images.append(_image(texels, lit, seams))
        is_seen.append(_mask(texels, ~lit.hidden.is_inside))
        if settings.vertex_occlusion and not index:
            colors = occlusion_colors(mesh, uv, texels, lighter.openness(lighting, lit.hidden), lit.hidden)
            whole = replace(whole, colors={DATA_COLORS: singles.spread(colors)})
    textures, shader = encoded(images, is_seen, settings.storage)
    metrics = {
        "texels_per_metre": 1 / texels.width,
        "charts": len(np.unique(texels.charts)),
        "used": len(texels.places) / settings.size**2,
        "hidden": 1 - float(is_seen[0].sum()) / len(texels.places),
    }
    documents = {"scenarios": listed(model, ROLES[settings.storage])}
    return Baked(textures, {"mesh": whole}, shader, channels_of(whole, settings), metrics, documents=documents)


def channels_of(mesh: Mesh, settings: Settings) -> dict[str, list[str]]:
    occlusion = {"vertex_occlusion": ["color.r"]} if settings.vertex_occlusion else {}
    return {"lightmap_uv": [f"uv{len(mesh.uvs) - 1}.{axis}" for axis in "xy"], **occlusion}


def _image(texels: Texels, lit: Lit, seams: Seams) -> Array:
    is_used = _mask(texels, np.ones(len(texels.places), bool))
    is_hidden = grown(_mask(texels, lit.hidden.is_inside)) & ~_mask(texels, ~lit.hidden.is_inside)
    return mended(padded(texels.image(lit.light), is_used), seams, is_hidden)


def _mask(texels: Texels, chosen: Array) -> Array:
    return texels.image(chosen[:, None])[..., 0] > 0
