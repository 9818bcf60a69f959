"""The face map of a toon bake: baked from the head, or taken from a bake of its own."""

import dataclasses
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.mesh import Mesh
from ...core.settings import describe, parse_settings
from ...core.texture import Sampling, Texture
from ...scene.model import Model
from .. import baker_of
from ..common.characters.role_names import RoleNames
from ..common.characters.roles import Role
from ..declaration import Run, Sources
from .settings import Settings

KIND = "face-shadow"
CODES = {Role.EYE: -2.0, Role.LINE: -3.0}
SHARED = ("nose", "triangle", "forward", *(each.name for each in describe(RoleNames)))


def face_settings(settings: Settings) -> Any:
    """A new unwrap works for any head, and gives the face the whole map."""
    values = {name: getattr(settings, name) for name in SHARED} | {"size": settings.face_size, "unwrap": "always"}
    return parse_settings(baker_of(KIND).settings, values)


def face_of(sources: Sources, mesh: Mesh, roles: Array, settings: Settings, run: Run) -> Baked:
    """The texture, the shader's values and `face_uv`. A character with no face gets only the last."""
    given = sources.named.get("face_shadow")
    if not (roles == Role.FACE).any():
        if given:
            raise InputError("--face-shadow is given, but nothing is named like a face. Name it with --face-parts.")
        return Baked(vertex_data=coded(np.zeros((len(roles), 3, 2)), roles))
    if given:
        return _taken(given, sources.main, mesh, roles, settings, run)
    baked = baked_face(sources.main, face_settings(settings), run)
    return Baked(baked.textures, shader=baked.shader, vertex_data=coded(uvs_of(baked), roles))


def baked_face(model: Model, settings: Any, run: Run) -> Baked:
    try:
        return baker_of(KIND).load().bake(Sources(model, {}), settings, run)
    except InputError as error:
        raise InputError(f"{error}\nWith --face-parts none, the face is shaded as the body is.") from error


def uvs_of(baked: Baked) -> Any:
    return baked.vertex_data["mesh"]["face_uv"]


def coded(uvs: Array, roles: Array) -> dict[str, Any]:
    """Off the face, the same two numbers tell the role. UV channels are scarce."""
    codes = np.array([(CODES.get(role, -1.0), 0.0) for role in Role])[roles][:, None]
    return {"mesh": {"face_uv": np.where((roles == Role.FACE)[:, None, None], uvs.clip(0, 1), codes)}}


def _taken(maps: Maps, model: Model, mesh: Mesh, roles: Array, settings: Settings, run: Run) -> Baked:
    earlier = maps.earlier
    if not earlier or earlier.kind != KIND or "face" not in maps.by_role:
        raise InputError(
            f"--face-shadow takes a bake of {KIND}, and this is {f'one of {earlier.kind}' if earlier else 'none'}."
        )
    if earlier.target != run.target:
        raise InputError(f"--face-shadow was baked for {earlier.target}. Bake both for one --target.")
    if "face_uv" in earlier.baked.channels:  # It lies in other UVs than the first, which the smallest bake gives again.
        unwrap = "always" if earlier.baked.metrics.get("unwrapped") else "never"
        names = {each.name: getattr(settings, each.name) for each in describe(RoleNames)}
        values = dataclasses.asdict(earlier.settings) | names | {"size": 32, "unwrap": unwrap}
        uvs = uvs_of(baked_face(model, parse_settings(type(earlier.settings), values), run))
    elif mesh.uvs:
        uvs = next(iter(mesh.uvs.values())) * (1, -1) + (0, 1)
    else:
        raise InputError("the face has no UVs for the map of --face-shadow to lie in. Unwrap it, or leave that out.")
    texture = Texture(np.asarray(maps.by_role["face"].pixels), sampling=Sampling(mipmaps=False, exact=True))
    return Baked({"face": texture}, shader=dict(earlier.baked.shader), vertex_data=coded(uvs, roles))
