"""Every kind of bake. To add one, add its folder and its line below."""

from ..core.settings import unknown
from . import (
    capsules,
    cloud_layers,
    cloud_volume,
    cone_step,
    face_shadow,
    flow_map,
    foliage,
    fracture,
    grass_cluster,
    height_map,
    hlod,
    impostor,
    last_lod,
    light_probes,
    lightmap,
    lod_mask,
    ocean,
    pivot_painter,
    shadow_proxy,
    shore,
    sky,
    toon,
    toon_maps,
    toon_mesh,
    trail,
    wang_tiles,
    wind_field,
    wind_volume,
)
from .declaration import Baker

BAKERS: dict[str, Baker] = {
    baker.kind: baker
    for baker in (
        impostor.BAKER,
        pivot_painter.BAKER,
        cone_step.BAKER,
        wang_tiles.BAKER,
        lod_mask.BAKER,
        grass_cluster.BAKER,
        last_lod.BAKER,
        hlod.BAKER,
        shadow_proxy.BAKER,
        wind_field.BAKER,
        wind_volume.BAKER,
        trail.BAKER,
        foliage.BAKER,
        fracture.BAKER,
        cloud_layers.BAKER,
        cloud_volume.BAKER,
        height_map.BAKER,
        flow_map.BAKER,
        sky.BAKER,
        lightmap.BAKER,
        light_probes.BAKER,
        face_shadow.BAKER,
        toon.BAKER,
        toon_mesh.BAKER,
        toon_maps.BAKER,
        capsules.BAKER,
        ocean.BAKER,
        shore.BAKER,
    )
}


def baker_of(kind: str) -> Baker:
    if kind not in BAKERS:
        raise unknown("kind", kind, BAKERS)
    return BAKERS[kind]
