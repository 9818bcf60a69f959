"""The scene in which baked light is previewed. Its materials bring all their light with them."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....scene.controls import Dial
from ....scene.model import Model
from ....shading.driven import Driven
from ....shading.library.baked_light import CONTROLS
from ....shading.studio import Studio

WIDTH, HEIGHT = 640, 420


def light_studio(model: Model, points: Array) -> Studio:
    """In the source file's world, with its view transform. It looks through its camera, or else at the points."""
    studio = Studio("Preview", model.scene, (0.0, 0.0, 1.0), shadows=False, samples=4)
    bpy.data.batch_remove([each for each in studio.scene.objects if each.type == "LIGHT"])
    for name in ("view_transform", "look", "exposure"):
        setattr(studio.scene.view_settings, name, getattr(model.scene.view_settings, name))
    low, high = points.min(axis=0), points.max(axis=0)
    center, own = (low + high) / 2, model.scene.camera
    studio.aim(tuple(center + np.array([0.6, -1.2, 0.75]) * np.linalg.norm(high - low)), tuple(center))
    if own and own.type == "CAMERA":
        data: Any = own.data
        studio.scene.camera.data, studio.scene.camera.matrix_world = data.copy(), own.matrix_world
    return studio


def light_dials(model: Model, holder: bpy.types.Object) -> Driven:
    driven = Driven("Baked Light")
    driven.dial("light_scale", holder, Dial("light_scale", 1.0, CONTROLS["light_scale"].help, most=4.0))
    if len(model.lightings) > 1:
        help = ", ".join(f"{index} is {each.name}" for index, each in enumerate(model.lightings))
        driven.dial("scenario", holder, Dial("scenario", 0.0, help, most=len(model.lightings) - 1.0))
    return driven


def picture(studio: Studio, model: Model, holder: bpy.types.Object, scenario: int, **dials: float) -> Array:
    studio.scene.world = model.lightings[scenario].world or studio.scene.world
    turn(holder, scenario=float(scenario), **dials)
    return studio.render(WIDTH, HEIGHT)[..., :3]


def turn(holder: bpy.types.Object, **dials: float) -> None:
    for name in dials.keys() & holder.keys():
        holder[name] = dials[name]
    holder.update_tag()
