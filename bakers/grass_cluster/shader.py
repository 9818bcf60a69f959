"""The LOD mask's thinning and then Pivot Painter's wind, under a surface for softened normals."""

from ...core.baked import Baked
from ...shading.library import grass, thinning, wind
from ...shading.library.clumps import in_clumps
from ...shading.library.pivots import blades_vertex, foliage_surface
from ...shading.material import Material, OwnMap
from .settings import Settings


def material(settings: Settings, baked: Baked) -> Material:
    return Material(
        thinning.thinned_before(in_clumps(blades_vertex)),
        grass.grass_surface if settings.soften or settings.cards else foliage_surface,
        wind.CONTROLS | thinning.CONTROLS | grass.CONTROLS,
        {"color": OwnMap()},
    )
