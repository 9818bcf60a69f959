"""From an image or a scene to the sky, its levels, its lights and the meshes that show them."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import LARGEST_HALF, Baked
from ...core.domes import sphere_mesh
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.mesh import Mesh, halved
from ...core.panoramas import HEADINGS, cube_axes, cube_strip, integral, turned
from ...core.progress import Progress
from ...core.targets import Target
from ...core.texture import Sampling, Texture
from ...shading.library.skies import SKY_REACH
from ..declaration import Run
from .levels import for_blurring, prefiltered
from .lights import Light, dimmed, hold_peak, light_document, luminous, sun_values, without_sun
from .radiance import Radiance, image_radiance, only_image
from .room import room_values
from .settings import Layout, Settings

if TYPE_CHECKING:
    from ...scene.model import Model

LEAST_WIDTH, IMAGE_WIDTH, SCENE_WIDTH = 64, 4096, 1024
DIMMEST = 1e-3
"""A sky whose mean is under this would show steps as half floats."""
SPHERE_RADIUS, BALL_RADIUS = 950.0, 0.5


def bake(source: Maps | Model, settings: Settings, run: Run) -> Baked:
    width = width_of(source, settings, run.target)
    radiance = read(source, settings, width, run.seed, run.progress.step(0.0, 0.7, "Reading the light"))
    panorama: Array = radiance.panorama
    side: int = settings.levels_size // 16 * 16
    total: float = luminous(integral(panorama))
    whole: Array = for_blurring(panorama, side)
    lights: list[Light] = hold_peak(panorama, settings.peak)
    run.progress.step(0.7, 1.0, "Blurring")
    sunless: Array = without_sun(whole, for_blurring(panorama, side), lights)
    levels: Array = dimmed(prefiltered(panorama, sunless, side), settings.peak)
    values: dict[str, Any] = shader_values(settings, run.target, radiance, lights)
    metrics: dict[str, float] = {"mean_luminance": total / (4 * math.pi), "mended": radiance.mended}
    return Baked(
        _textures(panorama, levels, settings.layout, run.target),
        meshes(settings),
        values,
        metrics=metrics | _light_metrics(lights, total),
        documents={"lights": light_document(lights, run.target)},
    )


def _textures(panorama: Array, levels: Array, layout: Layout, target: Target) -> dict[str, Texture]:
    is_cube, depth = layout == Layout.CUBE, _depth(panorama)
    sky: Array = cube_strip(panorama, panorama.shape[1] // 4, target) if is_cube else turned(panorama, HEADINGS[target])
    return {
        "sky": Texture(sky.astype(depth), sampling=Sampling(wrap=not is_cube, mipmaps=False, exact=True)),
        "levels": Texture(levels.astype(depth), sampling=Sampling(mipmaps=False, exact=True)),
    }


def _depth(panorama: Array) -> np.dtype[Any]:
    highest, mean = float(panorama.max()), float(panorama.mean())
    return np.dtype("float16" if highest < LARGEST_HALF and not 0 < mean < DIMMEST else "float32")


def width_of(source: Maps | Model, settings: Settings, target: Target) -> int:
    """A multiple of 8, so that a quarter turn is whole texels."""
    own = min(only_image(source).size[0], IMAGE_WIDTH) if isinstance(source, Maps) else SCENE_WIDTH
    width, most = max((settings.size or own) // 8 * 8, LEAST_WIDTH), target.conventions.largest_texture
    if settings.layout == Layout.CUBE and width // 4 * 6 > most:
        raise InputError(
            f"Six faces of {width // 4} pass the {most} texels that {target} allows. "
            f"Use --size {most // 12 * 8} or less, or --layout panorama."
        )
    return width


def read(source: Maps | Model, settings: Settings, width: int, seed: int, progress: Progress) -> Radiance:
    """Turned and brightened, and with its peak still in it."""
    if isinstance(source, Maps):
        radiance = _of_image(source, settings.turn, width)
    else:
        radiance = _of_scene(source, settings, width, seed, progress)
    np.multiply(radiance.panorama, math.pow(2, settings.stops), out=radiance.panorama)
    return radiance


def _of_image(source: Maps, turn: float, width: int) -> Radiance:
    radiance = image_radiance(only_image(source), width)
    return replace(radiance, panorama=turned(radiance.panorama, -turn / 360)) if turn else radiance


def _of_scene(source: Model, settings: Settings, width: int, seed: int, progress: Progress) -> Radiance:
    from .looking import Lookout  # An image bakes without bpy.

    return Lookout(source, settings).radiance(width, settings.samples, seed, progress, settings.denoise)


def shader_values(settings: Settings, target: Target, radiance: Radiance, lights: list[Light]) -> dict[str, Any]:
    frame = {f"frame_{name}": row for name, row in zip("xyz", _frame(settings.layout, target), strict=True)}
    return {**frame, **room_values(settings.walls, radiance.walls), **sun_values(lights, target)}


def _frame(layout: Layout, target: Target) -> Array:
    """Blender's X, Y and Z in the axes in which the shader reads the texture."""
    if layout == Layout.CUBE:
        return cube_axes(target).astype(np.float64)
    sine, cosine = round(math.sin(math.tau * HEADINGS[target])), round(math.cos(math.tau * HEADINGS[target]))
    return np.array([(cosine, -sine, 0), (sine, cosine, 0), (0, 0, 1)], np.float64)


def meshes(settings: Settings) -> dict[str, Mesh]:
    return {
        "mesh": replace(sphere_mesh(SPHERE_RADIUS, 32, 16, inward=True), uvs={}, reach=SKY_REACH),
        "portal": opening_mesh(*settings.opening),
        "reflection": replace(sphere_mesh(BALL_RADIUS, 48, 24), uvs={}),
    }


def opening_mesh(width: float, height: float) -> Mesh:
    """It faces -Y, and stands on its origin."""
    half = width / 2
    corners: Array = np.array([(-half, 0.0, 0.0), (half, 0.0, 0.0), (half, 0.0, height), (-half, 0.0, height)])
    quads: Array = np.arange(4).reshape(1, 4)
    normals: Array = np.full((2, 3, 3), (0, -1, 0), np.float32)
    return Mesh(corners, halved(quads), normals=normals)


def _light_metrics(lights: list[Light], total: float) -> dict[str, float]:
    if not lights:
        return {"lost_share": 0.0}
    toward: list[float] = lights[0].toward.tolist()
    x, y, z = toward
    return {
        "lost_share": sum(luminous(light.color) for light in lights) / total,
        "sun_strength": float(lights[0].color.max()),
        "sun_height": math.degrees(math.atan2(z, math.hypot(x, y))),
        "sun_heading": math.degrees(math.atan2(y, x)),
    }
