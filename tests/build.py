"""Small scenes for the tests."""

import json
from pathlib import Path

import bpy
import numpy as np

from bakehouse.core.file_hash import file_hash
from bakehouse.core.images import read_image, write_image
from bakehouse.pipeline.record import seal_of
from bakehouse.scene import versions
from bakehouse.scene.console import quiet
from bakehouse.scene.nodes import Nodes

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "sample_blends" / "tree.blend"
SMALL = {"frames": 4, "size": 128}
SMALL_FLAGS = ("--frames", 4, "--size", 128)
RED, GREEN, BLUE = (0.8, 0.05, 0.05), (0.05, 0.7, 0.05), (0.05, 0.05, 0.9)
BALLS = (((0.9, 0.1, 0.5), 0.5, RED), ((-0.2, 0.8, 0.9), 0.4, GREEN), ((-0.3, -0.3, 1.7), 0.6, BLUE))
"""Centre, radius and colour. No two views of them look alike, and a ray's hit on them is known exactly."""


def node_material(surface, name="Material"):
    """`surface` takes Nodes, and gives the socket for the output."""
    material = bpy.data.materials.new(name)
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", surface(nodes))
    return material


def principled(color, metallic=0.0, roughness=0.5):
    return node_material(lambda nodes: nodes.value("BsdfPrincipled", color, metallic, roughness))


def glowing(value):
    """Shows the socket that `value` makes as its colour."""
    return node_material(lambda nodes: nodes.value("Emission", value(nodes), 1.0))


def _added(name, material):
    added = bpy.context.view_layer.objects.active
    added.name = name
    if material:
        added.data.materials.append(material)
    return added


def cube(name="Cube", material=None, **place):
    bpy.ops.mesh.primitive_cube_add(**{"size": 1, **place})
    return _added(name, material)


def wall(material=None, y=0.0, name="Wall"):
    """Spans -1 to 1 in X and Z, and faces -Y."""
    bpy.ops.mesh.primitive_plane_add(location=(0, y, 0), rotation=(np.pi / 2, 0, 0))
    return _added(name, material)


def empty(name="Root", **properties):
    return linked(name, None, **properties)


def linked(name, data, **properties):
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    for key, value in properties.items():
        setattr(added, key, value)
    return added


def balls():
    """Three children of an empty at the world's origin."""
    root = empty()
    for index, (center, radius, color) in enumerate(BALLS):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=radius, location=center)
        ball = _added(f"Ball{index}", principled(color, roughness=0.2 + 0.3 * index))
        ball.data.shade_smooth()
        ball.parent = root
    return root


def hit_balls(origins, directions):
    """Analytic: whether each ray hits, and the colour, the normal and the point."""
    origins, directions = np.broadcast_arrays(origins, directions)
    nearest = np.full(origins.shape[:-1], np.inf)
    color, normal = np.zeros(origins.shape), np.zeros(origins.shape)
    for center, radius, ball_color in BALLS:
        along = ((center - origins) * directions).sum(-1)
        inside = radius**2 - ((center - origins) ** 2).sum(-1) + along**2
        distance = np.where(inside > 0, along - np.sqrt(abs(inside)), np.inf)
        closer = distance < nearest
        nearest = np.minimum(nearest, distance)
        color[closer] = ball_color
        normal[closer] = (origins[closer] + directions[closer] * distance[closer, None] - center) / radius
    hit = np.isfinite(nearest)
    return hit, color, normal, origins + directions * np.where(hit, nearest, 0)[..., None]


def image(pixels, name="Image", **properties):
    """Packed, from sRGB values with the bottom row first."""
    made = bpy.data.images.new(
        name, pixels.shape[1], pixels.shape[0], alpha=True, is_data=properties.pop("is_data", False)
    )
    made.alpha_mode = "CHANNEL_PACKED"
    made.pixels.foreach_set(np.float32(pixels).ravel())
    made.pack()
    for key, value in properties.items():
        setattr(made, key, value)
    return made


def mapped_material():
    """With a colour, a normal, a roughness, a metallic and an emission map, no two alike."""
    u, v = np.indices((32, 32)) * (np.pi / 8)
    ones = np.ones_like(u)

    def surface(nodes):
        def read(name, *channels, is_data=True):
            return nodes.value("TexImage", image=image(np.dstack([*channels, ones]), name, is_data=is_data))

        finish = nodes.add("SeparateColor", read("Finish", ones, 0.6 + 0.3 * np.sin(v), np.sin(u / 2) > 0)).outputs
        color = read("Color", 0.7 * ones, 0.6 + 0.2 * np.cos(u), 0.4 * ones, is_data=False)
        x, y = 0.5 * np.sin(2 * u), 0.5 * np.cos(v)
        tilt = read("Normal", x / 2 + 0.5, y / 2 + 0.5, np.sqrt(1 - x * x - y * y) / 2 + 0.5)
        lit = nodes.add("BsdfPrincipled", color, finish[2], finish[1])
        nodes.feed(lit.inputs["Normal"], nodes.value("NormalMap", 1.0, tilt))
        nodes.feed(lit.inputs["Emission Color"], read("Glow", 0 * u, 0 * u, 0.8 * (np.sin(v) > 0), is_data=False))
        nodes.feed(lit.inputs["Emission Strength"], 1.0)
        return lit.outputs[0]

    return node_material(surface)


def save(path):
    with quiet():
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def snapshot(folder):
    """Every file below a folder, hidden ones too, with its bytes."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_record(folder, change):
    record = json.loads((folder / "bake.json").read_text("utf-8"))
    change(record)
    (folder / "bake.json").write_text(json.dumps(record), "utf-8")


def mend_hashes(folder):
    def mend(record):
        for file in record["files"].values():
            file["sha256"] = file_hash(folder / file["path"])
        record["seal"] = seal_of(record)

    edit_record(folder, mend)


def edit_map(bake, role, change):
    """Damage a texture where no hash shows it."""
    path = bake.files[role].path
    write_image(path, change(read_image(path)))
    mend_hashes(bake.folder)


def scatter_tree(prototype):
    """Geometry Nodes that put an instance of an object on every point."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    nodes = Nodes(tree)
    shape = nodes.add("GeometryNodeObjectInfo", prototype, True).outputs["Geometry"]
    nodes.add(
        "NodeGroupOutput", nodes.value("GeometryNodeInstanceOnPoints", nodes.value("NodeGroupInput"), None, shape)
    )
    return tree
