"""Trails: each cover at 512² against the floor of 10 s, and how near the maps are to a ball's shape and to a spring.

`python -m benchmarks.trail`. With BAKEHOUSE_ASSETS, also a skinned walker.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from bakehouse import api
from bakehouse.core.flipbook import Flipbook
from bakehouse.core.images import read_image
from bakehouse.scene.console import quiet
from benchmarks.running import bakehouse_costs, print_table
from sample_blends.make_tracks import RADIUS, STRIDE_FRAMES, add_ball, add_ground, add_walker, dunes, footfall

FRAMES = 250
SQUARE = ("--area", -3.5, -3.5, 3.5, 3.5, "--size", 512)


def circle(radius: float, turns: float) -> Any:
    def way(share: float) -> tuple[float, float]:
        angle = 2 * np.pi * turns * share
        return radius * np.cos(angle), radius * np.sin(angle)

    return way


def empty_scene(frames: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.frame_end = frames


def saved(path: Path) -> Path:
    with quiet():
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def level(path: Path) -> Path:
    """The sample's walker and ball go round at about 1 m/s."""
    empty_scene(FRAMES)
    add_ground()
    add_walker(circle(1.5, 1), dunes, FRAMES)
    add_ball(circle(2.8, -2 / 2.8), dunes, FRAMES)
    return saved(path)


def add_godette(assets: Path, frames: int, turns: float, levels: int = 0) -> list[Vector]:
    """Opens her file, and keys her root and her feet to walk round over dunes. Gives the X and Y of two footfalls."""
    with quiet():
        bpy.ops.wm.open_mainfile(filepath=str(assets / "props" / "godette.blend"), use_scripts=False)
    objects, way = bpy.data.objects, circle(2.0, turns)
    rig: Any = objects["Armature"]
    bpy.data.batch_remove([objects["base"], *bpy.data.actions])
    bpy.context.scene.frame_start, bpy.context.scene.frame_end, rig.scale = 1, frames, (0.4,) * 3
    for mesh in (each for each in rig.children if each.type == "MESH" and levels):
        mesh.modifiers.new("Smooth", "SUBSURF").render_levels = levels
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    for frame in range(frames):
        x, y = way(frame / (frames - 1))
        rig.location, rig.rotation_euler.z = (x, y, dunes(x, y) - 0.06), np.arctan2(y, x) + np.pi
        for path_name in ("location", "rotation_euler"):
            rig.keyframe_insert(path_name, frame=frame + 1)
        for name, side in (("leg.Ik.l", 1), ("leg.ik.r", -1)):
            bone, place = rig.pose.bones[name], footfall(way, dunes, frame, side, frames)[0] + Vector((0, 0, 0.08))
            bone.location = (rig.matrix_basis @ bone.bone.matrix_local).inverted() @ place
            bone.keyframe_insert("location", frame=frame + 1)
    bpy.data.batch_remove([each for each in objects if each.type == "LIGHT"])
    add_ground()
    return [footfall(way, dunes, STRIDE_FRAMES // 3, side, frames)[0].xy for side in (1, -1)]


def timed(source: Path, cover: str) -> dict[str, float]:
    return bakehouse_costs("trail", source, "--out", source.parent / "baked", "--cover", cover, *SQUARE)


def baked_cells(folder: Path, **settings: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of a ball that rolls along X over level ground: the cells, and their texels' X and Y."""
    empty_scene(120)
    ball = add_ball(lambda share: (min(share * 12, 2) - 1, 0.0), lambda *_: 0.0)
    bake = api.bake("trail", ball, out=folder, size=512, **settings)
    book, pixels = Flipbook.recorded(bake.shader, "trail_book"), read_image(next(iter(bake.files.values())).path)
    rows, columns = (np.indices((book.height, book.width)) + 0.5) * bake.shader["trail_size"][0] / book.width
    west, _, top = bake.shader["trail_corner"]
    return np.array([book.take(pixels, frame)[0] for frame in range(book.frames)]), west + columns, -top - rows


def accuracy(folder: Path) -> dict[str, dict[str, float]]:
    cells, x, y = baked_cells(folder, cover="snow", last_only=True)
    shape = np.maximum(0.12 - RADIUS + np.sqrt(np.maximum(RADIUS**2 - y**2 - np.maximum(abs(x) - 1, 0) ** 2, 0)), 0)
    dents = 1000 * np.abs(cells[0, ..., 0] / 255 * 0.12 - shape)[shape > 0]
    cells, x, y = baked_cells(folder)
    behind, errors = cells[:, (abs(x + 0.3) < 0.3) & (abs(y) < 0.2)], []
    pace = 2 * np.pi * 0.4
    decay, swing = 0.35 * pace, pace * np.sqrt(1 - 0.35**2)
    for texels in behind.swapaxes(0, 1):
        leans = (texels[np.flatnonzero(texels[:, 2])[-1] :, :2] - 128.0) / 127 * 90
        times = np.arange(len(leans))[:, None] / 24
        errors.append(
            leans - leans[0] * np.exp(-decay * times) * (np.cos(swing * times) + decay / swing * np.sin(swing * times))
        )
    found = {"Dent against the ball, mm": dents, "Rebound against the spring, degrees": np.abs(np.concatenate(errors))}
    return {name: {"Mean": each.mean(), "Most": each.max()} for name, each in found.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        usual = level(folder / "usual.blend")
        rows = {cover: timed(usual, cover) for cover in ("grass", "snow", "sand")}
        assets = os.environ.get("BAKEHOUSE_ASSETS", "")
        for name, levels in (("snow, skinned", 0), ("the same, subdivided twice", 2)) if assets else ():
            add_godette(Path(assets), FRAMES, 0.7, levels)
            rows[name] = timed(saved(folder / "skinned.blend"), "snow")
        print_table(f"512², {FRAMES} frames", rows)
        print_table("Error", accuracy(folder))


if __name__ == "__main__":
    main()
