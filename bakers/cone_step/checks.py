"""Holds a cone map against its source, against the definition of a cone, and against rays that are traced exactly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import InputError
from ...core.findings import Finding, at_most
from ...core.maps import Maps
from ...core.texture import full_scale, green_flipped, to_floats
from ..common.recorded import only_colors_are_srgb, values_are
from ..stored import Stored
from .bake import of_maps, tile_values
from .definition import least_ratio, reach_in_texels
from .trial import ALL_ANGLES, GRAZING, GRAZING_RAYS, UNHURRIED, Trial

if TYPE_CHECKING:  # Maps need no Blender.
    from ...scene.model import Model

SEED = 1 << 30
"""Far from the usual seeds, so that the check does not repeat the bake's own samples."""
MOST_CONES, LEAST_CONES, TEXELS_TRIED = 1000, 16, 5e7
RAYS, MOST_MISSED = 1 << 16, 0.01
PROBES = 4096


def check(stored: Stored, source: Model | Maps) -> Iterator[Finding]:
    trial = trial_of(stored)
    yield only_colors_are_srgb(stored, "color")
    for finding in _heights_match(stored, source) if isinstance(source, Maps) else _sculpt_matches(stored, source):
        yield finding
        if finding.name == "values" and not finding.passed:
            return  # Rays of the wrong length could take any time to trace.
    yield from _cones_match(stored, trial)
    rays = trial.rays(RAYS, ALL_ANGLES, SEED)
    missed = trial.missed(rays, trial.march(rays, UNHURRIED)["depth"], trial.truth(rays))
    yield at_most("rays", "given all the steps that they want, the percentage over a texel off is", missed, MOST_MISSED)
    steps, rays = stored.baked.shader["steps"], trial.rays(GRAZING_RAYS, GRAZING, SEED)
    missed = trial.missed(rays, trial.march(rays, steps)["depth"], trial.truth(rays))
    # The bake measured other rays, so the two figures differ by chance.
    bound = 1.5 * stored.baked.metrics["grazing_misses"] + 0.15
    yield at_most("steps", f"at {steps}, the percentage of grazing rays over a texel off is", missed, bound)


def trial_of(stored: Stored) -> Trial:
    """Refuses files that a bake cannot have written."""
    cone, numbers = stored.baked.textures["cone"].pixels, {**stored.baked.shader, **stored.baked.metrics}
    if cone.shape[2] < 3 or cone.dtype == np.float32 or not 0 <= cone.min() <= cone.max() <= full_scale(cone):
        raise InputError(f"{stored.paths['cone']} is not a cone map as it was baked. Bake again.")
    limits = {"steps": UNHURRIED, "depth": 1, "grazing_misses": 100}
    usable = {
        name: isinstance(numbers.get(name), int | float) and 0 <= numbers[name] <= limits[name] for name in limits
    }
    for name in ("height_range", *["tile_metres"] * ("color" in stored.baked.textures)):
        usable[name] = np.shape(numbers.get(name, 0)) == (2,)
    for name in usable:
        if not usable[name]:
            raise InputError(f"The bake.json of {stored.name} has no usable {name!r}. Restore it, or bake again.")
    return Trial(cone, stored.settings.wrap, stored.baked.shader)


def _heights_match(stored: Stored, maps: Maps) -> Iterator[Finding]:
    (wanted, _, values), found = (
        of_maps(maps, stored.settings, stored.target),
        stored.baked.textures["cone"].pixels[..., 0],
    )
    wrong = np.count_nonzero(wanted != found) if wanted.shape == found.shape else wanted.size
    yield Finding("heights", wrong == 0, f"{wrong} of {wanted.size} differ from the source's, and none may")
    yield values_are(stored, values)


def _sculpt_matches(stored: Stored, model: Model) -> Iterator[Finding]:
    """Texels against fresh rays. Two more captures of each show how much its samples alone make it differ."""
    from .sculpt import Overhead

    overhead, textures = Overhead(model, stored.settings, SEED), stored.baked.textures
    shape = overhead.rows, overhead.columns
    for role in ("cone", "color", "normal"):
        if role not in textures or textures[role].pixels.shape != (*shape, 3):
            raise InputError(f"The {role} map of {stored.name} is not RGB of {shape[1]}x{shape[0]} pixels. Bake again.")
    at = tuple(np.random.default_rng(SEED).integers(shape, size=(PROBES, 2)).T)
    first, second = overhead.texels(*at), overhead.texels(*at)
    cone, color, normal = (textures[role].pixels[at] for role in ("cone", "color", "normal"))
    normal = normal if stored.target.conventions.green_up else green_flipped(normal)
    low, high = stored.baked.shader["height_range"]
    span = max(high - low, 1e-3 * overhead.extent.max())
    is_hit = (first.coverage > 0) & (second.coverage > 0)
    heights = low + to_floats(cone[:, 0]) * (high - low)
    for name, *values in (
        ("heights", heights / span, first.heights / span, second.heights / span),
        ("colour", color / 255, first.colors[:, :3] / 255, second.colors[:, :3] / 255),
        ("normals", normal / 255, first.colors[:, 3:] / 255, second.colors[:, 3:] / 255),
    ):
        baked, one, other = (each[is_hit] for each in values)
        error, noise = (float(abs(each - one).sum()) / max(one.size, 1) for each in (baked, other))
        yield at_most(name, "the mean difference from the model is", error, 1.5 * noise + 0.003)
    yield values_are(stored, tile_values(overhead.extent, (low, high), stored.settings))


def _cones_match(stored: Stored, trial: Trial) -> Iterator[Finding]:
    """A Wang tile's cones also allow for neighbours that this tiling lacks, so they may be narrower."""
    random, method = np.random.default_rng(SEED), stored.settings.method
    is_half = trial.cone.stored.dtype.kind == "f"
    peak = float(trial.cone.stored[..., 0].max()) / full_scale(trial.cone.stored)
    wide = narrow = count = tried = 0
    while count < LEAST_CONES or (count < MOST_CONES and tried < TEXELS_TRIED):
        at = random.integers(trial.size * (4 if trial.wang else 1))
        root = float(trial.roots(at[1:], at[:1])[0])
        following = root + (float(np.spacing(np.float16(root))) if is_half else 1 / full_scale(trial.cone.stored))
        most = min(following**2, 1.0)
        reach = reach_in_texels(trial.heights, trial.size, at, peak, most)
        true = least_ratio(trial.heights, trial.size, at, reach, method, most * (1 + 1e-9))
        wide += root**2 > true * (1 + 1e-9)
        narrow += root < 1 and true > most * (1 + 1e-10)
        count, tried = count + 1, tried + np.prod(2.0 * reach)
    yield Finding("safe cones", wide == 0, f"{wide} of {count} are wider than brute force allows, and none may be")
    if not trial.wang:
        yield Finding("tight cones", narrow == 0, f"{narrow} of {count} are narrower than it needs, and none may be")
