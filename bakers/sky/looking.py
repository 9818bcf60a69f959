"""A scene as Cycles' panoramic camera sees it from one point."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array, blocks
from ...core.errors import InputError
from ...core.panoramas import centers, integral
from ...core.progress import Progress
from ...scene import versions
from ...scene.lighting import light_nodes
from ...scene.lit_scene import lit_scene
from ...scene.model import Model
from ...scene.portal import render_passes
from .denoising import MARGIN, smoothed_render, switch_guides
from .lights import LUMINANCE, luminous
from .radiance import Radiance, mend
from .room import measured_walls
from .settings import Settings, Viewpoint

DEPTH_WIDTH, IMPORTANCE_WIDTH, FEW_LAMPS = 128, 1024, 8
SAMPLES, UNDENOISED_SAMPLES = 4, 16
TEXELS_A_BAND = 1 << 21
LEAST_RAYS = 1 << 19
"""In all. About three then meet a sun of half a degree, however small the panorama is."""
TRIAL_PAST = 32
"""A render of so many times those rays is first tried small, so that darkness is refused in a moment."""
DARK = 1e-6
"""A mean luminance. The denoiser, or light through a crack, leaves less than this where there is none."""
SPOT, SPOT_SAMPLES = 100.0, 40_000
"""A texel this many times as bright as the mean is rendered again with its neighbours, at so many samples in all."""
MOST_SPOTS = 8
SPOT_REACH = 1.5 / 360
"""In turns."""


class Lookout:
    """Make it inside `scratch_data`."""

    def __init__(self, model: Model, settings: Settings) -> None:
        lighting = model.lightings[0]
        if settings.viewpoint == Viewpoint.WORLD:
            lighting = replace(lighting, lamps=[], parts={})
        self.model, self.settings, self.lighting = model, settings, lighting
        self.scene = scene = lit_scene(model, lighting)
        scene.view_layers[0].use_pass_z = True
        scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
        scene.cycles.denoising_prefilter, scene.cycles.use_light_tree = "FAST", len(lighting.lamps) > FEW_LAMPS
        if scene.world:  # Left to itself, Cycles can take longer over the world's importance map than over the picture.
            scene.world.cycles.sampling_method = "MANUAL" if lighting.parts else "NONE"
            scene.world.cycles.sample_map_resolution = IMPORTANCE_WIDTH
        scene.camera.location = viewpoint_of(model, settings)
        lens: Any = scene.camera.data
        lens.type, lens.panorama_type = "PANO", "EQUIRECTANGULAR"
        lens.clip_start, lens.clip_end = 1e-3 / model.scale, 1e9

    def radiance(self, width: int, samples: int, seed: int, progress: Progress, denoise: bool = False) -> Radiance:
        self.scene.cycles.seed, walls = 0, self._walls()
        if width**2 // 2 * (samples or SAMPLES) > TRIAL_PAST * LEAST_RAYS and not self._may_be_starry():
            self._lit_mean(self._whole(DEPTH_WIDTH * 2, UNDENOISED_SAMPLES, seed, False, Progress()))
        progress.report(0.1)
        denoise = denoise and bool(self.lighting.parts)
        usual = UNDENOISED_SAMPLES if self.lighting.parts and not denoise else SAMPLES
        samples = samples or max(usual, 2 * LEAST_RAYS // width**2)
        panorama = self._whole(width, samples, seed, denoise, progress.step(0.1, 0.9))
        mended = mend(panorama, "The render")
        luminance = panorama @ LUMINANCE
        mean = self._lit_mean(panorama)
        for _ in range(MOST_SPOTS):
            row, column = np.unravel_index(luminance.argmax(), luminance.shape)
            if luminance[row, column] > SPOT * mean:
                luminance[self.refine(panorama, int(row), int(column))] = 0
        return Radiance(panorama, mended, walls)

    def refine(self, panorama: Array, row: int, column: int) -> tuple[slice, Array]:
        """A sun covers few texels, so a few samples or a denoiser would get its energy wrong. Gives their places."""
        height, width = panorama.shape[:2]
        reach = max(round(SPOT_REACH * width), 3)
        rows = slice(max(row - reach, 0), min(row + reach + 1, height))
        across = min(round(reach / np.sin(np.pi * centers(height)[row])), width // 2)
        columns = np.arange(column - across, column + across)
        samples = max(
            SPOT_SAMPLES // (len(columns) * (rows.stop - rows.start)), self.settings.samples, UNDENOISED_SAMPLES
        )
        seen = self._seen(width, rows, columns, samples)["Combined"][..., :3]
        mend(seen, "The render")
        panorama[rows, columns % width] = seen
        return rows, columns % width

    def _whole(self, width: int, samples: int, seed: int, denoise: bool, progress: Progress) -> Array:
        """In bands, since the passes of a large panorama would take gigabytes."""
        height, margin = width // 2, MARGIN * denoise
        panorama = np.empty((height, width, 3), np.float32)
        for band in blocks(height, TEXELS_A_BAND // width):
            rows = slice(max(band.start - margin, 0), min(band.stop + margin, height))
            self.scene.cycles.seed = (seed + band.start) % 2**31
            panorama[band] = self._band(width, rows, samples, denoise)[band.start - rows.start : band.stop - rows.start]
            progress.report(band.stop / height)
        return panorama

    def _band(self, width: int, rows: slice, samples: int, denoise: bool) -> Array:
        columns = np.arange(width)
        if versions.has_denoiser() or not denoise:
            return self._seen(width, rows, columns, samples, denoise)["Combined"][..., :3]
        switch_guides(self.scene, True)
        one = self._seen(width, rows, columns, -(-samples // 2))
        self.scene.cycles.seed ^= 1
        other = self._seen(width, rows, columns, -(-samples // 2))
        switch_guides(self.scene, False)
        return smoothed_render(one, other)

    def _walls(self) -> Array | None:
        if not self.lighting.parts:
            return None
        depths = self._seen(DEPTH_WIDTH, slice(0, DEPTH_WIDTH // 2), np.arange(DEPTH_WIDTH), 1)["Depth"][..., 0]
        return measured_walls(depths * self.model.scale)

    def _seen(self, width: int, rows: slice, columns: Array, samples: int, denoise: bool = False) -> dict[str, Array]:
        """The passes of a part of the panorama, with their rows from the top."""
        scene, texel, height = self.scene, 2 * np.pi / width, rows.stop - rows.start
        heading = np.pi - (columns.mean() + 0.5) * texel - np.radians(self.settings.turn)
        scene.camera.rotation_euler = (np.pi / 2, 0, heading - np.pi / 2)
        lens = scene.camera.data
        lens.longitude_min, lens.longitude_max = -len(columns) * texel / 2, len(columns) * texel / 2
        lens.latitude_min, lens.latitude_max = np.pi / 2 - rows.stop * texel, np.pi / 2 - rows.start * texel
        scene.render.resolution_x, scene.render.resolution_y = len(columns), height
        scene.cycles.samples, scene.cycles.use_denoising = samples, denoise
        return {name: each.reshape(height, len(columns), -1)[::-1] for name, each in render_passes(scene).items()}

    def _may_be_starry(self) -> bool:
        """Then all its light may lie between a trial's rays. A plain world is a Background and an output."""
        return not self.lighting.parts and len(light_nodes(self.scene.world)) > 2

    def _lit_mean(self, panorama: Array) -> float:
        """Its mean luminance. One that is dark is refused."""
        mean = luminous(integral(panorama)) / (4 * np.pi)
        if mean * 2.0**self.settings.stops < DARK:
            raise InputError(self._darkness())
        return mean

    def _darkness(self) -> str:
        if self.settings.viewpoint == Viewpoint.WORLD:
            return "The scene's world gives no light. Give it a sky, or choose another --viewpoint."
        place = ", ".join(f"{each:.4g}" for each in viewpoint_of(self.model, self.settings) * self.model.scale)
        return (
            f"No light reaches the viewpoint, at ({place}): the scene has no light, or that point is inside something. "
            "Add a lamp or a bright world, or choose another --viewpoint."
        )


def viewpoint_of(model: Model, settings: Settings) -> Array:
    """In the source file's world."""
    camera = model.lightings[0].camera
    if settings.viewpoint == Viewpoint.CAMERA and camera is not None:
        return camera
    if settings.viewpoint == Viewpoint.POINT or not model.parts:
        return np.array(settings.point) / model.scale
    points = model.points()
    return model.to_world((points.min(axis=0) + points.max(axis=0)) / 2)
