"""The source, its HLOD and its proxy side by side, in EEVEE."""

import json
from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.mesh import longest_side
from ...core.poses import beside, placed, placed_points
from ...core.sphere import smallest_sphere
from ...scene import meshes
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.captions import add_caption
from ...shading.images import file_image
from ...shading.studio import Studio, source_collection
from ..common.fitting.maps import MAPS
from ..stored import Stored
from .destroying import OWNERS, STATE, set_state
from .ledger import from_document
from .measures import PROXY_MAPS
from .shader import MATERIAL, PROXY_MATERIAL

TO_SUN = (-0.5, -0.6, 0.62)
OCCLUSION = 0.35
"""The source has no baked occlusion, so the maps give only enough to stand in for the shadows of lost relief."""
TURN, PITCH = -0.55, 2.05
"""Of each building in the pictures, and from one to the next, in radii."""
PIXELS = 1200
"""Across a picture. It is only as high as the building needs, since shadows are slow on a software driver."""
TO_EYE, UP = np.array([[0, -0.928, 0.372], [0, 0.372, 0.928]])
DESTROYED = (0.15, 0.4, 0.75)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    points = stored.mesh_in_blender("mesh").positions
    size, ends = longest_side(points), np.array([points.min(axis=0), points.max(axis=0)])
    step = beside(points, bearing)[:3, 3]
    _add_hlod(stored, model, collection, model.place() @ placed(step))
    add_object(collection, f"{stored.name} proxy", _proxy(stored), model.place() @ placed(2 * step))
    above = np.append(ends.mean(axis=0)[:2], ends[1, 2] + 0.08 * size)
    for index, words in enumerate(_captions(stored)):
        place = model.to_world(above + index * step)
        height = float(np.linalg.norm(step)) / 14 / model.scale
        add_caption(collection, words, place, height, shade=1.0).rotation_euler.z = bearing


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """Everything is brought to a radius of 1 first, so that one camera and one sun suit every model."""
    paths = [out / f"{stored.name}_{part}" for part in ("levels.png", "destroyed.png", "preview.blend")]
    points = stored.mesh_in_blender("mesh").positions.astype(np.float64)
    sphere = smallest_sphere(points)
    foot = np.append(sphere.center[:2], points[:, 2].min())
    standing = placed((0, 0, 0), TURN) @ placed(-foot / sphere.radius, scale=1 / sphere.radius)
    poses = [placed((index * PITCH, 0, 0)) @ standing for index in (-1, 0, 1)]
    heights = placed_points(points, standing[None]) @ UP
    span = float(heights.min()) - 0.12, float(heights.max()) + 0.3
    picture = PIXELS, round(PIXELS * (span[1] - span[0]) / (3.05 * PITCH))

    levels = _studio(model, _captions(stored), span)
    levels.add_instance(source_collection(model), poses[0] @ np.linalg.inv(model.place()))
    _add_hlod(stored, model, levels.scene.collection, poses[1])
    levels.add_mesh(f"{stored.name} proxy", _proxy(stored), poses[2])
    write_image(paths[0], levels.render(*picture)[..., :3])

    ids = np.random.default_rng(0).permutation([number for number in _ids(stored).values() if number]).tolist()
    counts = [int(np.ceil(share * len(ids))) for share in DESTROYED]
    ruins = _studio(model, [f"{count:,} of {len(ids):,} pieces destroyed" for count in counts], span)
    for pose, count in zip(poses, counts, strict=True):
        set_state(_add_hlod(stored, model, ruins.scene.collection, pose)[STATE], ids[:count], stands=False)
    write_image(paths[1], ruins.render(*picture)[..., :3])
    levels.save(paths[2])
    return paths


def _studio(model: Model, captions: list[str], span: tuple[float, float]) -> Studio:
    """`span` is the picture's bottom and top, along UP."""
    studio = Studio("Preview", model.scene, TO_SUN, shadows=True, samples=4)
    studio.add_ground(-0.002, 300.0)
    middle = UP * sum(span) / 2
    studio.aim((middle + 20 * TO_EYE).tolist(), middle.tolist(), ortho_width=3.05 * PITCH)
    for index, words in enumerate(captions):
        place = UP * (span[1] - 0.2) + 2 * TO_EYE + ((index - 1) * PITCH, 0, 0)
        add_caption(studio.scene.collection, words, place, 0.12).visible_shadow = False
    return studio


def _add_hlod(stored: Stored, model: Model, collection: bpy.types.Collection, pose: Array) -> bpy.types.Object:
    """With a state texture of its own."""
    mesh = meshes.to_blender(stored.mesh_in_blender("mesh"), stored.name)
    state = file_image(stored.paths["state"], stored.baked.textures["state"])
    mesh.materials.append(stored.material_in_blender(MATERIAL, occlusion=OCCLUSION, images={"state": state}))
    ids, owners = _ids(stored), dict[str, list[int]]()
    for piece in (each for each in model.pieces if each.name in ids):
        for name in {model.parts[part].name for part in piece.parts}:
            owners.setdefault(name, []).append(ids[piece.name])
    added = add_object(collection, f"{stored.name} preview", mesh, pose)
    added[STATE], added[OWNERS] = state, json.dumps(owners, sort_keys=True)
    return added


def _proxy(stored: Stored) -> bpy.types.Mesh:
    mesh = meshes.to_blender(stored.mesh_in_blender("proxy"), f"{stored.name} proxy")
    images = {
        plain: file_image(stored.paths[role], stored.baked.textures[role])
        for plain, role in zip(MAPS, PROXY_MAPS, strict=True)
    }
    mesh.materials.append(stored.material_in_blender(PROXY_MATERIAL, occlusion=OCCLUSION, images=images))
    return mesh


def _ids(stored: Stored) -> dict[str, int]:
    return {each.name: each.id for each in from_document(stored.baked.documents.get("pieces")).entries}


def _captions(stored: Stored) -> list[str]:
    hlod, proxy = (len(stored.baked.meshes[role].triangles) for role in ("mesh", "proxy"))
    counts = {"Source": stored.baked.metrics["source_triangles"], "HLOD": hlod, "Proxy": proxy}
    return [f"{name}: {count:,} triangles" for name, count in counts.items()]
