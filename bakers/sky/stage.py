"""A sky's four shaders on things that show them: the sphere, rows of balls, a stone gate, and a valley."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import blender_matrix, target_matrix
from ...core.mesh import Mesh
from ...core.poses import placed
from ...core.settings import Unit
from ...scene import meshes
from ...scene.controls import Dial, add_holder
from ...scene.nodes import Nodes
from ...scene.scratch import add_object
from ...shading.composing import composed
from ...shading.driven import Driven
from ...shading.eevee import eevee_material
from ...shading.functions import shader
from ...shading.images import file_image
from ...shading.language import Vec3, constant, mix
from ...shading.material import Material, Paint
from .baked_sky import BakedSky
from .gate import gate_mesh
from .shaders import fog, portal
from .valley import DEPTH, Valley

MIDDLE = 0.38
"""The brightness of a sky that needs no change of exposure."""
SUN_ASIDE = np.radians(36)
"""The valley runs this far to the right of the sun."""
VALLEY_SCALE = 0.62
"""So that it lies within a viewport's usual far plane."""
ROUGHNESSES, PAINT = (0.0, 0.2, 0.35, 0.55, 0.85), (0.55, 0.04, 0.025)
BALLS_AT, BALL_GAP = (0.0, 0.0, 1.3), 1.16
FOG_DIALS = (
    ("fog_density", 0.014, 0.0, 0.05, Unit.NONE),
    ("fog_falloff", 10.0, 0.0, 200.0, Unit.METRES),
    ("fog_start", 110.0, 0.0, 500.0, Unit.METRES),
    ("fog_curve", 1.0, 0.2, 4.0, Unit.NONE),
    ("fog_direction", 0.0, -180.0, 180.0, Unit.NONE),
    ("fog_lean", 0.0, 0.0, 1.0, Unit.SHARE),
    ("fog_tilt", 0.0, -20.0, 20.0, Unit.NONE),
    ("fog_band_density", 0.0009, 0.0, 0.02, Unit.NONE),
    ("fog_band_thickness", 110.0, 0.0, 200.0, Unit.METRES),
    ("fog_glow", 0.35, 0.0, 2.0, Unit.NONE),
)
"""With where each starts in the valley, and its range."""
PORTAL_DIALS = (("portal_turn", 180.0), ("portal_tilt", 45.0), ("portal_perspective", 0.5))


@shader
def painted_light(vertex_color: Vec3) -> Paint:
    return Paint(vertex_color, constant(1))


def _in_fog(under: Any, over: Any) -> Paint:
    haze = over()
    return Paint(mix(under().color, haze.color, haze.alpha), constant(1))


FOGGED = composed("painted_in_fog", "Both passes in one.", (painted_light, fog.fog_surface), Paint, _in_fog)


class Stage:
    """`pose` leads from metres about the gate's foot to the scene's world. Each `add_` gives its objects."""

    def __init__(self, sky: BakedSky, collection: bpy.types.Collection, scene: Any, pose: Array) -> None:
        """The reflections are as bright as the sky at the exposure that the scene has now, and stay so."""
        self.sky, self.collection, self.pose = sky, collection, pose
        self.stored = stored = sky.stored
        self.images = {role: file_image(stored.paths[role], each) for role, each in stored.baked.textures.items()}
        lights, self.materials = self.sky.lights(), self.sky.material.others
        top = (stored.baked.shader["room_high"] @ blender_matrix(stored.target))[2]
        self.is_room = bool(top < 0.75 * portal.OPEN)
        sun = lights[0].toward if lights else (0, 1, 0)
        self.heading = float(np.arctan2(sun[1], sun[0]) - np.pi / 2 - SUN_ASIDE)
        """Of the valley, from +Y."""
        self.holder, self.values = add_holder(collection), {}
        self._add_dials(scene)

    def add_sphere(self) -> list[Any]:
        mesh = self.stored.mesh_in_blender("mesh")
        return [self._add("sky", mesh, self._material("sky", self.sky.material, reach=1e5), np.eye(4))]

    def add_balls(self, pose: Array) -> list[Any]:
        """Metal above and paint below, rougher to the right."""

        def own(name: str, output: str) -> Any:
            return lambda nodes: nodes.add("Attribute", attribute_type="OBJECT", attribute_name=name).outputs[output]

        read = {"reflection_color": "Vector", "reflection_roughness": "Fac", "reflection_metallic": "Fac"}
        values = {name: own(name, output) for name, output in read.items()}
        worn, mesh = self._material("reflection", self.materials["reflection"], **values), None
        added = []
        for row, (color, metallic) in enumerate((((0.92, 0.92, 0.92), 1.0), (PAINT, 0.0))):
            for column, roughness in enumerate(ROUGHNESSES):
                place = np.add(BALLS_AT, np.multiply((column - 2, 0, 0.5 - row), BALL_GAP))
                ball = self._add("ball", mesh or self.stored.mesh_in_blender("reflection"), worn, pose @ placed(place))
                for name, value in zip(read, (color, roughness, metallic), strict=True):
                    ball[name] = value
                added.append(ball)
                mesh = ball.data
        return added

    def add_gate(self, pose: Array, at_dusk: bool) -> list[Any]:
        level, sun, (width, height) = self.sky.brightness / MIDDLE, self.sky.sun(), self.stored.settings.opening

        def daylight(normals: Array) -> Array:
            facing = normals @ pose[:3, :3].T
            return (
                self.sky.blurred(facing, 1.0) + sun.color / np.pi * np.maximum(facing @ sun.toward, 0)[..., None]
            ) / level

        glow = self.sky.mean / self.sky.brightness * (1.5 if at_dusk else 0.3)
        stones = gate_mesh(width, height, glow, None if at_dusk else daylight)
        colors = {name: each * (level, level, level, 1) for name, each in stones.colors.items()}
        opening = self._material("portal", self.materials["portal"], portal_round=(1.0, 0.0))
        return [
            self._add(
                "gate", replace(stones, colors=colors), self._material("gate", Material(None, painted_light)), pose
            ),
            self._add("portal", self.stored.mesh_in_blender("portal"), opening, pose),
        ]

    def add_valley(self) -> list[Any]:
        turn = placed((0, 0, 0), self.heading)[:3, :3]
        sun = replace(self.sky.sun(), toward=self.sky.sun().toward @ turn)
        valley = Valley(lambda normals: self.sky.blurred(normals @ turn.T, 1.0), sun)
        worn = self._material("valley", Material(None, FOGGED, self.materials["fog"].controls))
        return [
            self._add("valley", each, worn, placed((0, 0, 0), self.heading, VALLEY_SCALE)) for each in valley.meshes()
        ]

    def _add_dials(self, scene: Any) -> None:
        driven, ground = Driven("Sky Controls"), float(self.pose[2, 3] / self.pose[2, 2])
        floor = ground - DEPTH * VALLEY_SCALE
        heights = [
            (name, start, floor - 100, ground + 100, Unit.METRES)
            for name, start in (("fog_base", floor + 8), ("fog_band_height", ground))
        ]
        dials = [
            ("steadiness", 1.0, 0.0, 1.0, Unit.SHARE),
            ("glints", 1.0, 0.0, 2.0, Unit.NONE),
            *((name, 0.0, -most, most, Unit.NONE) for name, most in PORTAL_DIALS),
            *(() if self.is_room else (*heights, *FOG_DIALS, ("sky_fog", 1.0, 0.0, 1.0, Unit.SHARE))),
        ]
        controls = {**self.sky.material.controls, **self.materials["portal"].controls}
        for name, start, least, most, unit in dials:
            scale = float(self.pose[2, 2]) if unit == Unit.METRES else 1.0
            dial = Dial(name, start * scale, controls[name].help.rstrip("."), least * scale, most * scale, unit)
            driven.dial(name, self.holder, dial, 1 / scale)
        driven.number("stops", scene, "view_settings.exposure")
        self.values = driven.controls()
        stops, usual = self.values.pop("stops"), scene.view_settings.exposure

        def exposure(nodes: Nodes) -> Any:
            return nodes.math("POWER", 2.0, nodes.math("SUBTRACT", stops(nodes)[0], usual))

        def viewer(nodes: Nodes) -> Any:
            camera = nodes.value(
                "VectorTransform", (0, 0, 0), vector_type="POINT", convert_from="CAMERA", convert_to="WORLD"
            )
            columns = (target_matrix(self.stored.target) / self.pose[2, 2]).T.tolist()
            return nodes.value("CombineXYZ", *(nodes.vector("DOT_PRODUCT", camera, tuple(each)) for each in columns))

        self.values |= {"exposure": exposure, "viewer": viewer}

    def _material(self, name: str, material: Material, reach: float = 0.0, **values: Any) -> bpy.types.Material:
        scale = 1 / float(self.pose[2, 2])
        bindings = self.stored.bindings(material, self.values | values, self.images)
        bindings = replace(bindings, has_colors=True, world_scale=scale)
        return eevee_material(f"{self.stored.name} {name}", material, bindings, reach / scale, 0.0)

    def _add(self, name: str, mesh: Mesh | bpy.types.Mesh, material: bpy.types.Material, pose: Array) -> Any:
        if isinstance(mesh, Mesh):
            mesh = meshes.to_blender(mesh, name)
            mesh.materials.append(material)
        added = add_object(self.collection, f"{self.stored.name} {name}", mesh, self.pose @ pose)
        added.visible_shadow = False
        return added
