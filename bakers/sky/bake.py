"""From an image or a scene to the sky, its levels, its lights and the meshes that show them."""

from __future__ import annotations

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
from .lights import LUMINANCE, Light, dimmed, hold_peak, light_document, sun_values, without_sun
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
    panorama = radiance.panorama
    side = settings.levels_size // 16 * 16
    total, whole = float(integral(panorama) @ LUMINANCE), for_blurring(panorama, side)
    lights = hold_peak(panorama, settings.peak)
    run.progress.step(0.7, 1.0, "Blurring")
    is_cube = settings.layout == Layout.CUBE
    depth = np.float16 if panorama.max() < LARGEST_HALF and not 0 < panorama.mean() < DIMMEST else np.float32
    sky = cube_strip(panorama, width // 4, run.target) if is_cube else turned(panorama, HEADINGS[run.target])
    levels = dimmed(
        prefiltered(panorama, without_sun(whole, for_blurring(panorama, side), lights), side), settings.peak
    )
    return Baked(
        {
            "sky": Texture(sky.astype(depth), sampling=Sampling(wrap=not is_cube, mipmaps=False, exact=True)),
            "levels": Texture(levels.astype(depth), sampling=Sampling(mipmaps=False, exact=True)),
        },
        meshes(settings),
        frame_values(settings, run.target)
        | room_values(settings.walls, radiance.walls)
        | sun_values(lights, run.target),
        metrics={"mean_luminance": total / (4 * np.pi), "mended": radiance.mended} | _light_metrics(lights, total),
        documents={"lights": light_document(lights, run.target)},
    )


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
        radiance = image_radiance(only_image(source), width)
        if settings.turn:
            radiance = replace(radiance, panorama=turned(radiance.panorama, -settings.turn / 360))
    else:
        from .looking import Lookout

        radiance = Lookout(source, settings).radiance(width, settings.samples, seed, progress, settings.denoise)
    np.multiply(radiance.panorama, 2.0**settings.stops, out=radiance.panorama)
    return radiance


def frame_values(settings: Settings, target: Target) -> dict[str, Any]:
    """Blender's X, Y and Z in the axes in which the shader reads the texture."""
    sine, cosine = (round(wave(2 * np.pi * HEADINGS[target])) for wave in (np.sin, np.cos))
    rows = cube_axes(target) if settings.layout == Layout.CUBE else [(cosine, -sine, 0), (sine, cosine, 0), (0, 0, 1)]
    return {f"frame_{name}": np.array(row, float) for name, row in zip("xyz", rows, strict=True)}


def meshes(settings: Settings) -> dict[str, Mesh]:
    return {
        "mesh": replace(sphere_mesh(SPHERE_RADIUS, 32, 16, inward=True), uvs={}, reach=SKY_REACH),
        "portal": opening_mesh(*settings.opening),
        "reflection": replace(sphere_mesh(BALL_RADIUS, 48, 24), uvs={}),
    }


def opening_mesh(width: float, height: float) -> Mesh:
    """It faces -Y, and stands on its origin."""
    corners: Array = np.array([(-0.5, 0, 0), (0.5, 0, 0), (0.5, 0, 1), (-0.5, 0, 1)]) * (width, 1, height)
    return Mesh(corners, halved(np.arange(4)[None]), normals=np.full((2, 3, 3), (0, -1, 0), np.float32))


def _light_metrics(lights: list[Light], total: float) -> dict[str, float]:
    if not lights:
        return {"lost_share": 0.0}
    x, y, z = lights[0].toward
    return {
        "lost_share": sum(float(light.color @ LUMINANCE) for light in lights) / total,
        "sun_strength": float(lights[0].color.max()),
        "sun_height": float(np.degrees(np.arctan2(z, np.hypot(x, y)))),
        "sun_heading": float(np.degrees(np.arctan2(y, x))),
    }
