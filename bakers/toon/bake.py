"""Runs the three bakes on one character, and adds what only the whole material needs: the head from the front."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import Baked, Length, blender_matrix, picked_data
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.texture import Sampling, Texture
from ...core.vertex_data import first_free_uv
from ...scene.merge import Merged
from ...scene.model import Model
from ...scene.skinned import skinned_once
from .. import baker_of
from ..common.characters.heading import head_bone
from ..common.characters.probing import Prober
from ..common.characters.roles import Role, roles_of
from ..declaration import Run, Sources
from .face import face_of
from .fringe import fringe_mesh, fringe_triangles
from .front import NO_FRONT, front_of, head_of
from .settings import Fringe, Settings

UV_CHANNELS = 5
"""The least that its vertex data takes."""


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    with skinned_once(sources.main) as whole:
        first_free_uv(whole.mesh, UV_CHANNELS, run.target)
        return _joined(sources, whole, settings, run)


def _joined(sources: Sources, whole: Merged, settings: Settings, run: Run) -> Baked:
    def part(start: float, end: float) -> Run:
        return replace(run, progress=run.progress.step(start, end))

    model = sources.main
    roles = roles_of(whole, model, settings)
    face = face_of(sources, whole.mesh, roles, settings, part(0.0, 0.25))
    maps = baker_of("toon-maps").load().bake(sources, settings, part(0.25, 0.75))
    hull = baker_of("toon-mesh").load().bake(model, settings, part(0.75, 0.9))
    mesh = hull.meshes["mesh"]
    run.progress.step(0.9, 1.0, "Drawing the head")
    head = head_data(model, mesh, roles, head_axes(face.shader, settings, run.target), settings)
    parts = (maps, face, head, hull)  # Pairs come first, so that each is one UV channel.
    data = {name: values for each in parts for name, values in each.vertex_data["mesh"].items()}
    fringe = {"fringe": picked_data(data, head.documents["fringe"])} if "fringe" in head.meshes else {}
    return Baked(
        {**maps.textures, **face.textures, **head.textures},
        {"mesh": mesh, **head.meshes},
        {**hull.shader, **face.shader, **head.shader},
        hull.channels,
        {**hull.metrics, **maps.metrics, **head.metrics},
        {"mesh": data, **fringe},
        {**maps.documents, "head": {"bone": head_bone(mesh, np.flatnonzero(roles == Role.FACE))}},
    )


def head_axes(shader: dict[str, Array], settings: Settings, target: Target) -> tuple[Array, Array]:
    """Forward and up, in Blender's axes: the face map's, if there is one."""
    if "rest_forward" in shader:
        forward, up = normalized(np.array([shader["rest_forward"], shader["rest_up"]], float) @ blender_matrix(target))
        return forward, up
    level = np.array([*settings.forward[:2], 0.0])
    return normalized(level) if level.any() else np.array([0.0, -1.0, 0.0]), np.array([0.0, 0.0, 1.0])


def head_data(model: Model, mesh: Mesh, roles: Array, axes: tuple[Array, Array], settings: Settings) -> Baked:
    """The `front` map with its UVs and values. The document lists the fringe's triangles."""
    head = head_of(mesh, roles, *axes)
    front = front_of(head, Prober(model), settings.eye_highlights) if head else NO_FRONT
    distance = 2 * head.views.sphere.radius * front.fringe_gap if head else 0.0
    uvs = head.uvs if head else np.zeros((len(roles), 3, 2))
    counts = {f"{role.name.lower()}_triangles": int((roles == role).sum()) for role in (Role.FACE, Role.HAIR)}
    baked = Baked(
        {"front": Texture(front.pixels, sampling=Sampling(mipmaps=False, exact=True))},
        shader={"fringe_gap": front.fringe_gap, "fringe_distance": Length(distance), "eye_span": front.eye_span},
        metrics={**counts, "eyes": front.eyes},
        vertex_data={"mesh": {"front_uv": uvs}},
    )
    if head and distance and settings.fringe == Fringe.GEOMETRY and len(triangles := fringe_triangles(head)):
        return replace(
            baked, meshes={"fringe": fringe_mesh(head, triangles, distance)}, documents={"fringe": triangles}
        )
    return baked
