"""The figures of Wang tiles, beside their baselines, in one run: `python -m benchmarks.wang_tiles [PART...]`.

Takes its materials from the folder in BAKEHOUSE_ASSETS, or else the sample. docs/wang-tiles.md gives the method.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from timeit import repeat
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.wang_tiles.measures import border_steps, inner_steps, lattice_correlation, mips
from bakehouse.bakers.wang_tiles.plan import Plan
from bakehouse.bakers.wang_tiles.prepare import prepare
from bakehouse.bakers.wang_tiles.quilt import Quilt, quilt
from bakehouse.bakers.wang_tiles.scaling import resized
from bakehouse.bakers.wang_tiles.settings import Settings, Tiling
from bakehouse.core.arrays import Array
from bakehouse.core.images import write_image
from bakehouse.core.maps import Maps, file_maps
from bakehouse.core.padding import grown
from bakehouse.core.progress import Progress
from bakehouse.core.texture import to_floats
from benchmarks.running import print_table
from sample_blends import make_ground

Rows = Iterator[tuple[str, dict[str, float]]]
PLAIN, PERIODIC = ("Gravel023", "Rock041", "Rock058", "brown_mud_leaves_01"), ("Bricks066", "mossy_brick")
FIVE_MAPS = "Rock058"
TILE, TILINGS, BAND = 256, 16, 8
FRESH_SEED = 97


def quilted(maps: Maps, seed: int = 0, **settings: Any) -> tuple[Plan, Quilt]:
    exemplar, plan = prepare(maps, Settings(tile_size=TILE, **settings))
    types = {role: each.pixels.dtype for role, each in exemplar.maps.items()}
    return plan, quilt(exemplar, plan, types, seed, Progress())


def cut_steps(made: Quilt, rings: int) -> float:
    """In the worst map, the mean step across the cuts, and across so many outlines in from them, over all steps."""
    outlines, outside = np.zeros((2, *made.centers.shape), bool), ~made.centers
    for _ in range(rings):
        outlines |= [outside != np.roll(outside, 1, axis) for axis in (0, 1)]
        outside = grown(outside)
    ratios = []
    for values in map(to_floats, made.atlases.values()):
        steps = np.array([abs(values - np.roll(values, 1, axis)).mean(axis=2) for axis in (0, 1)])
        ratios.append(steps[outlines].mean() / steps.mean())
    return max(ratios)


def figures(plan: Plan, made: Quilt) -> dict[str, float]:
    layout, random = plan.layout, np.random.default_rng(1)
    tiles = {role: layout.split(atlas) for role, atlas in made.atlases.items()}
    tilings = [layout.random_tiling(16, 16, random) for _ in range(TILINGS)]
    lattice = {role: np.mean([lattice_correlation(each, one) for one in tilings]) for role, each in tiles.items()}

    def across_borders(level: Array) -> float:
        across = np.mean([border_steps(level, layout, axis)[1].mean() for axis in (0, 1)])
        return float(across / np.mean([inner_steps(level, axis).mean() for axis in (0, 1)]))

    by_level = np.max([[across_borders(level) for level in mips(each, 8)] for each in tiles.values()], axis=0)
    return {
        "correlation": np.nan if any(plan.repeats) else lattice["color"],
        "worst map's": np.nan if any(plan.repeats) else max(lattice.values()),
        "borders": by_level[0],
        "mips 1-2": by_level[1:3].max(),
        "mips 3-5": by_level[3:].max(),
        "cuts": cut_steps(made, 1),
        "beside cuts": cut_steps(made, BAND),
    }


def quality(folders: dict[str, Path], out: Path) -> Rows:
    for name, folder in folders.items():
        maps = file_maps([folder])
        yield name, figures(*quilted(maps)) | {"unblended cuts": cut_steps(quilted(maps, blend=False)[1], 1)}


def corners(folders: dict[str, Path], out: Path) -> Rows:
    for name, folder in folders.items():
        yield name, figures(*quilted(file_maps([folder]), tiling=Tiling.CORNER))


def cropped(folders: dict[str, Path], out: Path) -> Rows:
    """Sources that do not tile: each one cut down and turned on its side, with another seed."""
    for name, folder in folders.items():
        maps = {}
        for role, each in file_maps([folder]).by_role.items():
            height, width, _ = each.pixels.shape
            pixels = np.ascontiguousarray(each.pixels[: height * 7 // 8, width // 11 :].swapaxes(0, 1))
            maps[role] = replace(each, size=pixels.shape[1::-1], decode=lambda pixels=pixels: pixels)
        yield name, figures(*quilted(Maps(maps), FRESH_SEED))


def worst_shift(tiles: Array, most: int) -> Array:
    """Down and across: how far any tile's pattern lies from where it best fits the others'."""
    spectra = np.fft.rfft2(tiles - tiles.mean(axis=(1, 2), keepdims=True))
    fits = np.fft.irfft2(spectra * (spectra.sum(axis=0) - spectra).conj(), tiles.shape[1:])
    away = [np.minimum(np.arange(size), size - np.arange(size)) for size in tiles.shape[1:]]
    fits[:, np.maximum.outer(*away) > most] = -np.inf
    best = np.unravel_index(fits.reshape(len(fits), -1).argmax(axis=1), fits.shape[1:])
    return np.array([lines[index].max() for lines, index in zip(away, best, strict=True)])


def bricks(folders: dict[str, Path], out: Path) -> Rows:
    for name, folder in folders.items():
        if name in (*PERIODIC, "bricks"):
            row = {}
            for label, period in (("", True), (", --no-period", False)):
                plan, made = quilted(file_maps([folder]), period=period)
                green = to_floats(plan.layout.split(made.atlases["color"]))[..., 1]
                row[f"courses{label}"] = worst_shift(green.mean(axis=2, keepdims=True).repeat(2, axis=2), 30)[0]
                row[f"joints{label}"] = worst_shift(green, 30)[1]
            yield name, row


def bake_time(source: Path, out: Path, tile: int, runs: int) -> float:
    """CPU seconds of all threads from files to files, as the median of some runs."""
    bake = partial(api.bake, "wang-tiles", source, out=out, tile_size=tile)
    return float(np.median(repeat(bake, timer=time.process_time, repeat=runs, number=1)))


def speed(folders: dict[str, Path], out: Path) -> Rows:
    for name, folder in folders.items():
        yield name, {"maps": len(file_maps([folder]).by_role), "CPU, s": bake_time(folder, out, TILE, 3)}


def large(folders: dict[str, Path], out: Path) -> Rows:
    """A 4K set, from one that is scaled up and given grain, so that it does not compress unusually well."""
    (source := out / "source").mkdir()
    random = np.random.default_rng(0)
    for role, each in file_maps([folders.get(FIVE_MAPS) or folders["pebbles"]]).by_role.items():
        pixels = resized(each.pixels, (4096, 4096), (True, True)).clip(3, 252) - 3
        write_image(source / f"{role}.png", pixels + random.integers(7, size=pixels.shape, dtype=np.uint8))
    yield "tiles of 1024²", {"CPU, s": bake_time(source, out, 1024, 1)}


def main() -> None:
    parts = {part.__name__: part for part in (speed, large, quality, corners, cropped, bricks)}
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as temporary:
        assets = os.environ.get("BAKEHOUSE_ASSETS")
        folders = {name: Path(assets) / "textures" / name for name in (*PLAIN, *PERIODIC)} if assets else {}
        for make in (make_ground.pebbles, make_ground.bricks):
            folder = folders[make.__name__] = Path(temporary) / make.__name__
            folder.mkdir()
            for role, pixels in make().items():
                write_image(folder / f"{role}.png", pixels)
        for part in sys.argv[1:] or parts:
            print_table(part, dict(parts[part](folders, Path(tempfile.mkdtemp(dir=temporary)))))


if __name__ == "__main__":
    main()
