"""The cone-step baker's figures, beside their baselines, in one run: `python -m benchmarks.cone_step [PART...]`.

Takes its height maps from the folder in BAKEHOUSE_ASSETS, or else from the sample. docs/cone-step.md gives the method.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from timeit import repeat

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.cone_step.checks import trial_of
from bakehouse.bakers.cone_step.cones import cone_roots
from bakehouse.bakers.cone_step.marches import parallax_march
from bakehouse.bakers.cone_step.settings import Method
from bakehouse.bakers.cone_step.terrain import whole_map
from bakehouse.bakers.cone_step.trial import ALL_ANGLES, STEP_COUNTS
from bakehouse.core import oiio
from bakehouse.core.arrays import Array
from bakehouse.core.images import read_image, write_image
from bakehouse.core.texture import to_floats, to_type
from bakehouse.pipeline.storage import read_files
from benchmarks.running import command, print_table

SAMPLE = Path(__file__).parents[1] / "sample_blends" / "relief.blend"
SIDE, LARGE_SIDE = 1024, 4096
BASELINE_WINDOWS = 400
RAYS, SEED = 200_000, 77
MOST_READS = 150
"""Parallax occlusion is not refined further, so a share of reads that it would need more for is an upper bound."""
ERRORS = (1.0, 0.1, 0.01)
"""Percentages of rays that land over a texel off."""
Rows = Iterator[tuple[str, dict[str, float]]]


def height_maps(out: Path) -> dict[str, Array]:
    if assets := os.environ.get("BAKEHOUSE_ASSETS"):
        return {path.parent.name: read_image(path)[..., 0] for path in sorted(Path(assets).glob("textures/*/*isp*"))}
    cobbles = api.bake("cone-step", SAMPLE, out=out, extent=1.6, target="unity")
    return {"cobbles": read_image(cobbles.files["cone"].path)[..., 0]}


def resized(heights: Array, side: int) -> Array:
    """In the same type of texel."""
    if heights.shape == (side, side):
        return heights
    library = oiio.library()
    source = library.ImageBuf(to_floats(heights)[..., None].copy())
    return to_type(
        library.ImageBufAlgo.resize(source, roi=library.ROI(0, side, 0, side)).get_pixels()[..., 0], heights.dtype
    )


def cone_time(heights: Array, method: Method = Method.RELAXED, runs: int = 2) -> float:
    """CPU seconds of all threads, in the best run."""
    return min(repeat(lambda: cone_roots(heights, method, True), timer=time.process_time, repeat=runs, number=1))


def outward_search(heights: Array, obstacles: Array, rows: Array, columns: Array) -> Array:
    """The baseline: each texel tries ever wider square rings, until not even the peak could narrow its cone."""
    side, own, peak = len(heights), heights[rows, columns].astype(float), float(heights.max())
    slopes, todo = np.full(len(rows), np.iinfo(heights.dtype).max / side), np.arange(len(rows))
    for radius in range(1, side):
        todo = todo[slopes[todo] * radius < peak - own[todo]]
        if not len(todo):
            break
        down, across = np.minimum(np.arange(2 * radius + 1), radius), np.minimum(np.arange(2 * radius, -1, -1), radius)
        for quadrant, (sy, sx) in zip(obstacles, ((1, 1), (1, -1), (-1, 1), (-1, -1)), strict=True):
            found = quadrant.take(
                (rows[todo, None] + sy * down) % side * side + (columns[todo, None] + sx * across) % side
            )
            slopes[todo] = np.maximum(slopes[todo], ((found - own[todo, None]) / np.hypot(down, across)).max(axis=1))
    return slopes


def baseline_time(heights: Array) -> float:
    """From random windows of 3x3 texels, whose result must also be ours."""
    terrain = whole_map(heights, Method.RELAXED, True)
    middles = np.random.default_rng(SEED).integers(len(heights), size=(2, BASELINE_WINDOWS))
    rows, columns = ((middles[..., None] + np.mgrid[-1:2, -1:2].reshape(2, 1, 9)) % len(heights)).reshape(2, -1)
    start = time.process_time()
    slopes = outward_search(heights, terrain.obstacles, rows, columns)
    seconds = time.process_time() - start
    ours = cone_roots(heights, Method.RELAXED, True)[tuple(middles)]
    assert (terrain.roots(slopes.reshape(-1, 9).max(axis=1)) == ours).all()
    return seconds * heights.size / len(rows)


def speed(maps: dict[str, Array], out: Path) -> Rows:
    for name, source in maps.items():
        heights = resized(source, SIDE)
        times = {str(method): cone_time(heights, method) for method in Method}
        yield name, times | {"outward search": baseline_time(heights)}


def worst(maps: dict[str, Array], out: Path) -> Rows:
    """Over the mean of the usual maps, by the same method."""
    usual = {method: np.mean([cone_time(resized(each, SIDE), method) for each in maps.values()]) for method in Method}
    y, x = np.indices((SIDE, SIDE)) / (SIDE - 1)
    shapes = {
        "flat": np.full_like(x, 0.5),
        "low contrast": 0.49 + 0.02 * to_floats(resized(next(iter(maps.values())), SIDE)),
        "long strip": np.tile(to_floats(resized(next(iter(maps.values())), SIDE))[: SIDE // 4], 4),
        "ramp": x,
        "slanted ramp": (x + 0.37 * y) / 1.37,
        "dome": np.sqrt(np.maximum(1 - 4 * ((x - 0.5) ** 2 + (y - 0.5) ** 2), 0)),
        "one spike": np.pad([[1.0]], (SIDE // 3, SIDE - SIDE // 3 - 1)),
        "bowl": 2 * ((x - 0.5) ** 2 + (y - 0.5) ** 2),
        "waves": 0.5 + np.sin(4 * np.pi * x) * np.sin(6 * np.pi * y) / 2,
    }
    for name, shape in shapes.items():
        cases = ((method, bits, to_type(shape, f"uint{bits}")) for method in Method for bits in (8, 16))
        yield (
            name,
            {f"{method}, {bits} bits": cone_time(each, method) / usual[method] for method, bits, each in cases},
        )


def large(maps: dict[str, Array], out: Path) -> Rows:
    for name, source in maps.items():
        small, enlarged = resized(source, SIDE), resized(source, LARGE_SIDE)
        usual = cone_time(small)
        seconds, repeated = (cone_time(each, runs=1) for each in (enlarged, np.tile(small, (4, 4))))
        yield name, {"seconds": seconds, "enlarged": seconds / usual, "repeated": repeated / usual}


def memory(maps: dict[str, Array], out: Path) -> Rows:
    """Of the whole command, on the deepest map. It runs first, since a process inherits its parent's peak."""
    name = max(maps, key=lambda name: maps[name].itemsize)
    write_image(out / "height.png", resized(maps[name], LARGE_SIDE)[..., None])
    seconds, gigabytes = command(sys.executable, "-m", "bakehouse", "cone-step", out / "height.png", "--out", out)
    yield name, {"seconds by the clock": seconds, "GB": gigabytes}


def rays(maps: dict[str, Array], out: Path) -> Rows:
    """Parallax occlusion is at its best here: each ray gets the layers that make its stride a set length."""
    for name, heights in maps.items():
        write_image(out / "height.png", heights[..., None])
        baked = api.bake("cone-step", out / "height.png", out=out)
        trial = trial_of(read_files(baked))
        cast = trial.rays(RAYS, ALL_ANGLES, SEED)
        truth, texels = trial.truth(cast), np.linalg.norm(cast.travel * trial.texels_per_uv, axis=1)
        cones, layers, stride = {}, [], 16.0
        for steps in STEP_COUNTS:
            hits = trial.march(cast, steps)
            cones[steps] = trial.missed(cast, hits["depth"], truth), hits["reads"].mean()
        while not layers or (layers[-1][0] > ERRORS[-1] and layers[-1][1] < MOST_READS):
            hits = trial.march(cast, np.ceil(texels / stride), parallax_march(trial.layout, 1 << 20))
            layers.append((max(trial.missed(cast, hits["depth"], truth), 100 / RAYS), hits["reads"].mean()))
            stride /= 2
        missed, reads = cones[baked.shader["steps"]]
        row = {"steps": baked.shader["steps"], "% off": missed, "reads": reads}
        for error in ERRORS:
            ours = next((count for off, count in cones.values() if off <= error), np.nan)
            row[f"reads over parallax's at {error}%"] = ours / np.exp(np.interp(np.log(error), *np.log(layers[::-1]).T))
        yield name, row


def main() -> None:
    parts = {part.__name__: part for part in (memory, speed, worst, large, rays)}
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as out:
        maps = height_maps(Path(out))
        for part in sys.argv[1:] or parts:
            print_table(part, dict(parts[part](maps, Path(out))))


if __name__ == "__main__":
    main()
