"""Holds the mesh, its skin and its vertex data against the source, and draws the outline in a pose."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Length
from ...core.deforming import bent_pose, deformed
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh
from ...core.vertex_data import unpacked
from ...scene.model import Model
from ...scene.skinned import skinned
from ..common.characters.hulls import outline_directions
from ..common.characters.kept_data import without_mask
from ..common.corner_rows import corner_rows, stray_layer
from ..common.kept_mesh import mesh_is_kept
from ..common.kept_skin import BEND, skin_is_kept
from ..common.recorded import margins_are, values_are
from ..stored import Stored
from .bake import gradient_of, height_of, reach_of, sealing_tangents
from .gaps import gaps_in
from .normals import outline_normals, sealed
from .places import places_of
from .widths import outline_widths

CHANNELS = ("outline_normal", "outline_mask", "gradient")
MOST_OPEN = 0.002


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    whole, mesh = skinned(model), stored.mesh_in_blender("mesh")
    source, data = whole.mesh, unpacked(mesh, stored.baked.channels, stored.target)
    lacking = [name for name in CHANNELS if name not in data] + ["tangents"] * (mesh.tangents is None)
    yield Finding("channels", not lacking, f"the mesh has no {lacking[0]}" if lacking else "the mesh has them all")
    yield (kept := mesh_is_kept(without_mask(source), without_mask(mesh)))
    if lacking or not kept.passed:
        return
    yield (skin := skin_is_kept(source, mesh, stored.target))
    yield values_are(stored, {"outline_height": Length(height_of(source))})
    yield margins_are(stored, {"mesh": reach_of(height_of(source), stored.settings)})
    places = places_of(source)
    smooth = outline_normals(places)[places.triangles]
    lengths = np.linalg.norm(data["outline_normal"], axis=-1, keepdims=True)
    widths = outline_widths(model, whole, places, stored.settings)[0][places.triangles]
    may_seal = sealing_tangents(source, model, stored.settings, stored.target)
    # Version 1 did not overlap the hull's sides.
    wanted = smooth if stored.version == 1 else sealed(source, places, smooth, widths > 0, may_seal).directions
    yield _agree("normals", "normals", mesh, outline_directions(stored, mesh) * lengths, source, wanted)
    yield _agree("mask", "colours", mesh, data["outline_mask"], source, widths)
    yield _agree("gradient", "values", mesh, data["gradient"], source, gradient_of(source))
    if source.colors:
        alphas = data.get("source_alpha", np.ones(data["gradient"].shape))
        yield _agree("alpha", "values", mesh, alphas, source, next(iter(source.colors.values()))[..., 3])
    if skin.passed:
        pose, unmorphed = source.skin and bent_pose(source.skin, BEND), source.skin and replace(source.skin, morphs=())
        posed = deformed(replace(mesh, skin=mesh.skin and replace(mesh.skin, morphs=())), pose)
        welded = deformed(replace(source, normals=smooth, skin=unmorphed), pose)
        gaps = gaps_in(posed, outline_directions(stored, posed), welded)
        yield at_most("gaps", "posed, the outline's open share is", gaps.open / max(gaps.whole, 1), MOST_OPEN)


def _agree(name: str, layer: str, mesh: Mesh, found: Array, source: Mesh, wanted: Array) -> Finding:
    """`layer` says how finely, as `stray_layer` reads a name."""
    is_right = not stray_layer(corner_rows(mesh, {layer: found}), corner_rows(source, {layer: wanted}))
    return Finding(name, is_right, f"the corners {'hold' if is_right else 'do not hold'} what the source gives")
