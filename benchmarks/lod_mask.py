"""The LOD mask's figures in one run: `python -m benchmarks.lod_mask`. docs/lod-mask.md gives the method."""

import itertools
import math
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.common.plants.decoding import vertex_data
from bakehouse.bakers.common.plants.neighbours import nearest_of
from bakehouse.bakers.lod_mask.checks import bare_radius_cut, element_ranks
from bakehouse.bakers.lod_mask.plant import plant_of
from bakehouse.bakers.lod_mask.pull_back import PIXEL, Distances
from bakehouse.bakers.lod_mask.shader import material
from bakehouse.bakers.lod_mask.watching import STEEPEST
from bakehouse.core.arrays import Array
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.glb import write_glb
from bakehouse.core.mesh import Mesh
from bakehouse.core.sphere import smallest_sphere
from bakehouse.core.targets import Target
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.sources import load_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.files import open_sources
from bakehouse.scene.merge import merged
from benchmarks.running import print_table
from tests import opengl
from tests.generated_fields import DENSITY, field

CHANGE_VIEWS, COVERAGE_VIEWS = 2, 13
SAMPLES, SKY = 2, np.array([0.5, 0.62, 0.8], np.float32)
ROOT = Path(__file__).parents[1]


def as_file(mesh: Mesh, path: Path) -> Path:
    write_glb(path, mesh.transformed(np.array(Target.GLTF.conventions.axes, float)), "Field")
    return path


class Camera:
    """Looks at a bake from several sides, with the pixels of a screen of 1080 rows that spans 60 degrees."""

    def __init__(self, gl: Any, bake: api.Bake) -> None:
        stored = read_files(bake)
        self.distances, self.roles = Distances.of(stored), list(stored.settings.levels)
        self.sphere = smallest_sphere(stored.baked.meshes["mesh"].positions.astype(float))
        self.drawn = opengl.DrawnBake(gl, bake, material(stored.settings, stored.baked).controls)
        near, far = max(self.distances.start / 1.1, 1.5 * self.sphere.radius), 1.1 * self.distances.switches[-1]
        self.series = near * 1.01 ** np.arange(math.log(far / near, 1.01))

    def frame(self, at: float, state: float, views: int, is_hard: bool = False) -> Array:
        """From the distance `at`, with the level and the shader as they are at the distance `state`."""
        side, center = math.ceil(2.4 * self.sphere.radius / (PIXEL * at)), self.sphere.center
        role, size = self.roles[self.distances.level_at(state)], (side * PIXEL * at, side * SAMPLES)
        ways = spread_directions(views, 0, STEEPEST, 0.4) @ target_matrix(Target.GLTF)
        scale = 1e9 if is_hard else 1.0
        pictures = np.array(
            [
                self.drawn.picture(role, center + way * at, center, *size, viewerPosition=way * state, lod_scale=scale)
                for way in ways
            ]
        )
        return sum(pictures[:, row::SAMPLES, column::SAMPLES] for row, column in np.ndindex(SAMPLES, SAMPLES))

    def change(self, at: float, step: float, is_hard: bool = False) -> float:
        """Both frames are drawn from one camera, so its own move is left out. In the plant's units."""
        difference = self.frame(at, at, CHANGE_VIEWS, is_hard) - self.frame(at, at / step, CHANGE_VIEWS, is_hard)
        return float(abs(difference[..., :3] - difference[..., 3:] * SKY).sum()) * at**2

    def coverage_error(self, series: Array, is_hard: bool = False) -> float:
        """The largest, as a percentage of what LOD0 covers from the same place."""
        shares = np.array(
            [
                self.frame(at, at, COVERAGE_VIEWS, is_hard)[..., 3].sum()
                / self.frame(at, 0, COVERAGE_VIEWS, True)[..., 3].sum()
                for at in series
            ]
        )
        return 100 * float(max(shares - 1, key=abs))


def pulled_back(bake: api.Bake) -> dict[str, float]:
    with opengl.context() as gl:
        camera = Camera(gl, bake)
        hard = max(camera.change(at, 1.01, is_hard=True) for at in camera.distances.switches)
        row = {"change at 1%, 1 in": hard / max(camera.change(at, 1.01) for at in camera.series)}
        row["at 2%"] = hard / max(camera.change(at, 1.02) for at in camera.series[::4])
        row["coverage, %"] = camera.coverage_error(camera.series[::-18])
        for _, texture, _ in itertools.chain(*camera.drawn.meshes.values()):
            texture.filter = gl.LINEAR, gl.LINEAR
        camera.drawn.set(mip_alpha=0.0)
        row["with no mips"] = camera.coverage_error(camera.series[::-18])
        return row | {"when hard": camera.coverage_error(camera.series[-1:], is_hard=True)}


def evenness(bake: api.Bake) -> dict[str, float]:
    """Of few parts, the best that any quarter could do is found by trying all."""
    stored, model = read_files(bake), load_source(bake.job)
    plant = plant_of(model, merged(model), stored.settings.hierarchy, 0, stored.target)
    places, is_kept = plant.places[plant.tips], element_ranks(stored, plant)[plant.tips] < 0.25
    cut, best = bare_radius_cut(places, is_kept, places, 20 if len(places) > 30 else 400), math.nan
    if math.comb(len(places), int(is_kept.sum())) < 5000:
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        radii = [
            gaps[list(each)].min(axis=0).max() for each in itertools.combinations(range(len(places)), is_kept.sum())
        ]
        cut, best = (1 - each / np.mean(radii) for each in (gaps[is_kept].min(axis=0).max(), min(radii)))
    return {"bare radius cut, %": 100 * cut, "best, %": 100 * best}


def measured(source: Path, out: Path) -> dict[str, float]:
    bake = api.bake("lod-mask", source, out=out)
    open_sources([source])
    counts = {
        "parts": bake.metrics["parts"],
        "LOD2's triangles, %": 100 * bake.metrics["lod2_triangles"] / bake.metrics["mesh_triangles"],
    }
    return counts | pulled_back(bake) | evenness(bake) | {"check passes": api.check(bake).passed}


def on_the_ground(count: int, seed: int, out: Path) -> dict[str, float]:
    """The bare radius from anywhere in the square. With every blade kept, it would still not be 0."""
    mesh, roots = field(count, seed)
    stored = read_files(api.bake("lod-mask", as_file(mesh, out / "ground.glb"), out=out, origin="world"))
    feet = vertex_data(stored, "lod2")["pivot"][:, 0] @ blender_matrix(stored.target)
    is_kept = np.bincount(nearest_of(feet, roots), minlength=count) > 0
    steps = np.linspace(-0.5, 0.5, 4 * math.isqrt(count)) * np.sqrt(count / DENSITY)
    probes = np.stack(np.meshgrid(steps, steps, [0.0]), axis=-1).reshape(-1, 3)
    cut = bare_radius_cut(roots, is_kept, probes, 5)
    widest = [np.linalg.norm(probes - each[nearest_of(probes, each)], axis=1).max() for each in (roots, roots[is_kept])]
    return {"bare radius cut, %": 100 * cut, "with every blade, %": 100 * (1 - (1 - cut) * widest[0] / widest[1])}


def main() -> None:
    """Words after the command choose among the tables: plants, ground."""
    print(f"Blender {bpy.app.version_string}, {os.cpu_count()} cores")
    tables, assets = sys.argv[1:] or ("plants", "ground"), os.environ.get("BAKEHOUSE_ASSETS")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        if "plants" in tables:
            sources = [as_file(field(600)[0], out / "field.glb"), ROOT / "sample_blends" / "tree.blend"]
            sources += (
                [path for kind in ("trees", "plants") for path in sorted(Path(assets, kind).iterdir())]
                if assets
                else []
            )
            print_table("plants", {source.stem: measured(source, out) for source in sources})
        if "ground" in tables:
            print_table("ground", {f"seed {seed}": on_the_ground(10_000, seed, out) for seed in range(5)})


if __name__ == "__main__":
    main()
