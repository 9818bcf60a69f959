"""Holds what the shaders read against the source, the lights against what is lost, and the levels against a sum."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Array, blocks, normalized
from ...core.baked import Baked
from ...core.findings import Finding, at_most
from ...core.maps import Maps
from ...core.panoramas import (
    averaged,
    centers,
    integral,
    panorama_directions,
    resized,
    solid_angles,
)
from ...core.progress import Progress
from ..common.recorded import is_near
from ..common.winds.comparing import differences
from ..stored import Stored
from .bake import meshes, read, shader_values, width_of
from .baked_sky import BakedSky
from .lights import LUMINANCE, Light, dimmed, hold_peak, luminous, without_sun
from .radiance import Radiance
from .settings import Layout

if TYPE_CHECKING:
    from ...scene.model import Model

PANORAMA_ERROR, CUBE_ERROR, SCENE_ERROR, LEVELS_ERROR, AIM = 0.02, 0.05, 0.12, 0.04, 2.0
"""Shares, and degrees. A cube is resampled twice, and a scene's two renders differ by their noise."""
CELLS = 24
"""Round the horizon. Skies are compared by their means about so many places."""
SCENE_WIDTH, SCENE_SAMPLES = 192, 16
SUM_WIDTH, PROBES, ROUGHNESSES = 256, 64, (0.25, 0.4, 0.55, 0.7, 0.85, 1.0)


def check(stored: Stored, source: Maps | Model) -> Iterator[Finding]:
    settings, width, sky = stored.settings, width_of(source, stored.settings, stored.target), BakedSky(stored)
    lights, is_image, is_cube = sky.lights(), isinstance(source, Maps), settings.layout == Layout.CUBE
    wanted = read(source, settings, width, 0, Progress()) if is_image else _rendered(source, stored, width, lights)
    values = shader_values(settings, stored.target, wanted, lights)
    yield from differences(stored, Baked(meshes=meshes(settings), shader=values))
    if settings.peak:
        yield at_most("peak", "the highest luminance is", _peak(stored), settings.peak)
    # A cube's texels are smallest at its corners, where a lamp could fall between those of a panorama.
    seen = sky.panorama(2 * width if is_cube and width <= 1024 else width)
    slack = SCENE_ERROR if not is_image else CUBE_ERROR + 3 / width if is_cube else PANORAMA_ERROR
    yield _energy(integral(seen), lights, integral(wanted.panorama), is_image, slack)
    whole = _small(wanted.panorama)
    lost = hold_peak(wanted.panorama, settings.peak)
    yield _sky(seen, wanted.panorama, min(max(width // 64 * 2, 4), CELLS), 0.0 if is_image else settings.peak, slack)
    yield _same_lights(lights, lost) if is_image else _aim(lights, lost, luminous(integral(seen)))
    held = _small(wanted.panorama if is_image else seen)
    if is_image or len(lights) <= sky.sun().color.any():
        yield _levels(sky, without_sun(whole, held, lights) if is_image else held, LEVELS_ERROR)
    else:  # Only the second render knows how the other lights are spread.
        unsure = _share(integral(held) + sum(each.color for each in lights[1:] or lights), integral(held))
        yield _levels(sky, without_sun(whole, held, lights), SCENE_ERROR + min(unsure, 1.0) / 2)
    yield _mirror(sky, held)


def _small(panorama: Array) -> Array:
    return resized(panorama, SUM_WIDTH, SUM_WIDTH // 2)


def _rendered(model: Any, stored: Stored, width: int, lights: list[Light]) -> Radiance:
    """Small, and with another seed. That could miss a sun, so it looks closely wherever the bake has a light."""
    from .looking import Lookout

    width, lookout = min(width, SCENE_WIDTH), Lookout(model, stored.settings)
    radiance = lookout.radiance(width, SCENE_SAMPLES, (stored.seed + 1) % 2**31, Progress())
    directions = panorama_directions(width, width // 2)
    for light in (each for each in lights if each.radius < np.radians(AIM)):
        row, column = divmod(int((directions @ light.toward).argmax()), width)
        lookout.refine(radiance.panorama, row, column)
    return replace(radiance, panorama=radiance.panorama * np.float32(2.0**stored.settings.stops))


def _peak(stored: Stored) -> float:
    textures = (each.pixels for each in stored.baked.textures.values())
    return max(
        float((pixels[rows, :, :3] @ LUMINANCE).max()) for pixels in textures for rows in blocks(len(pixels), 64)
    )


def _share(found: Array, wanted: Array) -> float:
    return float(np.abs(found - wanted).sum() / max(np.abs(wanted).sum(), 1e-20))


def _energy(kept: Array, lights: list[Light], wanted: Array, is_image: bool, slack: float) -> Finding:
    """In a scene, a wide light may be many small bulbs, of which a second render meets few or too many."""
    unsure = sum(each.color for each in lights if each.radius >= np.radians(AIM) and not is_image)
    off = np.maximum(abs(kept + sum(each.color for each in lights) - wanted) - unsure, 0)
    error = _share(wanted + off, wanted)
    return at_most("energy", "with its lights, it differs from the source's light by the share", error, slack)


def _light_about(panorama: Array, cells: int) -> Array:
    """In overlapping cells with soft edges, so that it matters little on which side of one a lamp falls."""
    boxes = averaged(panorama, centers(4 * cells), centers(2 * cells), (1 / cells, 2 / cells))
    return resized(boxes, cells, cells // 2) * solid_angles(cells, cells // 2)[:, None, None]


def _sky(seen: Array, wanted: Array, cells: int, peak: float, slack: float) -> Finding:
    """Cells that partly reach `peak` are left out, since renders of two sizes are held to it differently."""
    found, made = _light_about(seen, cells), _light_about(wanted, cells)
    for each in (seen, wanted) if peak else ():
        held = _light_about((each @ LUMINANCE > 0.9 * peak)[..., None], cells)
        is_judged = (held == 0) | (held > 0.99 * solid_angles(cells, cells // 2)[:, None, None])
        found, made = found * is_judged, made * is_judged
    return at_most("sky", "as its shader shows it, it differs from the source by the share", _share(found, made), slack)


def _same_lights(lights: list[Light], lost: list[Light]) -> Finding:
    is_same = len(lights) == len(lost) and all(
        is_near(getattr(one, name), getattr(other, name), 0.01)
        for one, other in zip(lights, lost, strict=True)
        for name in ("toward", "color", "radius")
    )
    return Finding("sun", is_same, f"the lights are {'' if is_same else 'not '}what the source has above the peak")


def _aim(lights: list[Light], lost: list[Light], kept: float) -> Finding:
    """In a second render, only a sun that matters is sure to be found again."""
    suns = [each for each in lost[:1] if each.radius < np.radians(AIM) and each.color @ LUMINANCE > SCENE_ERROR * kept]
    cosine = min((max((light.toward @ sun.toward for light in lights), default=-1.0) for sun in suns), default=1.0)
    angle = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
    return at_most("sun", "in degrees, the light misses the source's sun by", angle, AIM)


def _levels(shader: BakedSky, sky: Array, slack: float) -> Finding:
    """By the definition: the GGX density of each texel's half vector, times its cosine and its solid angle."""
    height, width = sky.shape[:2]
    directions, areas = panorama_directions(width, height).reshape(-1, 3), solid_angles(width, height).repeat(width)
    probes = normalized(np.random.default_rng(0).normal(size=(PROBES, 3)))
    cosines = probes @ directions.T
    halfway, facing, errors = (1 + cosines) / 2, np.maximum(cosines, 0) * areas, []
    size = shader.inputs["levels_map"].width
    # A lobe that is narrower than two of the levels' texels is blurred by those.
    for roughness in (each for each in ROUGHNESSES if each**2 > 16 * np.pi / size):
        weights = facing / np.square(halfway * (roughness**4 - 1) + 1)
        summed = weights @ sky.reshape(-1, 3) / weights.sum(axis=1, keepdims=True)
        errors.append(_share(shader.blurred(probes, roughness), dimmed(summed, shader.stored.settings.peak)))
    return at_most("levels", "rough reflections differ from a sum over the sky by the share", max(errors), slack)


def _mirror(shader: BakedSky, sky: Array) -> Finding:
    size = shader.inputs["levels_map"].width
    mirror = shader.blurred(panorama_directions(size, size // 2), 0.0)
    error = _share(_light_about(mirror, 8), _light_about(sky, 8))
    return at_most("mirror", "the sharp level differs from the sky by the share", error, LEVELS_ERROR)
