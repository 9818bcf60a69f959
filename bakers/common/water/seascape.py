"""The scene in which water is previewed. Water is mostly what it reflects, so this has a sky with clouds."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array, eased, mixed, normalized
from ....core.images import write_image
from ....core.noise import read_tile, tiling_noise
from ....core.panoramas import panorama_directions
from ....core.settings import Unit
from ....core.texture import Texture
from ....scene import meshes, versions
from ....scene.controls import Dial, add_holder
from ....scene.nodes import Nodes
from ....scene.scratch import add_object
from ....shading.driven import Driven
from ....shading.eevee import eevee_material
from ....shading.images import texture_image
from ....shading.material import Material
from ....shading.studio import Studio
from ...stored import Stored

PICTURE, SAMPLES = (960, 540), 3
ZENITH, BLUE, HAZE = (0.05, 0.17, 0.45), (0.14, 0.38, 0.76), (0.6, 0.74, 0.85)
CLOUD_LIT, CLOUD_SHADED = (1.15, 1.1, 1.02), (0.5, 0.56, 0.66)
CLOUD_TEXELS = 512
SHAPE = 0.75
"""The height of the view that the water fills, over its width. Nodes cannot ask the camera, so dials stand in."""
SPREAD = Dial(
    "spread", 0.9, "Half the width of the view that the water fills, at a depth of 1. Less is finer", 0.05, 2.0
)
CLIP_END = Dial("clip_end", 1000.0, "That of the view. Farther water is drawn just before it", 1.0, 1e4, Unit.METRES)


def add_water(stored: Stored, material: Material, collection: bpy.types.Collection, scene: Any, pose: Array) -> Any:
    """The bake's mesh under its runtime shader, which plays with the scene. Gives the holder of its dials."""
    mesh, scale, unit = stored.mesh_in_blender("mesh"), 1 / pose[0, 0], stored.target.conventions.units_per_metre
    driven, holder = Driven("Water Controls"), add_holder(collection)
    driven.time(scene)
    for name, control in material.controls.items():
        if isinstance(control.default, float) and name != "picture_rows":
            driven.dial(name, holder, Dial(name, control.default, control.help.rstrip("."), most=2 * control.default))
    driven.dial("spread", holder, SPREAD)
    driven.dial("clip_end", holder, CLIP_END, unit * scale)
    dials = driven.controls()

    def lens(nodes: Nodes) -> Any:
        return nodes.vector("SCALE", (1.0, SHAPE, 0.0), *dials["spread"](nodes)), *dials["clip_end"](nodes)

    bindings = stored.bindings(material, dials | {"lens": lens}, {})
    bindings = replace(bindings, uv_names=list(mesh.uvs), world_scale=scale)
    reach = stored.imports["mesh"]["bounds_margin"] / unit
    data = meshes.to_blender(mesh, stored.name)
    data.materials.append(eevee_material(stored.name, material, bindings, reach / scale, 1.0))
    add_object(collection, f"{stored.name} preview", data, pose)
    return holder


def seaside_studio(bearing: float, elevation: float, radius: float) -> Studio:
    """The sun's place is in radians, from +X and from the horizon."""
    level = math.cos(elevation)
    to_sun = level * math.cos(bearing), level * math.sin(bearing), math.sin(elevation)
    studio = Studio("Preview", bpy.context.scene, to_sun, shadows=False, samples=SAMPLES, radius=radius)
    nodes = Nodes(versions.empty_tree(studio.scene.world))
    image = texture_image("Sky", Texture(_sky(np.array(to_sun)).astype(np.float16)))
    nodes.add("OutputWorld", nodes.value("Background", nodes.value("TexEnvironment", image=image), 1.0))
    studio.scene.view_settings.exposure = -0.15
    studio.scene.camera.data.lens, studio.scene.render.filter_size = 32.0, 1.2
    return studio


def shoot(studio: Studio, dials: Any, eye: Array, at: Array, path: Path, farthest: float = 0.0) -> None:
    """The grid is fitted to the camera for the picture, and then left wide enough for a viewport.

    Land that is `farthest` away is still drawn.
    """
    studio.aim(tuple(eye), tuple(at))
    camera = studio.scene.camera.data
    dials["clip_end"] = camera.clip_end = max(camera.clip_end, CLIP_END.default, farthest)
    dials["spread"] = camera.sensor_width / 2 / camera.lens
    dials.update_tag()
    write_image(path, studio.render(*PICTURE)[..., :3])
    dials["spread"] = SPREAD.default


def _sky(to_sun: Array) -> Array:
    """A flat layer of clouds over a gradient. Under the horizon it is mirrored and dimmed, as the sea would show it."""
    directions = panorama_directions(2048, 1024)[:512].astype(np.float32)
    up = directions[..., 2:]
    clear = mixed(mixed(ZENITH, BLUE, np.exp(-3.0 * up)), HAZE, np.exp(-11 * up))
    clear += np.exp(14 * (directions @ to_sun - 1))[..., None] * (0.4, 0.4, 0.34)
    noise = tiling_noise((CLOUD_TEXELS,) * 2, 44, np.random.default_rng(3), 5, 0.62)
    places = directions[..., :2] / (up + 0.22) * 80
    toward = places + normalized(to_sun[:2]) * 4
    density, sunward = (read_tile(noise, each[..., :1], each[..., 1:]) for each in (places, toward))
    clouds = mixed(CLOUD_SHADED, CLOUD_LIT, np.clip(1 + 0.5 * (density - sunward) - 0.4 * (density - 0.7), 0, 1))
    cover = eased((density - 0.35) / 1.1)
    upper = mixed(clear, clouds, cover * (1 - np.exp(-22 * up)) * np.exp(-((up / 0.3) ** 4)))
    return np.concatenate([upper, (clear * (0.3 + 0.7 * np.exp(-12 * up)))[::-1]])
