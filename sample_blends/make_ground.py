"""Makes ground.blend: a pebbled ground and a brick wall that repeat plainly, and a Wang tile job for each.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_ground`.
"""

import tempfile
from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core import oiio
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.mesh import Mesh
from bakehouse.core.texture import to_bytes, to_srgb
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import add_object
from sample_blends.saving import save_sample

SIZE = 640
METRES = 2.0
"""That one repeat of either material covers."""
STONES = np.array([(0.30, 0.28, 0.25), (0.20, 0.21, 0.22), (0.36, 0.27, 0.18), (0.42, 0.39, 0.34), (0.22, 0.15, 0.11)])
COURSES, BRICKS = 20, 8


def noise(random: np.random.Generator, width: float) -> Array:
    """Tiling, with a deviation of 1 and features about so many texels wide."""
    waves = np.hypot(np.fft.fftfreq(SIZE)[:, None], np.fft.rfftfreq(SIZE))
    values = np.fft.irfft2(np.fft.rfft2(random.standard_normal((SIZE, SIZE))) * np.exp(-((waves * width) ** 2)))
    return (values - values.mean()) / values.std()


def blend(first: Array, second: Array, share: Array) -> Array:
    return first + (second - first) * share.clip(0, 1)[..., None]


def as_maps(color: Array, height: Array, roughness: Array, relief: float) -> dict[str, Array]:
    """Bytes, with rows from the top. `relief` is the range of the heights, in texels."""
    down, across = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) * relief / 2 for axis in (0, 1))
    normal = normalized(np.dstack([-across, down, np.ones_like(height)]))
    around = np.mean([np.roll(height, (y, x), (0, 1)) for y in range(-6, 7, 2) for x in range(-6, 7, 2)], axis=0)
    greys = {"height": height, "roughness": roughness, "ao": 1 - 2.2 * np.maximum(around - height, 0)}
    maps = {"color": to_srgb(color), "normal": normal / 2 + 0.5} | {
        role: each[..., None] for role, each in greys.items()
    }
    return {role: to_bytes(each) for role, each in maps.items()}


def pebbles(seed: int = 3) -> dict[str, Array]:
    """Stones of many sizes, sunk in earth with patches of moss."""
    random = np.random.default_rng(seed)
    grain, mottle, patches = noise(random, 2), noise(random, 9), noise(random, 150)
    height = 0.16 + 0.02 * noise(random, 30) + 0.008 * mottle + 0.005 * grain
    color = np.array([0.13, 0.09, 0.055]) * (1 + 0.12 * grain + 0.1 * mottle)[..., None]
    is_stone = np.zeros((SIZE, SIZE), bool)
    for radius in np.minimum(2.2 / random.random(4200) ** 0.42, random.uniform(11, 17, 4200)):
        y, x = np.mgrid[-26:27, -26:27]
        at = (y + random.integers(SIZE)) % SIZE, (x + random.integers(SIZE)) % SIZE
        turn, squash = random.uniform(0, np.pi), random.uniform(1.0, 1.5)
        along, aside = x * np.cos(turn) + y * np.sin(turn), (y * np.cos(turn) - x * np.sin(turn)) * squash
        outline = radius * (1 + 0.07 * np.sin(3 * np.arctan2(aside, along) + random.uniform(0, 7)))
        dome = np.maximum(1 - (along**2 + aside**2) / outline**2, 0) ** 0.6
        top = np.where(dome > 0, 0.1 + dome * (0.1 + radius / 26) + 0.006 * mottle[at], 0)
        shows, tone = top > height[at], STONES[random.integers(len(STONES))] * random.uniform(0.7, 1.25)
        stone = tone * (1 + 0.05 * grain[at] + 0.06 * mottle[at])[..., None]
        color[at], height[at] = np.where(shows[..., None], stone, color[at]), np.maximum(top, height[at])
        is_stone[at] |= shows
    moss = (patches + 0.45 * mottle + 0.3 * grain - 9 * (height - 0.2)) * 1.2
    color = blend(color, np.array([0.085, 0.13, 0.025]) * (1 + 0.22 * grain)[..., None], moss)
    return as_maps(color, height, np.where(is_stone & (moss < 0.5), 0.6, 0.92) + 0.02 * mottle, 14)


def bricks(seed: int = 5) -> dict[str, Array]:
    """A running bond, in which a few dark bricks give the repeats away."""
    random = np.random.default_rng(seed)
    grain, mottle = noise(random, 2), noise(random, 12)
    tall, long = SIZE / COURSES, SIZE / BRICKS
    y, x = np.indices((SIZE, SIZE)) + 0.5
    course, y = np.divmod(y + 7, tall)
    brick, x = np.divmod(x + 11 + course % 2 * long / 2, long)
    which = course.astype(int) % COURSES, brick.astype(int) % BRICKS
    inside = np.minimum(np.minimum(y, tall - y), np.minimum(x, long - x)) - 2.2 + 0.35 * noise(random, 8)
    fired = np.array([0.33, 0.105, 0.055]) * random.uniform(0.75, 1.2, (COURSES, BRICKS, 1))
    fired *= random.uniform(0.9, 1.15, (COURSES, BRICKS, 1)) ** np.array([0, 1, 1])
    fired[random.random((COURSES, BRICKS)) < 0.07] *= (0.4, 0.6, 0.85)
    color = (
        blend(np.array([0.36, 0.33, 0.28]), fired[which], inside + 0.5) * (1 + 0.07 * grain + 0.07 * mottle)[..., None]
    )
    face = 0.5 + 0.05 * random.standard_normal((COURSES, BRICKS))[which]
    height = 0.25 + face * np.sqrt((inside / 3).clip(0, 1)) + 0.012 * mottle + 0.01 * grain
    return as_maps(color, height, 0.92 - 0.15 * (inside + 0.5).clip(0, 1) + 0.02 * mottle, 5)


def packed_image(name: str, pixels: Array, is_data: bool) -> bpy.types.Image:
    """As a JPEG, which keeps the sample small."""
    with tempfile.TemporaryDirectory() as folder:
        path, picture = Path(folder) / f"{name}.jpg", oiio.library().ImageBuf(pixels)
        picture.specmod().attribute("Compression", "jpeg:85")
        picture.write(str(path))
        data = path.read_bytes()
    image = bpy.data.images.new(name, SIZE, SIZE, is_data=is_data)
    image.filepath_raw = f"//{path.name}"
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image


def textured(name: str, maps: dict[str, Array]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*(maps["color"].mean(axis=(0, 1)) / 255) ** 2.2, 1.0)
    nodes, read = Nodes(versions.empty_tree(material)), {}
    for index, role in enumerate(("color", "ao", "roughness", "normal", "height")):
        image = packed_image(f"{name.lower()}_{role}", maps[role], is_data=role != "color")
        read[role] = nodes.value("TexImage", image=image, location=(-900, 400 - 280 * index))
    color = nodes.value("VectorMath", read["color"], read["ao"], operation="MULTIPLY", location=(-550, 300))
    surface = nodes.add("BsdfPrincipled", color, 0.0, read["roughness"], location=(-300, 200))
    nodes.feed(surface.inputs["Normal"], nodes.value("NormalMap", 1.0, read["normal"], location=(-550, -400)))
    # With no strength, since the normal map has the slopes already.
    displacement = nodes.value("Displacement", read["height"], 0.5, 0.0, location=(-300, -600))
    nodes.add("OutputMaterial", surface.outputs[0], None, displacement)
    return material


def add_quad(name: str, corner: Array, right: Array, up: Array, material: bpy.types.Material) -> bpy.types.Object:
    shares, triangles = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), np.array([(0, 1, 2), (0, 2, 3)])
    uv = shares[triangles] * np.linalg.norm([right, up], axis=1) / METRES
    mesh = meshes.to_blender(Mesh(corner + shares @ np.array([right, up]), triangles, {"UVMap": uv}), name)
    mesh.materials.append(material)
    return add_object(bpy.context.scene.collection, name, mesh)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    east, north, up = np.eye(3)
    wall = add_quad("Wall", np.array([-12, 12, 0]), 24 * east, 6 * up, textured("Bricks", bricks()))
    ground = add_quad("Ground", np.array([-12, -12, 0]), 24 * east, 24 * north, textured("Pebbles", pebbles()))
    for item, name in ((ground, "ground_tiles"), (wall, "wall_tiles")):
        item.select_set(True)
        bpy.context.view_layer.objects.active = item
        bpy.ops.bakehouse.add_job(kind="wang-tiles")
        bpy.context.scene.bakehouse.jobs[-1].name = name
        item.select_set(False)
    stored = bpy.context.scene.bakehouse
    for job in stored.jobs:
        job.wang_tiles.tiling, job.wang_tiles.tile_size = "corner", 256
    stored.jobs[0].wang_tiles.even_out, stored.active = 0.5, 0
    bpy.context.scene.cursor.location = (0, -50, 0)  # Previews go there.
    save_sample(Path(__file__).with_name("ground.blend"), (0, 0, 0), 30, "MATERIAL")


if __name__ == "__main__":
    main()
