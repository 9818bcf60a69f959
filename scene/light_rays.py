"""What light comes along this ray? Cycles follows one path for each of a batch, in one render."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.rays import Rays
from .light_meter import BOUNCED_RAYS, even_sky, set_paths
from .light_passes import pass_of, switch_passes
from .lighting import even_light, materials_of
from .lit_scene import hide_from, lit_scene
from .materials import used_nodes
from .matte import glows, matte
from .model import Lighting, Model
from .portal import Portal

PASSES = ("position", "normal", "diffuse_color", "emit", "environment")


class Paths(NamedTuple):
    """Each is (rays, 3)."""

    own: Array
    """The radiance of the sky, or of what glows. No lamp is seen."""
    reflected: Array
    albedo: Array
    position: Array
    """Of the first hit, in the source file's world, as is the normal."""
    normal: Array


def tells_rays_apart(model: Model, lighting: Lighting) -> bool:
    """Cycles takes these rays for the camera's, so a material with a Light Path node may show them something else."""
    return any(node.type == "LIGHT_PATH" for each in materials_of(lighting) for node in used_nodes(each, model.engine))


def plain_sky(model: Model, lighting: Lighting, sky: float) -> float | None:
    """The brightest channel of the sky, if that is even and nothing glows: then these rays can see no other light."""
    has_glow = any(glows(each, model.engine) for each in materials_of(lighting))
    return None if has_glow else sky or even_light(lighting.world)


def _span(model: Model, lighting: Lighting, points: Array) -> Array:
    """Points of the world that the portal must be above: all that a ray starts from, or could hit."""
    wholes = (replace(model, parts=parts).points() for parts in lighting.parts.values() if parts)
    corners = np.concatenate([(each.min(axis=0) - 1, each.max(axis=0)) for each in (points, *wholes)])
    return model.to_world(corners)


def followed(
    model: Model, lighting: Lighting, points: Array, directions: Array, bounces: int, sky: float, seed: int
) -> Paths:
    """From each point along each direction. The first hit is the first of the `bounces`.

    Call it inside `scratch_data`.
    """
    scene = lit_scene(model, lighting, matte)
    scene.world = even_sky(sky) if sky else scene.world
    set_paths(scene, bounces - 1)
    for item in scene.objects:
        item.visible_camera = item.visible_diffuse and item.type != "LIGHT"
    switch_passes(scene, PASSES)
    portal = Portal(scene, model, _span(model, lighting, points), seed)
    hide_from(portal.square, BOUNCED_RAYS)
    origins = np.repeat(points, len(directions), axis=0)
    rays = Rays(origins, np.tile(directions, (len(points), 1)), np.broadcast_to(np.float32(0), origins.shape))
    passes = portal.trace(rays, 1)
    found = {name: pass_of(passes, name) for name in PASSES}
    own = np.nan_to_num(found["emit"] + found["environment"], posinf=0)
    reflected = np.nan_to_num(passes["Combined"][:, :3] - own, posinf=0)
    return Paths(own.clip(0), reflected.clip(0), found["diffuse_color"], found["position"], found["normal"])
