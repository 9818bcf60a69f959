"""The source, its HLOD and its proxy side by side, in EEVEE."""

import json
from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.poses import beside, placed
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
PICTURE = (1200, 460)
DESTROYED = (0.15, 0.4, 0.75)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    points = stored.mesh_in_blender("mesh").positions
    size, ends = float(np.ptp(points, axis=0).max()), np.array([points.min(axis=0), points.max(axis=0)])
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
    foot, height = np.append(sphere.center[:2], points[:, 2].min()), float(np.ptp(points[:, 2])) / sphere.radius
    standing = placed((0, 0, 0), TURN) @ placed(-foot / sphere.radius, scale=1 / sphere.radius)
    poses = [placed((index * PITCH, 0, 0)) @ standing for index in (-1, 0, 1)]

    levels = _studio(model, _captions(stored), height)
    levels.add_instance(source_collection(model), poses[0] @ np.linalg.inv(model.place()))
    _add_hlod(stored, model, levels.scene.collection, poses[1])
    levels.add_mesh(f"{stored.name} proxy", _proxy(stored), poses[2])
    write_image(paths[0], levels.render(*PICTURE)[..., :3])

    ids = np.random.default_rng(0).permutation([number for number in _ids(stored).values() if number]).tolist()
    counts = [int(np.ceil(share * len(ids))) for share in DESTROYED]
    ruins = _studio(model, [f"{count:,} of {len(ids):,} pieces destroyed" for count in counts], height)
    for pose, count in zip(poses, counts, strict=True):
        set_state(_add_hlod(stored, model, ruins.scene.collection, pose)[STATE], ids[:count], stands=False)
    write_image(paths[1], ruins.render(*PICTURE)[..., :3])
    levels.save(paths[2])
    return paths


def _studio(model: Model, captions: list[str], height: float) -> Studio:
    studio = Studio("Preview", model.scene, TO_SUN, shadows=True, samples=4)
    studio.add_ground(-0.002, 300.0)
    studio.aim((0, -20, 8), (0, 0, height / 2), ortho_width=3.05 * PITCH)
    for index, words in enumerate(captions):
        place = np.array([(index - 1) * PITCH, -2, height / 2 + 1.92])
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
