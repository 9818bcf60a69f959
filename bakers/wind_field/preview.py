"""Falling leaves over a meadow that the wind runs through."""

from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.mesh import grid_quads, halved
from ...scene.controls import Dial, add_holder
from ...shading.driven import Driven
from ...shading.library.baked_air import in_baked_air
from ...shading.library.pivots import wind_material
from ...shading.library.wind import CURVES
from ..common.plants.decoding import vertex_data
from ..common.plants.motion import BLADE_GIVE
from ..common.running import Running
from ..common.winds.drawing import Camera, Painted, lit, plain_mesh, sunlight
from ..common.winds.showing import add_running, pose_in, save_running
from ..declaration import Sources
from ..stored import Stored
from .field import LEAST_EXTENT, Field
from .shader import CONTROLS, MATERIAL, falling_leaves

RATE, MOST_FRAMES = 10, 60
TOWARD = (0.0, -1.0, 0.36)
SKY = np.array([0.16, 0.3, 0.6]), np.array([0.9, 0.9, 0.9])
SHOWN_SIZE = 2.5
"""Of the leaves in the viewport, to be seen from where all the usual tile is in view."""
WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1))
BLADES, BLADE, GROUND_SIDE = 180**2, 0.5, 48
SOIL, TIP, SHEEN = (0.02, 0.045, 0.01), (0.04, 0.13, 0.015), (0.42, 0.5, 0.2)


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """It belongs to the level, so it is where the level is."""
    scene, source = bpy.context.scene, sources.named.get("terrain") or sources.main
    extent, driven = stored.baked.shader["field_extent"] / stored.target.conventions.units_per_metre, Driven("Wind")
    size = max(SHOWN_SIZE * extent / LEAST_EXTENT, 1.0)
    driven.dial("leaf_size", add_holder(collection), Dial("leaf_size", size, CONTROLS["leaf_size"].help, most=4 * size))
    add_running(stored, MATERIAL, collection, scene, pose_in(scene, source), driven)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("wind.png", "preview.blend")]
    field = Field(sources, stored.settings, stored.seed, stored.target)
    layout, corners = field.layout, _ground(field)
    ground, meadow, leaves = lit(corners, SOIL, TOWARD), _Meadow(stored, field), _Leaves(stored, layout.extent)
    center = corners.mean(axis=(0, 1)) + np.array([0, -0.05, 0.075]) * layout.extent
    camera = Camera(center, TOWARD, 1.05 * layout.extent, SKY)
    times = layout.start + np.arange(min(round(stored.settings.duration * RATE), MOST_FRAMES)) / RATE
    pictures = camera.pictures(lambda time: [ground, meadow.at(time), leaves.at(time)], times.tolist())
    write_animation(paths[0], pictures, RATE)
    save_running(stored, MATERIAL, layout, [plain_mesh(corners, SOIL)], center, paths[1])
    return paths


def _ground(field: Field) -> Array:
    shares = np.indices((GROUND_SIDE + 1,) * 2).reshape(2, -1).T / GROUND_SIDE
    return field.on_ground(shares * field.layout.extent)[halved(grid_quads(GROUND_SIDE, GROUND_SIDE))]


class _Meadow:
    """Each blade is one triangle, whose tip the grass shader moves. Bent, it shows a paler side, as real grass does."""

    def __init__(self, stored: Stored, field: Field) -> None:
        random, extent = np.random.default_rng(0), field.layout.extent
        self.roots, self.randoms = field.on_ground(random.uniform(0, extent, (BLADES, 2))), random.random(BLADES)
        self.sizes = extent / LEAST_EXTENT * random.uniform(0.9, 1.5, (BLADES, 1))
        places = self.roots[:, :2] - field.layout.corner[:2]
        east, west, north, south = (
            field.on_ground(np.clip(places + np.multiply(way, extent / 40), 0, extent)) for way in WAYS
        )
        self.light = sunlight(np.cross(east - west, north - south)) * random.uniform(0.7, 1.2, (BLADES, 1))
        material = in_baked_air(wind_material(()), ("field",))
        self.running, self.vertex = Running(stored, material), material.vertex
        self.running.inputs |= {"height": BLADE, "blade_length": BLADE, "blade_gait": CURVES, "blade_give": BLADE_GIVE}

    def at(self, time: float) -> Painted:
        assert self.vertex
        upright = {"pivot": self.roots, "position": self.roots + np.array([0, 0, BLADE])}
        tips = self.running.first_result(self.vertex, upright, sway=1.0, random=self.randoms, time=time) - self.roots
        bends = np.linalg.norm(tips[:, :2], axis=1, keepdims=True) / BLADE
        low, high = np.quantile(bends, (0.3, 0.99))
        colors = (TIP + np.subtract(SHEEN, TIP) * np.clip((bends - low) / max(high - low, 0.1), 0, 1)) * self.light
        half = np.array([0.035, 0.02, 0]) * self.sizes
        return np.stack([self.roots - half, self.roots + half, self.roots + tips * self.sizes], axis=1), colors


class _Leaves:
    """Drawn larger than they are, to be seen."""

    def __init__(self, stored: Stored, extent: float) -> None:
        mesh, data = stored.mesh_in_blender("mesh"), vertex_data(stored)
        pivots = data["pivot"] @ blender_matrix(stored.target)
        self.vectors, self.randoms = {"pivot": pivots, "position": mesh.positions[mesh.triangles]}, data["random"]
        self.running, self.colors = Running(stored, MATERIAL), next(iter(mesh.colors.values()))[:, 0, :3]
        self.running.inputs["leaf_size"] = 1.3 * extent / LEAST_EXTENT

    def at(self, time: float) -> Painted:
        return lit(
            self.running.first_result(falling_leaves, self.vectors, random=self.randoms, time=time), self.colors, TOWARD
        )
