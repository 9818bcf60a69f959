"""The scene in which EEVEE previews a bake: a sun, a sky, a camera, and the source beside the result."""

import ctypes
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..core.arrays import Array
from ..core.errors import BakeError
from ..core.images import read_image
from ..scene import versions
from ..scene.console import quiet
from ..scene.model import Model
from ..scene.nodes import Nodes
from ..scene.object_inputs import rewire_object_inputs
from ..scene.rendering import new_scene, render
from ..scene.scratch import add_object
from ..scene.stand_ins import add_stand_ins
from ..scene.surface import editable_copy

SKY = (0.50, 0.62, 0.80)
GROUND = (0.30, 0.31, 0.24)
BACKDROP = (0.72, 0.77, 0.84)
SUN_STRENGTH = 4.0
SHADOW_TEXEL = 0.016
"""For a model of radius 1. Finer shadows take minutes on a software driver."""


def require_eevee() -> None:
    """Without these, EEVEE aborts the process and names nothing."""
    if sys.platform != "linux":
        return
    mend = "On Debian or Ubuntu: apt-get install libegl1 libgl1-mesa-dri"
    try:
        egl = ctypes.CDLL("libEGL.so.1")
    except OSError as error:
        raise BakeError(f"A preview needs the system library libEGL.so.1, which is missing.\n{mend}") from error
    egl.eglGetDisplay.restype = egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
    surfaceless = 0x31DD
    displays = (egl.eglGetDisplay(None), egl.eglGetPlatformDisplay(surfaceless, None, None))
    with quiet():
        if not any(egl.eglInitialize(ctypes.c_void_p(display), None, None) for display in displays):
            raise BakeError(
                f"A preview needs an OpenGL driver, such as Mesa's libEGL_mesa.so.0, and none starts.\n{mend}"
            )


def source_collection(model: Model) -> bpy.types.Collection:
    """The source with its own materials, to be placed by `Studio.add_instance`. It is where its file has it."""
    collection = bpy.data.collections.new("Source")
    copies = {used: editable_copy(used, model.engine)[0] for used in model.materials()}
    for copy in copies.values():
        assert copy.node_tree
        rewire_object_inputs(copy.node_tree)
    add_stand_ins(collection, model, copies)
    return collection


def on_backdrop(render: Array) -> Array:
    """A render with a transparent film, over a plain colour: sRGB from 0 to 1."""
    color, alpha = render[..., :3] / 255, render[..., 3:] / 255
    return color * alpha + np.array(BACKDROP) * (1 - alpha)


def add_sun(collection: bpy.types.Collection, to_sun: tuple[float, float, float], radius: float) -> Any:
    sun: Any = bpy.data.lights.new("Sun", "SUN")
    sun.energy, sun.angle, sun.color = SUN_STRENGTH, 0.01, (1.0, 0.95, 0.85)
    sun.shadow_maximum_resolution = SHADOW_TEXEL * radius
    added = add_object(collection, "Sun", sun)
    added.rotation_euler = Vector(to_sun).to_track_quat("Z", "Y").to_euler()
    return added


def diffuse_material(name: str, color: tuple[float, ...]) -> bpy.types.Material:
    """The same in Solid shading and in a render."""
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color = (*color[:3], 1.0)
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfDiffuse", color))
    return material


def ground_mesh(height: float, extent: float) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new("Ground")
    corners = [(x * extent, y * extent, height) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    mesh.from_pydata(corners, [], [range(4)])
    mesh.materials.append(diffuse_material("Ground", GROUND))
    return mesh


class Studio:
    def __init__(
        self,
        name: str,
        like: bpy.types.Scene,
        to_sun: tuple[float, float, float],
        shadows: bool,
        samples: int,
        radius: float = 1.0,
    ) -> None:
        self.scene: Any = new_scene(name, like)
        self.scene.render.engine = versions.EEVEE
        self.scene.eevee.taa_render_samples = samples
        self.scene.eevee.use_shadows = shadows
        self.scene.render.image_settings.color_mode = "RGBA"
        self.scene.world = bpy.data.worlds.new("Sky")
        self.scene.world.probe_resolution = "128"  # One colour needs no more, and each render filters it anew.
        sky = Nodes(versions.empty_tree(self.scene.world))
        sky.add("OutputWorld", sky.value("Background", SKY, 1.0))
        add_sun(self.scene.collection, to_sun, radius)

    def add_mesh(self, name: str, mesh: bpy.types.Mesh, matrix: Array) -> None:
        add_object(self.scene.collection, name, mesh, matrix)

    def add_instance(self, collection: bpy.types.Collection, matrix: Array) -> None:
        instance = add_object(self.scene.collection, collection.name, None, matrix)
        instance.instance_type, instance.instance_collection = "COLLECTION", collection

    def add_ground(self, height: float, extent: float) -> None:
        self.add_mesh("Ground", ground_mesh(height, extent), np.eye(4))

    def aim(self, eye: Sequence[float], at: Sequence[float], ortho_width: float = 0.0) -> None:
        camera, offset = self.scene.camera, Vector(eye) - Vector(at)
        camera.location, camera.rotation_euler = eye, offset.to_track_quat("Z", "Y").to_euler()
        camera.data.clip_start, camera.data.clip_end = offset.length / 100, offset.length * 100
        if ortho_width:
            camera.data.type, camera.data.ortho_scale, camera.data.clip_end = "ORTHO", ortho_width, offset.length * 2

    def render(self, width: int, height: int) -> Array:
        """sRGB bytes, with straight alpha."""
        output = self.scene.render
        output.resolution_x, output.resolution_y = width, height
        with tempfile.TemporaryDirectory() as folder:
            output.filepath = str(Path(folder) / "render.png")
            render(self.scene)
            pixels = read_image(Path(output.filepath))
        output.filepath = "//"
        return pixels

    def save(self, path: Path) -> None:
        """As a .blend that opens on this scene, through its camera, and needs no add-on. Replaces the open file."""
        with tempfile.TemporaryDirectory() as folder, quiet():
            alone = str(Path(folder) / "alone.blend")
            bpy.data.libraries.write(alone, {self.scene}, path_remap="ABSOLUTE")
            bpy.ops.wm.open_mainfile(filepath=alone, load_ui=False, use_scripts=False)
            for area in (area for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
                view: Any = area.spaces[0]
                view.region_3d.view_perspective = "CAMERA"
                view.shading.type = "MATERIAL"
                view.shading.use_scene_lights = view.shading.use_scene_world = True
            path.unlink(missing_ok=True)  # Or Blender keeps a .blend1.
            try:
                bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), compress=True)
            except RuntimeError as error:
                raise OSError(str(error).strip()) from error
