"""Makes sky.blend: an evening sky with a sun and clouds, and a study that it shines into.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_sky`.
"""

from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

import bakehouse
from bakehouse.addon.jobs import add_job
from bakehouse.core.poses import placed
from bakehouse.scene import versions
from bakehouse.scene.node_layout import arrange
from bakehouse.scene.nodes import Input, Nodes, Socket
from bakehouse.scene.scratch import add_object
from sample_blends.kit import OAK, PINE, PLASTER, STONE, Piece
from sample_blends.saving import save_sample

TO_SUN = np.array([-0.74, 0.6, 0.3]) / np.linalg.norm([-0.74, 0.6, 0.3])
SUN_RADIUS, SUN = np.radians(0.6), (5.0, 3.6, 2.1)
HALF, LENGTH, HEIGHT = 2.2, 2.3, 2.9
"""Of the study: from its middle to its walls along X and Y, and from its floor to its ceiling."""
BINDINGS = ((0.3, 0.03, 0.02), (0.03, 0.1, 0.06), (0.03, 0.06, 0.18), (0.35, 0.2, 0.07), (0.5, 0.42, 0.28), OAK)


def add_world() -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("Evening")
    nodes = Nodes(versions.empty_tree(world))

    def ramp(value: Input, low: float, high: float, smooth: bool = True) -> Socket:
        return nodes.value("MapRange", value, low, high, interpolation_type="SMOOTHSTEP" if smooth else "LINEAR")

    def noise(place: Socket, scale: float, detail: float, roughness: float = 0.58) -> Socket:
        return nodes.value("TexNoise", place, scale, detail, roughness, noise_dimensions="2D")

    def falling(value: Input, rate: float) -> Socket:
        return nodes.math("EXPONENT", nodes.math("MULTIPLY", value, -rate))

    ray = nodes.vector("NORMALIZE", nodes.add("TexCoord").outputs["Generated"])
    z = nodes.add("SeparateXYZ", ray).outputs[2]
    up, off_sun = nodes.math("MAXIMUM", z, 0.0), nodes.vector("DISTANCE", ray, tuple(TO_SUN))
    horizon = nodes.mix(falling(off_sun, 1.1), (0.5, 0.5, 0.62), (2.2, 1.15, 0.42))
    air = nodes.mix(falling(up, 2.6), (0.03, 0.1, 0.36), (0.22, 0.45, 0.85))
    air = nodes.mix(falling(up, 7.0), air, horizon)
    air = nodes.vector("MULTIPLY_ADD", (2.4, 1.5, 0.6), falling(off_sun, 12.0), air)

    aloft = nodes.vector("DIVIDE", ray, nodes.math("ADD", up, 0.14))
    aloft = nodes.vector("ADD", aloft, (7.3, 2.1, 0.0))
    cloud, sunward = noise(aloft, 0.62, 7.0), noise(nodes.vector("ADD", aloft, tuple(0.16 * TO_SUN)), 0.62, 3.0)
    lit = ramp(nodes.math("SUBTRACT", cloud, sunward), -0.06, 0.1)
    lit = nodes.math("MULTIPLY_ADD", ramp(cloud, 0.72, 0.48), 0.55, nodes.math("MULTIPLY", lit, 0.55))
    bright = nodes.mix(falling(off_sun, 2.2), (1.05, 0.8, 0.66), (3.6, 2.3, 1.1))
    shade = nodes.mix(falling(off_sun, 2.2), (0.24, 0.25, 0.36), (0.75, 0.5, 0.4))
    cover = nodes.math("MULTIPLY", ramp(cloud, 0.5, 0.62), ramp(up, 0.01, 0.16))
    color = nodes.mix(cover, air, nodes.mix(lit, shade, bright))
    disc = tuple(np.array(SUN) / (np.pi * SUN_RADIUS**2))
    color = nodes.vector("MULTIPLY_ADD", disc, nodes.math("LESS_THAN", off_sun, SUN_RADIUS), color)

    land = nodes.vector("DIVIDE", ray, nodes.math("SUBTRACT", 0.03, nodes.math("MINIMUM", z, 0.0)))
    fields = nodes.mix(ramp(noise(land, 1.3, 5.0, 0.65), 0.42, 0.6), (0.035, 0.055, 0.022), (0.085, 0.095, 0.035))
    haze = nodes.vector("MULTIPLY", horizon, (0.55, 0.68, 0.85))
    for index, (top, clearness) in enumerate(((0.03, 0.25), (0.005, 0.5), (-0.02, 0.7))):
        crest = noise(nodes.vector("MULTIPLY_ADD", ray, (1.0, 1.0, 0.0), (3.0 * index,) * 3), 3.0, 4.0, 0.5)
        over = nodes.math("SUBTRACT", nodes.math("MULTIPLY_ADD", crest, 0.1, top - 0.05), z)
        hill = nodes.mix(ramp(z, 0.0, -0.3, smooth=False), nodes.mix(clearness, haze, fields), fields)
        color = nodes.mix(ramp(over, 0.0, 0.002), color, hill)
    nodes.add("OutputWorld", nodes.value("Background", color, 1.0))
    arrange(nodes.tree)


def shell() -> Piece:
    """Boards, beams, and plaster with a window to the west and one to the north."""
    piece = Piece(1)
    for x in np.arange(-HALF, HALF - 0.01, 0.22):
        joint = piece.random.uniform(-1.5, 1.5)
        for y0, y1 in ((-LENGTH, joint), (joint, LENGTH)):
            piece.box((x + 0.004, y0 + 0.004, -0.05), (x + 0.216, y1, 0), PINE, 0)
    piece.box((-HALF, -LENGTH, -0.2), (HALF, LENGTH, -0.02), OAK, 0)
    piece.box((-HALF - 0.2, -LENGTH - 0.2, HEIGHT), (HALF + 0.2, LENGTH + 0.2, HEIGHT + 0.1), PLASTER, 0)
    for y in np.linspace(-LENGTH, LENGTH, 6):
        piece.box((-HALF, y - 0.07, HEIGHT - 0.12), (HALF, y + 0.07, HEIGHT), OAK, 0)
    for inset, color in enumerate(((0.2, 0.02, 0.02), (0.5, 0.33, 0.12), (0.03, 0.05, 0.12), (0.3, 0.035, 0.025))):
        edge = 0.09 * inset
        piece.box((edge - 1.0, edge - 1.1, 0), (1.0 - edge, 1.3 - edge, 0.005 + 0.001 * inset), color, 0)
    for turn, (half, far) in enumerate(((HALF, LENGTH), (LENGTH, HALF)) * 2):
        wall(piece, Matrix.Rotation(turn * np.pi / 2, 4, "Z"), half, far, has_window=turn < 2)
    return piece


def wall(piece: Piece, pose: Matrix, half: float, far: float, has_window: bool) -> None:
    left, right, sill, top = (-0.7, 0.7, 0.95, 2.45) if has_window else (0, 0, 1, 1)

    def box(x0: float, x1: float, z0: float, z1: float, proud: float, color: Any, depth: float = 0.1) -> None:
        piece.box((x0, far - proud, z0), (x1, far + depth, z1), color, 0, pose)

    box(-half - 0.1, left, -0.1, HEIGHT, 0, PLASTER)
    box(right, half + 0.1, -0.1, HEIGHT, 0, PLASTER)
    box(-half, half, 0.8, 0.86, 0.04, OAK, 0)
    for x in np.linspace(-half, half, 12)[:-1]:
        box(x + 0.008, x + 2 * half / 11 - 0.008, 0, 0.8, 0.02, (0.04, 0.1, 0.085), 0)
    if has_window:
        box(left, right, -0.1, sill, 0, PLASTER)
        box(left, right, top, HEIGHT, 0, PLASTER)
        for index, x in enumerate(np.linspace(left, right, 5)):
            bar = 0.012 if index % 2 else 0.04
            box(x - bar, x + bar, sill, top, bar / 2, OAK, 0.03)
        for index, z in enumerate(np.linspace(sill, top, 5)):
            bar = 0.012 if index % 4 else 0.05
            box(left - bar, right + bar, z - bar, z + bar, bar, OAK, 0.031)


def bookcase() -> Piece:
    """It stands against a wall at Y = 0, and faces -Y."""
    piece = Piece(2)
    piece.box((-0.55, -0.06, 0), (0.55, 0, 2.45), OAK, 0)
    for x in (-0.58, 0.54):
        piece.box((x, -0.24, 0), (x + 0.04, 0, 2.5), (0.17, 0.08, 0.03), 0)
    for z in np.linspace(0.08, 2.46, 8):
        piece.box((-0.54, -0.23, z), (0.54, 0, z + 0.035), (0.17, 0.08, 0.03), 0)
        x = -0.53
        while z < 2.4 and x < 0.46:
            thick, tall = piece.random.uniform((0.035, 0.18), (0.07, 0.28))
            if piece.random.random() < 0.88:
                color = BINDINGS[piece.random.integers(len(BINDINGS))]
                piece.box((x, piece.random.uniform(-0.22, -0.18), z), (x + thick, -0.05, z + tall), color, 0)
            x += thick + 0.004
    return piece


def hearth() -> Piece:
    piece = Piece(3)
    for row, z in enumerate(np.arange(0, 1.15, 0.2)):
        joints = (-0.75, -0.45, 0.45, 0.75) if row < 4 else np.linspace(-0.75, 0.75, 5 + row % 2)
        for index, (x0, x1) in enumerate(pairwise(joints)):
            if row >= 4 or index != 1:
                piece.box((x0, -0.24, z), (x1, 0, z + 0.2), STONE, 0.015)
    piece.box((-0.5, -0.05, 0), (0.5, 0, 0.85), (0.03, 0.025, 0.02), 0)
    piece.box((-0.85, -0.3, 1.2), (0.85, 0, 1.28), OAK)
    piece.box((-0.5, -0.04, 1.55), (0.5, 0, 2.3), (0.5, 0.32, 0.08))
    for z0, z1, color in ((1.62, 1.85, (0.05, 0.12, 0.06)), (1.85, 2.23, (0.25, 0.38, 0.55))):
        piece.box((-0.43, -0.045, z0), (0.43, 0, z1), color, 0)
    piece.hull(np.array([(x, y, z) for x, z in ((-0.4, 1.85), (0.3, 1.85), (-0.1, 2.12)) for y in (-0.05, 0)]), STONE)
    piece.box((-0.3, -0.2, 0), (0.3, -0.08, 0.09), OAK)
    return piece


def flames() -> Piece:
    piece = Piece(4)
    for x, tall in zip(np.linspace(-0.22, 0.22, 7), (0.2, 0.36, 0.3, 0.52, 0.34, 0.42, 0.22), strict=True):
        belly = [(x + across, -0.13 + deep, 0.15) for across, deep in ((-0.06, 0), (0.06, 0), (0, -0.04), (0, 0.04))]
        piece.hull(np.array([*belly, (x, -0.13, 0.05), (x * 0.8, -0.12, tall)]), (1.0, 0.25 + 0.3 * tall, 0.04))
    return piece


def colored(name: str, kind: str, *inputs: float) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value(kind, nodes.value("VertexColor"), *inputs))
    arrange(nodes.tree)
    return material


def add_study() -> None:
    scene: Any = bpy.context.scene
    paint, east = colored("Paint", "BsdfDiffuse"), placed((HALF, 0.5, 0), -np.pi / 2)
    add_object(scene.collection, "Study", shell().to_mesh("Study", paint))
    add_object(scene.collection, "Hearth", hearth().to_mesh("Hearth", paint), east)
    add_object(scene.collection, "Fire", flames().to_mesh("Fire", colored("Fire", "Emission", 3.0)), east)
    case = bookcase().to_mesh("Bookcase", paint)
    for place, turn in (((-1.45, LENGTH), 0), ((1.45, LENGTH), 0), ((-HALF, 1.42), 1), ((HALF, -1.3), -1)):
        add_object(scene.collection, "Bookcase", case, placed((*place, 0), turn * np.pi / 2))
    for name, place, watts, color in (
        ("Lamp", (0, 0.4, 2.0), 75, (1.0, 0.78, 0.52)),
        ("Firelight", (HALF - 0.32, 0.5, 0.35), 14, (1.0, 0.4, 0.1)),
    ):
        lamp: Any = bpy.data.lights.new(name, "POINT")
        lamp.energy, lamp.color, lamp.shadow_soft_size = watts, color, 0.08
        add_object(scene.collection, name, lamp, placed(place))
    lens = bpy.data.cameras.new("Viewpoint")
    scene.camera = add_object(scene.collection, "Viewpoint", lens)
    scene.camera.location, scene.camera.rotation_euler, lens.lens = (0, -0.6, 1.4), (np.pi / 2, 0, 0), 16


def build() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_world()
    add_study()


def main() -> None:
    build()
    bakehouse.register()
    evening, study = (add_job(bpy.context.scene, "sky", name) for name in ("evening", "study"))
    evening.source = study.source = "scene"
    evening.sky.viewpoint, evening.sky.size, evening.sky.samples = "world", 2048, 2
    study.sky.layout = "cube"
    save_sample(Path(__file__).with_name("sky.blend"), (0, 0.6, 1.3), 2.6)


if __name__ == "__main__":
    main()
