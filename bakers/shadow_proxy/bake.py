"""Traces the plant's shadows under many suns, lays plates through it, and carves their cut-out."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import Baked, for_target, picked_data
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.mesh import Mesh, area_vectors, triangle_areas
from ...core.mips import MipChain
from ...core.raster import silhouette_iou
from ...core.texture import Content, Sampling, Texture, to_bytes
from ...core.views import Views
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.view_capture import ViewCapture
from ..common.fitting.low import UV
from ..common.plants.blowing import Wind
from ..common.plants.carrying import as_stored, carried
from ..common.plants.storing import WindData
from ..declaration import Run
from .carving import carved
from .following import leaders
from .layout import laid_out
from .plates import plates_of
from .samples import Samples, lit_samples
from .settings import Settings, Shape
from .shadows import TRIAL_SIDE, TRIAL_SUNS, cast_by_proxy, framing, sun_views
from .single_plate import single_plates
from .swaying import missed_motion, sways

SUNS = {Shape.MESH: 96, Shape.PLATE: 8}
TEXELS_A_PLATE = 256
"""With fewer, the gutters would take most of the map, and more plates would give a worse shadow."""
TEXEL = 0.9
"""The largest that is wanted, in the shadows' pixels. Under half of this, too few rays would meet each."""
PACKED = 0.75
"""The share of the map that triangles fill."""
GREY = 128
LEAST_IOU = 0.25


class Proxy(NamedTuple):
    corners: Array
    uv: Array
    alpha: Array
    of_sample: Array
    """The plate that stands for each."""

    @property
    def pixels(self) -> Array:
        return np.dstack([np.full((*self.alpha.shape, 3), GREY, np.uint8), to_bytes(self.alpha)])


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    source, wind = carried(model, merged(model).mesh, run.target)
    corners, count = source.positions[source.triangles], plate_count(len(source.triangles), settings)
    rng, sphere = np.random.default_rng(run.seed), framing(source.positions)
    run.progress.step(0.0, 0.5, "Tracing shadows")
    capture = ViewCapture(model, sphere, [Channel.POSITION], run.seed)
    suns = sun_views(sphere, SUNS[settings.shape], settings.detail, settings.lowest_sun, rng.uniform(0, 2 * np.pi))
    pictures = capture.pinpoints(suns)
    samples = lit_samples(corners, suns, pictures, rng)
    if not len(samples.points) or pictures.coverage.sum() < len(suns.axes) * settings.detail / 8:
        raise InputError(
            f"It casts no shadow to speak of, in pictures {2 * sphere.radius:.3g} m across. "
            "Check its materials' alpha, and leave out any object that lies far from the rest."
        )
    if settings.shape == Shape.MESH:
        options = [_cloud(samples, suns, pictures.coverage > 0, count, settings.size, run)]
    else:
        plates = single_plates(capture, samples, suns, _power_of_two(settings.detail, settings.size))
        options = [Proxy(*each, np.zeros(len(samples.points), np.intp)) for each in plates]
    if not options:
        raise InputError("No plate shows any of it. Use --shape mesh.")
    trial = sun_views(sphere, TRIAL_SUNS, TRIAL_SIDE, settings.lowest_sun, rng.uniform(0, 2 * np.pi))
    wanted = capture.pinpoints(trial).coverage > 0.5
    scores = [silhouette_iou(wanted, cast_by_proxy(*each[:2], MipChain(each.pixels), trial)) for each in options]
    if settings.shape == Shape.MESH and max(scores) < LEAST_IOU:
        raise InputError(
            f"Its shadow is too fine to match: the IoU is {max(scores):.2f}. "
            "Raise --detail, --size or --share, or bake one plant at a time."
        )
    proxy = options[int(np.argmax(scores))]
    plant = as_stored(source, wind, run.target) if wind and sways(model) else None
    by_plate = proxy.corners.reshape(proxy.of_sample.max() + 1, -1, 3)
    chosen = leaders(by_plate, proxy.of_sample, samples, corners, Wind(plant) if plant else None).reshape(-1, 3)
    baked = _baked(proxy, chosen, source, wind, max(scores))
    if not plant:
        return baked
    missed = missed_motion(replace(plant, baked=for_target(baked, run.target)), plant)
    return replace(baked, metrics=baked.metrics | {"missed_motion": missed})


def plate_count(triangles: int, settings: Settings) -> int:
    """The most triangles that the proxy may have."""
    if settings.shape == Shape.PLATE:
        return 2
    if not (count := math.floor(triangles * settings.share + 1e-9)):
        raise InputError(
            f"--share {settings.share:g} of {triangles} triangles is none. Raise it, or use --shape plate."
        )
    return count


def _cloud(samples: Samples, suns: Views, shadows: Array, count: int, size: int, run: Run) -> Proxy:
    run.progress.step(0.5, 0.6, "Laying plates")
    plates = plates_of(samples, suns, min(count, size**2 // TEXELS_A_PLATE))
    area = triangle_areas(plates.corners).sum()
    needed = max(area / PACKED / (TEXEL * suns.pixel) ** 2, len(plates.corners) * TEXELS_A_PLATE)
    side = _power_of_two(math.sqrt(needed), size)
    uv = laid_out(plates.corners, side)
    alpha = carved(plates.corners, uv, side, suns, shadows, run.progress.step(0.6, 1.0, "Carving"))
    return Proxy(plates.corners, uv, alpha, plates.of_sample)


def _power_of_two(least: float, most: int) -> int:
    return min(1 << math.ceil(math.log2(max(least, 64))), most)


def _loose(corners: Array) -> Mesh:
    normals = np.repeat(normalized(area_vectors(corners))[:, None], 3, axis=1)
    return Mesh(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3), normals=normals)


def _baked(proxy: Proxy, chosen: Array, source: Mesh, wind: WindData | None, iou: float) -> Baked:
    """The cut-out takes the first UVs. All other data stays in its channel, so that any wind shader finds it."""
    at = divmod(chosen, 3)
    names = list(source.uvs) or [UV]
    wind = wind or WindData(0.0, {}, {})
    mesh = replace(
        _loose(proxy.corners),
        uvs={names[0]: proxy.uv} | {name: source.uvs[name][at] for name in names[1:]},
        colors={name: each[at] for name, each in source.colors.items()},
        reach=wind.reach,
        maps=("color",),
    )
    data = picked_data(wind.vertex_data, at)
    areas = [each.areas().sum() for each in (mesh, source)]
    return Baked(
        {"color": Texture(proxy.pixels, Content.COLOR, Sampling(mipmaps=False)), **wind.textures},
        {"mesh": mesh},
        wind.shader,
        metrics={
            "triangles": len(mesh.triangles),
            "source_triangles": len(source.triangles),
            "shadow_iou": iou,
            "area_over_source": areas[0] / areas[1],
        },
        vertex_data={"mesh": data} if data else {},
    )
