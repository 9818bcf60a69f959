"""Runs each bake's own check on the joined files, and holds the head's front map against the source."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, for_target
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...core.texture import to_floats
from ...scene.merge import Merged
from ...scene.skinned import skinned_once
from .. import baker_of
from ..common.characters.heading import head_bone
from ..common.characters.kept_data import data_is_kept
from ..common.characters.roles import Role, roles_of
from ..common.corner_rows import corner_rows, stray_layer
from ..common.recorded import values_are
from ..declaration import Run, Sources
from ..stored import Stored
from .bake import head_axes, head_data
from .face import KIND, baked_face, coded, face_of, face_settings, uvs_of


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    with skinned_once(sources.main) as whole:
        yield from _findings(stored, sources, whole)


def _findings(stored: Stored, sources: Sources, whole: Merged) -> Iterator[Finding]:
    model, run = sources.main, Run(stored.seed, stored.target, Progress())
    roles, settings = roles_of(whole, model, stored.settings), face_settings(stored.settings)
    is_own = (roles == Role.FACE).any() and "face_shadow" not in sources.named
    small = baked_face(model, replace(settings, size=32), run) if is_own else None
    if small:
        face = Baked(shader=small.shader, vertex_data=coded(uvs_of(small), roles))
    else:
        face = face_of(sources, whole.mesh, roles, stored.settings, run)
    yield from _head(stored, sources, whole.mesh, roles, face)
    yield from _named("", baker_of("toon-maps").load().check(stored, sources))
    yield from _named("outline ", baker_of("toon-mesh").load().check(stored, model), "skin")
    if small:  # Its check wants a mesh with its channels alone. The real one's were checked with the head's data.
        own = replace(for_target(small, stored.target), textures={"face": stored.baked.textures["face"]})
        files = replace(stored, settings=settings, baked=replace(own, shader=stored.baked.shader))
        yield from _named("face ", baker_of(KIND).load().check(files, Sources(model, {})), "mesh", "skin", "channels")
    elif face.textures:
        is_same = np.array_equal(face.textures["face"].pixels, stored.baked.textures["face"].pixels)
        yield Finding("face texels", is_same, f"the map is {'' if is_same else 'not '}that of its own bake")


def _named(prefix: str, findings: Iterable[Finding], *left_out: str) -> Iterator[Finding]:
    left_out += ("colour spaces",) * bool(prefix)
    return (replace(each, name=prefix + each.name) for each in findings if each.name not in left_out)


def _head(stored: Stored, sources: Sources, source: Mesh, roles: Array, face: Baked) -> Iterator[Finding]:
    axes = head_axes(face.shader, stored.settings, stored.target)
    head = head_data(sources.main, source, roles, axes, stored.settings)
    yield replace(values_are(stored, face.shader | head.shader, 0.02), name="head values")
    found, wanted = (to_floats(each.textures["front"].pixels) for each in (stored.baked, head))
    error = 1.0
    if found.shape == wanted.shape:
        error = float((np.abs(found - wanted).sum(axis=(0, 1)) / (wanted.sum(axis=(0, 1)) + 10)).max())
    yield at_most("front", "the fringe, the eyes' highlights or their depth are off by a share of", error, 0.1)
    data = {**face.vertex_data["mesh"], **head.vertex_data["mesh"]}
    yield data_is_kept("head data", stored, Baked(meshes={"mesh": source}, vertex_data={"mesh": data}))
    bone = head_bone(source, np.flatnonzero(roles == Role.FACE))
    is_named = stored.baked.documents.get("head") == {"bone": bone}
    yield Finding("head bone", is_named, f"the record {'names' if is_named else 'does not name'} {bone or 'no bone'}")
    if "fringe" in head.meshes or "fringe" in stored.baked.meshes:
        yield _fringe(stored, head)


def _fringe(stored: Stored, head: Baked) -> Finding:
    is_right = "fringe" in head.meshes and "fringe" in stored.baked.meshes
    if is_right:
        found, wanted = stored.mesh_in_blender("fringe"), head.meshes["fringe"]
        is_right = not stray_layer(corner_rows(found, {}), corner_rows(wanted, {}))
    return Finding("fringe", is_right, f"its mesh {'lies' if is_right else 'does not lie'} just over the face")
