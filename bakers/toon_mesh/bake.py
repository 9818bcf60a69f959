"""Adds the outline's normals and widths, and the gradient, to the source's mesh at rest."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length
from ...core.mesh import Mesh, longest_side
from ...core.targets import Target
from ...core.vertex_data import first_free_uv
from ...scene.materials import used_nodes
from ...scene.model import Model
from ...scene.skinned import skinned
from ...shading.library.outline import CONTROLS, PICTURE_ROWS
from ..common.characters.outline_settings import OutlineSettings
from ..declaration import Run
from .normals import frames_of, in_tangent_space, outline_normals, sealed
from .places import places_of
from .widths import outline_widths

MASK_LAYER = "Outline"


def bake(model: Model, settings: OutlineSettings, run: Run) -> Baked:
    whole = skinned(model)
    first_free_uv(whole.mesh, 2, run.target)
    mesh, places = whole.mesh, places_of(whole.mesh)
    run.progress.step(0.3, 0.6, "Thinning the line")
    widths, locks = outline_widths(model, whole, places, settings)
    run.progress.step(0.6, 1.0, "Smoothing normals")
    frames, smooth = frames_of(mesh), outline_normals(places)[places.triangles]
    may_seal = sealing_tangents(mesh, model, settings, run.target)
    directions, is_tangent = sealed(mesh, places, smooth, widths[places.triangles] > 0, may_seal)
    normals = in_tangent_space(directions, mesh.corner_normals(), frames)
    frames[is_tangent, :3], normals[is_tangent] = directions[is_tangent], (1, 0, 0)
    colors, moved = _with_mask(mesh, widths[places.triangles])
    skin, height = mesh.skin and mesh.skin.for_file(run.target), height_of(mesh)
    mesh = replace(mesh, colors=colors, has_tangents=True, tangents=frames, skin=skin, reach=reach_of(height, settings))
    metrics = {
        "triangles": len(mesh.triangles),
        "bones": len(skin.names) if skin else 0,
        "shape_keys": len(skin.morphs) if skin else 0,
        "lost_weight": model.rig.lost_weight if model.rig else 0.0,
        "thinned": float(np.mean(widths < 0.99)),
        "pointed_locks": locks,
    }
    return Baked(
        meshes={"mesh": mesh},
        shader={"outline_height": Length(height)},
        channels={"outline_mask": ["color.a"]},
        metrics=metrics,
        vertex_data={"mesh": {"outline_normal": normals, "gradient": gradient_of(mesh), **moved}},
    )


def height_of(mesh: Mesh) -> float:
    """Its longest side, so that a dog or a sword is framed as a man is."""
    return longest_side(mesh.positions)


def reach_of(height: float, settings: OutlineSettings) -> float:
    return 2 * height * float(np.max(CONTROLS["outline_range"].default)) * settings.outline_width / PICTURE_ROWS


def gradient_of(mesh: Mesh) -> Array:
    heights = mesh.positions[:, 2]
    return ((heights - heights.min()) / max(np.ptp(heights), 1e-6 * height_of(mesh))).astype(np.float32)[mesh.triangles]


def sealing_tangents(mesh: Mesh, model: Model, settings: OutlineSettings, target: Target) -> Array:
    """The triangles whose tangents may be given up for the outline. FBX importers may square them to the normals."""
    if not (settings.outline_tangents and target.conventions.mesh_suffix == ".glb"):
        return np.zeros(len(mesh.triangles), bool)
    nodes = (used_nodes(each, model.engine) if each else () for each in mesh.materials)
    return np.array([all(node.type != "NORMAL_MAP" for node in each) for each in nodes])[mesh.slots]


def _with_mask(mesh: Mesh, widths: Array) -> tuple[dict[str, Array], dict[str, Array]]:
    """The colours with the mask in the first one's alpha, and what was there before, if anything."""
    name, first = next(iter(mesh.colors.items()), (MASK_LAYER, np.ones((*widths.shape, 4), np.float32)))
    moved = {"source_alpha": first[..., 3]} if (first[..., 3] != 1).any() else {}
    return mesh.colors | {name: np.dstack([first[..., :3], widths])}, moved
