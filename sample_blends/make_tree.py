"""Makes tree.blend: a broadleaf tree with bark and cut-out leaves, and its impostor and pivot jobs.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_tree`.
"""

from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.texture import to_srgb
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from sample_blends.saving import save_sample

RANDOM = np.random.default_rng(7)
UP = np.array([0.0, 0.0, 1.0])
CROWN_CENTER = np.array([0.0, 0.0, 3.9])
# For the trunk, the limbs and the twigs: the sides of a tube, its rings, and how many branches it bears.
SIDES, RINGS, BRANCHES = (10, 6, 3), (12, 7, 4), (17, 5, 0)
CARDS_PER_TWIG = 6


class Builder:
    """Collects quads with a UV at each corner."""

    def __init__(self) -> None:
        self.points: list[Array] = []
        self.quads: list[list[int]] = []
        self.uvs: list[list[tuple[float, float]]] = []

    def add_tube(self, spine: Array, radii: Array, sides: int) -> None:
        start, along = len(self.points), normalized(np.gradient(spine, axis=0))
        across = np.cross(along[0], [0.3, 0.9, 0.1])
        for center, direction, radius in zip(spine, along, radii, strict=True):
            across = normalized(across - direction * (across @ direction))
            angles = np.arange(sides)[:, None] * 2 * np.pi / sides
            self.points += list(
                center + radius * (np.cos(angles) * across + np.sin(angles) * np.cross(direction, across))
            )
        step = float(np.linalg.norm(spine[1] - spine[0])) / (radii[0] * 9)
        for ring, side in np.ndindex(len(spine) - 1, sides):
            corners = ((ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side))
            self.quads.append([start + row * sides + column % sides for row, column in corners])
            self.uvs.append([(column / sides, row * step) for row, column in corners])

    def add_card(self, base: Array, along: Array, across: Array) -> None:
        self.quads.append([len(self.points) + corner for corner in range(4)])
        self.points += [base - across / 2, base + across / 2, base + across / 2 + along, base - across / 2 + along]
        self.uvs.append([(0, 0), (1, 0), (1, 1), (0, 1)])

    def to_object(self, name: str, material: bpy.types.Material) -> bpy.types.Object:
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(self.points, [], self.quads, shade_flat=False)
        meshes.write(mesh.uv_layers.new().uv, "vector", np.array(self.uvs))
        mesh.materials.append(material)
        made = bpy.data.objects.new(name, mesh)
        bpy.context.scene.collection.objects.link(made)
        return made


def grow(
    wood: Builder, leaves: Builder, start: Array, direction: Array, length: float, radius: float, level: int
) -> None:
    rings, spine = RINGS[level], [start]
    for _ in range(rings - 1):
        direction = normalized(direction + RANDOM.normal(size=3) * (0.05, 0.09, 0.15)[level] + UP * 0.12)
        spine.append(spine[-1] + direction * length / (rings - 1))
    shares = np.linspace(0, 1, rings)
    radii = radius * (1 - 0.9 * shares) * (1 + (level == 0) * 0.7 * np.exp(-shares * 16))
    wood.add_tube(np.array(spine), radii, SIDES[level])

    def at(share: float) -> Array:
        return np.array([np.interp(share, shares, axis) for axis in np.array(spine).T])

    for index, share in enumerate(np.linspace(0.36, 0.99, BRANCHES[level])):
        angle, sideways = index * 2.4 + RANDOM.normal() * 0.12, normalized(np.cross(direction, [0.1, 1, 0.2]))
        outward = np.cos(angle) * sideways + np.sin(angle) * np.cross(direction, sideways)
        reach = length * (0.66 - 0.42 * share if level == 0 else 0.62 - 0.25 * share) * RANDOM.uniform(0.92, 1.08)
        heading = normalized(outward + direction * (0.1 + share**3 * 1.2 if level == 0 else 0.7))
        grow(wood, leaves, at(share), heading, reach, float(np.interp(share, shares, radii)) * 0.62, level + 1)
    for share in np.linspace(0.3, 1.0, CARDS_PER_TWIG if level == 2 else 0):
        outward = normalized(at(share) - CROWN_CENTER)
        along = normalized(direction * 0.5 + outward * 0.4 + RANDOM.normal(size=3) * 0.6 - UP * 0.2)
        across = normalized(np.cross(along, outward + UP * 0.7 + RANDOM.normal(size=3) * 0.35))
        size = RANDOM.uniform(0.65, 0.95)
        leaves.add_card(at(share), along * size, across * size)


def tiling_noise(size: int, across: float, along: float) -> Array:
    """From 0 to 1, with about this many waves in each direction."""
    waves = np.fft.fftfreq(size, 1 / size)
    spectrum = np.fft.fft2(RANDOM.normal(size=(size, size))) * np.exp(
        -((waves[None] / across) ** 2) - (waves[:, None] / along) ** 2
    )
    noise = np.fft.ifft2(spectrum).real
    return (noise - noise.min()) / np.ptp(noise)


def bark_pixels(size: int = 128) -> Array:
    ridges = np.clip(abs(tiling_noise(size, 10, 3) - 0.5) * 9, 0, 1) * (0.6 + 0.4 * tiling_noise(size, 40, 30))
    color = np.array([0.035, 0.024, 0.016]) + ridges[..., None] * np.array([0.17, 0.12, 0.08])
    return np.dstack([to_srgb(color), np.ones((size, size))])


def sprig_pixels(size: int = 256) -> Array:
    """Leaves in pairs along a stem, with one at its tip."""
    y, x = (np.mgrid[:size, :size] + 0.5) / size
    color = np.zeros((size, size, 3)) + np.array([0.09, 0.08, 0.03])
    alpha = np.clip((0.008 - abs(x - 0.5)) * size + 0.5, 0, 1) * (y < 0.7)
    pairs = [
        (height + 0.03 * side, side * lean)
        for height, lean in ((0.14, 1.3), (0.33, 1.05), (0.52, 0.72))
        for side in (-1, 1)
    ]
    for height, lean in [*pairs, (0.6, 0.0)]:
        length = RANDOM.uniform(0.35, 0.39)
        along = ((x - 0.5) * np.sin(lean) + (y - height) * np.cos(lean)) / length
        across = ((x - 0.5) * np.cos(lean) - (y - height) * np.sin(lean)) / length
        half_width = (
            0.25 * np.sin(np.pi * np.clip((along - 0.08) / 0.92, 0, 1) ** 0.8) * (1 + 0.07 * np.sin(along * 40))
        )
        leaf = np.clip((half_width - abs(across)) * length * size, 0, 1)
        veins = np.exp(-((across * 60) ** 2)) + 0.4 * np.cos((along - abs(across)) * 36).clip(0) ** 8
        green = np.array([0.085, 0.2, 0.025]) * RANDOM.uniform(0.75, 1.25) * [RANDOM.uniform(0.8, 1.5), 1, 1]
        shaded = green * (0.85 + 0.3 * along.clip(0, 1) + 0.12 * np.sign(across) + 0.5 * veins)[..., None]
        color, alpha = np.where(leaf[..., None] > 0, shaded, color), np.maximum(alpha, leaf)
    return np.dstack([to_srgb(color), alpha])


def textured(name: str, pixels: Array, roughness: float) -> bpy.types.Material:
    image = bpy.data.images.new(name, *pixels.shape[:2], alpha=True)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*pixels[pixels[..., 3] > 0.5, :3].mean(axis=0) ** 2.2, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    texture = nodes.add("TexImage", image=image, location=(-600, 0))
    surface = nodes.add("BsdfPrincipled", texture.outputs["Color"], 0.0, roughness, location=(-300, 0))
    if pixels[..., 3].min() < 1:
        nodes.feed(surface.inputs["Alpha"], texture.outputs["Alpha"])
    nodes.add("OutputMaterial", surface.outputs[0])
    return material


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    wood, leaves = Builder(), Builder()
    grow(wood, leaves, np.zeros(3), UP, 5.4, 0.27, 0)
    trunk = wood.to_object("Tree", textured("Bark", bark_pixels(), 0.9))
    leaves.to_object("Leaves", textured("Leaves", sprig_pixels(), 0.65)).parent = trunk
    trunk.select_set(True)
    bpy.context.view_layer.objects.active = trunk
    bpy.ops.bakehouse.add_job(kind="impostor")
    bpy.context.scene.bakehouse.jobs[0].name = "tree_impostor"
    bpy.ops.bakehouse.add_job(kind="pivot-painter")
    bpy.context.scene.bakehouse.jobs[1].name, bpy.context.scene.bakehouse.active = "tree_pivots", 0
    save_sample(Path(__file__).with_name("tree.blend"), (1.2, 3.6, 3), 20)


if __name__ == "__main__":
    main()
