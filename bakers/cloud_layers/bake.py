"""From the settings, and perhaps a flow map, to three noises and a dome."""

from dataclasses import replace

import numpy as np

from ...core.arrays import in_threads
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.texture import Sampling, Texture
from ..declaration import Run, Sources
from .dome import dome, layer_values
from .forms import form_texels
from .settings import LAYERS, Settings

NOISE = Sampling(wrap=True, exact=True)


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    if settings.size & (settings.size - 1):
        nearest = 1 << round(np.log2(settings.size))
        raise InputError(f"--size {settings.size} is no power of two, so its mips would not tile. Use {nearest}.")
    if list(settings.altitudes) != sorted(settings.altitudes):
        raise InputError("--altitudes must rise from the low layer to the high one, which is the order of drawing.")
    run.progress.step(0.0, 1.0, "Making clouds")
    low = layer_values(settings)["low"]
    metrics = {"tile": low["tile"] / 1000, "texel": low["tile"] / settings.size}
    return replace(dome(settings), textures=textures(sources, settings, run.seed), metrics=metrics)


def textures(sources: Sources, settings: Settings, seed: int) -> dict[str, Texture]:
    flow = {"flow": _flow(sources.named["flow"])} if "flow" in sources.named else {}

    def noise(index: int) -> Texture:
        return Texture(
            form_texels(settings.forms[index], settings.size, np.random.default_rng([seed, index])),
            sampling=NOISE,
            is_noisy=True,
        )

    return dict(zip(LAYERS, in_threads(noise, range(len(LAYERS))), strict=True)) | flow


def _flow(maps: Maps) -> Texture:
    earlier = maps.earlier
    if not earlier or earlier.kind != "flow-map":
        raise InputError(
            f"--flow takes a bake of flow-map, and this is {f'one of {earlier.kind}' if earlier else 'none'}."
        )
    if earlier.settings.shape != "dome":
        raise InputError("The flow map given as --flow lies on a plane. Bake it with --shape dome.")
    return Texture(maps.by_role["flow"].pixels, sampling=Sampling(mipmaps=False, exact=True))
