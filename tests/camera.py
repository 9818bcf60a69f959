"""Plain Cycles camera renders: the reference that the capture and the impostors are held against."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from bakehouse.core import oiio
from bakehouse.scene.console import quiet


def axes_from(direction):
    """Right, up and towards the camera, as the manual defines them."""
    toward = np.array(direction, float) / np.linalg.norm(direction)
    right = np.cross([0, 0, 1], toward)
    right = right / np.linalg.norm(right) if np.linalg.norm(right) > 1e-6 else np.array([1.0, 0, 0])
    return np.array([right, np.cross(toward, right), toward])


def render_floats(scene):
    """Linear and premultiplied RGBA, with the top row first."""
    settings = scene.render.image_settings
    settings.file_format, settings.color_depth, settings.exr_codec = "OPEN_EXR", "32", "NONE"
    settings.color_mode = "RGBA"
    scene.render.film_transparent, scene.render.resolution_percentage = True, 100
    with tempfile.TemporaryDirectory() as folder, quiet():
        scene.render.filepath = str(Path(folder) / "render.exr")
        bpy.ops.render.render(scene=scene.name, write_still=True)
        file = oiio.library().ImageInput.open(scene.render.filepath)
        pixels = file.read_image("float")
        file.close()
    return pixels


class Camera:
    """An orthographic camera that frames a sphere."""

    def __init__(self, scene, center, radius, side):
        self.scene, self.center, self.radius = scene, np.array(center), radius
        scene.camera = bpy.data.objects.new("Reference", bpy.data.cameras.new("Reference"))
        scene.collection.objects.link(scene.camera)
        lens = scene.camera.data
        lens.type, lens.ortho_scale, lens.clip_start, lens.clip_end = "ORTHO", 2 * radius, radius / 2, radius * 4
        scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
        scene.render.resolution_x = scene.render.resolution_y = side
        cycles = scene.cycles
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.pixel_filter_type, cycles.max_bounces, cycles.transparent_max_bounces = "BOX", 0, 1024

    def aim(self, direction):
        axes, pose = axes_from(direction), np.eye(4)
        pose[:3, :3], pose[:3, 3] = axes.T, self.center + 2 * self.radius * axes[2]
        self.scene.camera.matrix_world = Matrix(pose.tolist())

    def picture(self, direction, samples=16):
        self.aim(direction)
        self.scene.cycles.samples = samples
        return render_floats(self.scene)
