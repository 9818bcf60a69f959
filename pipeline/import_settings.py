"""What bake.json tells the user to set when an engine imports a file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.baked import LARGEST_HALF, plain
from ..core.mesh import Chain, Mesh
from ..core.targets import Target
from ..core.texture import Content, Sampling, Texture
from ..core.vertex_data import unpacked

NANITE_UVS = 4
HALF_TOLERANCE = 1 / 2048
"""What rounding to a half float may do to a value of 0-1. Larger values lose more."""


def texture_settings(texture: Texture, target: Target) -> dict[str, Any]:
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
        **({"nanite": False, "nanite_uv_limit": NANITE_UVS} if len(mesh.uvs) > NANITE_UVS else {}),
    }


def chain_settings(chain: Chain, target: Target) -> dict[str, Any]:
    own = {"import_lods": True, "lod_distances": plain(chain.distances), "lod_screen_sizes": plain(chain.screen_sizes)}
    return mesh_settings(chain.levels[0], {}, target) | mesh_settings(chain.levels[-1], {}, target) | own


def _needs_floats(values: Array) -> bool:
    halves = np.clip(values, -LARGEST_HALF, LARGEST_HALF).astype(np.float16)
    return bool(np.abs(halves - values).max() > HALF_TOLERANCE)
