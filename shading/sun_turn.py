"""A preview's sun, which goes round a character as the timeline plays, and which unlit materials can follow."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ..core.baked import target_matrix
from ..core.settings import Unit
from ..core.targets import Target
from ..scene.controls import Dial, add_dial, follow
from ..scene.nodes import Nodes, Socket
from .driven import Driven

ANGLE = Dial("sun_angle", 60.0, "In degrees from the front, at the first frame", -180.0, 180.0, Unit.DEGREES)
HEIGHT = Dial("sun_height", 25.0, "In degrees above the horizon", -90.0, 90.0, Unit.DEGREES)
SPEED = Dial("sun_speed", 45.0, "In degrees a second, as the timeline plays", most=180.0)


def turn_sun(sun: Any, scene: bpy.types.Scene, front: float = 0.0) -> None:
    """Gives a lamp, or an empty, its dials. At an angle of 0 it stands at -Y, turned about Z by `front` radians."""
    angle, height, speed = (add_dial(sun, dial)[0] for dial in (ANGLE, HEIGHT, SPEED))
    sun.rotation_euler = (0.0, 0.0, 0.0)
    follow(sun, "rotation_euler", 0, sun, height, 1.0)
    follow(sun, "rotation_euler", 2, sun, angle, 1.0)
    tilt, turn = (curve.driver for curve in sun.animation_data.drivers)
    variable = turn.variables.new()
    variable.name, variable.targets[0].id, variable.targets[0].data_path = "speed", sun, speed
    seconds = f"(frame - {scene.frame_start}) * {scene.render.fps_base / scene.render.fps:.9g}"
    tilt.expression = "radians(90 - dial)"
    turn.expression = f"radians(dial + speed * {seconds} + {math.degrees(front):.9g})"


def to_light_of(sun: bpy.types.Object, target: Target) -> Callable[[Nodes], Socket]:
    """The value of the standard input `to_light`, for Bindings. It follows the object's Z axis."""
    driven, columns = Driven("Sun"), target_matrix(target).T.tolist()
    driven.vector("to_sun", sun, [f"matrix_world[2][{axis}]" for axis in range(3)], np.eye(3))
    read = driven.controls()["to_sun"]

    def to_light(nodes: Nodes) -> Socket:
        own = nodes.value("VectorTransform", *read(nodes), convert_from="WORLD", convert_to="OBJECT")
        dots = (nodes.vector("DOT_PRODUCT", own, tuple(column)) for column in columns)
        return nodes.vector("NORMALIZE", nodes.value("CombineXYZ", *dots))

    return to_light
