"""What bake.json tells the user to set when an engine imports a file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.baked import LARGEST_HALF, Baked, plain
from ..core.mesh import Chain, Mesh
from ..core.targets import Target
from ..core.texture import Content, Sampling, Texture
from ..core.vertex_data import places_in, unpacked
from ..shading.language import Sampler
from ..shading.material import Material, OwnMap, role_of

SOURCE_MAP = "source_map"
"""Marks a copy of an image of the source's materials, which is no result of the bake."""
NANITE_UVS = 4
HALF_TOLERANCE = 1 / 2048
"""What rounding to a half float may do to a value of 0-1. Larger values lose more."""


def texture_settings(texture: Texture | OwnMap, target: Target) -> dict[str, Any]:
    """Padding under transparent texels is meant, and a mesh-space normal is no engine's "normal map"."""
    sampling, is_normal_map = texture.sampling, texture.content == Content.TANGENT_NORMAL
    return {
        "srgb": texture.content == Content.COLOR,
        "mipmaps": sampling.mipmaps,
        "wrap": "repeat" if sampling.wrap else "clamp",
        "filter": "linear" if sampling.filtered else "nearest",
        "compress": not sampling.exact,
        "normal_map": is_normal_map,
        **({"green": "up" if target.conventions.green_up else "down"} if is_normal_map else {}),
        "fix_alpha_border": False,
        "premultiply_alpha": False,
        **({"bits": 8 * texture.pixels.itemsize} if isinstance(texture, Texture) else {}),
    }


def texture_from(pixels: Array, settings: Mapping[str, Any]) -> Texture:
    """As an engine would have it after an import with these settings."""
    plain_content = Content.TANGENT_NORMAL if settings.get("normal_map") else Content.DATA
    sampling = Sampling(
        wrap=settings.get("wrap") == "repeat",
        mipmaps=bool(settings.get("mipmaps")),
        filtered=settings.get("filter") != "nearest",
        exact=settings.get("compress") is False,
    )
    return Texture(pixels, Content.COLOR if settings.get("srgb") else plain_content, sampling)


def mesh_settings(mesh: Mesh, channels: Mapping[str, Sequence[str]], target: Target) -> dict[str, Any]:
    in_uvs = {name: places for name, places in channels.items() if places[0].startswith("uv")}
    spoiled = [name for name, values in unpacked(mesh, in_uvs, target).items() if _needs_floats(values)]
    return {
        "bounds_margin": plain(mesh.reach),
        "generate_lods": False,
        "generate_lightmap_uvs": False,
        "full_precision_uvs": bool(spoiled),
        **({"half_floats_spoil": spoiled} if spoiled else {}),
        **({"import_normals": True} if mesh.normals is not None else {}),
        **({"import_tangents": True} if mesh.has_tangents else {}),
        **({"vertex_colors": True} if mesh.colors else {}),
        **({"import_skin": True} if mesh.skin else {}),
        **(
            {"import_animation": True, "frame_rate": plain(mesh.skin.clip.rate)} if mesh.skin and mesh.skin.clip else {}
        ),
        **({"nanite": False, "nanite_uv_limit": NANITE_UVS} if len(mesh.uvs) > NANITE_UVS else {}),
    }


def drawing_settings(role: str, baked: Baked, material: Material) -> dict[str, Any]:
    """A further material draws the mesh of its name. The first draws `mesh`, and any other that holds the bake's vertex
    data and is not skinned."""
    if role in material.others:
        return {"runtime_shader": True, "shader": f"{role}_shader"}
    wanted = {place for places in baked.channels.values() for place in places}
    mesh = baked.meshes[role]
    if role != "mesh" and (mesh.skin or not (wanted and wanted <= {*places_in(mesh)})):
        return {}
    maps = {own: f"{role}_{own}" for own in material.own_maps if f"{role}_{own}" in baked.textures}
    distances = baked.shader.get("lod_distances", ()) if role == "mesh" else ()
    levels = {f"lod{level}": each for level, each in enumerate(distances, 1) if f"lod{level}" in baked.meshes}
    return {"runtime_shader": True, **({"maps": maps} if maps else {}), **({"levels": levels} if levels else {})}


def shader_settings(material: Material, baked: Baked, target: Target) -> dict[str, Any]:
    """All that a loader must know to make a material of the shader's file."""
    roles = [role_of(each) for each in material.parameters if isinstance(each, Sampler)]
    own = {role: each for role, each in material.own_maps.items() if role in roles and role not in baked.textures}
    return {
        "controls": {name: plain(each.default) for name, each in material.controls.items()},
        "maps": {role: role for role in roles if role not in own}
        | {role: each.stand_in for role, each in own.items() if each.stand_in},
        "own_maps": {role: texture_settings(each, target) for role, each in own.items() if not each.stand_in},
        "wears_source": material.wears_source,
        "writes_depth": material.writes_depth,
        "shadows_only": material.shadows_only,
        "lit": material.is_lit,
        "blend": material.blend.value,
        "faces": material.faces.value,
        "casts_shadows": material.casts_shadows,
        "fog": material.takes_fog,
        **({"second_passes": passes} if (passes := material.second_passes) else {}),
    }


def chain_settings(chain: Chain, target: Target) -> dict[str, Any]:
    own = {"import_lods": True, "lod_distances": plain(chain.distances), "lod_screen_sizes": plain(chain.screen_sizes)}
    return mesh_settings(chain.levels[0], {}, target) | mesh_settings(chain.levels[-1], {}, target) | own


def _needs_floats(values: Array) -> bool:
    halves = np.clip(values, -LARGEST_HALF, LARGEST_HALF).astype(np.float16)
    return bool(np.abs(halves - values).max() > HALF_TOLERANCE)
