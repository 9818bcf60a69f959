"""From a piece to its last LOD, its maps, and perhaps the chain above it."""

from dataclasses import replace

import numpy as np

from ...core.baked import Baked
from ...scene.merge import require_few_triangles
from ...scene.model import Model
from ..common.fitting.cells import Cells
from ..common.fitting.fit import Fitter
from ..common.fitting.maps import CHANNELS, MAPS, maps_of, piece_of
from ..common.fitting.packing import packed
from ..declaration import Run
from .chain import chain_above
from .colors import color_errors
from .settings import Settings
from .switching import screen_size, switch_distance

COLOR_WEIGHT = 0.25
"""Of the mean error in sRGB, against the silhouettes' mismatch."""


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    require_few_triangles(model)
    share = 0.5 if settings.levels > 1 else 1.0
    run.progress.step(0.0, 0.6 * share, "Fitting")
    fitter = Fitter(np.concatenate(list(model.triangles())))
    finalists = fitter.finalists(settings.vertices, settings.error)
    source, diagonal = fitter.subject.to_source(fitter.subject.triangles), fitter.subject.size
    maps_run = replace(run, progress=run.progress.step(0.6 * share, share, "Maps"))
    cells = Cells([model], np.array([[source.min(axis=(0, 1)), source.max(axis=(0, 1))]]), CHANNELS, run.seed)
    costs = np.array([each.cost for each in finalists])
    if len(finalists) > 1:
        costs += COLOR_WEIGHT * color_errors([fitter.mesh(each) for each in finalists], source, cells)
    best = finalists[costs.argmin()]
    low = fitter.low(best)
    mesh = replace(packed([low], settings.size)[0], maps=MAPS)
    distance = switch_distance(low.error, settings.pixel_error, diagonal)
    baked = Baked(
        textures=maps_of([piece_of(mesh, source, settings.size)], cells, settings.size, maps_run, settings.cut_out),
        meshes={"mesh": mesh},
        metrics={
            "vertices": low.vertices,
            "triangles": len(mesh.triangles),
            "error": low.error,
            "silhouette": 1 - best.judged.silhouette,
            "switch_distance": distance,
            "screen_size": screen_size(distance, diagonal),
        },
    )
    if settings.levels == 1:
        return baked
    run.progress.step(share, 1.0, "Chain")
    chain, table = chain_above(mesh, low.error, model, fitter.subject, settings)
    return replace(baked, chains={"chain": chain}, documents={"levels": table})
