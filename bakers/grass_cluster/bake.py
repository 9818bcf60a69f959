"""From blades, a field or nothing at all to a patch of grass in clumps."""

from dataclasses import replace

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length, Point
from ...core.errors import InputError
from ...core.mesh import longest_side
from ...core.vertex_data import first_free_uv
from ...shading.library.thinning import area_left, thinning_values
from ..common.plants.storing import reach_at
from ..declaration import Run, Sources
from .artists import Artwork, artwork_of
from .built_in import built_in
from .cards import cards_of, require_cards
from .clump_maps import REACH, clump_maps
from .clumps import Clumps
from .ground import Ground, Square, Terrain
from .growing import DATA_UVS, grown, require_triangles
from .painting import ground_of
from .settings import Settings
from .stand import LAST_SHARE, Stand, field_stand, scattered_stand
from .stock import Stock, with_dark_roots


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.5, "Clustering")
    ground, artwork = ground_of(sources, settings), artwork_of(sources, run.target)
    if artwork:
        first_free_uv(artwork.mesh, DATA_UVS, run.target)
        require_cards(len(artwork.mesh.triangles), settings)
    if artwork and artwork.is_field(settings.source_is):
        if "density" in sources.named or settings.weight:
            raise InputError(
                "A field keeps all its blades. Leave --density and --weight out, or use --source-is blades."
            )
        tiles, (stock, stand, clumps) = False, _of_field(artwork, ground, settings, run.seed)
    else:
        tiles, (stock, stand, clumps) = isinstance(ground, Square), _scattered(artwork, ground, settings, run.seed)
    if artwork and not artwork.has_colors:
        stock = with_dark_roots(stock, settings.color_range)
    run.progress.step(0.5, 0.7, "Growing")
    mesh, data = grown(stock, stand, clumps.spacing, settings.soften)
    lengths = stock.lengths[stand.shapes] * stand.scales
    widening = float(np.abs(stock.spreads).max() * stand.scales.max()) / LAST_SHARE
    mesh = replace(mesh, reach=reach_at(float(lengths.max())) + widening)
    baked = Baked(
        clump_maps(clumps, settings.map_size),
        {"mesh": mesh},
        {
            "height": Length(float(lengths.max())),
            "blade_length": float(np.median(lengths)),
            **{name: stock.wind[name] for name in ("blade_gait", "blade_give")},
            **thinning_values(settings.thin_start, LAST_SHARE, _widening(settings.pull)),
            "tiles": int(tiles),
            "map_center": Point(np.append(clumps.corner + clumps.side / 2, 0)),
            "map_extent": Length(clumps.side),
            "map_reach": Length(REACH * clumps.spacing),
        },
        metrics={"blades": len(lengths), "clumps": len(np.unique(stand.clumps)), "triangles": len(mesh.triangles)},
        vertex_data={"mesh": data},
    )
    if not settings.cards:
        return baked
    run.progress.step(0.7, 1.0, "Cards")
    scene = sources.main.scene if sources.main else bpy.context.scene
    cards = cards_of(mesh, stand.roots, np.diff(stock.triangle_starts)[stand.shapes], settings, tiles, scene, run.seed)
    return replace(
        baked,
        textures=baked.textures | {"cards_color": cards.color},
        meshes=baked.meshes | {"cards": cards.mesh},
        vertex_data=baked.vertex_data | {"cards": cards.data},
    )


def _widening(pull: float) -> Array:
    """Less than would keep their area: the blades that are left are evenly spread, and hide less than tufts do."""
    return (1 - 0.15 * pull**1.5) * (1 / area_left(LAST_SHARE) - 1)


def _of_field(artwork: Artwork, ground: Ground, settings: Settings, seed: int) -> tuple[Stock, Stand, Clumps]:
    field = artwork.as_field()
    if isinstance(ground, Terrain) and not ground.at(field.roots[:, :2]).densities.any():
        raise InputError("The ground lies under none of the field's blades. Move it there, or leave --ground out.")
    under = ground if isinstance(ground, Terrain) else field.soil and Terrain(field.soil)
    return field.stock, *field_stand(field.stock, field.roots, under, settings, seed)


def _scattered(artwork: Artwork | None, ground: Ground, settings: Settings, seed: int) -> tuple[Stock, Stand, Clumps]:
    stock, weights = artwork.as_blades(longest_side(ground.bounds)) if artwork else built_in(settings)
    triangles = round(settings.blades * np.average(np.diff(stock.triangle_starts), weights=weights))
    require_triangles(triangles)
    require_cards(triangles, settings)
    return stock, *scattered_stand(stock, weights, ground, settings, seed)
