"""Has one Cycles render trace a whole batch of rays.

Each pixel of an orthographic camera looks at a Ray Portal, which reads that pixel's ray from an image and sends
the sample there. The model stays in place, so world- and object-space materials stay right.
"""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core import oiio
from ..core.arrays import Array
from ..core.errors import BakeError
from ..core.rays import Rays
from . import versions
from .model import Model
from .nodes import Nodes
from .rendering import new_scene, render
from .scratch import add_object

WIDTH = 512
"""Of the render, in rays."""
RAYS_AT_ONCE = WIDTH * 192
"""Small renders keep their buffers in memory that is already mapped, and each costs only milliseconds."""
MOST_LAYERS = 1024
"""Cut-out cards that one ray can pass. This is Cycles' own limit."""


def cycles_scene(name: str, like: bpy.types.Scene) -> Any:
    """One whose pixels are plain means of their samples, for `render_passes`."""
    scene: Any = new_scene(name, like)
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    versions.write_multilayer_exr(scene.render.image_settings)
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_auto_tile = False
    cycles.transparent_max_bounces = MOST_LAYERS
    cycles.pixel_filter_type, cycles.sampling_pattern = "BOX", "TABULATED_SOBOL"
    return scene


class Portal:
    """Takes over a scene's camera. `points` span all that the camera could see, in the source file's world."""

    def __init__(self, scene: Any, model: Model, points: Array, seed: int) -> None:
        self.scene, self.model, self.seed = scene, model, seed
        self.reach, self.top = float(np.linalg.norm(np.ptp(points, axis=0))), float(points[:, 2].max())
        scene.camera.data.type, scene.camera.data.sensor_fit = "ORTHO", "HORIZONTAL"
        self.sender = _Sender(scene)
        self.square = self.sender.square
        self.last_rays: bpy.types.Image | None = None

    def trace(self, rays: Rays, samples: int | Array) -> dict[str, Array]:
        """`samples` is a count of random ones, or a power of two of places in a bundle, from -0.5 to 0.5."""
        count = len(rays.origins)
        height = max(math.ceil(count / WIDTH), 4)
        image = self._lay_out(rays, height)
        self.scene.render.resolution_x, self.scene.render.resolution_y = WIDTH, height
        if isinstance(samples, np.ndarray):
            self.sender.follow(samples)
            # Cycles puts its very first sample in the middle. The next stretch has one in each strip of a pixel.
            versions.use_samples(self.scene.cycles, len(samples), len(samples))
        else:
            self.sender.follow(None)
            versions.use_samples(self.scene.cycles, 0, samples)
        self.scene.cycles.seed = self.seed = (self.seed + 1) % 2**31
        passes = render_passes(self.scene)
        # Cycles knows an image by its address. Were the last one freed sooner, the next could pass for it.
        if self.last_rays:
            bpy.data.images.remove(self.last_rays)
        self.last_rays = image
        return {name: values[:count] for name, values in passes.items()}

    def _lay_out(self, rays: Rays, height: int) -> bpy.types.Image:
        """Put the rays into an image, and the portal and the camera above everything else."""
        count, scale = len(rays.origins), self.model.scale
        table = np.zeros((3, height * WIDTH, 4), np.float32)
        table[0, :count, :3] = self.model.to_world(rays.origins)
        table[1, :count, :3] = rays.directions
        table[2, :count, :3] = rays.across / scale
        table[:, :count, 3] = 1.0  # Pixels past the last ray keep 0, which closes the portal.
        image = _data_image(table.reshape(-1, WIDTH, 4))
        for reader in self.sender.ray_readers:
            reader.image = image
        self.square["pixels"] = (float(WIDTH), float(height), 0.0)
        # Bump and texture filtering take their footprint from the camera's pixel, so it gets the rays' size.
        pixel = max(float(np.linalg.norm(table[2, 0, :3])), self.reach * 1e-4)
        level = max(self.top, float(table[0, :count, 2].max())) + self.reach
        self.square.location = (0.0, 0.0, level)
        self.square.scale = (WIDTH * pixel, height * pixel, pixel)
        camera: Any = self.scene.camera
        camera.location = (WIDTH * pixel / 2, height * pixel / 2, level + self.reach)
        camera.data.ortho_scale = WIDTH * pixel
        camera.data.clip_start, camera.data.clip_end = self.reach / 2, self.reach * 1.5
        return image


class _Sender:
    """A unit square that sends each sample along its pixel's ray."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        material = bpy.data.materials.new("Portal")
        self.nodes = nodes = Nodes(versions.empty_tree(material))
        place = nodes.add("TexCoord").outputs["Object"]
        rows = (nodes.vector("MULTIPLY_ADD", place, (1, 1 / 3, 0), (0, row / 3, 0)) for row in range(3))
        self.ray_readers = [nodes.add("TexImage", row, interpolation="Closest", extension="EXTEND") for row in rows]
        origin, direction, across = (reader.outputs["Color"] for reader in self.ray_readers)
        pixels = nodes.add("Attribute", attribute_type="OBJECT", attribute_name="pixels").outputs["Vector"]
        self.random = nodes.vector("SUBTRACT", nodes.vector("FRACTION", nodes.vector("MULTIPLY", place, pixels)), 0.5)
        # The pattern's image repeats in every pixel.
        self.pattern = nodes.add("TexImage", nodes.vector("MULTIPLY", place, (WIDTH, 0, 0)), interpolation="Closest")
        self.within = nodes.add("SeparateXYZ", self.random)
        x, y, _ = self.within.outputs
        up = nodes.vector("CROSS_PRODUCT", across, direction)
        start = nodes.vector("MULTIPLY_ADD", up, y, nodes.vector("MULTIPLY_ADD", across, x, origin))
        # A ray that comes back to the portal does so from below, and ends there.
        has_ray, is_back = self.ray_readers[0].outputs["Alpha"], nodes.add("NewGeometry").outputs["Backfacing"]
        is_open = nodes.math("GREATER_THAN", has_ray, is_back)
        nodes.add("OutputMaterial", nodes.value("BsdfRayPortal", is_open, start, direction))
        square = bpy.data.meshes.new("Portal")
        square.from_pydata([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)], [], [(0, 1, 2)])
        square.materials.append(material)
        self.square = add_object(scene.collection, "Portal", square)

    def follow(self, places: Array | None) -> None:
        """Have the samples take these places in their bundles, or Cycles' own random ones."""
        if places is not None:
            self.pattern.image = _data_image(np.hstack([places, np.ones_like(places)])[None])
        self.nodes.feed(self.within.inputs[0], self.random if places is None else self.pattern.outputs["Color"])


def _data_image(texels: Array) -> bpy.types.Image:
    image = bpy.data.images.new("Rays", *texels.shape[1::-1], alpha=True, float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.asarray(texels, np.float32).ravel())  # pyright: ignore[reportArgumentType]
    return image


def render_passes(scene: bpy.types.Scene) -> dict[str, Array]:
    """Every pass by name, as (pixels, channels), from the bottom row up. A render's passes come only through a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "capture.exr"
        scene.render.filepath = str(path)
        try:
            render(scene)
        except RuntimeError as error:
            raise BakeError(f"Cycles could not render into {folder}: {str(error).strip()}") from error
        file = oiio.library().ImageInput.open(str(path))
        pixels = file and file.read_image("float")
        if pixels is None:
            raise BakeError(f"Cycles could not write a whole render into {folder}. Is that disk full?")
        layers = [name.split(".")[-2] for name in file.spec().channelnames]
        file.close()
    pixels = pixels[::-1].reshape(-1, len(layers))  # Blender's rows run upwards, and the file's downwards.
    return {name: pixels[:, layers.index(name) : layers.index(name) + layers.count(name)] for name in set(layers)}
